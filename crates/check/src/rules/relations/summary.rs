//! The little that rules need to know of other documents.

use manifix_diagnostic::{Edit, Fix, Span};
use manifix_schema::Schema;
use manifix_yaml::{Style, emit};

use super::subject_namespace::Subject;
use crate::rules::prelude::*;

/// Labels are compared pair by pair, so an object with more of them is left out.
const MAX_LABELS: usize = 100;

/// The objects of one document that others refer to, or that refer to others. Owns its data.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub(super) services: Vec<Service>,
    pub(super) workloads: Vec<Workload>,
    /// The name and the namespace of each ServiceAccount that gives both.
    pub(super) accounts: Vec<(String, String)>,
    pub(super) subjects: Vec<Subject>,
}

/// A string or a number, and where it is written.
#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) span: Span,
    is_rewritable: bool,
}

/// A Service that has a selector.
#[derive(Clone, Debug)]
pub(super) struct Service {
    pub(super) name: String,
    pub(super) namespace: String,
    pub(super) is_headless: bool,
    pub(super) selector: Vec<[Word; 2]>,
    /// Each `targetPort`, or the `port` that stands in for it.
    pub(super) targets: Vec<Word>,
}

#[derive(Clone, Debug)]
pub(super) struct Workload {
    pub(super) name: String,
    pub(super) namespace: String,
    /// Those of its Pods.
    pub(super) labels: Vec<[Word; 2]>,
    pub(super) port_numbers: Vec<Word>,
    pub(super) port_names: Vec<Word>,
    /// Every number in its Pod spec that could be a port, be it in a probe, an argument or a variable.
    pub(super) mentioned: Vec<u16>,
}

impl Summary {
    pub(super) fn add(&mut self, schema: &Schema, object: Node) {
        let kind = schema.kind(string_at(object, "apiVersion"), string_at(object, "kind"));
        match kind.map(|kind| if kind.custom { "" } else { kind.name.as_str() }) {
            Some("Service") => self.services.extend(Service::of(object)),
            Some("ServiceAccount") if non_zero_at(object, "metadata.namespace").is_some() => {
                self.accounts.push((
                    string_at(object, "metadata.name").into(),
                    string_at(object, "metadata.namespace").into(),
                ));
            }
            Some("ClusterRoleBinding") => {
                self.subjects
                    .extend(items_at(object, "subjects").filter_map(Subject::without_namespace));
            }
            Some("Pod") => self.workloads.extend(Workload::of(object, object)),
            Some(_) => self
                .workloads
                .extend(object.at("spec.template").and_then(|pod| Workload::of(object, pod))),
            None if string_at(object, "kind") == "List" => {
                items_at(object, "items").for_each(|item| self.add(schema, item))
            }
            None => {}
        }
    }

    /// Its Services and workloads, for a text that has `offset` more bytes in front.
    pub(super) fn shifted(&self, offset: usize) -> Self {
        let (mut services, mut workloads) = (self.services.clone(), self.workloads.clone());
        let of_services = services
            .iter_mut()
            .flat_map(|it| it.selector.iter_mut().flatten().chain(&mut it.targets));
        let of_workloads = workloads.iter_mut().flat_map(|it| {
            it.labels
                .iter_mut()
                .flatten()
                .chain(&mut it.port_numbers)
                .chain(&mut it.port_names)
        });
        of_services
            .chain(of_workloads)
            .for_each(|word| word.span = word.span.shifted(offset));
        Self {
            services,
            workloads,
            ..Self::default()
        }
    }
}

impl Word {
    fn of(node: Node) -> Option<Self> {
        let text = node
            .as_str()
            .map(str::to_owned)
            .or_else(|| node.as_int().map(|number| number.to_string()))?;
        Some(Self {
            text,
            span: node.headline(),
            is_rewritable: matches!(node.style(), Style::Plain | Style::Quoted) && node.headline() == node.span(),
        })
    }

    /// Never sure, since the other end may be the wrong one.
    pub(super) fn change_to(&self, other: &Self) -> Option<Fix> {
        let title = format!("Change {} to {}", backticked(&self.text), backticked(&other.text));
        self.is_rewritable
            .then(|| Fix::new(title, false, vec![Edit::replace(self.span, emit::string(&other.text))]))
    }
}

fn pairs(parent: Node, path: &str) -> Option<Vec<[Word; 2]>> {
    let labels = Some(entries_at(parent, path)).filter(|labels| labels.clone().nth(MAX_LABELS).is_none())?;
    labels
        .map(|entry| Some([Word::of(entry.key)?, Word::of(entry.value)?]))
        .collect()
}

impl Service {
    fn of(service: Node) -> Option<Self> {
        let target = |port| Word::of(non_zero_at(port, "targetPort").or(port.get("port"))?);
        Some(Self {
            name: string_at(service, "metadata.name").into(),
            namespace: string_at(service, "metadata.namespace").into(),
            is_headless: string_at(service, "spec.clusterIP") == "None",
            selector: pairs(service, "spec.selector").filter(|selector| !selector.is_empty())?,
            targets: items_at(service, "spec.ports").filter_map(target).collect(),
        })
    }

    /// The entries of the selector that the workload's Pods lack.
    pub(super) fn misses<'s>(&'s self, workload: &Workload) -> impl Iterator<Item = &'s [Word; 2]> {
        self.selector
            .iter()
            .filter(|[key, value]| workload.label(&key.text).is_none_or(|has| has.text != value.text))
    }

    pub(super) fn selects(&self, workload: &Workload) -> bool {
        self.misses(workload).next().is_none()
    }
}

impl Workload {
    fn of(object: Node, pod: Node) -> Option<Self> {
        let containers = items_at(pod, "spec.containers").chain(items_at(pod, "spec.initContainers"));
        let ports = containers.flat_map(|container| items_at(container, "ports"));
        let words = |field| ports.clone().filter_map(|port| Word::of(port.get(field)?)).collect();
        let numbers = pod.get("spec")?.source().split(|c: char| !c.is_ascii_digit());
        Some(Self {
            name: string_at(object, "metadata.name").into(),
            namespace: string_at(object, "metadata.namespace").into(),
            labels: pairs(pod, "metadata.labels")?,
            port_numbers: words("containerPort"),
            port_names: words("name"),
            mentioned: numbers.filter_map(|digits| digits.parse().ok()).collect(),
        })
    }

    pub(super) fn label(&self, key: &str) -> Option<&Word> {
        self.labels
            .iter()
            .find(|[known, _]| known.text == key)
            .map(|[_, value]| value)
    }
}
