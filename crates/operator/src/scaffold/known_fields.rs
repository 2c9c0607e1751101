//! Finds the fields of the user's kind that the controller can put to use, by their conventional names and types.

use manifix_go::File;
use manifix_go::ast::Field;
use serde::Serialize;

use super::children::{Child, Children};
use super::gofmt::format_expression;
use crate::syntax::has_name;

/// For each field that the spec has, a Go expression that reads it from the variable `owner`.
#[derive(Serialize)]
pub(super) struct SpecFields {
    image: Option<String>,
    /// The expression is a `*int32`.
    replicas: Option<String>,
    env: Option<String>,
    resources: Option<String>,
    service_ports: Option<String>,
    /// The expression is an `int32`.
    port: Option<String>,
    schedule: Option<String>,
}

/// What the controller can report in the status. The default is for a kind without the status subresource.
#[derive(Default, Serialize)]
pub(super) struct StatusFields {
    subresource: bool,
    conditions: bool,
    observed_generation: bool,
    /// The child whose status has a field in the kind's own.
    mirror: Option<Child>,
}

impl SpecFields {
    pub(super) fn find(file: &File, kind: &str) -> Self {
        let spec = Section::of(file, kind, "Spec");
        let replica_names = &["Replicas", "Size"];
        let replicas_by_value = spec.read_as_int32(replica_names).map(|value| format!("new({value})"));
        Self {
            image: spec.read(&["Image"], "string"),
            replicas: spec.read(replica_names, "*int32").or(replicas_by_value),
            env: spec.read(&["Env", "Envs"], "[]core/v1.EnvVar"),
            resources: spec.read(&["Resources"], "core/v1.ResourceRequirements"),
            service_ports: spec.read(&["Ports"], "[]core/v1.ServicePort"),
            port: spec.read_as_int32(&["Port", "ContainerPort"]),
            schedule: spec.read(&["Schedule"], "string"),
        }
    }
}

impl StatusFields {
    /// For a kind that has the status subresource.
    pub(super) fn find(file: &File, kind: &str, children: &Children) -> Self {
        let status = Section::of(file, kind, "Status");
        let is_mirrored = |child: &&Child| {
            let name = format!("{}Status", child.kind);
            status.has(&name, &format!("{}.{name}", child.folder))
        };
        Self {
            subresource: true,
            conditions: status.has("Conditions", "[]meta/v1.Condition"),
            observed_generation: status.has("ObservedGeneration", "int64"),
            mirror: children.all().iter().find(is_mirrored).cloned(),
        }
    }
}

/// The kind's `Spec` or `Status`.
struct Section<'a> {
    file: &'a File<'a>,
    name: &'static str,
    /// Empty unless its type is a struct of the file, and not a pointer to one.
    fields: &'a [Field],
}

impl<'a> Section<'a> {
    fn of(file: &'a File, kind: &str, name: &'static str) -> Self {
        let kind_fields = struct_fields(file, kind);
        let fields = match kind_fields.iter().find(|field| has_name(field, name)) {
            Some(field) => struct_fields(file, &format_expression(file, &field.typ)),
            None => &[],
        };
        Self { file, name, fields }
    }

    /// `field_type` is written as [`Self::canonical_type`] returns it.
    fn has(&self, name: &str, field_type: &str) -> bool {
        self.fields
            .iter()
            .any(|field| has_name(field, name) && self.canonical_type(field) == field_type)
    }

    /// The expression for the first of `names` that is a field of this type.
    fn read(&self, names: &[&str], field_type: &str) -> Option<String> {
        let field = names.iter().find(|name| self.has(name, field_type))?;
        Some(format!("owner.{}.{field}", self.name))
    }

    /// The same for a field of any usual integer type, converted to `int32`.
    fn read_as_int32(&self, names: &[&str]) -> Option<String> {
        if let Some(value) = self.read(names, "int32") {
            return Some(value);
        }
        let other_types = ["int", "int64", "uint", "uint16", "uint32"];
        let value = other_types.iter().find_map(|integer| self.read(names, integer))?;
        Some(format!("int32({value})"))
    }

    /// The type of a field, with the end of the import path in place of the user's alias: `[]core/v1.EnvVar`.
    fn canonical_type(&self, field: &Field) -> String {
        let text = format_expression(self.file, &field.typ);
        let qualified_name = text.trim_start_matches(['*', '[', ']']);
        let prefix = &text[..text.len() - qualified_name.len()];
        if let Some((alias, name)) = qualified_name.split_once('.')
            && let Some(import) = self.file.import(alias)
        {
            let folder = import
                .path
                .trim_start_matches("k8s.io/api/")
                .trim_start_matches("k8s.io/apimachinery/pkg/apis/");
            return format!("{prefix}{folder}.{name}");
        }
        text
    }
}

/// Empty unless the file declares a struct of this name.
fn struct_fields<'a>(file: &'a File, name: &str) -> &'a [Field] {
    let declared = file.types().find(|declared| declared.name() == name);
    declared.map_or(&[], |declared| declared.fields())
}
