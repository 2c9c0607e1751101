//! The steps that only the root of a build takes: hash suffixes, references, vars, order and printing.

use std::sync::Arc;

use super::accumulate::drop_duplicates;
use super::log::Log;
use super::provenance::{ORIGIN, TRANSFORMATIONS};
use super::{Base, Scope};
use crate::emit::print;
use crate::field_spec::FieldSpec;
use crate::limits::{Limit, MAX_TOTAL_BYTES};
use crate::resource::{NEEDS_HASH_ANNOTATION, Resource, check_identity, with_metadata, with_string_metadata};
use crate::transform::{fields, hash, name_references, order, vars};
use crate::{Build, BuiltObject, Entry, FaultKind, Gvk, Node, Var, config};

const MANAGED_BY: &str = "kustomize-v5.8.1";

/// Kustomize and its functions use these among themselves, and remove them even if a user wrote them.
const INTERNAL_ANNOTATIONS: [&str; 8] = [
    NEEDS_HASH_ANNOTATION,
    "internal.config.kubernetes.io/path",
    "internal.config.kubernetes.io/index",
    "internal.config.kubernetes.io/id",
    "internal.config.kubernetes.io/seqindent",
    "config.kubernetes.io/path",
    "config.kubernetes.io/index",
    "config.k8s.io/id",
];

pub(super) fn finish(base: &Arc<Base>, root: &Scope) -> Build {
    let mut log = Log::default();
    log.include(base);
    let config = base.accumulator.config.as_ref().unwrap_or(&config::DEFAULT);
    let mut resources = base.accumulator.resources.clone();
    resources.iter_mut().for_each(hash::add_suffix);
    let mut faults = name_references::update(&mut resources, &config.name_references);
    fill_in_vars(&mut resources, &base.accumulator.vars, &config.var_references, &mut log);
    faults.extend(
        resources
            .iter()
            .filter_map(|resource| check_identity(resource.tree()).err()),
    );
    resources.retain(|resource| !is_local(resource.tree()));
    faults.extend(drop_duplicates(&mut resources, None));
    faults.extend(order::sort(&mut resources, root.kustomization.sort_options.as_ref()).err());

    let option = |name: &str| {
        root.kustomization
            .build_metadata
            .iter()
            .find(|option| ***option == *name)
    };
    if let Some(option) = option("managedByLabel") {
        let label = [Entry::new(
            "app.kubernetes.io/managed-by",
            Node::string(MANAGED_BY, option.place()),
        )];
        let specs = [FieldSpec::new(Gvk::default(), "metadata/labels").created()];
        for resource in &mut resources {
            faults.extend(fields::set_pairs(resource, &label, &specs).err());
        }
    }
    let mut unwanted = INTERNAL_ANNOTATIONS.to_vec();
    unwanted.extend(option("originAnnotations").is_none().then_some(ORIGIN));
    unwanted.extend(option("transformerAnnotations").is_none().then_some(TRANSFORMATIONS));

    let mut objects = Vec::with_capacity(resources.len());
    for mut resource in resources {
        resource.set_tree(without_annotations(resource.tree(), &unwanted));
        let printed = resource.printed.get_or_init(|| print(resource.tree()));
        faults.extend_from_slice(&printed.faults);
        objects.push(BuiltObject {
            id: resource.id().clone(),
            tree: resource.tree().clone(),
            yaml: printed.yaml.clone(),
            document: resource.document,
        });
    }
    for fault in faults {
        log.report(fault);
    }
    Build {
        objects,
        ..log.findings()
    }
}

fn fill_in_vars(resources: &mut Vec<Resource>, vars: &[Var], specs: &[FieldSpec], log: &mut Log) {
    let Some(first) = vars.first() else { return };
    let mut values = vars::Values::default();
    for var in vars {
        match vars::value(resources, var) {
            Ok(value) => _ = values.insert(&var.name, value),
            Err(fault) => log.report(fault),
        }
    }
    let mut size = 0;
    for resource in resources.iter_mut() {
        if let Err(fault) = vars::fill_in(resource, &values, specs) {
            log.report(fault);
        }
        size += resource.tree().size();
        if size > MAX_TOTAL_BYTES {
            log.report(FaultKind::Limit(Limit::TotalBytes).at(first.place));
            return resources.clear();
        }
    }
}

fn is_local(object: &Node) -> bool {
    let mark = object.at(&["metadata", "annotations", "config.kubernetes.io/local-config"]);
    mark.is_some_and(|mark| mark.text() != "false")
}

/// Those that are left become strings.
fn without_annotations(object: &Node, unwanted: &[&str]) -> Node {
    let mut object = object.clone();
    for key in unwanted {
        if let Some(annotations) = object
            .at(&["metadata", "annotations"])
            .filter(|all| all.get(key).is_some())
        {
            object = with_metadata(&object, "annotations", Some(annotations.without(key)));
        }
    }
    with_string_metadata(&object, "annotations")
}
