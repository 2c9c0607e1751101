//! Lists all that goes wrong with one build: where Kustomize fails, and what the server would refuse in the output.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use manifix_check::FindingId;
use manifix_diagnostic::{FileDiagnostic, FileSpan};
use manifix_filetype::CRD_KIND;
use manifix_kustomize::{BuiltObject, FaultKind, FileRole};
use rustc_hash::FxHashMap;

use super::output::OutputCheck;
use super::{Overlay, faults, fragments};
use crate::definitions::RenderedCrds;
use crate::project::documents::RenderedDocument;

pub(super) struct Examination {
    pub(super) symptoms: Vec<Symptom>,
    /// One for each object of the build. `None` for one that is left to the check of its own file.
    pub(super) documents: Vec<Option<RenderedDocument>>,
    /// The findings of resource files that the output does not have, in objects that still have some other.
    pub(super) outgrown: Vec<FileSpan>,
    pub(super) crds: RenderedCrds,
}

pub(super) struct Symptom {
    pub(super) id: SymptomId,
    pub(super) diagnostic: FileDiagnostic,
    /// Where its resource file has the same finding by itself, if it does.
    pub(super) inherited_from: Option<FileSpan>,
}

/// Stays the same when a fix moves the text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SymptomId {
    Fault(Discriminant<FaultKind>),
    Finding(FindingId),
    Placeholder,
}

impl Examination {
    /// `earlier` is of another state of the same overlay. The objects that both share are not looked up again.
    pub(super) fn of(overlay: &Overlay, earlier: Option<(&Overlay, &Self)>) -> Self {
        let objects = &overlay.build.objects;
        let mut known = FxHashMap::default();
        if let Some((earlier_overlay, examination)) = earlier {
            let texts = earlier_overlay
                .build
                .objects
                .iter()
                .map(|object| Arc::as_ptr(&object.yaml.text));
            known.extend(texts.zip(&examination.documents));
        }
        let is_untouched = Vec::from_iter(objects.iter().map(|object| is_untouched_crd(overlay, object)));
        let changed = objects
            .iter()
            .zip(&is_untouched)
            .filter(|(_, is_untouched)| !**is_untouched);
        let changed_crds = changed
            .map(|(object, _)| object)
            .filter(|object| object.id.gvk.kind == CRD_KIND);
        let crds = overlay
            .workspace
            .rendered_crds(changed_crds.map(|object| &*object.yaml.text));

        let mut output = OutputCheck::new(overlay);
        let mut documents = Vec::new();
        for (object, is_untouched) in objects.iter().zip(is_untouched) {
            let document = match known.get(&Arc::as_ptr(&object.yaml.text)) {
                _ if is_untouched => None,
                Some(&document) => document.clone(),
                None => Some(overlay.workspace.check_built(overlay.project, &crds, &object.yaml.text)),
            };
            if let Some(document) = &document {
                output.add(object, document);
            }
            documents.push(document);
        }

        let mut symptoms = Vec::new();
        for fault in faults::certain(overlay) {
            symptoms.extend(faults::reported(overlay, fault).map(|diagnostic| Symptom {
                id: SymptomId::Fault(discriminant(&*fault.kind)),
                diagnostic,
                inherited_from: None,
            }));
        }
        symptoms.append(&mut output.symptoms);
        symptoms.extend(fragments::symptoms_of_unapplied_patches(overlay));
        Self {
            symptoms,
            documents,
            outgrown: output.outgrown,
            crds,
        }
    }
}

/// Whether `object` is a CRD whose `spec` is as its file has it. CRDs are by far the slowest objects to check, and most
/// overlays only label them. Such a one is checked once, in its file, and the workspace knows its kind from there.
fn is_untouched_crd(overlay: &Overlay, object: &BuiltObject) -> bool {
    let written = object.document;
    if object.id.gvk.kind != CRD_KIND || !overlay.has_role(written.file, FileRole::Resource) {
        return false;
    }
    // What a patch removes leaves no trace in the origins.
    let mut targets = overlay.build.patches.iter().flat_map(|patch| &patch.targets);
    if targets.any(|target| target.name == object.id.name) {
        return false;
    }
    let has_spec = object.tree.get("spec").is_some_and(|spec| !spec.entries().is_empty());
    let mut from_spec_on = object.tree.entries().iter().filter(|entry| entry.name() >= "spec");
    has_spec && from_spec_on.all(|entry| entry.key.is_all_from(written.file) && entry.value.is_all_from(written.file))
}

impl Symptom {
    /// Whether it is an error that the overlay has brought about.
    pub(super) fn is_new_error(&self) -> bool {
        self.diagnostic.is_error() && self.inherited_from.is_none()
    }

    pub(super) fn is_fault(&self) -> bool {
        matches!(self.id, SymptomId::Fault(_))
    }
}
