//! Chooses the schema for hover and completion in a kustomization or a patch file.

use manifix_assist::Assistant;
use manifix_check::Checker;
use manifix_diagnostic::FileId;
use manifix_filetree::normalized;
use manifix_kustomize::{PatchKind, is_kustomization_path};
use rustc_hash::FxHashMap;

use super::schema::{self, KUSTOMIZATION};
use super::{Overlay, fragments, pasted};
use crate::definitions::RenderedCrds;
use crate::{ProjectKind, Workspace};

/// A schema that takes the place of the cluster's for one file.
pub(crate) enum HelpSchema {
    Kustomization,
    Patch(Checker),
}

impl HelpSchema {
    /// `None` for a file that names its own kinds, as a manifest and a patch without a `target` do.
    pub(crate) fn of(workspace: &Workspace, file: FileId) -> Option<Self> {
        let path = normalized(&workspace.file(file).path);
        let api_version = fragments::outermost_value(&workspace.file(file).text, "apiVersion");
        let is_kustomization = is_kustomization_path(&path) && api_version.is_none_or(|text| !text.contains("fluxcd"));
        if is_kustomization || pasted::is_kustomization(workspace, file) {
            return Some(Self::Kustomization);
        }

        let folder = workspace.layout().overlays_with_patch(&path).first()?;
        let mut projects = workspace.projects();
        let project = projects.find(|project| project.kind == ProjectKind::Overlay && project.folder == *folder)?;
        let overlay = Overlay::new(workspace, project, FxHashMap::default());
        let mut patches = overlay.build.patches.iter();
        let patch = patches.find(|patch| patch.file == Some(file) && patch.has_target)?;

        let kind_name = fragments::target_kind(&overlay, patch).unwrap_or_default();
        let object = overlay
            .build
            .objects
            .iter()
            .find(|object| object.id.gvk.kind == kind_name);
        let object_text = object.map_or("", |object| &object.yaml.text);
        let cluster = workspace.cluster_for_rendered(project.file, &RenderedCrds::default(), object_text);
        let schema = cluster.checker.schema();
        let kind = object.and_then(|object| schema.kind(&object.id.gvk.api_version(), &kind_name));
        let target = kind.map(|kind| (schema, kind));
        let text = &workspace.file(file).text;
        if patch.kind == PatchKind::Json || fragments::is_list(text) {
            // One schema serves the whole file, so it has a type for `value` only if there is one operation.
            let path = fragments::outermost_value(text, "path").filter(|_| fragments::operations(text).len() == 1);
            return Some(Self::Patch(schema::of_operations(target, path.unwrap_or_default())));
        }
        target.map(|target| Self::Patch(schema::of_strategic_patch(Some(target))))
    }

    pub(crate) fn assistant<'a>(&'a self, workspace: &'a Workspace) -> Assistant<'a> {
        match self {
            Self::Kustomization => Assistant::new(KUSTOMIZATION.checker.schema(), Some(&KUSTOMIZATION.descriptions)),
            Self::Patch(checker) => Assistant::new(checker.schema(), workspace.descriptions.as_deref()),
        }
    }
}
