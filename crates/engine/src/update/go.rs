//! Compares the CRDs that Go types generate with their earlier versions, and places each change on its Go field.

use manifix_check::list;
use manifix_crd::CustomResourceDefinition;
use manifix_crdgen::{Crd, FieldPath, Form, Origin, SourceFile, locate_fields};
use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Label, Place, RuleCode};
use manifix_filetype::{CRD_KIND, Language};
use manifix_update::BreakingChange;
use manifix_yaml::Document;

use super::in_earlier;
use crate::{Role, Workspace};

/// The Go inputs of a workspace, and the CRDs that they generate.
struct Generated {
    files: Vec<SourceFile>,
    ids: Vec<FileId>,
    crds: Vec<Crd>,
}

/// A change, with the generated CRDs that it is between. The earlier one may be a manifest instead.
struct Change<'a> {
    change: BreakingChange,
    earlier: Option<&'a Crd>,
    new: &'a Crd,
}

/// The earlier side is its Go types or, if it has none, its CRDs.
pub(super) fn breaking_changes(previous: &Workspace, workspace: &Workspace) -> Vec<FileDiagnostic> {
    let texts = |side: &Workspace| Vec::from_iter(side.inputs_in(Language::Go).map(|entry| entry.file.text.clone()));
    if texts(workspace).is_empty() || texts(workspace) == texts(previous) {
        return Vec::new();
    }
    let (Some(earlier), Some(new)) = (Generated::of(previous, workspace), Generated::of(workspace, workspace)) else {
        return Vec::new();
    };

    let mut changes = Vec::new();
    for crd in &new.crds {
        let name = &crd.definition.metadata.name;
        let earlier_crd = earlier
            .crds
            .iter()
            .find(|other| other.definition.metadata.name == *name);
        let mut found = Vec::new();
        if let Some(earlier_crd) = earlier_crd {
            found = manifix_update::breaking_changes(&earlier_crd.definition, &crd.definition);
        } else if earlier.files.is_empty()
            && let Some(written) = written_crd(previous, name)
        {
            found = manifix_update::breaking_changes(&written, &crd.definition);
            // The Go of the other versions may just not have been given.
            found.retain(|change| !change.removes_version());
        }
        changes.extend(found.into_iter().map(|change| Change {
            change,
            earlier: earlier_crd,
            new: crd,
        }));
    }
    place(&changes, &earlier, &new)
}

fn place(changes: &[Change], earlier: &Generated, new: &Generated) -> Vec<FileDiagnostic> {
    let places = new.locate(changes.iter().map(|found| (&found.change, found.new)));
    let earlier_ends = changes.iter().filter_map(|found| Some((&found.change, found.earlier?)));
    let mut earlier_places = earlier.locate(earlier_ends).into_iter();

    let mut reported: Vec<(FileSpan, &BreakingChange)> = Vec::new();
    let mut diagnostics = Vec::new();
    for (found, place) in changes.iter().zip(places) {
        let earlier_place = found.earlier.and_then(|_| earlier_places.next());
        if reported
            .iter()
            .any(|&(known, change)| known == place && change.is_like(&found.change))
        {
            continue;
        }
        reported.push((place, &found.change));
        let mut diagnostic = found.change.diagnostic(place.span()).in_file(place.file);
        diagnostic.labels.extend(earlier_place.map(|place| Label {
            span: in_earlier(place),
            message: "before".into(),
        }));
        diagnostics.push(diagnostic);
    }
    diagnostics
}

impl Generated {
    /// With the options of `configured`. `None` if a syntax error leaves holes in the CRDs, which would read as changes.
    fn of(workspace: &Workspace, configured: &Workspace) -> Option<Self> {
        workspace.check_sizes(Language::Go).ok()?;
        let mut files = Vec::new();
        let mut ids = Vec::new();
        for entry in workspace.inputs_in(Language::Go) {
            // The folders tell the packages apart, and the name of an earlier file may have more than its path.
            files.push(SourceFile::new(&*entry.file.path.to_string_lossy(), &*entry.file.text));
            ids.push(entry.id);
        }
        if files.is_empty() {
            return Some(Self {
                files,
                ids,
                crds: Vec::new(),
            });
        }
        let mut options = configured.crd_options.clone();
        options.max_desc_len = Some(0);
        options.allow_floats = true;
        let made = manifix_crdgen::generate(&files, &options, None);
        if made
            .diagnostics
            .iter()
            .any(|(_, diagnostic)| diagnostic.code == RuleCode::GoSyntax)
        {
            return None;
        }
        let mut crds = made.crds;
        // In a folder, a struct is no kind unless it says so.
        let is_named = |origin: &Origin| workspace.file(ids[origin.file]).role == Role::Input;
        crds.retain(|crd| crd.forms.contains(&Form::Whole) || crd.origins.iter().all(is_named));
        Some(Self { files, ids, crds })
    }

    /// The Go field of each change. A change to no version of its CRD is placed on the first.
    fn locate<'a>(&self, changes: impl Iterator<Item = (&'a BreakingChange, &'a Crd)>) -> Vec<FileSpan> {
        let mut paths = Vec::new();
        for (change, crd) in changes {
            let mut versions = crd.definition.spec.versions.iter();
            let index = versions
                .position(|version| version.name == change.version)
                .unwrap_or_default();
            paths.push(FieldPath {
                root: crd.origins[index],
                form: &crd.forms[index],
                names: &change.fields,
            });
        }
        if paths.is_empty() {
            return Vec::new();
        }
        let origins = locate_fields(&self.files, &paths).into_iter();
        origins
            .map(|origin| FileSpan::new(self.ids[origin.file], origin.span))
            .collect()
    }
}

/// The CRD of this name among the manifests of a workspace.
fn written_crd(workspace: &Workspace, name: &str) -> Option<CustomResourceDefinition> {
    let inventory = workspace.inventory();
    let mut objects = inventory.objects.iter();
    let object = objects.find(|object| object.identity.kind == CRD_KIND && object.identity.name == name)?;
    let text = inventory.stream_of(object).text(workspace);
    let document = Document::parse(text, inventory.documents[object.document].span).ok()?;
    let node = *list::objects(&document).get(object.position)?;
    manifix_custom::is_definition(node).then(|| CustomResourceDefinition::from_json(&node.to_json()))
}
