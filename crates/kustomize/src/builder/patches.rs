//! Loads a patch, tells which sort it is, and applies it to its targets.

use std::sync::Arc;

use manifix_diagnostic::FileSpan;

use super::load::Source;
use super::names::NameIndex;
use super::{Builder, Scope};
use crate::merge_schema;
use crate::named_paths::is_inline;
use crate::parse::Dialect;
use crate::resource::{Resource, objects_in, with_metadata, with_string_metadata};
use crate::scalar::Scalar;
use crate::selector::{Matcher, candidates};
use crate::transform::json_patch;
use crate::transform::strategic_merge::{Directive, Merger, Position, directive};
use crate::{Fault, FaultKind, FileRole, Node, Patch, PatchKind, PatchUse, Selector, Text, WarningKind};

/// The field of the kustomization that a patch is under. Each has its own small differences.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PatchList {
    Patches,
    StrategicMerge,
    Json6902,
}

impl Builder<'_> {
    /// An entry of `patchesStrategicMerge`. Returns whether it holds any patch, or has a fault of its own.
    pub(super) fn apply_listed_patch(&mut self, scope: &Scope, entry: &Text, resources: &mut Vec<Resource>) -> bool {
        let patch = Patch {
            place: entry.place(),
            path: Some(entry.clone()).filter(|entry| !is_inline(entry)),
            patch: Some(entry.clone()).filter(|entry| is_inline(entry)),
            target: None,
            allow_name_change: false,
            allow_kind_change: false,
        };
        self.apply_patch(scope, &patch, PatchList::StrategicMerge, resources)
    }

    /// Returns whether it holds any patch, or has a fault of its own.
    pub(super) fn apply_patch(
        &mut self,
        scope: &Scope,
        patch: &Patch,
        list: PatchList,
        resources: &mut Vec<Resource>,
    ) -> bool {
        let Some(source) = self.patch_source(scope, patch) else {
            return true;
        };
        let parsed = self.parse(&source, Dialect::Objects);
        let is_json = match list {
            PatchList::Patches => parsed.documents.first().is_some_and(Node::is_list),
            _ => list == PatchList::Json6902,
        };
        self.note_source(
            &source,
            if is_json {
                FileRole::JsonPatch
            } else {
                FileRole::StrategicPatch
            },
        );
        let mut usage = PatchUse {
            kind: if is_json { PatchKind::Json } else { PatchKind::Strategic },
            entry: patch.place,
            file: source.file.as_ref().map(|(id, _)| *id),
            source: source.text.clone(),
            has_target: patch.target.is_some(),
            targets: Vec::new(),
            added_items: Vec::new(),
        };
        let mut is_blank = false;
        if is_json {
            let result = self.apply_operations(patch, &source, list, resources, &mut usage);
            self.checked(result);
        } else {
            let mut faults = parsed.faults.clone();
            let documents = objects_in(&parsed.documents, &mut faults);
            is_blank = documents.is_empty() && faults.is_empty();
            self.report_all(faults.into_iter().map(as_patch_fault));
            self.apply_documents(patch, &documents, list, resources, &mut usage);
        }
        self.log.patches.push(Arc::new(usage));
        !is_blank
    }

    fn patch_source(&mut self, scope: &Scope, patch: &Patch) -> Option<Source> {
        let kind = match (&patch.path, patch.patch.as_ref().filter(|text| !text.trim().is_empty())) {
            (Some(path), None) => return self.load_source(scope, path),
            (None, Some(text)) => return Some(self.inline_source(text)),
            (Some(_), Some(_)) => FaultKind::ConflictingFields {
                first: "path",
                second: "patch",
            },
            (None, None) => FaultKind::MissingField {
                fields: &["path", "patch"],
            },
        };
        // An entry whose field is misspelt or of the wrong type already has its fault.
        let is_inside = |place: FileSpan| {
            place.file == patch.place.file && (patch.place.start..=patch.place.end).contains(&place.start)
        };
        if !scope.kustomization.faults.iter().any(|fault| is_inside(fault.place)) {
            self.report(kind.at(patch.place));
        }
        None
    }

    /// The positions of the objects that a `target` selects.
    pub(super) fn select(&mut self, selector: &Selector, resources: &[Resource]) -> Result<Vec<usize>, Fault> {
        let matcher = Matcher::new(selector)?;
        let mut selected = self.positions_to_try(matcher.exact_name(), resources, selector.place);
        selected.retain(|&index| matcher.selects(&resources[index]));
        self.log
            .note_match(selector.place, !selected.is_empty(), || WarningKind::PatchTarget {
                selector: selector.clone(),
                candidates: candidates(resources, selector.kind.as_deref(), selector.name.as_deref()),
            });
        Ok(selected)
    }

    fn positions_to_try(&mut self, name: Option<&str>, resources: &[Resource], place: FileSpan) -> Vec<usize> {
        let positions = self.names.candidates(name, resources);
        self.spend(positions.len(), place);
        positions
    }

    fn note_patched(&mut self, position: usize, resource: &Resource) {
        self.names.note_change(position, resource);
        self.unmeasured_bytes = self.unmeasured_bytes.saturating_add(resource.tree().size());
    }

    fn apply_operations(
        &mut self,
        patch: &Patch,
        source: &Source,
        list: PatchList,
        resources: &mut [Resource],
        usage: &mut PatchUse,
    ) -> Result<(), Fault> {
        let parsed = self.parse(source, Dialect::Settings);
        if let Some(fault) = parsed.faults.first() {
            return Err(fault.clone());
        }
        let root = parsed.documents.first();
        let text = &*source.text.text;
        let text = if source.file.is_none() && list == PatchList::Patches {
            text.trim()
        } else {
            text
        };
        if text.starts_with('[') && serde_json::from_str::<serde_json::Value>(text).is_err() {
            self.report(FaultKind::PatchNotJson.at(root.map_or(patch.place, |root| root.origin)));
        }
        let operations = root.map_or(&[][..], Node::items);
        let misfit = operations.iter().find(|operation| !operation.is_map());
        if let Some(misfit) = root.filter(|root| !root.is_list()).or(misfit) {
            return Err(FaultKind::NotAPatch.at(misfit.origin));
        } else if operations.is_empty() {
            return if list == PatchList::Json6902 {
                Err(FaultKind::EmptyPatch.at(patch.place))
            } else {
                Ok(())
            };
        }
        let selector = patch
            .target
            .as_ref()
            .ok_or_else(|| FaultKind::JsonPatchWithoutTarget.at(patch.place))?;
        if list == PatchList::Json6902 && selector.name.is_none() {
            return Err(FaultKind::MissingField { fields: &["name"] }.at(selector.place));
        }
        for index in self.select(selector, resources)? {
            let resource = &mut resources[index];
            if !self.spend(operations.len(), patch.place) {
                break;
            }
            usage.targets.push(resource.id().clone());
            if list == PatchList::Patches {
                resource.remember_id();
            }
            self.checked(run_operations(resource, operations));
            self.note_patched(index, resource);
        }
        Ok(())
    }

    fn apply_documents(
        &mut self,
        patch: &Patch,
        documents: &[Resource],
        list: PatchList,
        resources: &mut Vec<Resource>,
        usage: &mut PatchUse,
    ) {
        if let (Some(selector), [_, _, ..]) = (&patch.target, documents) {
            return self.report(FaultKind::SeveralPatchesWithTarget.at(selector.place));
        }
        let custom_schema = self.custom_schema.clone();
        let schema = custom_schema.as_deref().unwrap_or(&merge_schema::BUILT_IN);
        for document in documents {
            let mut tree = document.tree().clone();
            let selected = match &patch.target {
                Some(selector) => self.select(selector, resources),
                None => {
                    let positions = self.positions_to_try(Some(&document.id().name), resources, patch.place);
                    find_target(document, resources, positions).map(|index| vec![index])
                }
            };
            // On these two ways, a label or an annotation that is null becomes the string "null".
            if patch.target.is_some() || list == PatchList::StrategicMerge {
                tree = with_string_metadata(&with_string_metadata(&tree, "labels"), "annotations");
            }
            let mut deleted = Vec::new();
            for index in self.checked(selected).unwrap_or_default() {
                let id = resources[index].id().clone();
                let mut merger = Merger {
                    schema,
                    object: &id,
                    added_items: &mut usage.added_items,
                };
                let directive = self.checked(merge_into(&mut resources[index], &tree, patch, &mut merger));
                if directive == Some(Directive::Delete) {
                    deleted.push(index);
                }
                self.note_patched(index, &resources[index]);
                usage.targets.push(id);
            }
            if !deleted.is_empty() {
                let mut is_kept = (0..).map(|index| deleted.binary_search(&index).is_err());
                resources.retain(|_| is_kept.next() == Some(true));
                self.names = NameIndex::default();
            }
        }
    }
}

fn as_patch_fault(fault: Fault) -> Fault {
    if *fault.kind == FaultKind::NotAnObject {
        FaultKind::NotAPatch.at(fault.place)
    } else {
        fault
    }
}

/// Only the objects at `positions` can be it.
fn find_target(patch: &Resource, resources: &[Resource], positions: Vec<usize>) -> Result<usize, Fault> {
    let id = patch.id();
    let mut found = positions
        .into_iter()
        .filter(|&index| resources[index].ids().any(|other| other.is_same_object(id)));
    let kind = match (found.next(), found.next()) {
        (Some(index), None) => return Ok(index),
        (Some(_), Some(_)) => FaultKind::AmbiguousObject { id: id.clone() },
        (None, _) => FaultKind::PatchTargetNotFound {
            id: id.clone(),
            candidates: candidates(resources, Some(&id.gvk.kind), Some(&id.name)),
        },
    };
    Err(kind.at(patch.name_origin()))
}

/// Returns the directive of the whole patch, since it is the caller who deletes an object.
fn merge_into(resource: &mut Resource, patch: &Node, options: &Patch, merger: &mut Merger) -> Result<Directive, Fault> {
    let directive = directive(patch)?;
    if options.allow_name_change || options.allow_kind_change {
        resource.remember_id();
    }
    // Kustomize works out a whole object's replacement, and then drops it.
    if directive != Directive::Merge {
        return Ok(directive);
    }
    let mut patch = with_metadata(&patch.without("apiVersion"), "namespace", None);
    if !options.allow_kind_change {
        patch = patch.without("kind");
    }
    let old_name = resource.tree().at(&["metadata", "name"]).cloned();
    if let Some(mut tree) = merger.merge(Some(resource.tree()), Some(&patch), Position::default())? {
        if !options.allow_name_change {
            tree = with_metadata(&tree, "name", old_name);
        }
        let namespace = resource
            .tree()
            .at(&["metadata", "namespace"])
            .filter(|_| !resource.id().namespace.is_empty());
        resource.set_tree(with_metadata(&tree, "namespace", namespace.cloned()));
    }
    Ok(directive)
}

/// After an operation that fails, the object keeps what the earlier ones did.
fn run_operations(resource: &mut Resource, operations: &[Node]) -> Result<(), Fault> {
    let mut tree = resource
        .tree()
        .change_scalars(&Scalar::through_json)
        .unwrap_or_else(|| resource.tree().clone());
    if resource.has_internal_annotations() && tree.at(&["metadata", "annotations"]).is_none_or(Node::is_null) {
        tree = with_metadata(&tree, "annotations", Some(Node::map(Vec::new(), operations[0].origin)));
    }
    let mut result = Ok(());
    for operation in operations {
        match json_patch::apply(&tree, resource.id(), operation) {
            Ok(patched) => tree = patched,
            Err(fault) => {
                result = Err(fault);
                break;
            }
        }
    }
    resource.set_tree(with_string_metadata(&tree, "annotations"));
    result
}
