//! The transformers that set fields of one object: its namespace, name, labels, annotations and replicas.

use crate::field_spec::FieldSpec;
use crate::kustomization::plugin::{NamespaceChange, Subjects, ValueTarget};
use crate::resource::Resource;
use crate::tree::Change;
use crate::{Entry, Fault, Gvk, Node, Shape, Text};

fn apply(
    resource: &mut Resource,
    spec: &FieldSpec,
    blank: &Node,
    change: &mut dyn FnMut(&Node) -> Change<Fault>,
) -> Result<(), Fault> {
    if resource.id().gvk.matches(&spec.gvk) {
        resource.update(spec.apply(resource.tree(), Some(blank), change)?);
    }
    Ok(())
}

fn last_key(spec: &FieldSpec) -> &str {
    spec.keys.last().map_or("", String::as_str)
}

/// `value` in place of the scalar `old`, which is under `field`.
fn set_scalar(field: &str, old: &Node, value: Node) -> Change<Fault> {
    match old.as_scalar() {
        Some(_) => Ok(Some(value.styled_as(old))),
        None => Err(Fault::wrong_shape(field, value.shape(), old)),
    }
}

/// Labels or annotations.
pub(crate) fn set_pairs(resource: &mut Resource, pairs: &[Entry], specs: &[FieldSpec]) -> Result<(), Fault> {
    let Some(first) = pairs.first() else { return Ok(()) };
    let blank = Node::map(Vec::new(), first.key.origin);
    for spec in specs {
        apply(resource, spec, &blank, &mut |map| match map.shape() {
            Shape::Null => Ok(None),
            Shape::Map => Ok(Some(map.with_entries(pairs))),
            _ => Err(Fault::wrong_shape(last_key(spec), Shape::Map, map)),
        })?;
    }
    Ok(())
}

pub(crate) fn set_replicas(resource: &mut Resource, count: &Node, spec: &FieldSpec) -> Result<(), Fault> {
    apply(resource, spec, count, &mut |old| {
        set_scalar(last_key(spec), old, count.clone())
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Affix {
    Prefix,
    Suffix,
}

pub(crate) fn add_affix(resource: &mut Resource, affix: Affix, text: &Text, specs: &[FieldSpec]) -> Result<(), Fault> {
    let gvk = resource.original_id().gvk.clone();
    let is_api_service = gvk.kind == "APIService" && gvk.group == "apiregistration.k8s.io";
    if is_api_service || matches!(gvk.kind.as_str(), "CustomResourceDefinition" | "Namespace") {
        return Ok(());
    }
    let blank = Node::string("", text.place());
    for spec in specs.iter().filter(|spec| gvk.matches(&spec.gvk)) {
        if spec.has_path(&["metadata", "name"]) {
            resource.remember_id();
            let history = resource.history_mut();
            let affixes = if affix == Affix::Prefix {
                &mut history.prefixes
            } else {
                &mut history.suffixes
            };
            affixes.push((**text).into());
        }
        apply(resource, spec, &blank, &mut |old| {
            let parts = if affix == Affix::Prefix {
                [text, old.text()]
            } else {
                [old.text(), text]
            };
            set_scalar(
                last_key(spec),
                old,
                Node::untagged(&parts.concat(), affixed_origin(old, text)),
            )
        })?;
    }
    Ok(())
}

/// A name with an affix is put down to the affix only if that has a character which no name may have.
fn affixed_origin(name: &Node, affix: &Text) -> manifix_diagnostic::FileSpan {
    let is_usual = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '.';
    if affix.chars().all(is_usual) {
        name.origin
    } else {
        affix.place()
    }
}

pub(crate) fn set_namespace(resource: &mut Resource, change: &NamespaceChange) -> Result<(), Fault> {
    let Some(namespace) = change.namespace.as_ref().map(Text::node) else {
        return Ok(());
    };
    let blank = Node::string("", namespace.origin);
    let mut set = |old: &Node| {
        let is_kept = change.unset_only && !old.is_null() && !old.text().is_empty();
        if is_kept {
            Ok(None)
        } else {
            set_scalar("namespace", old, namespace.clone())
        }
    };
    let gvk = resource.id().gvk.clone();
    if !resource.id().is_cluster_scoped {
        let own = FieldSpec::new(Gvk::default(), "metadata/namespace").created();
        apply(resource, &own, &blank, &mut set)?;
    }
    let is_binding = |kind: &str| matches!(kind, "RoleBinding" | "ClusterRoleBinding");
    if let Some(subjects) = resource.tree().get("subjects").filter(|_| is_binding(&gvk.kind)) {
        let changed = change_subjects(subjects, change.subjects, &blank, &mut set)?;
        resource.update(changed.map(|subjects| resource.tree().with("subjects", subjects)));
    }
    for spec in change.fields.iter() {
        let is_done = spec.has_path(&["metadata", "namespace"])
            || (is_binding(&spec.gvk.kind) && spec.has_path(&["subjects", "namespace"]));
        let is_foreign_name = spec.has_path(&["metadata", "name"]) && !(gvk.group.is_empty() && gvk.version == "v1");
        if !is_done && !is_foreign_name {
            apply(resource, spec, &blank, &mut set)?;
        }
    }
    Ok(())
}

fn change_subjects(
    subjects: &Node,
    which: Subjects,
    blank: &Node,
    set: &mut dyn FnMut(&Node) -> Change<Fault>,
) -> Change<Fault> {
    let (key, wanted) = match which {
        Subjects::NamedDefault => ("name", "default"),
        Subjects::AllServiceAccounts => ("kind", "ServiceAccount"),
        Subjects::None => return Ok(None),
    };
    if !subjects.is_list() && !subjects.is_null() {
        return Err(Fault::wrong_shape("subjects", Shape::List, subjects));
    }
    subjects.change_children(|_, subject| {
        if !subject.is_map() && !subject.is_null() {
            return Err(Fault::wrong_shape("subjects", Shape::Map, subject));
        } else if subject.text_at(&[key]) != wanted {
            return Ok(None);
        }
        let namespace = set(subject.get("namespace").unwrap_or(blank))?;
        Ok(namespace.map(|namespace| subject.with("namespace", namespace)))
    })
}

/// What a `ValueAddTransformer` does: it sets a field, or adds a folder to the path that is there.
pub(crate) fn add_value(resource: &mut Resource, value: &Text, target: &ValueTarget) -> Result<(), Fault> {
    if target.field_path == "metadata/namespace" {
        let change = NamespaceChange {
            namespace: Some(value.clone()),
            fields: Default::default(),
            unset_only: false,
            subjects: Subjects::NamedDefault,
        };
        return set_namespace(resource, &change);
    }
    let spec = FieldSpec::new(Gvk::default(), &target.field_path).created();
    apply(resource, &spec, &Node::string("", value.place()), &mut |old| {
        let mut parts = Vec::from_iter(old.text().split('/').filter(|part| !part.is_empty()));
        let mut root = if old.text().starts_with('/') { "/" } else { "" };
        if target.position == 0 {
            parts.clear();
            root = "";
        }
        parts.insert(target.position.saturating_sub(1).min(parts.len()), value);
        set_scalar(
            last_key(&spec),
            old,
            Node::untagged(&format!("{root}{}", parts.join("/")), value.place()),
        )
    })
}
