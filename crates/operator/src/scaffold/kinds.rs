//! Writes out in Go what the CRD generator assumes of a fragment, so that controller-gen arrives at the same CRD.

use std::collections::{BTreeMap, BTreeSet};

use manifix_crdgen::{Form, is_about_kind};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Patch, Span};
use manifix_go::ast::Expression;
use manifix_go::{File, TypeDecl, lines, tag_value};
use minijinja::context;

use super::ScaffoldError;
use super::declarations::{declared_names, field_name_spans};
use super::templates::render;
use crate::analysis::syntax::{embeds, is_root};

/// What every kind embeds: the type, its tag, and the JSON names that it brings.
const HEADER: [(&str, &str, &[&str]); 2] = [
    ("TypeMeta", ",inline", &["apiVersion", "kind"]),
    ("ObjectMeta", "metadata,omitempty", &["metadata"]),
];

/// One version of a kind, and the user's type that stands for it.
pub(super) struct KindSource {
    pub(super) kind: String,
    pub(super) type_name: String,
    pub(super) form: Form,
}

/// The text of `file`, with a whole struct for each of `sources`.
pub(super) fn write_out(file: &File, sources: &[KindSource]) -> Result<String, ScaffoldError> {
    let renames = renames(file, sources);
    let new_name = |name: &str| renames.get(name).cloned().unwrap_or_else(|| name.to_owned());
    let mut patch = Patch::default();
    let fields = field_name_spans(file);
    for name in file.names_in(Span::new(0, file.text().len())) {
        let is_field = name.is_member || name.is_key || fields.contains(&name.span);
        if let Some(new) = renames.get(name.text).filter(|_| !is_field) {
            patch.add(&[Edit::replace(name.span, new)]);
        }
    }

    let mut added = String::new();
    for KindSource { kind, type_name, form } in sources {
        let Some(declared) = file.types().find(|it| it.name() == type_name) else {
            continue;
        };
        match form {
            Form::Whole => {}
            Form::Headless => _ = patch.add(&Vec::from_iter(header_fields(file, declared)?)),
            Form::Spec { status } => {
                // The CRD generator reads these on a lone spec, but controller-gen only on the kind.
                let moved = Vec::from_iter(
                    file.markers_before(declared.start)
                        .iter()
                        .filter(|it| is_about_kind(it)),
                );
                for marker in &moved {
                    patch.add(&[lines::remove(file.text(), marker.comment)]);
                }
                let mut markers = Vec::from_iter(moved.iter().map(|marker| marker.text));
                if status.is_some() && !moved.iter().any(|marker| marker.is("kubebuilder:subresource:status")) {
                    markers.insert(0, "+kubebuilder:subresource:status");
                }
                let (spec, status) = (new_name(type_name), status.as_deref().map(new_name));
                added += &render(
                    include_str!("../../templates/api/kind.go.j2"),
                    &context! { kind, markers, spec, status },
                );
            }
        }
    }
    Ok([patch.apply(file.text()), added].join("\n"))
}

/// The new name of each declaration that becomes a kind, or that has the name of a kind or of its list.
fn renames(file: &File, sources: &[KindSource]) -> BTreeMap<String, String> {
    let declared: BTreeSet<_> = file.declarations().iter().flat_map(declared_names).collect();
    let unused = |mut name: String| {
        while declared.contains(name.as_str()) {
            name += "Type";
        }
        name
    };
    let mut renames = BTreeMap::new();
    for KindSource { kind, type_name, form } in sources.iter().filter(|source| source.form != Form::Whole) {
        if declared.contains(kind.as_str()) {
            let suffix = if type_name == kind { "Spec" } else { "Type" };
            renames
                .entry(kind.clone())
                .or_insert_with(|| unused(format!("{kind}{suffix}")));
        }
        if *form == Form::Headless {
            renames.insert(type_name.clone(), kind.clone());
        }
        let list = format!("{kind}List");
        let is_its_list = type_name == kind && file.types().any(|it| it.name() == list && is_root(it));
        if declared.contains(list.as_str()) && !(is_its_list && *form == Form::Headless) {
            renames.entry(list.clone()).or_insert_with(|| unused(list));
        }
    }
    renames
}

/// Embeds whichever of `TypeMeta` and `ObjectMeta` the struct lacks.
fn header_fields(file: &File, declared: TypeDecl) -> Result<Option<Edit>, ScaffoldError> {
    let Expression::TypeStruct(body) = &declared.spec.typ else {
        return Ok(None);
    };
    let tags = Vec::from_iter(
        body.fields
            .iter()
            .filter_map(|field| tag_value(&field.tag.as_ref()?.value, "json")),
    );
    let mut fields = String::from("\n");
    for (name, tag, json_names) in HEADER.into_iter().filter(|(name, ..)| !embeds(&body.fields, name)) {
        if let Some(taken) = json_names
            .iter()
            .find(|it| tags.iter().any(|tag| tag.split(',').next() == Some(it)))
        {
            return Err(ScaffoldError::Project(format!(
                "To be a kind, {} has to embed `metav1.{name}` in place of its field `{taken}`.",
                backticked(declared.name())
            )));
        }
        fields += &format!("\tmetav1.{name} `json:\"{tag}\"`\n");
    }
    // A comment on the line of the brace stays there, or it would become the doc of a field.
    let brace = file.token_span(body.pos.0).end;
    let rest_of_line = file.text()[brace..].lines().next().unwrap_or_default();
    let comment = if rest_of_line.trim_start().starts_with("//") {
        rest_of_line.len()
    } else {
        0
    };
    Ok(Some(Edit::insert(brace + comment, fields)))
}
