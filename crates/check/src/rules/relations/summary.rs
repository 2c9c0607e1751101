//! The little that rules need to know of a document in order to compare it with others.

use manifix_diagnostic::Span;
use manifix_schema::Schema;
use manifix_yaml::{Document, Node, Style};

use super::subject_namespace::IncompleteSubject;
use crate::list;
use crate::lookup::{entries_at, items_at, non_zero_at, string_at};

/// Bounds the labels of a Pod and of a selector, because each of one is compared with each of the other.
/// An object with more is left out of the summary.
const MAX_LABELS: usize = 100;

/// The objects of one document that others refer to, or that refer to others. It owns its data.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The length of the text that the document was parsed from. Every span of the summary is in that text.
    pub(super) text_length: usize,
    pub(super) services: Vec<Service>,
    pub(super) workloads: Vec<Workload>,
    pub(super) service_accounts: Vec<ServiceAccount>,
    pub(super) incomplete_subjects: Vec<IncompleteSubject>,
}

/// A string or a whole number, and where it is written.
#[derive(Clone, Debug)]
pub(super) struct Scalar {
    pub(super) text: String,
    pub(super) span: Span,
    /// Whether `span` is all of it, so that one edit can replace it. That is not so for an alias or for several lines.
    pub(super) is_replaceable: bool,
}

/// A label of a Pod, or one that a selector asks for.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub(super) key: Scalar,
    pub(super) value: Scalar,
}

/// A Service that has a selector.
#[derive(Clone, Debug)]
pub(super) struct Service {
    pub(super) name: String,
    pub(super) namespace: String,
    pub(super) is_headless: bool,
    pub(super) selector: Vec<Label>,
    /// Each `targetPort`, or the `port` that it defaults to.
    pub(super) target_ports: Vec<Scalar>,
}

/// A Pod, or an object with a Pod template.
#[derive(Clone, Debug)]
pub(super) struct Workload {
    pub(super) name: String,
    pub(super) namespace: String,
    pub(super) pod_labels: Vec<Label>,
    pub(super) port_numbers: Vec<Scalar>,
    pub(super) port_names: Vec<Scalar>,
    /// Every number in its Pod spec that could be a port, be it in a probe, an argument or a variable.
    pub(super) mentioned_numbers: Vec<u16>,
}

/// A ServiceAccount that gives its namespace.
#[derive(Clone, Debug)]
pub(super) struct ServiceAccount {
    pub(super) name: String,
    pub(super) namespace: String,
}

impl Summary {
    pub(super) fn of(schema: &Schema, document: &Document) -> Self {
        let mut summary = Self {
            text_length: document.text().len(),
            ..Self::default()
        };
        if let Some(root) = document.root() {
            summary.add(schema, root);
        }
        summary
    }

    fn add(&mut self, schema: &Schema, object: Node) {
        let Some(kind) = schema.kind(string_at(object, "apiVersion"), string_at(object, "kind")) else {
            if let Some(items) = list::items_of(object) {
                for item in items.items() {
                    self.add(schema, item);
                }
            }
            return;
        };
        // A custom kind may have the name of a built-in one, as Knative's Service does.
        let built_in_name = if kind.custom { "" } else { kind.name.as_str() };
        match built_in_name {
            "Service" => self.services.extend(Service::of(object)),
            "ServiceAccount" if non_zero_at(object, "metadata.namespace").is_some() => {
                self.service_accounts.push(ServiceAccount::of(object));
            }
            "ClusterRoleBinding" => {
                for subject in items_at(object, "subjects") {
                    self.incomplete_subjects.extend(IncompleteSubject::of(subject));
                }
            }
            "Pod" => self.workloads.extend(Workload::of(object, object)),
            _ => {
                if let Some(template) = object.at("spec.template") {
                    self.workloads.extend(Workload::of(object, template));
                }
            }
        }
    }
}

impl Scalar {
    fn of(node: Node) -> Option<Self> {
        let text = match node.as_str() {
            Some(string) => string.to_owned(),
            None => node.as_int()?.to_string(),
        };
        let span = node.headline();
        let is_replaceable = matches!(node.style(), Style::Plain | Style::Quoted) && span == node.span();
        Some(Self {
            text,
            span,
            is_replaceable,
        })
    }
}

/// The labels in the map at `path`. `None` if there are too many, or one is neither a string nor a whole number.
fn labels_at(parent: Node, path: &str) -> Option<Vec<Label>> {
    let mut labels = Vec::new();
    for entry in entries_at(parent, path) {
        if labels.len() == MAX_LABELS {
            return None;
        }
        labels.push(Label {
            key: Scalar::of(entry.key)?,
            value: Scalar::of(entry.value)?,
        });
    }
    Some(labels)
}

impl Service {
    fn of(service: Node) -> Option<Self> {
        let selector = labels_at(service, "spec.selector")?;
        if selector.is_empty() {
            return None;
        }
        let target_ports = items_at(service, "spec.ports")
            .filter_map(|port| non_zero_at(port, "targetPort").or(port.get("port")))
            .filter_map(Scalar::of)
            .collect();
        Some(Self {
            name: string_at(service, "metadata.name").into(),
            namespace: string_at(service, "metadata.namespace").into(),
            is_headless: string_at(service, "spec.clusterIP") == "None",
            selector,
            target_ports,
        })
    }

    /// The labels of the selector that the workload's Pods lack.
    pub(super) fn unmatched_labels<'s>(&'s self, workload: &Workload) -> impl Iterator<Item = &'s Label> {
        self.selector.iter().filter(|wanted| !workload.has_label(wanted))
    }

    pub(super) fn selects(&self, workload: &Workload) -> bool {
        self.selector.iter().all(|wanted| workload.has_label(wanted))
    }
}

impl Workload {
    /// `pod` is the object's Pod template, or the object itself if it is a Pod.
    fn of(object: Node, pod: Node) -> Option<Self> {
        let spec = pod.get("spec")?;
        let runs_of_digits = spec.source().split(|c: char| !c.is_ascii_digit());
        Some(Self {
            name: string_at(object, "metadata.name").into(),
            namespace: string_at(object, "metadata.namespace").into(),
            pod_labels: labels_at(pod, "metadata.labels")?,
            port_numbers: port_fields(spec, "containerPort"),
            port_names: port_fields(spec, "name"),
            mentioned_numbers: runs_of_digits.filter_map(|digits| digits.parse().ok()).collect(),
        })
    }

    /// The value of the Pods' label with this key.
    pub(super) fn label_value(&self, key: &str) -> Option<&Scalar> {
        let label = self.pod_labels.iter().find(|label| label.key.text == key)?;
        Some(&label.value)
    }

    fn has_label(&self, wanted: &Label) -> bool {
        self.label_value(&wanted.key.text)
            .is_some_and(|value| value.text == wanted.value.text)
    }
}

/// The value of `field` in each port of each container.
fn port_fields(pod_spec: Node, field: &str) -> Vec<Scalar> {
    let mut values = Vec::new();
    for container in items_at(pod_spec, "containers").chain(items_at(pod_spec, "initContainers")) {
        for port in items_at(container, "ports") {
            values.extend(port.get(field).and_then(Scalar::of));
        }
    }
    values
}

impl ServiceAccount {
    fn of(account: Node) -> Self {
        Self {
            name: string_at(account, "metadata.name").into(),
            namespace: string_at(account, "metadata.namespace").into(),
        }
    }
}
