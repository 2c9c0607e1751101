//! Generators and transformers as typed steps, and how the configuration of a built-in plugin is read into them.

use manifix_diagnostic::FileSpan;

use super::decode::{Fields, Strictness, decode};
use super::{Generator, HelmChart, Image, Patch, Replacement, Replicas, Selector, Text, read};
use crate::field_spec::FieldSpecs;
use crate::{Entry, Fault, FaultKind, Node};

const GENERATOR_KINDS: &[&str] = &[
    "ConfigMapGenerator",
    "SecretGenerator",
    "HelmChartInflationGenerator",
    "IAMPolicyGenerator",
];

const TRANSFORMER_KINDS: &[&str] = &[
    "PatchTransformer",
    "LabelTransformer",
    "AnnotationsTransformer",
    "NamespaceTransformer",
    "ImageTagTransformer",
    "PrefixSuffixTransformer",
    "PrefixTransformer",
    "SuffixTransformer",
    "ReplacementTransformer",
    "ReplicaCountTransformer",
    "PatchJson6902Transformer",
    "PatchStrategicMergeTransformer",
    "HashTransformer",
    "ValueAddTransformer",
];

pub(crate) enum GeneratorStep {
    ConfigMap(Generator),
    Secret(Generator),
    Chart(Box<HelmChart>),
    /// A ServiceAccount that is bound to one of Google Cloud.
    IamPolicy(Node),
}

pub(crate) enum Transformer {
    /// Each is a path or a patch.
    StrategicMerge(Vec<Text>),
    Patch(Patch),
    Json6902(Patch),
    Namespace(NamespaceChange),
    Affixes {
        prefix: Option<Text>,
        suffix: Option<Text>,
        fields: FieldSpecs,
    },
    /// Labels or annotations.
    Pairs(Vec<Entry>, FieldSpecs),
    Replicas(Replicas, FieldSpecs),
    Image(Image, FieldSpecs),
    Replacements(Vec<Replacement>),
    Hash,
    ValueAdd(ValueAdd),
}

pub(crate) struct NamespaceChange {
    pub(crate) namespace: Option<Text>,
    pub(crate) fields: FieldSpecs,
    pub(crate) unset_only: bool,
    pub(crate) subjects: Subjects,
}

/// Which subjects of a binding get the namespace.
#[derive(Clone, Copy)]
pub(crate) enum Subjects {
    NamedDefault,
    AllServiceAccounts,
    None,
}

pub(crate) struct ValueAdd {
    pub(crate) place: FileSpan,
    pub(crate) value: Option<Text>,
    pub(crate) targets: Vec<ValueTarget>,
    pub(crate) target_file: Option<Text>,
}

#[derive(Clone)]
pub(crate) struct ValueTarget {
    pub(crate) selector: Option<Selector>,
    pub(crate) field_path: String,
    /// Counted from 1. With 0, the value replaces the whole field.
    pub(crate) position: usize,
}

pub(crate) fn is_builtin(configuration: &Node) -> bool {
    configuration.text_at(&["apiVersion"]) == "builtin"
}

pub(crate) fn generator(configuration: &Node, faults: &mut Vec<Fault>) -> Option<GeneratorStep> {
    decode(configuration, "", Strictness::Lenient, faults, read_generator).flatten()
}

pub(crate) fn transformer(configuration: &Node, faults: &mut Vec<Fault>) -> Option<Transformer> {
    decode(configuration, "", Strictness::Lenient, faults, read_transformer).flatten()
}

fn read_generator(fields: &mut Fields) -> Option<GeneratorStep> {
    let metadata = fields.object("metadata", read::metadata).unwrap_or_default();
    let named = |generator: Generator| Generator {
        name: generator.name.or(metadata.name),
        namespace: generator.namespace.or(metadata.namespace),
        ..generator
    };
    match &*fields.choice("kind", GENERATOR_KINDS)? {
        "ConfigMapGenerator" => Some(GeneratorStep::ConfigMap(named(read::generator(fields)))),
        "SecretGenerator" => Some(GeneratorStep::Secret(named(read::secret_generator(fields)))),
        "HelmChartInflationGenerator" => Some(GeneratorStep::Chart(Box::new(HelmChart {
            chart_home: fields.text("chartHome"),
            ..read::helm_chart(fields)
        }))),
        "IAMPolicyGenerator" => iam_service_account(fields).map(GeneratorStep::IamPolicy),
        _ => None,
    }
}

fn iam_service_account(fields: &mut Fields) -> Option<Node> {
    let place = fields.place();
    if fields.choice("cloud", &["gke"]).is_none() {
        fields.report(FaultKind::MissingField { fields: &["cloud"] }.at(place));
    }
    let address = fields.object("serviceAccount", |account| {
        format!(
            "{}@{}.iam.gserviceaccount.com",
            account.string("name"),
            account.string("projectId")
        )
    })?;
    let annotation = Entry::new("iam.gke.io/gcp-service-account", Node::string(&address, place));
    let mut metadata = vec![Entry::new("annotations", Node::map(vec![annotation], place))];
    let service = fields.object("kubernetesService", read::metadata)?;
    metadata.extend(service.name.map(|name| Entry::new("name", name.node())));
    metadata.extend(
        service
            .namespace
            .map(|namespace| Entry::new("namespace", namespace.node())),
    );
    let entries = vec![
        Entry::new("apiVersion", Node::string("v1", place)),
        Entry::new("kind", Node::string("ServiceAccount", place)),
        Entry::new("metadata", Node::map(metadata, place)),
    ];
    Some(Node::map(entries, place))
}

fn read_transformer(fields: &mut Fields) -> Option<Transformer> {
    let kind = fields.choice("kind", TRANSFORMER_KINDS)?;
    let specs: FieldSpecs = fields.objects("fieldSpecs", read::field_spec).into();
    Some(match &*kind {
        "PatchTransformer" => Transformer::Patch(read::patch(fields)),
        "PatchJson6902Transformer" => Transformer::Json6902(Patch {
            patch: fields.text("jsonOp"),
            ..read::patch(fields)
        }),
        "PatchStrategicMergeTransformer" => {
            let patches = Vec::from_iter(fields.texts("paths").into_iter().chain(fields.text("patches")));
            if patches.is_empty() {
                fields.report(
                    FaultKind::MissingField {
                        fields: &["paths", "patches"],
                    }
                    .at(kind.place()),
                );
            }
            Transformer::StrategicMerge(patches)
        }
        "LabelTransformer" => Transformer::Pairs(fields.pairs("labels"), specs),
        "AnnotationsTransformer" => Transformer::Pairs(fields.pairs("annotations"), specs),
        "NamespaceTransformer" => Transformer::Namespace(namespace_change(fields, specs)),
        "ImageTagTransformer" => Transformer::Image(fields.object("imageTag", read::image)?, specs),
        "ReplicaCountTransformer" => Transformer::Replicas(fields.object("replica", read::replicas)?, specs),
        "PrefixSuffixTransformer" | "PrefixTransformer" | "SuffixTransformer" => {
            if !fields.has("fieldSpecs") {
                fields.report(
                    FaultKind::MissingField {
                        fields: &["fieldSpecs"],
                    }
                    .at(kind.place()),
                );
            }
            Transformer::Affixes {
                prefix: fields.text("prefix").filter(|_| kind.contains("Prefix")),
                suffix: fields.text("suffix").filter(|_| kind.contains("Suffix")),
                fields: specs,
            }
        }
        "ReplacementTransformer" => Transformer::Replacements(fields.objects("replacements", read::replacement)),
        "HashTransformer" => Transformer::Hash,
        "ValueAddTransformer" => Transformer::ValueAdd(ValueAdd {
            place: kind.place(),
            value: fields.text("value"),
            targets: value_targets(fields),
            target_file: fields.text("targetFilePath"),
        }),
        _ => return None,
    })
}

fn namespace_change(fields: &mut Fields, specs: FieldSpecs) -> NamespaceChange {
    let subjects = fields.choice("setRoleBindingSubjects", &["defaultOnly", "allServiceAccounts", "none"]);
    NamespaceChange {
        namespace: fields.object("metadata", read::metadata).unwrap_or_default().namespace,
        fields: specs,
        unset_only: fields.flag("unsetOnly"),
        subjects: match subjects.as_deref() {
            Some("allServiceAccounts") => Subjects::AllServiceAccounts,
            Some("none") => Subjects::None,
            _ => Subjects::NamedDefault,
        },
    }
}

pub(crate) fn value_targets(fields: &mut Fields) -> Vec<ValueTarget> {
    fields.objects("targets", |target| {
        let field_path = target.string("fieldPath");
        if field_path.is_empty() {
            target.report(FaultKind::MissingField { fields: &["fieldPath"] }.at(target.place()));
        }
        let position = target.integer("filePathPosition");
        ValueTarget {
            selector: target.object("selector", read::selector),
            field_path,
            position: position.and_then(|position| position.text().parse().ok()).unwrap_or(0),
        }
    })
}
