//! The little that rules need to know of a document in order to compare it with others. It owns its data.

use manifix_diagnostic::Span;

use super::subject_namespace::IncompleteSubject;

/// The objects of one document. Its spans are in the text that the document was parsed from.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub(super) objects: Vec<Object>,
}

impl Summary {
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }
}

/// The part that a kind plays in references.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Class {
    /// A Pod, or an object with a Pod template.
    Workload,
    Service,
    ConfigMap,
    Secret,
    ServiceAccount,
    /// A Role or a ClusterRole.
    Role,
    Binding,
    /// An Ingress, or a route of the Gateway API.
    Route,
    Autoscaler,
    DisruptionBudget,
    /// A ServiceMonitor or a PodMonitor.
    Monitor,
    /// Any other custom resource. Its controller may make objects that no file shows.
    Custom,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Object {
    pub(super) class: Class,
    pub(super) api_version: String,
    pub(super) kind: String,
    pub(super) name: Scalar,
    /// Empty if it gives none.
    pub(super) namespace: String,
    /// Those that selectors go by: a Service's own, or those of a workload's Pods.
    pub(super) labels: Vec<Label>,
    /// Those that people take for `labels`: a Service's selector, or a workload's own labels.
    pub(super) mistakable_labels: Vec<Label>,
    /// Its ports, or the keys of its data.
    pub(super) members: Vec<Member>,
    /// Whether it may have members that are not written, as an empty Secret that a controller fills.
    pub(super) is_open: bool,
    pub(super) is_headless: bool,
    /// Every number in its Pod spec that could be a port, be it in a probe, an argument or a variable.
    pub(super) mentioned_numbers: Vec<u16>,
    pub(super) links: Vec<Link>,
    pub(super) unmatched_probes: Vec<UnmatchedProbe>,
    pub(super) incomplete_subjects: Vec<IncompleteSubject>,
}

/// A string or a whole number, and where it is written.
#[derive(Clone, Debug, Default)]
pub(super) struct Scalar {
    pub(super) text: String,
    pub(super) span: Span,
    /// Whether `span` is all of it, so that one edit can replace it. That is not so for an alias or for several lines.
    pub(super) is_replaceable: bool,
}

/// A label of an object, or one that a selector asks for.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub(super) key: Scalar,
    pub(super) value: Scalar,
}

/// A port, or a key, which has only a name.
#[derive(Clone, Debug, Default)]
pub(super) struct Member {
    pub(super) name: Option<Scalar>,
    pub(super) number: Option<Scalar>,
    /// The `targetPort` of a Service's port.
    pub(super) target: Option<Scalar>,
}

/// A reference to other objects.
#[derive(Clone, Debug)]
pub(super) struct Link {
    /// Of the objects that it leads to.
    pub(super) class: Class,
    /// Where it looks. `None` for several namespaces, or outside of any.
    pub(super) namespace: Option<String>,
    pub(super) address: Address,
    /// The ports or the keys that it asks for.
    pub(super) members: Vec<Scalar>,
}

#[derive(Clone, Debug)]
pub(super) enum Address {
    Name(Name),
    /// A selector. An empty one is not followed.
    Labels(Vec<Label>),
}

/// A name, with the kind and the namespace that are written beside it, if any are.
#[derive(Clone, Debug)]
pub(super) struct Name {
    pub(super) name: Scalar,
    pub(super) kind: Option<Scalar>,
    pub(super) namespace: Option<Scalar>,
}

/// The name of a port that a probe asks for, and that its container lacks.
#[derive(Clone, Debug)]
pub(super) struct UnmatchedProbe {
    pub(super) port: Scalar,
    pub(super) container: Scalar,
    pub(super) declared: Vec<Scalar>,
}

/// Where a placeholder or an encrypted value starts. No name, key or label has one of these characters.
fn placeholder_start(text: &str) -> Option<usize> {
    text.bytes()
        .position(|byte| matches!(byte, b'$' | b'<' | b'{' | b'[' | b'(' | b'%' | b'@'))
}

/// Whether `text` reaches the cluster as it is.
pub(super) fn is_literal(text: &str) -> bool {
    placeholder_start(text).is_none()
}

/// Whether `written` is `wanted`, or may be once its placeholders are filled in.
pub(super) fn may_become(written: &str, wanted: &str) -> bool {
    match placeholder_start(written).map(|start| &written[..start]) {
        Some(before) => wanted.starts_with(before) || before == "ENC",
        None => written == wanted,
    }
}

/// The value of the label with this key.
pub(super) fn label_value<'l>(labels: &'l [Label], key: &str) -> Option<&'l Scalar> {
    let label = labels.iter().find(|label| label.key.text == key)?;
    Some(&label.value)
}

impl Label {
    pub(super) fn is_among(&self, labels: &[Label]) -> bool {
        label_value(labels, &self.key.text).is_some_and(|value| value.text == self.value.text)
    }

    pub(super) fn is_literal(&self) -> bool {
        is_literal(&self.key.text) && is_literal(&self.value.text)
    }
}

impl Object {
    pub(super) fn member_names(&self) -> impl Iterator<Item = &Scalar> {
        self.members.iter().filter_map(|member| member.name.as_ref())
    }

    pub(super) fn has_member_named(&self, name: &str) -> bool {
        self.member_names().any(|declared| declared.text == name)
    }

    /// The port that has this number, or else one that forwards to it.
    pub(super) fn port_numbered(&self, number: &str) -> Option<&Member> {
        let is_number = |field: &Option<Scalar>| field.as_ref().is_some_and(|field| field.text == number);
        let port = self.members.iter().find(|port| is_number(&port.number));
        port.or_else(|| self.members.iter().find(|port| is_number(&port.target)))
    }
}

impl Link {
    /// Whether `object` is of the class that it wants, and has its name and kind or its labels, in any namespace.
    pub(super) fn describes(&self, object: &Object) -> bool {
        if object.class != self.class {
            return false;
        }
        match &self.address {
            Address::Name(name) => name.name.text == object.name.text && name.allows_kind_of(object),
            Address::Labels(selector) => selector.iter().all(|wanted| wanted.is_among(&object.labels)),
        }
    }

    /// Whether the files say that it looks in the namespace of `object`.
    pub(super) fn reaches(&self, object: &Object) -> bool {
        let Some(namespace) = &self.namespace else { return true };
        let is_default = |namespace: &str| matches!(namespace, "" | "default");
        // A subject has to give a namespace, even if its account leaves that to kubectl.
        let is_written = matches!(&self.address, Address::Name(name) if name.namespace.is_some());
        *namespace == object.namespace
            || (is_default(namespace) && is_default(&object.namespace))
            || (is_written && object.namespace.is_empty())
    }

    /// Whether it may do so once kubectl, Kustomize or a script has filled in the namespaces.
    pub(super) fn may_reach(&self, object: &Object) -> bool {
        let is_undecided = |namespace: &str| namespace.is_empty() || !is_literal(namespace);
        self.reaches(object) || is_undecided(&object.namespace) || self.namespace.as_deref().is_some_and(is_undecided)
    }

    /// Whether both give the same namespace, which ties them together even from different folders.
    pub(super) fn shares_named_namespace(&self, object: &Object) -> bool {
        self.namespace.as_ref() == Some(&object.namespace) && !matches!(object.namespace.as_str(), "" | "default")
    }
}

impl Name {
    pub(super) fn allows_kind_of(&self, object: &Object) -> bool {
        self.kind.as_ref().is_none_or(|kind| kind.text == object.kind)
    }
}
