//! Rewrites a field of a removed API version as the field that has replaced it.

use manifix_diagnostic::Edit;
use manifix_schema::TypeId;
use manifix_yaml::{Entry, Node};
use serde_json::{Value as Json, json};

use super::candidate::{Candidate, Context};
use super::remove;
use crate::costs;
use crate::fragment::Fragment;
use crate::rules::former_field;
use crate::splice::{EmptyParent, InsertAt};

/// A field that keeps its value, and only has another name or lies deeper in the same object.
#[derive(Clone, Copy)]
struct MovedField {
    /// The end of the name of the Go type that had it.
    owner_suffix: &'static str,
    old_name: &'static str,
    new_path: &'static str,
    /// For the target of a metric, the `type` that has to go with it.
    target_type: Option<&'static str>,
}

const MOVED_FIELDS: &[MovedField] = &[
    moved("IngressSpec", "backend", "defaultBackend"),
    moved("IngressBackend", "serviceName", "service.name"),
    moved("IngressBackend", "servicePort", "service.port.number"),
    moved("MetricSource", "metricName", "metric.name"),
    moved("MetricSource", "selector", "metric.selector"),
    moved("MetricSource", "metricSelector", "metric.selector"),
    moved("MetricSource", "targetAverageUtilization", "target.averageUtilization").with_type("Utilization"),
    moved("MetricSource", "targetAverageValue", "target.averageValue").with_type("AverageValue"),
    moved("MetricSource", "targetValue", "target.value").with_type("Value"),
    moved("ObjectMetricSource", "averageValue", "target.averageValue").with_type("AverageValue"),
    moved("CustomResourceColumnDefinition", "JSONPath", "jsonPath"),
    moved(
        "CustomResourceConversion",
        "webhookClientConfig",
        "webhook.clientConfig",
    ),
    moved(
        "CustomResourceConversion",
        "conversionReviewVersions",
        "webhook.conversionReviewVersions",
    ),
    moved(
        "LimitedPriorityLevelConfiguration",
        "assuredConcurrencyShares",
        "nominalConcurrencyShares",
    ),
    moved("Endpoint", "topology", "deprecatedTopology"),
];

const fn moved(owner_suffix: &'static str, old_name: &'static str, new_path: &'static str) -> MovedField {
    MovedField {
        owner_suffix,
        old_name,
        new_path,
        target_type: None,
    }
}

impl MovedField {
    const fn with_type(mut self, target_type: &'static str) -> Self {
        self.target_type = Some(target_type);
        self
    }

    fn find(owner: &str, entry: Entry) -> Option<Self> {
        let is_match = |field: &&Self| owner.ends_with(field.owner_suffix) && field.old_name == entry.name();
        let mut field = *MOVED_FIELDS.iter().find(is_match)?;
        // `servicePort` took a number or a name, which have a field each in the new version.
        if field.old_name == "servicePort" && entry.value.as_str().is_some_and(|port| port.parse::<u16>().is_err()) {
            field.new_path = "service.port.name";
        }
        Some(field)
    }
}

/// `parent` is the type of the map that holds the entry.
pub(super) fn rewrite(cx: &Context, entry: Entry, parent: TypeId) -> Option<Candidate> {
    let owner = cx.schema.object(parent)?.name();
    let map = entry.key.parent()?;
    let (new_path, edits) = match (owner, entry.name()) {
        ("HorizontalPodAutoscalerSpec", "targetCPUUtilizationPercentage") => {
            if map.entry("metrics").is_some() {
                return remove::field(cx, entry);
            }
            let target = json!({"type": "Utilization", "averageUtilization": entry.value.to_json()});
            let metrics = json!([{"type": "Resource", "resource": {"name": "cpu", "target": target}}]);
            ("metrics", replace_entry(cx, entry, "metrics", &metrics)?)
        }
        // What an object metric called its `target` is the object that it describes.
        ("MetricTarget", "kind") => {
            let rename = cx.splicer.replace_string(map.key()?, "describedObject");
            ("describedObject", vec![rename])
        }
        ("CustomResourceDefinitionSpec", "version") => ("versions", list_crd_version(cx, entry, map)?),
        ("CustomResourceDefinitionSpec", "validation") => {
            ("versions[].schema", copy_into_versions(cx, entry, map, "schema")?)
        }
        ("CustomResourceDefinitionSpec", name @ "subresources") => {
            ("versions[].subresources", copy_into_versions(cx, entry, map, name)?)
        }
        ("CustomResourceDefinitionSpec", name @ "additionalPrinterColumns") => (
            "versions[].additionalPrinterColumns",
            copy_into_versions(cx, entry, map, name)?,
        ),
        _ => {
            let field = MovedField::find(owner, entry)?;
            (field.new_path, move_within(cx, entry, map, field)?)
        }
    };
    let scope = map.parent().unwrap_or(map).span();
    let candidate = Candidate::new(former_field::fix_title(new_path), edits, costs::FORMER_FIELD);
    Some(
        candidate
            .with_scope(scope)
            .with_diagnostic(former_field::diagnostic(entry, new_path)),
    )
}

fn move_within(cx: &Context, entry: Entry, map: Node, field: MovedField) -> Option<Vec<Edit>> {
    let splicer = cx.splicer;
    // An object metric's old `target` has to be renamed first.
    let has_old_target = field.target_type.is_some() && map.at("target.kind").is_some();
    if has_old_target || map.at(field.new_path).is_some() {
        return None;
    }
    let keys: Vec<_> = field.new_path.split('.').collect();
    let (new_name, parents) = keys.split_last()?;
    if parents.is_empty() {
        return Some(vec![splicer.replace_string(entry.key, new_name)]);
    }
    let mut fragment = splicer.copy(&[entry], Some(new_name))?;
    if let Some(target_type) = field.target_type
        && map.at("target.type").is_none()
    {
        fragment = Fragment::entry("type", &target_type.into(), splicer.spacing).followed_by(fragment);
    }
    if map.entries().len() == 1 {
        let nested = fragment.inside(parents, splicer.spacing);
        return Some(vec![splicer.replace(entry, &nested)?]);
    }
    // Two fields that need the same new parent both insert it at the map's end. Their edits collide, so the second
    // waits for the next round, and then finds the parent there.
    let insertion = splicer.insert_under(map, parents, fragment, InsertAt::End)?;
    let removal = splicer.remove(&[entry], EmptyParent::Keep)?;
    Some(splicer.combine_move(removal, insertion))
}

/// Puts a new entry in the place of an old one, unless the map has that key already.
fn replace_entry(cx: &Context, entry: Entry, key: &str, value: &Json) -> Option<Vec<Edit>> {
    if entry.key.parent()?.entry(key).is_some() {
        return None;
    }
    let fragment = Fragment::entry(key, value, cx.splicer.spacing);
    Some(vec![cx.splicer.replace_keeping_comments(entry, fragment)?])
}

/// Makes a CRD's `version` its list of `versions`, or removes it if that list has it already.
fn list_crd_version(cx: &Context, entry: Entry, spec: Node) -> Option<Vec<Edit>> {
    let name = entry.value.as_str()?;
    let Some(versions) = spec.get("versions") else {
        let versions = json!([{"name": name, "served": true, "storage": true}]);
        return replace_entry(cx, entry, "versions", &versions);
    };
    let has_name = |version: Node| version.get("name").and_then(Node::as_str) == Some(name);
    let is_listed = versions.items().any(has_name);
    let removal = cx.splicer.remove(&[entry], EmptyParent::Keep)?;
    let loses_comment = removal.span.of(cx.splicer.text).contains('#');
    (is_listed && !loses_comment).then(|| vec![removal])
}

/// Moves an entry that a CRD had once for all its versions into each version, as `new_name`.
fn copy_into_versions(cx: &Context, entry: Entry, spec: Node, new_name: &str) -> Option<Vec<Edit>> {
    let fragment = cx.splicer.copy(&[entry], Some(new_name))?;
    let mut insertions = Vec::new();
    for version in spec.get("versions")?.items() {
        if version.entry(new_name).is_some() {
            return None;
        }
        insertions.extend(cx.splicer.insert(version, &fragment, InsertAt::End)?);
    }
    if insertions.is_empty() {
        return None;
    }
    let removal = cx.splicer.remove(&[entry], EmptyParent::Keep)?;
    Some(cx.splicer.combine_move(removal, insertions))
}
