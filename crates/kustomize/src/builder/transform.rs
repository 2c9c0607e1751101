//! Turns the fields of a kustomization into transformers, and runs those and its plugins in Kustomize's order.

use std::sync::Arc;

use manifix_diagnostic::FileSpan;

use super::accumulate::drop_duplicates;
use super::names::NameIndex;
use super::patches::PatchList;
use super::provenance::Configured;
use super::{Accumulator, Builder, Scope};
use crate::config::{self, Config};
use crate::field_spec::{FieldSpec, FieldSpecs, merged};
use crate::kustomization::decode::{Strictness, decode};
use crate::kustomization::plugin::{self, NamespaceChange, Subjects, Transformer, ValueAdd};
use crate::kustomization::read;
use crate::limits::{Limit, MAX_CANDIDATES, MAX_STEPS, MAX_TOTAL_BYTES};
use crate::resource::Resource;
use crate::selector::candidates;
use crate::transform::fields::{self, Affix};
use crate::transform::images::{self, ImageChange, Images};
use crate::transform::{hash, replacement};
use crate::{Fault, FaultKind, Gvk, Image, Labels, Node, Replacement, Replicas, Text, WarningKind};

/// Measuring all objects after each patch would take longer than the patches. They may pass the limit by this much.
const MAX_UNMEASURED_BYTES: usize = 1 << 20;

impl Builder<'_> {
    pub(super) fn run_transformers(&mut self, scope: &Scope, accumulator: &mut Accumulator) {
        let Accumulator { resources, config, .. } = accumulator;
        self.forget_indexes();
        for (kind, transformer) in self.of_fields(scope, config.as_ref().unwrap_or(&config::DEFAULT)) {
            self.transform(scope, &transformer, resources);
            self.record_transformer(scope, Configured::ByField(kind), resources);
        }
        for configuration in self.plugin_configurations(scope, &scope.kustomization.transformers) {
            self.forget_indexes();
            if let Some(transformer) = self.read_plugin(&configuration, plugin::transformer) {
                self.transform(scope, &transformer, resources);
                self.record_transformer(scope, Configured::ByPlugin(&configuration), resources);
            }
        }
        for configuration in self.plugin_configurations(scope, &scope.kustomization.validators) {
            self.forget_indexes();
            if let Some(validator) = self.read_plugin(&configuration, plugin::transformer) {
                let before = Vec::from_iter(resources.iter().map(|resource| resource.tree().clone()));
                self.transform(scope, &validator, resources);
                if before.len() != resources.len()
                    || before
                        .iter()
                        .zip(&*resources)
                        .any(|(old, new)| !old.is_same(new.tree()))
                {
                    self.report(FaultKind::ValidatorChangesObjects.at(configuration.listed_at));
                }
            }
        }
    }

    /// An index is of one list of objects. That of the images also holds only for one run of `images` entries.
    fn forget_indexes(&mut self) {
        self.names = NameIndex::default();
        self.images.clear();
    }

    /// Each with the kind of the plugin that it stands for.
    fn of_fields(&mut self, scope: &Scope, config: &Config) -> Vec<(&'static str, Transformer)> {
        let own = &*scope.kustomization;
        let mut all = Vec::new();
        if !own.patches_strategic_merge.is_empty() {
            all.push((
                "PatchStrategicMergeTransformer",
                Transformer::StrategicMerge(own.patches_strategic_merge.clone()),
            ));
        }
        all.extend(
            own.patches
                .iter()
                .map(|patch| ("PatchTransformer", Transformer::Patch(patch.clone()))),
        );
        if own.namespace.is_some() {
            let change = NamespaceChange {
                namespace: own.namespace.clone(),
                fields: Arc::clone(&config.namespace),
                unset_only: false,
                subjects: Subjects::NamedDefault,
            };
            all.push(("NamespaceTransformer", Transformer::Namespace(change)));
        }
        if let prefix @ Some(_) = own.name_prefix.clone() {
            all.push((
                "PrefixTransformer",
                Transformer::Affixes {
                    prefix,
                    suffix: None,
                    fields: Arc::clone(&config.name_prefix),
                },
            ));
        }
        if let suffix @ Some(_) = own.name_suffix.clone() {
            all.push((
                "SuffixTransformer",
                Transformer::Affixes {
                    prefix: None,
                    suffix,
                    fields: Arc::clone(&config.name_suffix),
                },
            ));
        }
        for labels in &own.labels {
            let specs = self.checked(label_fields(labels, config)).unwrap_or_default();
            all.push(("LabelTransformer", Transformer::Pairs(labels.pairs.clone(), specs)));
        }
        if !own.labels.is_empty() || !own.common_labels.is_empty() {
            all.push((
                "LabelTransformer",
                Transformer::Pairs(own.common_labels.clone(), Arc::clone(&config.common_labels)),
            ));
        }
        if !own.common_annotations.is_empty() {
            let annotations =
                Transformer::Pairs(own.common_annotations.clone(), Arc::clone(&config.common_annotations));
            all.push(("AnnotationsTransformer", annotations));
        }
        all.extend(
            own.patches_json6902
                .iter()
                .map(|patch| ("PatchJson6902Transformer", Transformer::Json6902(patch.clone()))),
        );
        for replicas in &own.replicas {
            all.push((
                "ReplicaCountTransformer",
                Transformer::Replicas(replicas.clone(), Arc::clone(&config.replicas)),
            ));
        }
        for image in &own.images {
            all.push((
                "ImageTagTransformer",
                Transformer::Image(image.clone(), Arc::clone(&config.images)),
            ));
        }
        if !own.replacements.is_empty() {
            all.push((
                "ReplacementTransformer",
                Transformer::Replacements(own.replacements.clone()),
            ));
        }
        all
    }

    /// Counts work against the limit, and returns whether the build may go on.
    pub(super) fn spend(&mut self, steps: usize, place: FileSpan) -> bool {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            self.stop(Limit::Steps, place);
        }
        !self.is_stopped
    }

    fn transform(&mut self, scope: &Scope, transformer: &Transformer, resources: &mut Vec<Resource>) {
        // A patch counts the objects that it looks at by itself.
        let is_patch = matches!(transformer, Transformer::Patch(_) | Transformer::Json6902(_));
        if !self.spend(if is_patch { 1 } else { resources.len() }, scope.place()) {
            return;
        }
        match transformer {
            Transformer::StrategicMerge(entries) => {
                let mut has_patch = false;
                for entry in entries {
                    has_patch |= self.apply_listed_patch(scope, entry, resources);
                }
                self.report_all(
                    entries
                        .first()
                        .filter(|_| !has_patch)
                        .map(|entry| FaultKind::EmptyPatch.at(entry.place())),
                );
            }
            Transformer::Patch(patch) => _ = self.apply_patch(scope, patch, PatchList::Patches, resources),
            Transformer::Json6902(patch) => _ = self.apply_patch(scope, patch, PatchList::Json6902, resources),
            Transformer::Namespace(change) => self.set_namespace(change, resources),
            Transformer::Affixes { prefix, suffix, fields } => {
                for (affix, text) in [(Affix::Prefix, prefix), (Affix::Suffix, suffix)] {
                    if let Some(text) = text {
                        self.for_each(resources, |resource| fields::add_affix(resource, affix, text, fields));
                    }
                }
            }
            Transformer::Pairs(pairs, specs) => {
                self.for_each(resources, |resource| fields::set_pairs(resource, pairs, specs))
            }
            Transformer::Replicas(replicas, specs) => self.set_replicas(replicas, specs, resources),
            Transformer::Image(image, specs) => self.set_image(image, specs, resources),
            Transformer::Replacements(entries) => {
                for entry in entries {
                    for replacement in self.load_replacements(scope, entry) {
                        let result = self.replace(&replacement, resources);
                        self.checked(result);
                    }
                }
            }
            Transformer::Hash => resources.iter_mut().for_each(hash::add_suffix),
            Transformer::ValueAdd(value_add) => self.add_value(scope, value_add, resources),
        }
        if !is_patch && !matches!(transformer, Transformer::Replicas(..)) {
            self.names = NameIndex::default();
        }
        if !is_patch || self.unmeasured_bytes > MAX_UNMEASURED_BYTES {
            self.check_size(resources, scope.place());
        }
    }

    /// One patch can put a large value into every object.
    fn check_size(&mut self, resources: &mut Vec<Resource>, place: FileSpan) {
        self.unmeasured_bytes = 0;
        let size = resources
            .iter()
            .map(|resource| resource.tree().size())
            .fold(0, usize::saturating_add);
        if size > MAX_TOTAL_BYTES {
            self.stop(Limit::TotalBytes, place);
            resources.clear();
        }
    }

    fn for_each(&mut self, resources: &mut [Resource], mut change: impl FnMut(&mut Resource) -> Result<(), Fault>) {
        for resource in resources {
            self.checked(change(resource));
        }
    }

    /// A chart is given the namespace when it is rendered, and puts its objects where it likes.
    fn set_namespace(&mut self, change: &NamespaceChange, resources: &mut Vec<Resource>) {
        let Some(namespace) = &change.namespace else { return };
        for resource in resources.iter_mut().filter(|resource| !resource.history.is_from_chart) {
            resource.remember_id();
            self.checked(fields::set_namespace(resource, change));
        }
        self.report_all(drop_duplicates(resources, Some(namespace.place())));
    }

    fn set_replicas(&mut self, replicas: &Replicas, specs: &[FieldSpec], resources: &mut [Resource]) {
        let name = replicas.name.as_deref().unwrap_or_default();
        let count = replicas
            .count
            .clone()
            .unwrap_or_else(|| Node::untagged("0", replicas.place));
        let mut has_matched = false;
        for position in self.names.candidates(Some(name), resources) {
            let resource = &mut resources[position];
            for spec in specs {
                if resource.ids().any(|id| &*id.name == name && id.gvk.matches(&spec.gvk)) {
                    has_matched = true;
                    self.checked(fields::set_replicas(resource, &count, spec));
                    self.names.note_change(position, resource);
                }
            }
        }
        if !has_matched {
            let scalable = resources
                .iter()
                .map(Resource::id)
                .filter(|id| specs.iter().any(|spec| id.gvk.matches(&spec.gvk)));
            let candidates = scalable.take(MAX_CANDIDATES).cloned().collect();
            let place = replicas.name.as_ref().map_or(replicas.place, Text::place);
            self.report(
                FaultKind::ReplicasNotFound {
                    name: name.to_owned(),
                    candidates,
                }
                .at(place),
            );
        }
    }

    fn set_image(&mut self, image: &Image, specs: &[FieldSpec], resources: &mut [Resource]) {
        let Some(mut change) = self.checked(ImageChange::new(image)) else {
            return;
        };
        let mut images = std::mem::take(&mut self.images);
        if images.is_empty() {
            images.extend(resources.iter_mut().map(|resource| Images::of(resource, specs)));
        }
        for (resource, images) in resources.iter_mut().zip(&mut images) {
            self.checked(change.apply(resource, images, specs));
        }
        if let Some(name) = &image.name {
            self.log
                .note_match(name.place(), change.has_matched, || WarningKind::Image {
                    name: name.to_string(),
                    candidates: images::candidates(&images),
                });
        }
        self.images = images;
    }

    /// The entry itself, or those of the file that it names.
    fn load_replacements(&mut self, scope: &Scope, entry: &Replacement) -> Vec<Replacement> {
        let Some(path) = &entry.path else {
            return vec![entry.clone()];
        };
        if entry.source.is_some() || !entry.targets.is_empty() {
            self.report(
                FaultKind::ConflictingFields {
                    first: "path",
                    second: "source",
                }
                .at(entry.place),
            );
        }
        let Some(document) = self.load_settings(scope, path) else {
            return Vec::new();
        };
        let items = if document.is_list() {
            document.items()
        } else {
            std::slice::from_ref(&document)
        };
        let mut faults = Vec::new();
        let replacements = items
            .iter()
            .filter_map(|item| decode(item, "", Strictness::Lenient, &mut faults, read::replacement));
        let replacements = replacements.collect();
        self.report_all(faults);
        replacements
    }

    fn replace(&mut self, replacement: &Replacement, resources: &mut Vec<Resource>) -> Result<(), Fault> {
        let missing = |fields, place| FaultKind::MissingField { fields }.at(place);
        let value = match (&replacement.source, &replacement.source_value) {
            (None, None) => return Err(missing(&["source", "sourceValue"], replacement.place)),
            _ if !replacement.has_targets => return Err(missing(&["targets"], replacement.place)),
            (Some(source), None) => replacement::source_value(resources, source)?,
            (None, Some(value)) => Node::untagged(value, value.place()),
            (Some(_), Some(value)) => {
                return Err(FaultKind::ConflictingFields {
                    first: "source",
                    second: "sourceValue",
                }
                .at(value.place()));
            }
        };
        for target in &replacement.targets {
            let select = target
                .select
                .as_ref()
                .ok_or_else(|| missing(&["select"], target.place))?;
            if !self.spend(resources.len(), target.place) {
                break;
            }
            let has_matched = replacement::replace(resources, &value, target, select)?;
            self.log
                .note_match(select.place, has_matched, || WarningKind::ReplacementTarget {
                    selector: select.clone(),
                    candidates: candidates(resources, select.kind.as_deref(), select.name.as_deref()),
                });
            self.check_size(resources, target.place);
        }
        Ok(())
    }

    fn add_value(&mut self, scope: &Scope, value_add: &ValueAdd, resources: &mut [Resource]) {
        let folder_name = scope.folder.file_name().unwrap_or_default().to_string_lossy();
        let value = Text(Node::string(
            value_add.value.as_deref().unwrap_or(&folder_name).trim(),
            value_add.place,
        ));
        let mut targets = value_add.targets.clone();
        if let Some(document) = value_add
            .target_file
            .as_ref()
            .and_then(|path| self.load_settings(scope, path))
        {
            let mut faults = Vec::new();
            targets.extend(
                decode(&document, "", Strictness::Lenient, &mut faults, plugin::value_targets).unwrap_or_default(),
            );
            self.report_all(faults);
        }
        if targets.is_empty() {
            self.report(FaultKind::MissingField { fields: &["targets"] }.at(value_add.place));
        }
        for target in &targets {
            let selected = match &target.selector {
                Some(selector) => self.select(selector, resources),
                None => Ok((0..resources.len()).collect()),
            };
            for index in self.checked(selected).unwrap_or_default() {
                self.checked(fields::add_value(&mut resources[index], &value, target));
            }
        }
    }
}

fn label_fields(labels: &Labels, config: &Config) -> Result<FieldSpecs, Fault> {
    let mut specs = merged(&labels.fields.clone().into(), &config.labels, labels.place)?;
    if labels.include_selectors {
        return merged(&specs, &config.common_labels, labels.place);
    } else if labels.include_templates {
        specs = merged(&specs, &config.template_labels, labels.place)?;
    }
    let own: FieldSpecs = Arc::new([FieldSpec::new(Gvk::default(), "metadata/labels").created()]);
    merged(&specs, &own, labels.place)
}
