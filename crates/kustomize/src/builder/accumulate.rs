//! Takes one kustomization through its steps, and gathers the objects of its files, bases and components.

use std::collections::hash_map;
use std::sync::Arc;

use manifix_diagnostic::FileSpan;
use manifix_filetree::normalized;
use rustc_hash::FxHashMap;

use super::load::Source;
use super::{Accumulator, Builder, Scope};
use crate::config::{self, Config};
use crate::limits::{Limit, MAX_OBJECTS, MAX_TOTAL_BYTES, MAX_VISITS};
use crate::merge_schema::MergeSchema;
use crate::named_paths::is_inline;
use crate::parse::Dialect;
use crate::resource::{Resource, objects_in};
use crate::transform::vars;
use crate::{Fault, FaultKind, FileRole, Text, Var};

impl Builder<'_> {
    pub(super) fn run(&mut self, scope: &Scope, accumulator: &mut Accumulator) {
        let kustomization = &*scope.kustomization;
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return self.stop(Limit::Visits, scope.place());
        }
        self.stack.push(scope.folder.clone());
        self.note_kustomization(scope);
        self.load_schema(scope);
        self.gather(scope, &kustomization.resources, accumulator);
        self.configure(scope, accumulator);
        self.run_generators(scope, accumulator);
        for entry in &kustomization.components {
            self.run_component(scope, entry, accumulator);
        }
        self.run_transformers(scope, accumulator);
        for var in &kustomization.vars {
            self.checked(vars::bind(&mut accumulator.resources, var));
            self.add_var(var, accumulator);
        }
        self.stack.pop();
    }

    fn load_schema(&mut self, scope: &Scope) {
        if let Some(path) = &scope.kustomization.openapi_path
            && let Some(document) = self.load_settings(scope, path)
        {
            self.custom_schema
                .get_or_insert_with(|| Arc::new(MergeSchema::of_openapi(&document)));
        }
    }

    /// Adds the objects of the files and the bases that `entries` name.
    fn gather(&mut self, scope: &Scope, entries: &[Text], accumulator: &mut Accumulator) {
        let mut listed = FxHashMap::default();
        let mut total_size = 0;
        for entry in entries {
            if self.is_stopped {
                break;
            }
            let path = normalized(&scope.folder.join(&**entry));
            let old_count = accumulator.resources.len();
            if let Some(&first) = listed.get(&path) {
                self.report(
                    FaultKind::ListedTwice {
                        written: entry.to_string(),
                        first,
                    }
                    .at(entry.place()),
                );
            } else if self.is_loading_plugins && is_inline(entry) {
                let objects = self.objects_of(&self.inline_source(entry));
                accumulator.resources.extend(objects);
            } else if self.file(&path).is_some() {
                self.gather_file(scope, entry, accumulator);
            } else {
                self.gather_base(scope, entry, accumulator);
            }
            // Listing something twice does no harm if it has no objects.
            for resource in &mut accumulator.resources[old_count..] {
                resource.listed_at = entry.place();
                total_size += resource.tree().size();
            }
            if accumulator.resources.len() > old_count {
                listed.insert(path, entry.place());
            }
            if accumulator.resources.len() > MAX_OBJECTS || total_size > MAX_TOTAL_BYTES {
                self.stop(
                    if total_size > MAX_TOTAL_BYTES {
                        Limit::TotalBytes
                    } else {
                        Limit::Objects
                    },
                    entry.place(),
                );
                accumulator.resources.truncate(old_count);
            }
        }
        if !entries.is_empty() {
            self.report_all(drop_duplicates(&mut accumulator.resources, None));
        }
    }

    fn gather_file(&mut self, scope: &Scope, entry: &Text, accumulator: &mut Accumulator) {
        let Some(source) = self.load_source(scope, entry) else {
            return;
        };
        self.note_source(
            &source,
            if self.is_loading_plugins {
                FileRole::PluginConfig
            } else {
                FileRole::Resource
            },
        );
        let mut objects = self.objects_of(&source);
        self.record_file(scope, entry, &mut objects);
        accumulator.resources.extend(objects);
    }

    pub(super) fn objects_of(&mut self, source: &Source) -> Vec<Resource> {
        let parsed = self.parse(source, Dialect::Objects);
        let mut faults = parsed.faults.clone();
        let mut objects = objects_in(&parsed.documents, &mut faults);
        self.report_all(faults);
        if let Some(schema) = &self.custom_schema {
            for object in objects
                .iter_mut()
                .filter(|object| schema.cluster_scoped.contains(&object.id().gvk))
            {
                object.mark_cluster_scoped();
            }
        }
        objects
    }

    fn gather_base(&mut self, scope: &Scope, entry: &Text, accumulator: &mut Accumulator) {
        let Some(inner) = self.enter(scope, entry) else { return };
        if inner.kustomization.is_component() {
            return self.report(
                FaultKind::ComponentAsResource {
                    written: entry.to_string(),
                }
                .at(entry.place()),
            );
        }
        let base = self.base(&inner);
        self.log.include(&base);
        accumulator.resources.extend_from_slice(&base.accumulator.resources);
        if let Some(config) = &base.accumulator.config {
            self.merge_config(config, entry.place(), accumulator);
        }
        for var in &base.accumulator.vars {
            self.add_var(var, accumulator);
        }
    }

    fn run_component(&mut self, scope: &Scope, entry: &Text, accumulator: &mut Accumulator) {
        if self.is_stopped {
            return;
        }
        let Some(inner) = self.enter(scope, entry) else { return };
        // A kustomization that does not parse has no kind, and its own fault says enough.
        if !inner.kustomization.is_component() && inner.kustomization.tree.is_some() {
            self.report(
                FaultKind::ResourceAsComponent {
                    written: entry.to_string(),
                }
                .at(entry.place()),
            );
        }
        let outer_height = std::mem::take(&mut self.log.height);
        self.run(&inner, accumulator);
        self.log.height = outer_height.max(self.log.height + 1);
    }

    /// The configurations of plugins that `entries` hold or name. A folder is built to get them.
    pub(super) fn plugin_configurations(&mut self, scope: &Scope, entries: &[Text]) -> Vec<Resource> {
        let (inline, paths): (Vec<_>, Vec<_>) = entries.iter().cloned().partition(|entry| is_inline(entry));
        let mut accumulator = Accumulator::default();
        let was_loading_plugins = std::mem::replace(&mut self.is_loading_plugins, true);
        self.gather(scope, &[inline, paths].concat(), &mut accumulator);
        self.is_loading_plugins = was_loading_plugins;
        accumulator.resources
    }

    fn configure(&mut self, scope: &Scope, accumulator: &mut Accumulator) {
        let mut own = Accumulator::default();
        self.merge_config(&config::DEFAULT, scope.place(), &mut own);
        for entry in &scope.kustomization.configurations {
            if let Some(document) = self.load_settings(scope, entry) {
                let mut faults = Vec::new();
                let config = Arc::new(Config::read(&document, &mut faults));
                self.report_all(faults);
                self.merge_config(&config, entry.place(), &mut own);
            }
        }
        self.merge_config(
            own.config.as_ref().unwrap_or(&config::DEFAULT),
            scope.place(),
            accumulator,
        );
        for entry in &scope.kustomization.crds {
            if let Some(document) = self.load_settings(scope, entry)
                && let Some(config) = self.checked(Config::of_crds(&document))
            {
                self.merge_config(&Arc::new(config), entry.place(), accumulator);
            }
        }
    }

    fn merge_config(&mut self, incoming: &Arc<Config>, place: FileSpan, accumulator: &mut Accumulator) {
        let config = accumulator.config.get_or_insert_with(|| Arc::clone(incoming));
        if !Arc::ptr_eq(config, incoming)
            && let Some(merged) = self.checked(config.merged(incoming, place))
        {
            *config = Arc::new(merged);
        }
    }

    fn add_var(&mut self, var: &Var, accumulator: &mut Accumulator) {
        match accumulator.vars.iter().find(|other| other.name == var.name) {
            Some(other) => self.report(
                FaultKind::DuplicateVar {
                    name: var.name.clone(),
                    first: other.place,
                }
                .at(var.place),
            ),
            None => accumulator.vars.push(var.clone()),
        }
    }
}

/// Keeps the first object with each id. `cause` is the entry that has made ids equal, if one has.
pub(super) fn drop_duplicates(resources: &mut Vec<Resource>, cause: Option<FileSpan>) -> Vec<Fault> {
    let mut kept: Vec<Resource> = Vec::with_capacity(resources.len());
    let mut positions = FxHashMap::default();
    let mut faults = Vec::new();
    for resource in resources.drain(..) {
        match positions.entry(resource.id().key()) {
            hash_map::Entry::Vacant(vacant) => {
                vacant.insert(kept.len());
                kept.push(resource);
            }
            hash_map::Entry::Occupied(occupied) => {
                let other = &kept[*occupied.get()];
                let (first, second) = (other.name_origin(), resource.name_origin());
                let own_place = if other.listed_at == resource.listed_at {
                    second
                } else {
                    resource.listed_at
                };
                let id = resource.id().clone();
                faults.push(FaultKind::DuplicateObject { id, first, second }.at(cause.unwrap_or(own_place)));
            }
        }
    }
    *resources = kept;
    faults
}
