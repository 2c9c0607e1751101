//! Copies a value from one object into fields of others.

use manifix_diagnostic::{FileSpan, Place};
use manifix_yaml::MAX_DEPTH;

use super::field_path::{self, Step, TargetWalk};
use crate::emit::{JsonLayout, print, to_json};
use crate::limits::Limit;
use crate::parse::{Dialect, parse};
use crate::resource::Resource;
use crate::selector::{Matcher, candidates};
use crate::{
    Fault, FaultKind, FieldOptions, MappedText, Node, ObjectId, ReplacementSource, ReplacementTarget, Selector,
};

const DEFAULT_PATH: &str = "metadata.name";

pub(crate) fn source_value(resources: &[Resource], source: &ReplacementSource) -> Result<Node, Fault> {
    let selector = &source.selector;
    let gvk = selector.gvk();
    let is_selected = |id: &ObjectId| {
        selector.name.as_deref().is_none_or(|name| name == &*id.name)
            && selector
                .namespace
                .as_deref()
                .is_none_or(|namespace| namespace == id.effective_namespace())
            && id.gvk.matches(&gvk)
    };
    let mut selected = resources.iter().filter(|resource| resource.ids().any(is_selected));
    let Some(resource) = selected.next() else {
        let candidates = candidates(resources, selector.kind.as_deref(), selector.name.as_deref());
        let place = selector.name.as_ref().map_or(selector.place, |name| name.place());
        return Err(FaultKind::ReplacementSourceNotFound { candidates }.at(place));
    };
    if let Some(other) = selected.next() {
        let (first, second) = (resource.id().clone(), other.id().clone());
        return Err(FaultKind::AmbiguousReplacementSource { first, second }.at(selector.place));
    }
    let path = source.field_path.as_deref().unwrap_or(DEFAULT_PATH);
    let place = source.field_path.as_ref().map_or(selector.place, |path| path.place());
    let value = field_path::lookup(resource.tree(), &field_path::parse(path)).filter(|value| !value.is_empty());
    let value = value.ok_or_else(|| not_found(resource, path, place))?;
    let Some(delimiter) = &source.options.delimiter else {
        return Ok(value.clone());
    };
    let part = usize::try_from(source.options.index)
        .ok()
        .and_then(|index| value.text().split(&**delimiter).nth(index));
    match (value.as_scalar(), part) {
        (Some(scalar), Some(part)) => Ok(Node::scalar(scalar.with_text(part), value.origin)),
        _ => Err(FaultKind::BadDelimiter {
            text: value.text().to_owned(),
        }
        .at(delimiter.place())),
    }
}

fn not_found(resource: &Resource, path: &str, place: FileSpan) -> Fault {
    FaultKind::FieldNotFound {
        object: resource.id().clone(),
        path: path.to_owned(),
    }
    .at(place)
}

/// Returns whether `select` matches any object.
pub(crate) fn replace(
    resources: &mut [Resource],
    value: &Node,
    target: &ReplacementTarget,
    select: &Selector,
) -> Result<bool, Fault> {
    let matcher = Matcher::new(select)?;
    let rejecters = target.reject.iter().map(Matcher::new).collect::<Result<Vec<_>, _>>()?;
    let mut paths = Vec::from_iter(target.field_paths.iter().map(|path| (&**path, path.place())));
    if paths.is_empty() {
        paths.push((DEFAULT_PATH, select.place));
    }
    let mut has_matched = false;
    for resource in resources {
        if !matcher.matches_any_id(resource) || !matcher.matches_metadata(resource.tree()) {
            continue;
        }
        has_matched = true;
        let rejects = |rejecter: &Matcher| {
            (rejecter.has_id_patterns() && rejecter.matches_any_id(resource))
                || (rejecter.has_requirements() && rejecter.matches_metadata(resource.tree()))
        };
        if rejecters.iter().any(rejects) {
            continue;
        }
        for &(path, place) in &paths {
            let steps = field_path::parse(path);
            if steps.len() > MAX_DEPTH {
                return Err(FaultKind::Limit(Limit::ObjectDepth).at(place));
            }
            let setter = Setter {
                value,
                options: &target.options,
                place,
            };
            let tree = setter
                .set_all(resource.tree(), &steps)?
                .ok_or_else(|| not_found(resource, path, place))?;
            tree.check_limits().map_err(|limit| FaultKind::Limit(limit).at(place))?;
            resource.set_tree(tree);
        }
    }
    Ok(has_matched)
}

#[derive(Clone, Copy)]
struct Setter<'a> {
    value: &'a Node,
    options: &'a FieldOptions,
    /// Of the path.
    place: FileSpan,
}

impl Setter<'_> {
    fn set_all(self, root: &Node, steps: &[Step]) -> Result<Option<Node>, Fault> {
        let blank = match self.value.as_scalar() {
            Some(_) => Node::untagged("", self.place),
            None => self.value.clone(),
        };
        let mut walk = TargetWalk {
            blank: self.options.create.then_some(blank),
            place: self.place,
            change: &mut |old, rest| {
                if rest.is_empty() {
                    self.set(old).map(Some)
                } else {
                    self.set_inside(old, rest)
                }
            },
        };
        walk.visit(root, steps)
    }

    /// A scalar keeps its type and takes only the text.
    fn set(self, old: &Node) -> Result<Node, Fault> {
        let (scalar, delimiter) = match (old.as_scalar(), &self.options.delimiter) {
            (None, None) => return Ok(self.value.clone()),
            (None, Some(delimiter)) => {
                return Err(FaultKind::BadDelimiter { text: String::new() }.at(delimiter.place()));
            }
            (Some(scalar), delimiter) => (scalar, delimiter),
        };
        let mut parts = vec![self.value.text()];
        if let Some(delimiter) = delimiter {
            parts = scalar.text().split(&**delimiter).collect();
            match usize::try_from(self.options.index) {
                Err(_) => parts.insert(0, self.value.text()),
                Ok(index) if index >= parts.len() => parts.push(self.value.text()),
                Ok(index) => parts[index] = self.value.text(),
            }
        }
        let changed = scalar.with_text(parts.join(delimiter.as_deref().unwrap_or_default()));
        // A text that does not fit the old type is a fault of this replacement, not of the value's own place.
        let origin = if changed.data().is_some() {
            self.value.origin
        } else {
            self.place
        };
        Ok(Node::scalar(changed, origin))
    }

    /// Follows the path into a string that holds JSON or YAML. There, a delimiter counts for nothing.
    fn set_inside(self, string: &Node, steps: &[Step]) -> Result<Option<Node>, Fault> {
        let Some(scalar) = string.as_scalar() else {
            return Ok(None);
        };
        // The origins in this tree are offsets into the string, and go no further than here.
        let parsed = parse(&MappedText::of_file(string.origin.file, &scalar.text), Dialect::Objects);
        let Some(root) = parsed.documents.first().filter(|root| root.as_scalar().is_none()) else {
            return Ok(None);
        };
        let options = FieldOptions {
            delimiter: None,
            ..self.options.clone()
        };
        let Some(changed) = (Setter {
            options: &options,
            ..self
        })
        .set_all(root, steps)?
        else {
            return Ok(None);
        };
        changed
            .check_limits()
            .map_err(|limit| FaultKind::Limit(limit).at(self.place))?;
        let old_text = scalar.text();
        let text = if old_text.trim_start().starts_with(['{', '[']) {
            let is_indented = old_text.contains('\n') && old_text.contains("  ");
            to_json(
                &changed,
                if is_indented {
                    JsonLayout::Indented
                } else {
                    JsonLayout::Compact
                },
            )
        } else {
            spliced(old_text, root, &changed)
                .unwrap_or_else(|| print(&changed).yaml.text.to_string())
                .trim()
                .to_owned()
        };
        Ok(Some(Node::scalar(scalar.with_text(text), string.origin)))
    }
}

/// `text`, which parses as `old`, with the scalars of `new`. `None` if more than scalars differ.
fn spliced(text: &str, old: &Node, new: &Node) -> Option<String> {
    let mut out = String::new();
    let mut copied = 0;
    let mut pending = vec![(old, new)];
    while let Some((old, new)) = pending.pop() {
        if old.is_same(new) {
            continue;
        } else if old.shape() != new.shape()
            || old.items().len() != new.items().len()
            || old.entries().len() != new.entries().len()
        {
            return None;
        }
        if old.as_scalar().is_some() {
            let span = old.origin.span();
            out.push_str(text.get(copied..span.start)?);
            out.push_str(&match span.of(text).chars().next() {
                Some('\'') => format!("'{}'", new.text().replace('\'', "''")),
                Some('"') => manifix_yaml::emit::quoted(new.text()),
                _ if new.text().contains('\n') || span.is_empty() => return None,
                _ => print(new).yaml.text.trim_end().to_owned(),
            });
            copied = span.end;
        }
        pending.extend(old.items().iter().zip(new.items()).rev());
        pending.extend(
            old.entries()
                .iter()
                .zip(new.entries())
                .rev()
                .map(|(old, new)| (&old.value, &new.value)),
        );
    }
    Some(out + &text[copied..])
}
