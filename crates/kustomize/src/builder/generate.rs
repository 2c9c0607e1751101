//! Generates ConfigMaps and Secrets, and merges them into those of a base.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use manifix_diagnostic::{FileId, FileSpan, Span};
use rustc_hash::FxHashMap;

use super::provenance::Configured;
use super::{Accumulator, Builder, Scope};
use crate::kustomization::plugin::{self, GeneratorStep};
use crate::limits::{Limit, MAX_OBJECTS};
use crate::resource::{Resource, string_map, with_metadata};
use crate::selector::candidates;
use crate::{Entry, FaultKind, FileRole, GapKind, Generator, GeneratorOptions, Node, Text};

/// One key of a generator's data.
struct Datum<'a> {
    key: Node,
    bytes: &'a [u8],
    origin: FileSpan,
}

impl<'a> Builder<'a> {
    pub(super) fn run_generators(&mut self, scope: &Scope, accumulator: &mut Accumulator) {
        let kustomization = &*scope.kustomization;
        let with_defaults = |generator: &Generator| Generator {
            options: combined(&kustomization.generator_options, &generator.options),
            ..generator.clone()
        };
        let config_maps = kustomization
            .config_map_generators
            .iter()
            .map(with_defaults)
            .map(GeneratorStep::ConfigMap);
        let secrets = kustomization
            .secret_generators
            .iter()
            .map(with_defaults)
            .map(GeneratorStep::Secret);
        for step in config_maps.chain(secrets) {
            let kind = if matches!(step, GeneratorStep::Secret(_)) {
                "SecretGenerator"
            } else {
                "ConfigMapGenerator"
            };
            self.run_generator(scope, &step, Configured::ByField(kind), accumulator);
        }
        for chart in &kustomization.helm_charts {
            let mut chart = Box::new(chart.clone());
            chart.namespace = chart.namespace.or_else(|| scope.namespace().cloned());
            let configured = Configured::ByField("HelmChartInflationGenerator");
            self.run_generator(scope, &GeneratorStep::Chart(chart), configured, accumulator);
        }
        for configuration in self.plugin_configurations(scope, &kustomization.generators) {
            if let Some(step) = self.read_plugin(&configuration, plugin::generator) {
                self.run_generator(scope, &step, Configured::ByPlugin(&configuration), accumulator);
            }
        }
    }

    /// `None` for a plugin that is not built in, which is a gap.
    pub(super) fn read_plugin<T>(
        &mut self,
        configuration: &Resource,
        read: fn(&Node, &mut Vec<crate::Fault>) -> Option<T>,
    ) -> Option<T> {
        if !plugin::is_builtin(configuration.tree()) {
            let kind = configuration.id().gvk.kind.clone();
            self.log.note_gap(GapKind::Plugin { kind }, configuration.listed_at);
            return None;
        }
        let mut faults = Vec::new();
        let step = read(configuration.tree(), &mut faults);
        self.report_all(faults);
        step
    }

    fn run_generator(
        &mut self,
        scope: &Scope,
        step: &GeneratorStep,
        configured: Configured,
        accumulator: &mut Accumulator,
    ) {
        if self.is_stopped {
            return;
        }
        let (objects, behavior) = match step {
            GeneratorStep::ConfigMap(generator) => (self.generate(scope, "ConfigMap", generator), &generator.behavior),
            GeneratorStep::Secret(generator) => (self.generate(scope, "Secret", generator), &generator.behavior),
            GeneratorStep::Chart(chart) => (self.render_chart(scope, chart), &None),
            GeneratorStep::IamPolicy(account) => (vec![Resource::new(account.clone())], &None),
        };
        for mut object in objects {
            self.record_generator(scope, configured, &mut object);
            if accumulator.resources.len() >= MAX_OBJECTS || !self.spend(accumulator.resources.len(), object.listed_at)
            {
                return self.stop(Limit::Objects, object.listed_at);
            }
            self.absorb(object, behavior.as_deref(), &mut accumulator.resources);
        }
    }

    fn generate(&mut self, scope: &Scope, kind: &str, generator: &Generator) -> Vec<Resource> {
        let place = generator.place;
        let Some(name) = &generator.name else {
            self.report(FaultKind::MissingField { fields: &["name"] }.at(place));
            return Vec::new();
        };
        let options = &generator.options;
        let mut metadata = vec![Entry::new("name", name.node())];
        metadata.extend(
            generator
                .namespace
                .as_ref()
                .map(|namespace| Entry::new("namespace", namespace.node())),
        );
        for (key, pairs) in [("labels", &options.labels), ("annotations", &options.annotations)] {
            metadata.extend(string_map(pairs, place, None).map(|map| Entry::new(key, map)));
        }
        let mut entries = vec![
            Entry::new("apiVersion", Node::string("v1", place)),
            Entry::new("kind", Node::string(kind, place)),
            Entry::new("metadata", Node::map(metadata, place)),
        ];
        if options.immutable {
            entries.push(Entry::new("immutable", Node::untagged("true", place)));
        }
        let is_secret = kind == "Secret";
        let (mut data, mut binary_data) = (Vec::new(), Vec::new());
        for Datum { key, bytes, origin } in self.data_of(scope, generator) {
            let (entries, value) = match std::str::from_utf8(bytes) {
                _ if is_secret => (&mut data, Node::string(&wrapped_base64(bytes), origin)),
                Ok(text) => (&mut data, Node::string(text, origin)),
                Err(_) => (&mut binary_data, Node::string(&wrapped_base64(bytes), origin)),
            };
            entries.push(Entry {
                key: key.as_new_key(),
                value: value.stringified(),
            });
        }
        if is_secret {
            let secret_type = generator
                .secret_type
                .as_ref()
                .map_or_else(|| Node::string("Opaque", place), Text::node);
            entries.push(Entry::new("type", secret_type));
        }
        if is_secret || !data.is_empty() {
            entries.push(Entry::new("data", Node::map(data, place)));
        }
        if !binary_data.is_empty() {
            entries.push(Entry::new("binaryData", Node::map(binary_data, place)));
        }
        let mut resource = Resource::new(Node::map(entries, place));
        resource.history_mut().needs_hash = !options.disable_name_suffix_hash;
        resource.history_mut().is_generated = true;
        vec![resource]
    }

    fn data_of<'g>(&mut self, scope: &Scope, generator: &'g Generator) -> Vec<Datum<'g>>
    where
        'a: 'g,
    {
        let mut data = Vec::new();
        for entry in &generator.envs {
            let Some((file, path)) = self.load(scope, entry, entry.place()) else {
                continue;
            };
            self.note_file(file.id, &path, FileRole::GeneratorData);
            match file.content.text() {
                Some(text) => data.extend(env_data(file.id, text)),
                None => self.report(
                    FaultKind::NotText {
                        written: entry.to_string(),
                    }
                    .at(entry.place()),
                ),
            }
        }
        for literal in &generator.literals {
            let origin = literal.place();
            match literal.split_once('=').filter(|(key, _)| !key.is_empty()) {
                Some((key, value)) => data.push(Datum {
                    key: Node::string(key, origin),
                    bytes: unquoted(value).as_bytes(),
                    origin,
                }),
                None => self.report(
                    FaultKind::BadLiteral {
                        written: literal.to_string(),
                    }
                    .at(origin),
                ),
            }
        }
        for source in &generator.files {
            let origin = source.place();
            let (key, path) = source
                .split_once('=')
                .unwrap_or((source.rsplit('/').next().unwrap_or_default(), source));
            if source.contains('=') && (key.is_empty() || path.is_empty() || path.contains('=')) {
                self.report(
                    FaultKind::BadFileSource {
                        written: source.to_string(),
                    }
                    .at(origin),
                );
            } else if let Some((file, path)) = self.load(scope, path, origin) {
                self.note_file(file.id, &path, FileRole::GeneratorData);
                data.push(Datum {
                    key: Node::string(key, origin),
                    bytes: file.content.bytes(),
                    origin,
                });
            }
        }
        let mut places = FxHashMap::default();
        let mut distinct = Vec::new();
        let mut size = 0;
        for datum in data {
            let key = datum.key.text().to_owned();
            size += datum.bytes.len();
            match places.insert(key.clone(), datum.key.origin) {
                _ if size > crate::limits::MAX_OBJECT_BYTES => self.stop(Limit::ObjectBytes, datum.origin),
                Some(first) => self.report(FaultKind::DuplicateDataKey { key, first }.at(datum.key.origin)),
                None => distinct.push(datum),
            }
        }
        distinct
    }

    fn absorb(&mut self, new: Resource, behavior: Option<&str>, resources: &mut Vec<Resource>) {
        let (id, place) = (new.id().clone(), new.name_origin());
        let mut matches = resources
            .iter_mut()
            .filter(|old| old.ids().any(|old_id| old_id.is_same_object(&id)));
        match (matches.next(), matches.next(), behavior) {
            (Some(_), Some(_), _) => self.report(FaultKind::AmbiguousObject { id }.at(place)),
            (Some(old), None, Some(behavior @ ("merge" | "replace"))) => take_over(old, &new, behavior == "merge"),
            (Some(old), None, _) => self.report(
                FaultKind::GeneratorClash {
                    id,
                    first: old.name_origin(),
                }
                .at(place),
            ),
            (None, _, behavior) => {
                if matches!(behavior, Some("merge" | "replace")) {
                    let candidates = candidates(resources, Some(&id.gvk.kind), Some(&id.name));
                    self.report(FaultKind::NothingToMergeInto { id, candidates }.at(place));
                }
                resources.push(new);
            }
        }
    }
}

/// `new` takes the place of `old`, with its name, labels and annotations, and maybe its data.
fn take_over(old: &mut Resource, new: &Resource, keeps_data: bool) {
    let both = |path: &[&str]| {
        let maps = [old.tree(), new.tree()].into_iter().filter_map(|tree| tree.at(path));
        string_map(
            &Vec::from_iter(maps.flat_map(Node::entries).cloned()),
            new.document,
            None,
        )
    };
    let mut tree = new.tree().clone();
    for key in ["name", "namespace"] {
        tree = with_metadata(
            &tree,
            key,
            old.tree()
                .at(&["metadata", key])
                .filter(|value| !value.is_null())
                .cloned(),
        );
    }
    for key in ["labels", "annotations"] {
        tree = with_metadata(&tree, key, both(&["metadata", key]));
    }
    for key in ["data", "binaryData"].into_iter().filter(|_| keeps_data) {
        tree = both(&[key]).map_or_else(|| tree.without(key), |map| tree.with(key, map));
    }
    let origin = old
        .tree()
        .at(&["metadata", "annotations", super::provenance::ORIGIN])
        .filter(|_| keeps_data)
        .cloned();
    old.set_tree(tree);
    old.history_mut().needs_hash &= new.history.needs_hash;
    if let Some(origin) = origin {
        old.annotate(super::provenance::ORIGIN, origin);
    }
}

/// A generator's own labels and annotations win, but it cannot turn a flag off.
fn combined(global: &GeneratorOptions, own: &GeneratorOptions) -> GeneratorOptions {
    GeneratorOptions {
        labels: [&global.labels[..], &own.labels].concat(),
        annotations: [&global.annotations[..], &own.annotations].concat(),
        disable_name_suffix_hash: global.disable_name_suffix_hash || own.disable_name_suffix_hash,
        immutable: global.immutable || own.immutable,
    }
}

/// The lines `KEY=value` of an env file. Quotes and trailing spaces are part of the value.
fn env_data(file: FileId, text: &str) -> Vec<Datum<'_>> {
    let mut data = Vec::new();
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let without_mark = if line_start == 0 {
            line.trim_start_matches('\u{feff}')
        } else {
            line
        };
        let rest = without_mark.trim_start();
        let start = line_start + line.len() - rest.len();
        line_start += line.len();
        let content = rest.strip_suffix('\n').unwrap_or(rest);
        let content = content.strip_suffix('\r').unwrap_or(content);
        let (key, value) = content.split_once('=').unwrap_or((content, ""));
        if !key.is_empty() && !key.starts_with('#') {
            let end = start + content.len();
            data.push(Datum {
                key: Node::string(key, FileSpan::new(file, Span::new(start, start + key.len()))),
                bytes: value.as_bytes(),
                origin: FileSpan::new(file, Span::new(end - value.len(), end)),
            });
        }
    }
    data
}

fn unquoted(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}

fn wrapped_base64(bytes: &[u8]) -> String {
    const LINE_LENGTH: usize = 70;
    let encoded = STANDARD.encode(bytes);
    if encoded.len() < LINE_LENGTH {
        return encoded;
    }
    let lines = encoded.as_bytes().chunks(LINE_LENGTH);
    lines
        .flat_map(|line| line.iter().map(|&byte| char::from(byte)).chain(['\n']))
        .collect()
}
