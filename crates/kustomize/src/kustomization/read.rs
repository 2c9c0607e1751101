//! The fields that Kustomize accepts in a kustomization, and in each of its parts.

use manifix_diagnostic::{FileId, FileSpan, Span};

use super::decode::{Fields, Strictness, decode};
use super::{
    FieldOptions, Generator, GeneratorOptions, HelmChart, Image, KindOrder, Kustomization, Labels, Patch, Replacement,
    ReplacementSource, ReplacementTarget, Replicas, Selector, SortOptions, Text, Var,
};
use crate::field_spec::FieldSpec;
use crate::parse::Parsed;
use crate::{Entry, FaultKind, Gvk, ObjectId, Shape};

const VALUES_MERGES: &[&str] = &["override", "merge", "replace"];

pub(super) fn kustomization(parsed: Parsed, file: FileId) -> Kustomization {
    let Parsed { documents, mut faults } = parsed;
    let tree = documents.into_iter().next();
    let entries = tree.as_ref().map_or(&[][..], |root| root.entries());
    let decoded = tree
        .as_ref()
        .and_then(|root| decode(root, "", Strictness::Kustomization, &mut faults, top_level));
    if faults.is_empty() && !entries.iter().any(counts_as_content) {
        let start = FileSpan::new(file, Span::empty_at(0));
        let place = entries.first().map_or(start, |entry| entry.key.origin);
        faults.push(FaultKind::EmptyKustomization.at(place));
    }
    faults.sort_by_key(|fault| fault.place);
    Kustomization {
        tree,
        faults,
        ..decoded.unwrap_or_default()
    }
}

/// An empty list is enough, but for the deprecated ones, which are emptied into others.
fn counts_as_content(entry: &Entry) -> bool {
    let is_any_of = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(entry.name()));
    let is_blank = entry.value.is_null() || entry.value.as_scalar().is_some_and(|scalar| scalar.text().is_empty());
    let is_emptied = is_any_of(&["bases", "imageTags", "helmChartInflationGenerator"]) && entry.value.is_empty();
    !is_any_of(&["apiVersion", "kind"]) && !is_blank && !is_emptied
}

fn top_level(fields: &mut Fields) -> Kustomization {
    let kind = fields.choice("kind", &["Kustomization", "Component"]);
    let api_version = match kind.as_deref() {
        Some("Component") => fields.choice("apiVersion", &["kustomize.config.k8s.io/v1alpha1"]),
        _ => fields.choice("apiVersion", &["kustomize.config.k8s.io/v1beta1"]),
    };
    fields.object("metadata", metadata);
    Kustomization {
        tree: None,
        faults: Vec::new(),
        api_version,
        kind,
        resources: [fields.texts("resources"), fields.texts("bases")].concat(),
        components: fields.texts("components"),
        crds: fields.texts("crds"),
        configurations: fields.texts("configurations"),
        openapi_path: openapi_path(fields),
        namespace: fields.text("namespace"),
        name_prefix: fields.text("namePrefix"),
        name_suffix: fields.text("nameSuffix"),
        labels: fields.objects("labels", labels),
        common_labels: fields.pairs("commonLabels"),
        common_annotations: fields.pairs("commonAnnotations"),
        patches: fields.objects("patches", patch),
        patches_strategic_merge: fields.texts("patchesStrategicMerge"),
        patches_json6902: fields.objects("patchesJson6902", patch),
        images: [fields.objects("images", image), fields.objects("imageTags", image)].concat(),
        replicas: fields.objects("replicas", replicas),
        replacements: fields.objects("replacements", replacement),
        vars: fields.objects("vars", var),
        config_map_generators: fields.objects("configMapGenerator", generator),
        secret_generators: fields.objects("secretGenerator", secret_generator),
        generator_options: fields.object("generatorOptions", generator_options).unwrap_or_default(),
        helm_charts: helm_charts(fields),
        generators: fields.texts("generators"),
        transformers: fields.texts("transformers"),
        validators: fields.texts("validators"),
        sort_options: fields.object("sortOptions", sort_options),
        build_metadata: fields.texts("buildMetadata"),
    }
}

#[derive(Default)]
pub(super) struct Metadata {
    pub(super) name: Option<Text>,
    pub(super) namespace: Option<Text>,
}

pub(super) fn metadata(fields: &mut Fields) -> Metadata {
    fields.pairs("labels");
    fields.pairs("annotations");
    Metadata {
        name: fields.text("name"),
        namespace: fields.text("namespace"),
    }
}

fn openapi_path(fields: &mut Fields) -> Option<Text> {
    let pairs = fields.pairs("openapi");
    let value = |key| {
        pairs
            .iter()
            .find(|pair| pair.name() == key)
            .map(|pair| Text(pair.value.clone()))
    };
    let path = value("path");
    match value("version") {
        Some(version) if path.is_some() => {
            let (first, second) = ("path", "version");
            fields.report(FaultKind::ConflictingFields { first, second }.at(version.place()));
        }
        Some(version) if !matches!(&*version, "" | "v1.21.2") => {
            let kind = FaultKind::UnknownValue {
                field: "version",
                value: version.to_string(),
                allowed: &["v1.21.2"],
            };
            fields.report(kind.at(version.place()));
        }
        _ => {}
    }
    path
}

fn labels(fields: &mut Fields) -> Labels {
    Labels {
        place: fields.place(),
        pairs: fields.pairs("pairs"),
        include_selectors: fields.flag("includeSelectors"),
        include_templates: fields.flag("includeTemplates"),
        fields: fields.objects("fields", field_spec),
    }
}

pub(crate) fn gvk(fields: &mut Fields) -> Gvk {
    Gvk {
        group: fields.string("group"),
        version: fields.string("version"),
        kind: fields.string("kind"),
    }
}

pub(crate) fn field_spec(fields: &mut Fields) -> FieldSpec {
    let mut spec = FieldSpec::new(gvk(fields), &fields.string("path"));
    spec.create = fields.flag("create");
    spec.place = Some(fields.place());
    spec
}

pub(super) fn patch(fields: &mut Fields) -> Patch {
    let options = fields.object("options", |options| {
        (options.flag("allowNameChange"), options.flag("allowKindChange"))
    });
    let (allow_name_change, allow_kind_change) = options.unwrap_or_default();
    Patch {
        place: fields.place(),
        path: fields.text("path"),
        patch: fields.text("patch"),
        target: fields.object("target", selector),
        allow_name_change,
        allow_kind_change,
    }
}

fn id_selector(fields: &mut Fields) -> Selector {
    Selector {
        place: fields.place(),
        group: fields.text("group"),
        version: fields.text("version"),
        kind: fields.text("kind"),
        name: fields.text("name"),
        namespace: fields.text("namespace"),
        label_selector: None,
        annotation_selector: None,
    }
}

pub(super) fn selector(fields: &mut Fields) -> Selector {
    let by_id = id_selector(fields);
    Selector {
        label_selector: fields.text("labelSelector"),
        annotation_selector: fields.text("annotationSelector"),
        ..by_id
    }
}

pub(super) fn image(fields: &mut Fields) -> Image {
    Image {
        place: fields.place(),
        name: fields.text("name"),
        new_name: fields.text("newName"),
        new_tag: fields.text("newTag"),
        tag_suffix: fields.text("tagSuffix"),
        digest: fields.text("digest"),
    }
}

pub(super) fn replicas(fields: &mut Fields) -> Replicas {
    Replicas {
        place: fields.place(),
        name: fields.text("name"),
        count: fields.integer("count"),
    }
}

pub(crate) fn replacement(fields: &mut Fields) -> Replacement {
    let source = fields.object("source", |source| ReplacementSource {
        selector: id_selector(source),
        field_path: source.text("fieldPath"),
        options: source.object("options", field_options).unwrap_or_default(),
    });
    let targets = fields.objects("targets", |target| ReplacementTarget {
        place: target.place(),
        select: target.object("select", selector),
        reject: target.objects("reject", selector),
        field_paths: target.texts("fieldPaths"),
        options: target.object("options", field_options).unwrap_or_default(),
    });
    Replacement {
        place: fields.place(),
        path: fields.text("path"),
        source,
        source_value: fields.text_or_empty("sourceValue"),
        has_targets: fields.has("targets"),
        targets,
    }
}

fn field_options(fields: &mut Fields) -> FieldOptions {
    fields.text("encoding");
    FieldOptions {
        delimiter: fields.text("delimiter"),
        index: fields
            .integer("index")
            .and_then(|index| index.text().parse().ok())
            .unwrap_or(0),
        create: fields.flag("create"),
    }
}

fn var(fields: &mut Fields) -> Var {
    let object = fields.object("objref", |object| {
        let mut gvk = gvk(object);
        if let Some(api_version) = object.text("apiVersion") {
            gvk = Gvk::new(&api_version, &gvk.kind);
        }
        ObjectId::new(gvk, &object.string("name"), &object.string("namespace"))
    });
    Var {
        place: fields.place(),
        name: fields.string("name"),
        object: object.unwrap_or_else(|| ObjectId::new(Gvk::default(), "", "")),
        field_path: fields.object("fieldref", |field| field.text("fieldPath")).flatten(),
    }
}

pub(super) fn generator(fields: &mut Fields) -> Generator {
    Generator {
        place: fields.place(),
        name: fields.text("name"),
        namespace: fields.text("namespace"),
        behavior: fields.text("behavior"),
        literals: fields.texts("literals"),
        files: fields.texts("files"),
        envs: fields.texts("envs").into_iter().chain(fields.text("env")).collect(),
        secret_type: None,
        options: fields.object("options", generator_options).unwrap_or_default(),
    }
}

pub(super) fn secret_generator(fields: &mut Fields) -> Generator {
    Generator {
        secret_type: fields.text("type"),
        ..generator(fields)
    }
}

fn generator_options(fields: &mut Fields) -> GeneratorOptions {
    GeneratorOptions {
        labels: fields.pairs("labels"),
        annotations: fields.pairs("annotations"),
        disable_name_suffix_hash: fields.flag("disableNameSuffixHash"),
        immutable: fields.flag("immutable"),
    }
}

fn helm_charts(fields: &mut Fields) -> Vec<HelmChart> {
    let global_home = fields.object("helmGlobals", |globals| {
        globals.text("configHome");
        globals.text("chartHome")
    });
    let mut charts = fields.objects("helmCharts", helm_chart);
    charts.extend(fields.objects("helmChartInflationGenerator", deprecated_helm_chart));
    let home = global_home.unwrap_or_else(|| charts.iter().rev().find_map(|chart| chart.chart_home.clone()));
    for chart in &mut charts {
        chart.chart_home.clone_from(&home);
    }
    charts
}

pub(super) fn helm_chart(fields: &mut Fields) -> HelmChart {
    fields.flag("debug");
    fields.flag("devel");
    HelmChart {
        place: fields.place(),
        chart_home: None,
        name: fields.text("name"),
        version: fields.text("version"),
        repo: fields.text("repo"),
        release_name: fields.text("releaseName"),
        name_template: fields.text("nameTemplate"),
        namespace: fields.text("namespace"),
        values_file: fields.text("valuesFile"),
        values_inline: fields.node_of_shape("valuesInline", Shape::Map).cloned(),
        values_merge: fields.choice("valuesMerge", VALUES_MERGES),
        additional_values_files: fields.texts("additionalValuesFiles"),
        api_versions: fields.texts("apiVersions"),
        kube_version: fields.text("kubeVersion"),
        include_crds: fields.flag("includeCRDs"),
        skip_hooks: fields.flag("skipHooks"),
        skip_tests: fields.flag("skipTests"),
    }
}

fn deprecated_helm_chart(fields: &mut Fields) -> HelmChart {
    for ignored in ["chartRepoName", "helmBin", "helmHome", "releaseNamespace"] {
        fields.text(ignored);
    }
    fields.texts("extraArgs");
    HelmChart {
        place: fields.place(),
        chart_home: fields.text("chartHome"),
        name: fields.text("chartName"),
        version: fields.text("chartVersion"),
        repo: fields.text("chartRepoUrl"),
        release_name: fields.text("releaseName"),
        name_template: None,
        namespace: None,
        values_file: fields.text("values"),
        values_inline: fields.node_of_shape("valuesLocal", Shape::Map).cloned(),
        values_merge: fields.choice("valuesMerge", VALUES_MERGES),
        additional_values_files: Vec::new(),
        api_versions: Vec::new(),
        kube_version: None,
        include_crds: false,
        skip_hooks: false,
        skip_tests: false,
    }
}

fn sort_options(fields: &mut Fields) -> SortOptions {
    SortOptions {
        place: fields.place(),
        order: fields.text("order"),
        legacy: fields.object("legacySortOptions", |legacy| KindOrder {
            first: legacy.texts("orderFirst"),
            last: legacy.texts("orderLast"),
        }),
    }
}
