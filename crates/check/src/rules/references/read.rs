//! Makes the summary of a document. Objects are read by their group and kind, so they need no schema.

use manifix_yaml::{Document, Node, Style};

use super::subject_namespace::IncompleteSubject;
use super::summary::{Address, Class, Label, Link, Member, Name, Object, Scalar, Summary, UnmatchedProbe, is_literal};
use crate::lookup::{entries_at, is_true, items_at, non_zero_at, string_at};
use crate::{formats, list};

/// Bounds the labels of an object and of a selector, because each of one is compared with each of the other.
/// With more, it counts as having none.
const MAX_LABELS: usize = 100;

/// Bounds the ports or the keys of an object, because each reference to one is compared with all of them.
/// References to those of an object with more are not checked, nor are a monitor's further endpoints.
const MAX_MEMBERS: usize = 1000;

impl Summary {
    pub fn of(document: &Document) -> Self {
        Self {
            objects: list::objects(document).into_iter().filter_map(Object::of).collect(),
        }
    }
}

impl Object {
    fn of(node: Node) -> Option<Self> {
        let kind = node.get("kind")?.as_str()?;
        let api_version = node.get("apiVersion")?.as_str()?;
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let unnamed = || Scalar {
            span: node.primary_span(),
            ..Scalar::default()
        };
        let mut object = Self {
            class: class_of(group, kind, node),
            api_version: api_version.into(),
            kind: kind.into(),
            name: scalar_at(node, "metadata.name").unwrap_or_else(unnamed),
            namespace: string_at(node, "metadata.namespace").into(),
            ..Self::default()
        };
        match object.class {
            Class::Workload => object.read_workload(node),
            Class::Service => object.read_service(node),
            Class::ConfigMap | Class::Secret => object.read_keys(node),
            Class::Binding => object.read_binding(node),
            Class::Route => object.read_route(node),
            Class::Monitor => object.read_monitor(node),
            Class::Autoscaler => {
                let target = node.at("spec.scaleTargetRef").or(node.at("spec.targetRef"));
                object.link_to(Class::Workload, target.and_then(name_in), None);
            }
            Class::DisruptionBudget => {
                let selector = labels_at(node, "spec.selector.matchLabels");
                object.select(Class::Workload, selector, Vec::new());
            }
            Class::ServiceAccount | Class::Role | Class::Custom | Class::Other => {}
        }
        let has_placeholder = object.member_names().any(|name| !is_literal(&name.text));
        if has_placeholder || object.members.len() > MAX_MEMBERS {
            object.is_open = true;
            object.members.clear();
        }
        Some(object)
    }

    fn read_workload(&mut self, node: Node) {
        let pod = pod_template(node).unwrap_or(node);
        // The Pods of a CronJob come and go, and are not what a selector is meant for.
        if self.kind != "CronJob" {
            self.labels = labels_at(pod, "metadata.labels");
            self.mistakable_labels = labels_at(node, "metadata.labels");
        }
        let Some(spec) = pod.get("spec") else { return };
        self.mentioned_numbers = numbers_in(spec.source());
        self.link_to(Class::ServiceAccount, name_at(spec, "serviceAccountName"), None);

        for container in items_at(spec, "containers").chain(items_at(spec, "initContainers")) {
            self.read_ports_and_probes(container);
            for variable in items_at(container, "env") {
                self.read_key_selector(Class::ConfigMap, variable.at("valueFrom.configMapKeyRef"));
                self.read_key_selector(Class::Secret, variable.at("valueFrom.secretKeyRef"));
            }
        }
        for volume in items_at(spec, "volumes") {
            for source in items_at(volume, "projected.sources").chain([volume]) {
                self.read_key_selector(Class::ConfigMap, source.get("configMap"));
                self.read_key_selector(Class::Secret, source.get("secret"));
            }
        }
    }

    fn read_ports_and_probes(&mut self, container: Node) {
        let mut declared = Vec::new();
        for port in items_at(container, "ports") {
            let name = scalar_at(port, "name");
            declared.extend(name.clone());
            self.members.push(Member {
                name,
                number: scalar_at(port, "containerPort"),
                target: None,
            });
        }
        for probe in ["livenessProbe", "readinessProbe", "startupProbe"] {
            let Some(probe) = container.get(probe) else { continue };
            let port = scalar_at(probe, "httpGet.port").or_else(|| scalar_at(probe, "tcpSocket.port"));
            if let Some(port) = port
                && formats::port_name(&port.text).is_ok()
                && declared
                    .iter()
                    .all(|name| name.text != port.text && is_literal(&name.text))
                && let Some(container) = scalar_at(container, "name")
            {
                self.unmatched_probes.push(UnmatchedProbe {
                    port,
                    container,
                    declared: declared.clone(),
                });
            }
        }
    }

    /// Reads the reference of a variable, which has a `key`, or that of a volume, which has `items`.
    fn read_key_selector(&mut self, class: Class, selector: Option<Node>) {
        let Some(selector) = selector else { return };
        if is_true(selector, "optional") {
            return;
        }
        for holder in items_at(selector, "items").chain([selector]) {
            if let Some(key) = scalar_at(holder, "key") {
                let name = name_at(selector, "name").or_else(|| name_at(selector, "secretName"));
                self.link_to(class, name, Some(key));
            }
        }
    }

    fn read_service(&mut self, node: Node) {
        let mut target_ports = Vec::new();
        for port in items_at(node, "spec.ports") {
            let number = scalar_at(port, "port");
            let target = scalar_at(port, "targetPort");
            target_ports.extend(target.clone().or_else(|| number.clone()));
            self.is_open |= number.as_ref().is_none_or(|number| !is_literal(&number.text));
            self.members.push(Member {
                name: scalar_at(port, "name"),
                number,
                target,
            });
        }
        self.is_open |= self.members.is_empty() || string_at(node, "spec.type") == "ExternalName";
        self.is_headless = string_at(node, "spec.clusterIP") == "None";
        self.labels = labels_at(node, "metadata.labels");
        self.mistakable_labels = labels_at(node, "spec.selector");
        self.select(Class::Workload, self.mistakable_labels.clone(), target_ports);
    }

    fn read_keys(&mut self, node: Node) {
        for field in ["data", "stringData", "binaryData"] {
            for entry in entries_at(node, field) {
                self.members.push(Member {
                    name: Scalar::of(entry.key),
                    ..Member::default()
                });
            }
        }
        self.is_open = self.members.is_empty() || string_at(node, "type") == "kubernetes.io/service-account-token";
    }

    fn read_binding(&mut self, node: Node) {
        self.link_to(Class::Role, node.get("roleRef").and_then(name_in), None);
        for subject in items_at(node, "subjects") {
            if string_at(subject, "kind") != "ServiceAccount" {
                continue;
            }
            self.link_to(Class::ServiceAccount, name_in(subject), None);
            if self.kind == "ClusterRoleBinding" {
                self.incomplete_subjects.extend(IncompleteSubject::of(subject));
            }
        }
    }

    fn read_route(&mut self, node: Node) {
        self.read_ingress_backend(node.at("spec.defaultBackend.service"));
        for rule in items_at(node, "spec.rules") {
            for path in items_at(rule, "http.paths") {
                self.read_ingress_backend(path.at("backend.service"));
            }
            for backend in items_at(rule, "backendRefs") {
                if string_at(backend, "group").is_empty() && matches!(string_at(backend, "kind"), "" | "Service") {
                    self.link_to(Class::Service, name_in(backend), scalar_at(backend, "port"));
                }
            }
        }
    }

    fn read_ingress_backend(&mut self, service: Option<Node>) {
        let Some(service) = service else { return };
        // With this port, AWS's controller takes the name for that of an annotation.
        if string_at(service, "port.name") != "use-annotation" {
            let port = scalar_at(service, "port.name").or_else(|| scalar_at(service, "port.number"));
            self.link_to(Class::Service, name_at(service, "name"), port);
        }
    }

    fn read_monitor(&mut self, node: Node) {
        let (class, endpoints) = match self.kind.as_str() {
            "PodMonitor" => (Class::Workload, "spec.podMetricsEndpoints"),
            _ => (Class::Service, "spec.endpoints"),
        };
        let ports = items_at(node, endpoints).filter_map(|endpoint| scalar_at(endpoint, "port"));
        let mut namespaces = items_at(node, "spec.namespaceSelector.matchNames");
        let namespace = match (namespaces.next(), namespaces.next()) {
            _ if is_true(node, "spec.namespaceSelector.any") => None,
            (None, _) => Some(self.namespace.clone()),
            (Some(only), None) => only.as_str().map(str::to_owned),
            (Some(_), Some(_)) => None,
        };
        self.links.push(Link {
            class,
            namespace,
            address: Address::Labels(labels_at(node, "spec.selector.matchLabels")),
            members: ports.take(MAX_MEMBERS).collect(),
        });
    }

    fn link_to(&mut self, class: Class, name: Option<Name>, member: Option<Scalar>) {
        let Some(name) = name else { return };
        let is_cluster_role = name.kind.as_ref().is_some_and(|kind| kind.text == "ClusterRole");
        let namespace = match &name.namespace {
            _ if is_cluster_role => None,
            Some(written) => Some(written.text.clone()),
            None => Some(self.namespace.clone()),
        };
        self.links.push(Link {
            class,
            namespace,
            address: Address::Name(name),
            members: Vec::from_iter(member),
        });
    }

    fn select(&mut self, class: Class, selector: Vec<Label>, members: Vec<Scalar>) {
        self.links.push(Link {
            class,
            namespace: Some(self.namespace.clone()),
            address: Address::Labels(selector),
            members,
        });
    }
}

/// A custom kind may have the name of a built-in one, as Knative's Service does, so the group counts.
fn class_of(group: &str, kind: &str, node: Node) -> Class {
    match (group, kind) {
        ("", "Pod") => Class::Workload,
        ("", "Service") => Class::Service,
        ("", "ConfigMap") => Class::ConfigMap,
        ("", "Secret") => Class::Secret,
        ("", "ServiceAccount") => Class::ServiceAccount,
        ("rbac.authorization.k8s.io", "Role" | "ClusterRole") => Class::Role,
        ("rbac.authorization.k8s.io", "RoleBinding" | "ClusterRoleBinding") => Class::Binding,
        ("networking.k8s.io", "Ingress") => Class::Route,
        ("gateway.networking.k8s.io", _) if kind.ends_with("Route") => Class::Route,
        ("autoscaling" | "autoscaling.k8s.io", _) | ("keda.sh", "ScaledObject") => Class::Autoscaler,
        ("policy", "PodDisruptionBudget") => Class::DisruptionBudget,
        ("monitoring.coreos.com", "ServiceMonitor" | "PodMonitor") => Class::Monitor,
        _ if !group.contains('.') && pod_template(node).is_some() => Class::Workload,
        ("argoproj.io", "Rollout") | ("apps.openshift.io" | "apps.kruise.io", _) if pod_template(node).is_some() => {
            Class::Workload
        }
        _ if group.contains('.') && !group.ends_with(".k8s.io") => Class::Custom,
        _ => Class::Other,
    }
}

/// Each run of digits that is small enough to be a port. This reads most of a workload, so it goes by bytes.
fn numbers_in(text: &str) -> Vec<u16> {
    let bytes = text.as_bytes();
    let mut numbers = Vec::new();
    let mut end = 0;
    while end < bytes.len() {
        let start = end;
        while end < bytes.len() && bytes[end].is_ascii_digit() {
            end += 1;
        }
        if start < end {
            numbers.extend(text[start..end].parse::<u16>().ok());
        }
        end += 1;
    }
    numbers
}

fn pod_template(workload: Node) -> Option<Node> {
    let template = workload.at("spec.template");
    template.or_else(|| workload.at("spec.jobTemplate.spec.template"))
}

impl Scalar {
    fn of(node: Node) -> Option<Self> {
        let text = match node.as_str() {
            Some(string) => string.to_owned(),
            None => node.as_int()?.to_string(),
        };
        let span = node.primary_span();
        let is_replaceable = matches!(node.style(), Style::Plain | Style::Quoted) && span == node.span();
        Some(Self {
            text,
            span,
            is_replaceable,
        })
    }
}

fn scalar_at(parent: Node, path: &str) -> Option<Scalar> {
    non_zero_at(parent, path).and_then(Scalar::of)
}

/// A name that stands alone.
fn name_at(parent: Node, path: &str) -> Option<Name> {
    Some(Name {
        name: scalar_at(parent, path)?,
        kind: None,
        namespace: None,
    })
}

/// The `name` of a map that may also have a `kind` and a `namespace`.
fn name_in(reference: Node) -> Option<Name> {
    Some(Name {
        name: scalar_at(reference, "name")?,
        kind: scalar_at(reference, "kind"),
        namespace: scalar_at(reference, "namespace"),
    })
}

/// The labels in the map at `path`. None if there are too many, or one is neither a string nor a whole number.
fn labels_at(parent: Node, path: &str) -> Vec<Label> {
    let mut labels = Vec::new();
    for entry in entries_at(parent, path) {
        match (Scalar::of(entry.key), Scalar::of(entry.value)) {
            (Some(key), Some(value)) if labels.len() < MAX_LABELS => labels.push(Label { key, value }),
            _ => return Vec::new(),
        }
    }
    labels
}
