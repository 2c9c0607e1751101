//! Supplies a required field: from elsewhere in the text, or by writing out a likely value.

use manifix_check::migration;
use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Schema, TypeId};
use manifix_yaml::Node;
use serde_json::{Value as Json, json};

use super::candidate::{Candidate, Context};
use super::{relocate, spelling};
use crate::assessment::is_header_key;
use crate::costs;
use crate::fragment::Fragment;
use crate::rules::line_break;
use crate::splice::{InsertAt, comment_of};
use crate::wording::titles;

/// `path` is the keys from `parent` down, joined by dots. `values` are the checker's suggestions.
pub(super) fn candidates(cx: &Context, parent: Node, path: &str, values: &[Json]) -> Vec<Candidate> {
    let is_header = is_header_key(path) && parent.key().is_none();
    let mut candidates = if is_header {
        spelling::correct_header_key(cx, parent, path)
    } else {
        relocate::pull_in_missing_field(cx, parent, path)
    };
    candidates.extend(take_out_of_comment(cx, parent, path));
    if path == "selector" {
        candidates.extend(derive_selector(cx, parent));
    }

    let mut values = values.to_vec();
    if is_header && path == "kind" && candidates.is_empty() {
        values.extend(fitting_kinds(cx.schema, parent));
    }
    let keys: Vec<_> = path.split('.').collect();
    let last_key = keys[keys.len() - 1];
    for value in &values {
        if let Some(edits) = add_field(cx, parent, &keys, value) {
            let guess = Candidate::new(titles::add_entry(last_key, value), edits, costs::GUESS);
            candidates.push(guess.with_scope(parent.span()).unsure_if(!is_header));
        }
    }
    candidates
}

/// In `# Ours.apiVersion: v1`, the comment above `parent` has lost its line break and swallowed the next line.
fn take_out_of_comment(cx: &Context, parent: Node, key: &str) -> Option<Candidate> {
    let before = cx.splicer.text[..parent.span().start].trim_end();
    let last_line = before.rsplit('\n').next()?;
    let comment = comment_of(last_line.trim_start())?;
    let key_start = comment.rfind(&format!("{key}: "))?;
    let real_comment = comment[..key_start].trim_end();
    // With nothing before it, the entry was commented out on purpose.
    if real_comment.trim_start_matches('#').is_empty() {
        return None;
    }
    let comment_start = before.len() - comment.len();
    let gap = Span::new(real_comment.len(), key_start).shifted(comment_start);
    let column = cx.splicer.column(parent.span().start);
    let edit = Edit::replace(gap, cx.splicer.line_break(column));
    let diagnostic = line_break::lost_after_comment(key, Span::new(gap.end, before.len()));
    let candidate = Candidate::new(line_break::RESTORE_TITLE, vec![edit], costs::ADD_LINE_BREAK);
    Some(candidate.with_scope(parent.span()).with_diagnostic(diagnostic))
}

/// The kinds in the object's API version that have all of its keys, and all the keys of its `spec`.
fn fitting_kinds(schema: &Schema, object: Node) -> Vec<Json> {
    // Every kind fits an object that has only an `apiVersion` and `metadata`.
    if object.entries().len() <= 2 {
        return Vec::new();
    }
    let field_type = |ty: TypeId, name: &str| Some(schema.object(ty)?.field(name)?.ty);
    let has_all_keys = |ty: TypeId, map: Node| map.entries().all(|entry| field_type(ty, entry.name()).is_some());
    let api_version = object.get("apiVersion").and_then(Node::as_str);

    let mut names = Vec::new();
    for kind in schema.served_kinds() {
        let Some(root) = kind.root else { continue };
        if Some(kind.api_version.as_str()) != api_version || !has_all_keys(root, object) {
            continue;
        }
        let does_spec_fit = match (field_type(root, "spec"), object.get("spec")) {
            (Some(spec_type), Some(spec)) => has_all_keys(spec_type, spec),
            _ => true,
        };
        if does_spec_fit {
            names.push(kind.name.as_str().into());
        }
    }
    names
}

/// The edits that write `value` at `path` below `parent`, unless something is there already.
pub(super) fn add_field(cx: &Context, parent: Node, path: &[&str], value: &Json) -> Option<Vec<Edit>> {
    let (key, parents) = path.split_last()?;
    let existing = path.iter().try_fold(parent, |map, key| Some(map.entry(key)?.value));
    if existing.is_some() {
        return None;
    }
    // An object or a list item should keep its first key, which says what it is.
    let position = if parent.key().is_none() && *key != "apiVersion" {
        InsertAt::End
    } else {
        InsertAt::Start
    };
    let fragment = Fragment::entry(key, value, cx.splicer.spacing);
    cx.splicer.insert_under(parent, parents, fragment, position)
}

/// Makes a workload select the labels of its template, as the old API versions assumed.
pub(super) fn derive_selector(cx: &Context, spec: Node) -> Option<Candidate> {
    let labels = migration::template_labels(Some(spec))?;
    let edits = add_field(cx, spec, &["selector"], &json!({ "matchLabels": labels }))?;
    Some(Candidate::new(titles::ADD_SELECTOR, edits, costs::DERIVE_SELECTOR).with_scope(spec.span()))
}
