//! What tells one object from another.

use std::sync::Arc;

use crate::tree::Node;

/// What an object's namespace counts as if its kind has none. A `target` can match this text.
const NO_NAMESPACE: &str = "_non_namespaceable_";

/// A group, a version and a kind. In a pattern, an empty part matches anything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gvk {
    pub group: String,
    pub version: String,
    pub kind: String,
}

/// A clone is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId {
    pub gvk: Arc<Gvk>,
    pub name: Arc<str>,
    /// Empty if none is written.
    pub namespace: Arc<str>,
    pub(crate) is_cluster_scoped: bool,
}

/// Two objects with the same key cannot be in one build.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct IdKey(ObjectId);

impl Gvk {
    pub(crate) fn new(api_version: &str, kind: &str) -> Self {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Self {
            group: group.into(),
            version: version.into(),
            kind: kind.into(),
        }
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() {
            self.version.clone()
        } else {
            format!("{}/{}", self.group, self.version)
        }
    }

    pub(crate) fn matches(&self, pattern: &Gvk) -> bool {
        let fits = |part: &str, pattern: &str| pattern.is_empty() || part == pattern;
        fits(&self.kind, &pattern.kind) && fits(&self.group, &pattern.group) && fits(&self.version, &pattern.version)
    }

    /// Kustomize knows this only of the kinds of Kubernetes 1.21, and gives any other a namespace.
    fn is_cluster_scoped(&self) -> bool {
        let (v1, v1beta1) = (self.version == "v1", self.version == "v1beta1");
        match (self.group.trim_end_matches(".k8s.io"), self.kind.as_str()) {
            ("", "ComponentStatus" | "Namespace" | "Node" | "NodeProxyOptions" | "PersistentVolume") => v1,
            ("policy", "PodSecurityPolicy") => v1beta1,
            _ if !self.group.ends_with(".k8s.io") => false,
            ("flowcontrol.apiserver", "FlowSchema" | "PriorityLevelConfiguration") => v1beta1,
            ("admissionregistration", "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration")
            | ("apiextensions", "CustomResourceDefinition")
            | ("apiregistration", "APIService")
            | ("certificates", "CertificateSigningRequest")
            | ("networking", "IngressClass")
            | ("node", "RuntimeClass")
            | ("rbac.authorization", "ClusterRole" | "ClusterRoleBinding")
            | ("scheduling", "PriorityClass")
            | ("storage", "CSIDriver" | "CSINode" | "StorageClass" | "VolumeAttachment") => v1 || v1beta1,
            _ => false,
        }
    }
}

impl ObjectId {
    pub(crate) fn new(gvk: Gvk, name: &str, namespace: &str) -> Self {
        Self {
            is_cluster_scoped: gvk.is_cluster_scoped(),
            gvk: Arc::new(gvk),
            name: name.into(),
            namespace: namespace.into(),
        }
    }

    pub(crate) fn of(object: &Node) -> Self {
        let gvk = Gvk::new(object.text_at(&["apiVersion"]), object.text_at(&["kind"]));
        let metadata = |key| object.text_at(&["metadata", key]);
        Self::new(gvk, metadata("name"), metadata("namespace"))
    }

    pub(crate) fn effective_namespace(&self) -> &str {
        match &*self.namespace {
            _ if self.is_cluster_scoped => NO_NAMESPACE,
            "" => "default",
            namespace => namespace,
        }
    }

    /// The same id with the namespace that it counts as having.
    pub(crate) fn normalized(&self) -> Self {
        let mut normalized = self.clone();
        if *self.namespace != *self.effective_namespace() {
            normalized.namespace = self.effective_namespace().into();
        }
        normalized
    }

    pub(crate) fn key(&self) -> IdKey {
        IdKey(self.normalized())
    }

    pub(crate) fn is_same_object(&self, other: &Self) -> bool {
        let has_no_namespace = self.is_cluster_scoped || other.is_cluster_scoped;
        self.name == other.name
            && self.gvk == other.gvk
            && (has_no_namespace || self.effective_namespace() == other.effective_namespace())
    }
}
