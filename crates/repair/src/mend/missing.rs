//! Required fields that are absent: found elsewhere in the text, or written out where the value is plain to see.

use manifix_check::migration;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Span};
use manifix_schema::TypeId;
use manifix_yaml::Node;
use serde_json::{Value as Json, json};

use super::{Mend, Workbench, relocate, spelling};
use crate::costs;
use crate::fragment::Fragment;
use crate::rules::line_break;
use crate::splice::{Side, comment_of};

pub(super) fn mends(bench: &Workbench, parent: Node, path: &str, values: &[Json]) -> Vec<Mend> {
    let is_header = matches!(path, "apiVersion" | "kind") && parent.key().is_none();
    let mut mends = if is_header {
        spelling::of_missing_key(bench, parent, path)
    } else {
        relocate::pull_into(bench, parent, path)
    };
    mends.extend(out_of_comment(bench, parent, path));
    mends.extend(selector(bench, parent).filter(|_| path == "selector"));
    let keys: Vec<_> = path.split('.').collect();
    let kinds = if is_header && path == "kind" && mends.is_empty() {
        fitting_kinds(bench, parent)
    } else {
        Vec::new()
    };
    mends.extend(values.iter().chain(&kinds).filter_map(|value| {
        let title = format!(
            "Add {}",
            backticked(&format!(
                "{}: {}",
                keys.last()?,
                value.as_str().map_or_else(|| value.to_string(), str::to_owned)
            ))
        );
        let edits = add(bench, parent, &keys, value)?;
        Some(
            Mend::new(title, edits, costs::GUESS)
                .revealing(parent.span())
                .for_review(!is_header),
        )
    }));
    mends
}

/// In `# Ours.apiVersion: v1`, the comment has lost its line break and taken the next line in.
fn out_of_comment(bench: &Workbench, parent: Node, key: &str) -> Option<Mend> {
    let splicer = bench.splicer;
    let comments = splicer.text[..parent.span().start].trim_end();
    let line_start = comments.rfind('\n').map_or(0, |newline| newline + 1);
    let comment = comment_of(comments[line_start..].trim_start())?;
    let key_start = comment.rfind(&format!("{key}: "))?;
    let remark = comment[..key_start].trim_end();
    // With nothing before it, the entry was commented out on purpose.
    if remark.trim_start_matches('#').is_empty() {
        return None;
    }
    let gap = Span::new(remark.len(), key_start).shifted(comments.len() - comment.len());
    let line_break = format!(
        "{}{}",
        splicer.style.newline,
        " ".repeat(splicer.column(parent.span().start))
    );
    let diagnosis = line_break::lost_after_comment(key, Span::new(gap.end, comments.len()));
    let mend = Mend::new(
        line_break::PUT_BACK,
        vec![Edit::replace(gap, line_break)],
        costs::PUNCTUATION,
    );
    Some(mend.revealing(parent.span()).diagnosed(diagnosis))
}

/// The kinds of the object's API version that have all its keys, and those of its `spec`.
fn fitting_kinds(bench: &Workbench, object: Node) -> Vec<Json> {
    let schema = bench.schema;
    let field_type = |ty: TypeId, name: &str| Some(schema.object(ty)?.field(name)?.ty);
    let takes = |ty: TypeId, map: Node| map.entries().all(|entry| field_type(ty, entry.name()).is_some());
    let fits = |root: TypeId| {
        takes(root, object)
            && object
                .get("spec")
                .zip(field_type(root, "spec"))
                .is_none_or(|(spec, ty)| takes(ty, spec))
    };
    let version = object.get("apiVersion").and_then(Node::as_str);
    let kinds = schema
        .served_kinds()
        .filter(|kind| Some(kind.api_version.as_str()) == version && kind.root.is_some_and(fits));
    // With only a header, every kind fits.
    kinds
        .filter(|_| object.entries().len() > 2)
        .map(|kind| kind.name.as_str().into())
        .collect()
}

/// Writes `value` at `path` below `parent`, unless something is there already.
pub(super) fn add(bench: &Workbench, parent: Node, path: &[&str], value: &Json) -> Option<Vec<Edit>> {
    let (key, parents) = path.split_last()?;
    if path
        .iter()
        .try_fold(parent, |map, key| map.entry(key).map(|entry| entry.value))
        .is_some()
    {
        return None;
    }
    let side = if parent.key().is_none() && *key != "apiVersion" {
        Side::Last
    } else {
        Side::First
    };
    bench
        .splicer
        .insert_at(parent, parents, Fragment::entry(key, value, bench.splicer.style), side)
}

/// A workload selects its template's labels, as the old API versions assumed.
pub(super) fn selector(bench: &Workbench, spec: Node) -> Option<Mend> {
    let labels = migration::template_labels(Some(spec))?;
    let edits = add(bench, spec, &["selector"], &json!({ "matchLabels": labels }))?;
    Some(Mend::new("Add a `selector` with the template's labels", edits, costs::RESHAPE).revealing(spec.span()))
}
