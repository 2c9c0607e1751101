//! Fields of removed API versions, and where their successors keep the same facts.

use manifix_diagnostic::Edit;
use manifix_diagnostic::wording::backticked;
use manifix_schema::TypeId;
use manifix_yaml::{Entry, Node};
use serde_json::json;

use super::{Mend, Workbench, missing, remove};
use crate::costs;
use crate::fragment::Fragment;
use crate::rules::former_field;
use crate::splice::Side;

/// The end of the owner's type name, the old field, its new path from the owner, and the `type` that goes with it.
const MOVED: &[(&str, &str, &str, Option<&str>)] = &[
    ("IngressSpec", "backend", "defaultBackend", None),
    ("IngressBackend", "serviceName", "service.name", None),
    ("IngressBackend", "servicePort", "service.port.number", None),
    ("MetricSource", "metricName", "metric.name", None),
    ("MetricSource", "selector", "metric.selector", None),
    ("MetricSource", "metricSelector", "metric.selector", None),
    (
        "MetricSource",
        "targetAverageUtilization",
        "target.averageUtilization",
        Some("Utilization"),
    ),
    (
        "MetricSource",
        "targetAverageValue",
        "target.averageValue",
        Some("AverageValue"),
    ),
    ("MetricSource", "targetValue", "target.value", Some("Value")),
    (
        "ObjectMetricSource",
        "averageValue",
        "target.averageValue",
        Some("AverageValue"),
    ),
    ("CustomResourceColumnDefinition", "JSONPath", "jsonPath", None),
    (
        "CustomResourceConversion",
        "webhookClientConfig",
        "webhook.clientConfig",
        None,
    ),
    (
        "CustomResourceConversion",
        "conversionReviewVersions",
        "webhook.conversionReviewVersions",
        None,
    ),
    (
        "LimitedPriorityLevelConfiguration",
        "assuredConcurrencyShares",
        "nominalConcurrencyShares",
        None,
    ),
    ("Endpoint", "topology", "deprecatedTopology", None),
];

pub(super) fn mend(bench: &Workbench, entry: Entry, parent: TypeId) -> Option<Mend> {
    let (owner, map) = (bench.schema.object(parent)?.name(), entry.key.parent()?);
    let (place, edits) = match (owner, entry.name()) {
        ("HorizontalPodAutoscalerSpec", "targetCPUUtilizationPercentage") if map.entry("metrics").is_some() => {
            return remove::field(bench, entry);
        }
        ("HorizontalPodAutoscalerSpec", "targetCPUUtilizationPercentage") => {
            let target = json!({"type": "Utilization", "averageUtilization": entry.value.to_json()});
            let metrics = json!([{"type": "Resource", "resource": {"name": "cpu", "target": target}}]);
            ("metrics", replace(bench, entry, "metrics", &metrics)?)
        }
        ("MetricTarget", "kind") => (
            "describedObject",
            vec![bench.splicer.respelt(map.key()?, "describedObject")],
        ),
        ("CustomResourceDefinitionSpec", "version") => ("versions", crd_version(bench, entry, map)?),
        ("CustomResourceDefinitionSpec", "validation") => {
            ("versions[].schema", into_versions(bench, entry, map, "schema")?)
        }
        ("CustomResourceDefinitionSpec", "subresources") => (
            "versions[].subresources",
            into_versions(bench, entry, map, "subresources")?,
        ),
        ("CustomResourceDefinitionSpec", name @ "additionalPrinterColumns") => (
            "versions[].additionalPrinterColumns",
            into_versions(bench, entry, map, name)?,
        ),
        (_, name) => {
            let &(.., path, target_type) = MOVED
                .iter()
                .find(|(suffix, old, ..)| owner.ends_with(suffix) && *old == name)?;
            let is_port_name =
                name == "servicePort" && entry.value.as_str().is_some_and(|port| port.parse::<u16>().is_err());
            let path = if is_port_name { "service.port.name" } else { path };
            (path, move_within(bench, entry, map, path, target_type)?)
        }
    };
    let scope = map.parent().map_or(map.span(), Node::span);
    let mend = Mend::new(
        format!("Rewrite it as {}", backticked(place)),
        edits,
        costs::FORMER_FIELD,
    )
    .revealing(scope);
    Some(mend.diagnosed(former_field::describe(entry, place)))
}

fn move_within(bench: &Workbench, entry: Entry, map: Node, path: &str, target_type: Option<&str>) -> Option<Vec<Edit>> {
    let splicer = bench.splicer;
    let keys: Vec<_> = path.split('.').collect();
    let (key, parents) = keys.split_last()?;
    // An object metric's old `target` has to give up its name first.
    if map.at(path).is_some() || (target_type.is_some() && map.at("target.kind").is_some()) {
        return None;
    }
    if parents.is_empty() {
        return Some(vec![splicer.respelt(entry.key, key)]);
    }
    let mut fragment = splicer.lift(&[entry], Some(key))?;
    if let Some(name) = target_type.filter(|_| map.at("target.type").is_none()) {
        fragment = Fragment::entry("type", &name.into(), splicer.style).followed_by(fragment);
    }
    if map.entries().len() == 1 {
        return Some(vec![splicer.replace(entry, &fragment.inside(parents, splicer.style))?]);
    }
    // At the map's end, so that two fields that need the same new parent collide, and take turns.
    Some(splicer.relocation(
        splicer.remove(&[entry], true)?,
        splicer.insert_at(map, parents, fragment, Side::Last)?,
    ))
}

/// Puts a new entry in the place of an old one, unless the map has that key already.
fn replace(bench: &Workbench, entry: Entry, key: &str, value: &serde_json::Value) -> Option<Vec<Edit>> {
    entry.key.parent().filter(|map| map.entry(key).is_none())?;
    Some(vec![
        bench
            .splicer
            .rewrite(entry, Fragment::entry(key, value, bench.splicer.style))?,
    ])
}

fn crd_version(bench: &Workbench, entry: Entry, spec: Node) -> Option<Vec<Edit>> {
    let name = entry.value.as_str()?;
    let Some(versions) = spec.get("versions") else {
        return replace(
            bench,
            entry,
            "versions",
            &json!([{"name": name, "served": true, "storage": true}]),
        );
    };
    // It only repeats the name of the first version.
    let is_listed = versions
        .items()
        .any(|version| version.get("name").and_then(Node::as_str) == Some(name));
    let removal = bench.splicer.remove(&[entry], true)?;
    (is_listed && !removal.span.of(bench.splicer.text).contains('#')).then(|| vec![removal])
}

/// What a CRD once said for all its versions, each version now says for itself.
fn into_versions(bench: &Workbench, entry: Entry, spec: Node, key: &str) -> Option<Vec<Edit>> {
    let splicer = bench.splicer;
    let fragment = splicer.lift(&[entry], Some(key))?;
    let versions = spec
        .get("versions")
        .filter(|versions| versions.items().len() > 0)?
        .items();
    let copies = versions.map(|version| {
        splicer
            .insert(version, &fragment, Side::Last)
            .filter(|_| version.entry(key).is_none())
    });
    Some(splicer.relocation(
        splicer.remove(&[entry], true)?,
        copies.collect::<Option<Vec<_>>>()?.concat(),
    ))
}

/// Spells out what the removed version of `kind` took for granted and its successor requires.
pub(super) fn newly_required(bench: &Workbench, root: Node, kind: &str) -> Vec<Vec<Edit>> {
    let add = |parent: Node, key: &str, value| missing::add(bench, parent, &[key], &value);
    let items = |path: &str| root.at(path).into_iter().flat_map(Node::items);
    let edits = match (kind, root.get("spec")) {
        ("Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet", Some(spec)) => {
            vec![missing::selector(bench, spec).map(|mend| mend.edits)]
        }
        ("Ingress", _) => (items("spec.rules")
            .filter_map(|rule| rule.at("http.paths"))
            .flat_map(Node::items))
        .map(|path| add(path, "pathType", json!("ImplementationSpecific")))
        .collect(),
        ("CustomResourceDefinition", Some(spec)) => {
            let anything = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
            let schema = |version: Node| match version.at("schema.openAPIV3Schema") {
                Some(schema) => add(schema, "type", json!("object")),
                None => add(version, "schema", anything.clone()).filter(|_| spec.entry("validation").is_none()),
            };
            items("spec.versions")
                .map(schema)
                .chain([add(spec, "scope", json!("Namespaced"))])
                .collect()
        }
        ("MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration", _) => items("webhooks")
            .map(|webhook| add(webhook, "admissionReviewVersions", json!(["v1beta1"])))
            .collect(),
        _ => Vec::new(),
    };
    edits.into_iter().flatten().collect()
}
