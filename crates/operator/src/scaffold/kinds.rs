//! Writes out in Go what the CRD generator assumes about a fragment, so that controller-gen arrives at the same CRD.

use std::collections::{BTreeMap, BTreeSet};

use manifix_crdgen::{Form, is_about_kind};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Patch, Span};
use manifix_go::ast::{self, Expression};
use manifix_go::marker::Marker;
use manifix_go::{File, lines};
use minijinja::context;

use super::declarations::{declared_names, field_name_spans};
use super::error::ScaffoldError;
use super::templates::render;
use crate::syntax::{embeds, is_root, json_name};

/// A struct that every kind embeds.
struct MetaField {
    type_name: &'static str,
    json_tag: &'static str,
    /// The properties that it adds to the kind's JSON.
    json_names: &'static [&'static str],
}

const META_FIELDS: [MetaField; 2] = [
    MetaField {
        type_name: "TypeMeta",
        json_tag: ",inline",
        json_names: &["apiVersion", "kind"],
    },
    MetaField {
        type_name: "ObjectMeta",
        json_tag: "metadata,omitempty",
        json_names: &["metadata"],
    },
];

/// One version of a kind, and the user's type that stands for it.
pub(super) struct KindSource {
    pub(super) kind: String,
    pub(super) type_name: String,
    pub(super) form: Form,
}

/// The new names of declarations, by their old names.
type Renames = BTreeMap<String, String>;

/// The text of `file`, with a whole kind's struct for each of `sources`.
pub(super) fn complete_kinds(file: &File, sources: &[KindSource]) -> Result<String, ScaffoldError> {
    let renames = plan_renames(file, sources);
    let mut patch = rename_all(file, &renames);
    let mut new_structs = String::new();
    for KindSource { kind, type_name, form } in sources {
        let Some(declared) = file.types().find(|declared| declared.name() == type_name) else {
            continue;
        };
        match form {
            Form::Whole => {}
            Form::Headless => {
                if let Expression::TypeStruct(body) = &declared.spec.typ {
                    patch.add(&[embed_meta_fields(file, type_name, body)?]);
                }
            }
            Form::Spec { status } => {
                // The CRD generator reads these markers on a lone spec, but controller-gen reads them only on the kind.
                let markers_above = file.markers_before(declared.start);
                let kind_markers: Vec<&Marker> = markers_above.iter().filter(|marker| is_about_kind(marker)).collect();
                for marker in &kind_markers {
                    patch.add(&[lines::remove(file.text(), marker.comment)]);
                }
                let spec = renames.get(type_name).unwrap_or(type_name);
                let status = status.as_ref().map(|name| renames.get(name).unwrap_or(name).as_str());
                new_structs += &kind_struct(kind, spec, status, &kind_markers);
            }
        }
    }
    Ok([patch.apply(file.text()), new_structs].join("\n"))
}

/// The declaration of a kind around the types of its spec and its status.
fn kind_struct(kind: &str, spec: &str, status: Option<&str>, given_markers: &[&Marker]) -> String {
    let mut markers: Vec<&str> = given_markers.iter().map(|marker| marker.text).collect();
    let has_subresource = given_markers
        .iter()
        .any(|marker| marker.is("kubebuilder:subresource:status"));
    if status.is_some() && !has_subresource {
        markers.insert(0, "+kubebuilder:subresource:status");
    }
    let template = include_str!("../../templates/api/kind.go.j2");
    render(template, &context! { kind, markers, spec, status })
}

/// Gives a struct that becomes a kind the name of that kind. Moves any other declaration out of the way that has the
/// name of a kind or of its list.
fn plan_renames(file: &File, sources: &[KindSource]) -> Renames {
    let taken: BTreeSet<&str> = file.declarations().iter().flat_map(declared_names).collect();
    let unused_name = |mut name: String| {
        while taken.contains(name.as_str()) {
            name += "Type";
        }
        name
    };
    let mut renames = Renames::new();
    for KindSource { kind, type_name, form } in sources {
        if *form == Form::Whole {
            continue;
        }
        if taken.contains(kind.as_str()) {
            let suffix = if type_name == kind { "Spec" } else { "Type" };
            renames
                .entry(kind.clone())
                .or_insert_with(|| unused_name(format!("{kind}{suffix}")));
        }
        if *form == Form::Headless {
            renames.insert(type_name.clone(), kind.clone());
        }

        let list = format!("{kind}List");
        let is_list_type = file
            .types()
            .any(|declared| declared.name() == list && is_root(declared));
        let is_own_list = *form == Form::Headless && type_name == kind && is_list_type;
        if taken.contains(list.as_str()) && !is_own_list {
            renames.entry(list.clone()).or_insert_with(|| unused_name(list));
        }
    }
    renames
}

/// Renames declarations wherever they are mentioned. A field of the same name keeps it.
fn rename_all(file: &File, renames: &Renames) -> Patch {
    let field_names = field_name_spans(file);
    let mut patch = Patch::default();
    for name in file.names_in(Span::new(0, file.text().len())) {
        let is_field = name.is_member || name.is_key || field_names.contains(&name.span);
        if !is_field && let Some(new_name) = renames.get(name.text) {
            patch.add(&[Edit::replace(name.span, new_name)]);
        }
    }
    patch
}

/// Embeds whichever of `TypeMeta` and `ObjectMeta` the struct lacks.
fn embed_meta_fields(file: &File, struct_name: &str, body: &ast::StructType) -> Result<Edit, ScaffoldError> {
    let mut new_lines = String::from("\n");
    for MetaField {
        type_name,
        json_tag,
        json_names,
    } in META_FIELDS
    {
        if embeds(&body.fields, type_name) {
            continue;
        }
        for &name in json_names {
            if body
                .fields
                .iter()
                .any(|field| json_name(field).as_deref() == Some(name))
            {
                return Err(ScaffoldError::Project(format!(
                    "To be a kind, {} has to embed `metav1.{type_name}` in place of its field `{name}`.",
                    backticked(struct_name)
                )));
            }
        }
        new_lines += &format!("\tmetav1.{type_name} `json:\"{json_tag}\"`\n");
    }

    // A comment on the line of the brace has to stay there, or it would become the doc comment of a field.
    let mut offset = file.token_span(body.pos.0).end;
    let rest_of_line = file.text()[offset..].lines().next().unwrap_or_default();
    if rest_of_line.trim_start().starts_with("//") {
        offset += rest_of_line.len();
    }
    Ok(Edit::insert(offset, new_lines))
}
