//! Finds the line of an overlay that has made a fault of something that was right in its resource file.

use manifix_check::{Cause, Finding};
use manifix_diagnostic::{FileDiagnostic, FileSpan, Label, Place, Span};
use manifix_kustomize::{BuiltObject, FileRole};
use manifix_yaml::{Node, Value};

use super::Overlay;

/// How many of the maps around a finding are searched for a patch's value. Further out, one is there by chance.
const MAX_LEVELS: usize = 2;

/// Moves `diagnostic`, which is in a resource file, to the patch or the kustomization behind it, if one can be told.
/// `root` is the parsed text of `object`, which has `finding`.
pub(super) fn move_to_overlay(
    overlay: &Overlay,
    object: &BuiltObject,
    root: Node,
    finding: &Finding,
    diagnostic: &mut FileDiagnostic,
) {
    let is_in_overlay = |label: &Label<FileSpan>| !overlay.has_role(label.span.file, FileRole::Resource);
    let labelled = diagnostic.labels.iter().position(is_in_overlay);
    let labelled = labelled.map(|index| diagnostic.labels.remove(index).span);
    let culprit = labelled
        .or_else(|| removal(overlay, object, finding))
        .or_else(|| nearest_patched_value(overlay, object, root, finding.span));

    // An edit of the resource would change every other overlay too.
    diagnostic.fixes.clear();
    let label = match culprit {
        Some(culprit) => Label {
            span: std::mem::replace(&mut diagnostic.span, culprit),
            message: "the fault shows here, once the overlay is built".to_owned(),
        },
        None => Label {
            span: overlay.first_line(FileSpan::new(overlay.project.file, Span::default())),
            message: "when this overlay is built".to_owned(),
        },
    };
    diagnostic.labels.insert(0, label);
}

/// Where the last patch of this object names the field or the item that the object now lacks.
fn removal(overlay: &Overlay, object: &BuiltObject, finding: &Finding) -> Option<FileSpan> {
    let name = match &finding.cause {
        Cause::MissingField { path, .. } => path.rsplit('.').next()?,
        Cause::NotAmong { node, .. } => node.as_str()?,
        _ => return None,
    };
    let patches = overlay.build.patches.iter().rev();
    let is_object = |id: &manifix_kustomize::ObjectId| id.gvk == object.id.gvk && object.id.name.contains(&*id.name);
    for patch in patches.filter(|patch| patch.targets.iter().any(is_object)) {
        let text = &*patch.source.text;
        let is_in_word = |c: char| c.is_alphanumeric() || c == '-';
        let is_word =
            |span: &Span| !text[..span.start].ends_with(is_in_word) && !text[span.end..].starts_with(is_in_word);
        let mut mentions = text
            .rmatch_indices(name)
            .map(|(start, _)| Span::new(start, start + name.len()));
        if let Some(mention) = mentions.find(is_word) {
            return Some(overlay.first_line(patch.source.place(mention)));
        }
    }
    None
}

/// Of what patches have written in the maps around `span`, that which is nearest to it.
fn nearest_patched_value(overlay: &Overlay, object: &BuiltObject, root: Node, span: Span) -> Option<FileSpan> {
    let patches: Vec<FileSpan> = (overlay.build.patches.iter())
        .filter_map(|patch| patch.source.source_map.parts().next())
        .map(|(_, whole)| whole)
        .collect();
    let is_in_patch = |origin: FileSpan| {
        let mut patches = patches.iter();
        patches.any(|patch| patch.file == origin.file && patch.span().contains(origin.span()))
    };
    for map in maps_around(root, span).into_iter().rev().take(MAX_LEVELS) {
        let parts = object.yaml.source_map.parts();
        let patched = parts.filter(|&(part, origin)| map.contains(part) && is_in_patch(origin));
        if let Some((_, origin)) = patched.min_by_key(|(part, _)| part.start.abs_diff(span.start)) {
            return Some(overlay.first_line(origin));
        }
    }
    None
}

/// The maps below `root` that hold `span`, from the outermost in.
fn maps_around(root: Node, span: Span) -> Vec<Span> {
    let start = Span::empty_at(span.start);
    let mut maps = Vec::new();
    let mut node = root;
    loop {
        let values = node.entries().map(|entry| entry.value);
        let Some(child) = values.chain(node.items()).find(|child| child.span().contains(start)) else {
            return maps;
        };
        if child.value() == Value::Map {
            maps.push(child.span());
        }
        node = child;
    }
}
