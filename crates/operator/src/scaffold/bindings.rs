//! The fields of the user's kind that the controller can put to use, known by their usual names and types.

use manifix_go::File;
use manifix_go::ast::Field;
use serde::Serialize;

use super::children::{Child, Children};
use super::layout::spelling;
use crate::analysis::syntax::field_names;

/// Go expressions on `owner`.
#[derive(Serialize)]
pub(super) struct Spec {
    image: Option<String>,
    /// A `*int32`.
    replicas: Option<String>,
    env: Option<String>,
    resources: Option<String>,
    service_ports: Option<String>,
    /// An `int32`.
    port: Option<String>,
    schedule: Option<String>,
}

/// What the controller can report. Nothing without the subresource.
#[derive(Default, Serialize)]
pub(super) struct Status {
    subresource: bool,
    conditions: bool,
    observed_generation: bool,
    /// The child whose status the kind's own embeds.
    mirror: Option<Child>,
}

impl Spec {
    pub(super) fn of(file: &File, kind: &str) -> Self {
        let spec = Section::of(file, kind, "Spec");
        let find = |names: &[&str], written| spec.find(names, written).map(|name| format!("owner.Spec.{name}"));
        let int32 = |names| {
            let wider = || {
                ["int", "int64", "uint", "uint16", "uint32"]
                    .into_iter()
                    .find_map(|it| find(names, it))
            };
            find(names, "int32").or_else(|| wider().map(|value| format!("int32({value})")))
        };
        let replicas = &["Replicas", "Size"];
        Self {
            image: find(&["Image"], "string"),
            replicas: find(replicas, "*int32").or_else(|| int32(replicas).map(|value| format!("new({value})"))),
            env: find(&["Env", "Envs"], "[]core/v1.EnvVar"),
            resources: find(&["Resources"], "core/v1.ResourceRequirements"),
            service_ports: find(&["Ports"], "[]core/v1.ServicePort"),
            port: int32(&["Port", "ContainerPort"]),
            schedule: find(&["Schedule"], "string"),
        }
    }
}

impl Status {
    pub(super) fn of(file: &File, kind: &str, subresource: bool, children: &Children) -> Self {
        if !subresource {
            return Self::default();
        }
        let status = Section::of(file, kind, "Status");
        let is_mirrored = |child: &&Child| {
            let name = format!("{}Status", child.kind);
            status.find(&[&name], &format!("{}.{name}", child.folder)).is_some()
        };
        Self {
            subresource,
            conditions: status.find(&["Conditions"], "[]meta/v1.Condition").is_some(),
            observed_generation: status.find(&["ObservedGeneration"], "int64").is_some(),
            mirror: children.0.iter().find(is_mirrored).cloned(),
        }
    }
}

/// The fields of the kind's spec or status, if that is a struct and no pointer.
struct Section<'a> {
    file: &'a File<'a>,
    fields: &'a [Field],
}

impl<'a> Section<'a> {
    fn of(file: &'a File, kind: &str, name: &str) -> Self {
        let fields_of = |name: &str| {
            file.types()
                .find(|it| it.name() == name)
                .map_or(&[][..], |it| it.fields())
        };
        let field = fields_of(kind)
            .iter()
            .find(|field| field_names(field).any(|it| it == name));
        Self {
            file,
            fields: field.map_or(&[], |field| fields_of(&spelling(file, &field.typ))),
        }
    }

    /// `written` names a package by the end of its path, as the user's name for it may be any.
    fn find<'n>(&self, names: &[&'n str], written: &str) -> Option<&'n str> {
        let has = |name: &&str| {
            self.fields
                .iter()
                .any(|field| field_names(field).any(|it| it == *name) && self.qualified(field) == written)
        };
        names.iter().copied().find(has)
    }

    fn qualified(&self, field: &Field) -> String {
        let text = spelling(self.file, &field.typ);
        let (shape, name) = text.split_at(text.find(|c| !matches!(c, '*' | '[' | ']')).unwrap_or(0));
        let Some((import, name)) = name
            .split_once('.')
            .and_then(|(it, name)| Some((self.file.import(it)?, name)))
        else {
            return text;
        };
        let folder = import
            .path
            .trim_start_matches("k8s.io/api/")
            .trim_start_matches("k8s.io/apimachinery/pkg/apis/");
        format!("{shape}{folder}.{name}")
    }
}
