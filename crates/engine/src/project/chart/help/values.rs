//! Describes a chart's values: what each is once all are merged, and what `values.yaml` says of it.

use std::collections::BTreeSet;

use manifix_assist::answer::Summary;
use manifix_diagnostic::Files;
use manifix_helm::template::{Data, Value, format};

use super::super::usage::{KeyPath, Step};
use super::{LoadedChart, summary};

/// How much of a value is shown.
const MAX_SHOWN_CHARS: usize = 200;

/// How many lines of a comment are shown. The nearest to the key are kept.
const MAX_COMMENT_LINES: usize = 12;

/// How many keys of one map are offered.
const MAX_KEYS: usize = 1000;

impl LoadedChart<'_> {
    pub(super) fn keys_under(&self, path: &KeyPath) -> Vec<Summary> {
        let mut keys = BTreeSet::new();
        for value in self.values_at(path) {
            if let Some(map) = value.as_map() {
                keys.extend(map.entries().iter().map(|entry| entry.key.to_string()));
            }
        }
        let shown = keys.iter().take(MAX_KEYS);
        shown.map(|key| self.describe_value(key, &path.key(key))).collect()
    }

    pub(super) fn describe_value(&self, name: &str, path: &KeyPath) -> Summary {
        let value = self.values_at(path).into_iter().next().unwrap_or(Value::NIL);
        // A null among the user's values removes the default.
        let is_in_force = !follow(self.rendering.values.clone(), &path.0).is_empty();
        let shown = if is_in_force {
            format!("Value: {}", shown(&value))
        } else {
            "Not set.".to_owned()
        };
        let description = match self.comment_on_key(path) {
            Some(comment) => format!("{shown}\n\n{comment}"),
            None => shown,
        };
        summary(name, type_name(&value), Some(description))
    }

    /// The merged values come first. The defaults follow, since only they still have the keys that are null.
    pub(super) fn values_at(&self, path: &KeyPath) -> Vec<Value> {
        let mut values = follow(self.rendering.values.clone(), &path.0);
        for chart in &self.rendering.charts {
            if let Some(steps) = path.0.strip_prefix(&KeyPath::from(&chart.values_path).0[..]) {
                values.extend(follow(chart.defaults.clone(), steps));
            }
        }
        values
    }

    fn comment_on_key(&self, path: &KeyPath) -> Option<String> {
        let (Step::Key(key), parents) = path.0.split_last()? else {
            return None;
        };
        let mut defaults = self.rendering.values_files.iter().filter(|file| !file.is_users);
        defaults.find_map(|file| {
            let steps = parents.strip_prefix(&KeyPath::from(&file.path).0[..])?;
            let maps = follow(file.values.clone(), steps);
            let key_span = maps.first()?.as_map()?.entry(&**key)?.key_span()?;
            let text = self.workspace.text(key_span.file);
            comment_above(&text[..key_span.start]).or_else(|| comment_beside(&text[key_span.end..]))
        })
    }
}

fn follow(start: Value, steps: &[Step]) -> Vec<Value> {
    let mut values = vec![start];
    for step in steps {
        let mut next = Vec::new();
        for value in &values {
            match (step, &value.data) {
                (Step::Key(key), _) => next.extend(value.get(&**key)),
                (_, Data::List(list)) => next.extend(list.items().iter().cloned()),
                (_, Data::Map(map)) => next.extend(map.entries().iter().map(|entry| entry.value.clone())),
                _ => {}
            }
        }
        values = next;
    }
    values
}

pub(super) fn type_name(value: &Value) -> &'static str {
    match value.data {
        Data::Nil => "",
        Data::Bool(_) => "boolean",
        Data::Int(..) | Data::Float(_) | Data::Complex(..) => "number",
        Data::Str(_) | Data::Bytes(_) => "string",
        Data::List(_) => "list",
        Data::Map(_) => "map",
    }
}

/// On one line, in the manner of YAML's brackets.
pub(super) fn shown(value: &Value) -> String {
    let mut text = String::new();
    write(value, &mut text);
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Stops once there is more than is shown, which also bounds its depth.
fn write(value: &Value, text: &mut String) {
    let has_room = |text: &str| text.chars().nth(MAX_SHOWN_CHARS).is_none();
    match &value.data {
        Data::Nil => *text += "null",
        Data::Float(number) => *text += &number.to_string(),
        Data::Str(string) => *text += &manifix_yaml::emit::quoted(&string.as_str()),
        Data::List(list) => {
            text.push('[');
            for (index, item) in list.items().iter().enumerate() {
                if !has_room(text) {
                    return;
                }
                *text += if index == 0 { "" } else { ", " };
                write(item, text);
            }
            text.push(']');
        }
        Data::Map(map) => {
            text.push('{');
            for (index, entry) in map.entries().iter().enumerate() {
                if !has_room(text) {
                    return;
                }
                *text += &format!("{}{}: ", if index == 0 { "" } else { ", " }, entry.key);
                write(&entry.value, text);
            }
            text.push('}');
        }
        _ => *text += &format::to_text(value).as_str(),
    }
}

/// `before` ends where a key starts. Comments that are indented further belong to the entry above.
fn comment_above(before: &str) -> Option<String> {
    let mut lines = before.trim_start_matches('\u{feff}').rsplit('\n');
    let margin = lines.next()?;
    let comments = lines.map_while(|line| line.strip_prefix(margin).filter(|rest| rest.starts_with('#')));
    let mut kept = Vec::new();
    for comment in comments.take(MAX_COMMENT_LINES) {
        let content = comment.trim_start_matches('#').trim();
        // helm-docs starts a description with `--`, and Bitnami with `@param` and the key's path.
        let parameter = content
            .strip_prefix("@param ")
            .and_then(|rest| Some(rest.split_once(' ')?.1));
        let opening = content.strip_prefix("-- ").or(parameter);
        kept.push(opening.unwrap_or(content));
        if opening.is_some() {
            break;
        }
    }
    kept.reverse();
    let comment = kept.join("\n");
    (!comment.trim().is_empty()).then(|| comment.trim().to_owned())
}

/// `after` starts where a key ends.
fn comment_beside(after: &str) -> Option<String> {
    let (value, comment) = after.lines().next()?.rsplit_once(" # ")?;
    let is_in_string = ['"', '\''].iter().any(|&quote| value.matches(quote).count() % 2 == 1);
    (!is_in_string).then(|| comment.trim().to_owned())
}
