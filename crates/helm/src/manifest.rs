//! Cuts a template's output into documents, and reads their headers, as Helm does.

use manifix_diagnostic::Span;
use manifix_template::Output;
use manifix_yaml::{Document, Node, Value};

use crate::{Expected, Fault, Problem, yaml};

/// One document of a template's output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    /// In the template's output. Helm drops the white space before it, even the first line's indentation.
    pub span: Span,
    /// Empty if it has none, does not parse, or is under `crds/`.
    pub kind: String,
    /// The events of its `helm.sh/hook` annotation, such as `pre-install` and `test`.
    pub hooks: Vec<String>,
    /// Whether Helm drops it, because it does not know one of those events.
    pub is_unknown_hook: bool,
    /// Whether it holds only comments.
    pub is_blank: bool,
}

const HOOK_EVENTS: [&str; 10] = [
    "pre-install",
    "post-install",
    "pre-delete",
    "post-delete",
    "pre-upgrade",
    "post-upgrade",
    "pre-rollback",
    "post-rollback",
    "test",
    "test-success",
];

/// The kinds that Helm installs first, in its order. The others follow by name.
const INSTALL_ORDER: &str = "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList \
    RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment \
    HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService MutatingWebhookConfiguration \
    ValidatingWebhookConfiguration";

pub(crate) fn install_order(manifest: &Manifest) -> impl Ord + use<'_> {
    let rank = INSTALL_ORDER.split(' ').position(|kind| kind == manifest.kind);
    (!manifest.hooks.is_empty(), rank.unwrap_or(usize::MAX), &manifest.kind)
}

pub(crate) fn read(output: &Output, faults: &mut Vec<Fault>) -> Vec<Manifest> {
    let mut manifests = Vec::new();
    for span in split(output.text()) {
        let mut manifest = Manifest {
            span,
            ..Manifest::default()
        };
        match yaml::parse_first(output.text(), span) {
            Ok(document) => {
                if let Err(wrong) = read_header(&document, &mut manifest) {
                    faults.push(wrong.into_fault(output));
                }
            }
            Err(error) => {
                let place = output.place_at(error.span.start);
                faults.push(Fault::new(Problem::OutputYaml(error), Some(place)));
            }
        }
        manifests.push(manifest);
    }
    manifests
}

/// Helm hands these files to the cluster without reading them.
pub(crate) fn of_crds(output: &Output) -> Vec<Manifest> {
    let manifest = |span| Manifest {
        span,
        ..Manifest::default()
    };
    manifix_yaml::split_documents(output.text())
        .into_iter()
        .map(manifest)
        .collect()
}

/// Helm cuts at each `---` that starts a line, whatever follows it, and drops the white space on both sides of it.
fn split(text: &str) -> Vec<Span> {
    let is_space = |c: char| c.is_ascii_whitespace();
    let after_separator = |dashes: usize| text.len() - text[dashes + "---".len()..].trim_start_matches(is_space).len();
    let mut start = text.len() - text.trim_start().len();
    if text[start..].starts_with("---") {
        start = after_separator(start);
    }
    let mut parts = Vec::new();
    while let Some(distance) = memchr::memmem::find(&text.as_bytes()[start..], b"\n---") {
        let part = text[start..start + distance].trim_end_matches(is_space);
        parts.push(Span::new(start, start + part.len()));
        start = after_separator(start + distance + 1);
    }
    parts.push(Span::new(start, text.len()));
    let trimmed = parts
        .into_iter()
        .map(|part| Span::new(part.end - part.of(text).trim_start().len(), part.end));
    trimmed.filter(|part| !part.is_empty()).collect()
}

struct WrongType {
    field: String,
    expected: Expected,
    span: Span,
}

impl WrongType {
    fn into_fault(self, output: &Output) -> Fault {
        let problem = Problem::Header {
            field: self.field,
            expected: self.expected,
            output: self.span,
        };
        Fault::new(problem, Some(output.place_at(self.span.start)))
    }
}

fn read_header(document: &Document, manifest: &mut Manifest) -> Result<(), WrongType> {
    let Some(root) = document.root() else {
        manifest.is_blank = true;
        return Ok(());
    };
    expect(root, Expected::Map, "")?;
    field(root, "apiVersion", Expected::Text)?;
    if let Some(kind) = field(root, "kind", Expected::Text)? {
        manifest.kind = scalar_text(kind).into();
    }
    let Some(metadata) = field(root, "metadata", Expected::Map)? else {
        return Ok(());
    };
    field(metadata, "metadata.name", Expected::Text)?;
    let Some(annotations) = field(metadata, "metadata.annotations", Expected::Map)? else {
        return Ok(());
    };
    for entry in annotations.entries() {
        expect(entry.value, Expected::Text, "").map_err(|wrong| WrongType {
            field: format!("metadata.annotations.{}", entry.name()),
            ..wrong
        })?;
    }
    if let Some(hook) = annotations.entry("helm.sh/hook") {
        let events = scalar_text(hook.value).split(',');
        manifest.hooks = events.map(|event| event.trim().to_lowercase()).collect();
        manifest.is_unknown_hook = manifest
            .hooks
            .iter()
            .any(|event| !HOOK_EVENTS.contains(&event.as_str()));
    }
    Ok(())
}

fn scalar_text(node: Node<'_>) -> &str {
    node.as_str().unwrap_or_else(|| node.source())
}

/// The value under the last key of `path`. Go reads JSON without regard to the case of keys.
fn field<'a>(map: Node<'a>, path: &str, expected: Expected) -> Result<Option<Node<'a>>, WrongType> {
    let key = path.rsplit('.').next().unwrap_or_default();
    let mut found = None;
    for entry in map
        .entries()
        .filter(|entry| entry.name().eq_ignore_ascii_case(key) && !entry.value.is_null())
    {
        expect(entry.value, expected, path)?;
        found = Some(entry.value);
    }
    Ok(found)
}

/// Helm turns a number or a boolean into the text that it expects.
fn expect(node: Node, expected: Expected, field: &str) -> Result<(), WrongType> {
    let fits = match node.value() {
        Value::Map => expected == Expected::Map,
        Value::List => expected == Expected::List,
        _ => expected == Expected::Text,
    };
    if fits {
        return Ok(());
    }
    Err(WrongType {
        field: field.into(),
        expected,
        span: node.primary_span(),
    })
}
