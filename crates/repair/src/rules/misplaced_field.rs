use manifix_check::wording::type_name;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity};
use manifix_schema::{Schema, TypeId};
use manifix_yaml::{Entry, Node};

use crate::wording::Subject;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::MisplacedField,
    severity: Severity::Error,
    explanation: "The field exists, but in another part of the object. Where several places would take it, each is \
        offered by name and none is applied unasked.",
    bad: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: backup
spec:
  serviceAccountName: backup
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: backup
        image: busybox:1.37
",
    good: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: backup
spec:
  template:
    spec:
      serviceAccountName: backup
      restartPolicy: Never
      containers:
      - name: backup
        image: busybox:1.37
",
};

/// One step of a path into an object.
pub(crate) enum PathSegment<'a> {
    Key(&'a str),
    Index(usize),
}

/// A list item that has a `name`. A path from there is shorter and clearer than one from the root.
#[derive(Clone, Copy)]
pub(crate) struct NamedItem<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) ty: TypeId,
}

/// `from` is the type of the object that holds the `entries`, or `None` if they are in a free-form map.
pub(crate) fn diagnostic(schema: &Schema, entries: &[Entry], from: Option<TypeId>, to: TypeId) -> Diagnostic {
    let subject = subject(entries);
    let first_key = entries[0].key;
    let map_key = first_key.parent().and_then(Node::key);
    let map_name = map_key.and_then(Node::as_str).unwrap_or_default();
    let old_owner = from.map(|from| type_name(schema, from));
    let new_owner = schema.object(to).map(|_| type_name(schema, to));

    let keys = subject.noun();
    let are_fields = subject.agree("is a field", "are fields");
    let message = match (new_owner, old_owner) {
        (Some(new_owner), Some(old_owner)) if new_owner != old_owner => {
            format!("{keys} {are_fields} of the {new_owner}, not of the {old_owner}.")
        }
        (Some(new_owner), None) if !map_name.is_empty() => {
            format!(
                "{keys} {are_fields} of the {new_owner}, not an entry of {}.",
                backticked(map_name)
            )
        }
        _ => format!(
            "{} in another part of the {}.",
            subject.belong(),
            old_owner.unwrap_or("object")
        ),
    };
    RULE.diagnostic(first_key.span(), message)
}

/// Such as "Move it to `spec.template.spec`" or "Move them into container `api`".
/// `path` starts at `item` if there is one, and at the object's root otherwise.
pub(crate) fn fix_title(schema: &Schema, entries: &[Entry], item: Option<NamedItem>, path: &[PathSegment]) -> String {
    let item = item.map(|item| item_noun(schema, item));
    let direction = match (dotted_path(path), item) {
        (Some(path), Some(item)) => format!("to {path} of {item}"),
        (Some(path), None) => format!("to {path}"),
        (None, Some(item)) => format!("into {item}"),
        (None, None) => "to the top level".into(),
    };
    format!("Move {} {direction}", subject(entries).pronoun())
}

fn subject<'a>(entries: &[Entry<'a>]) -> Subject<'a> {
    Subject::Keys(entries.iter().map(|entry| entry.name()).collect())
}

/// Such as "`spec.rules[0].http`". `None` unless the path starts with a key.
fn dotted_path(path: &[PathSegment]) -> Option<String> {
    let mut text = String::new();
    for segment in path {
        text += &match segment {
            PathSegment::Key(key) => format!(".{key}"),
            PathSegment::Index(index) => format!("[{index}]"),
        };
    }
    text.strip_prefix('.').map(backticked)
}

/// Such as "container `api`", or "`env` item `PORT`" where the name of the type is not one plain word.
fn item_noun(schema: &Schema, item: NamedItem) -> String {
    let name = match item.node.get("name") {
        Some(name) => backticked(name.as_str().unwrap_or(name.source())),
        None => backticked(""),
    };
    let type_name = type_name(schema, item.ty);
    let has_several_words = type_name.bytes().filter(u8::is_ascii_uppercase).count() > 1;
    let list_name = item.node.parent().and_then(Node::key).and_then(Node::as_str);
    match list_name {
        Some(list_name) if has_several_words => format!("{} item {name}", backticked(list_name)),
        _ => format!("{} {name}", type_name.to_ascii_lowercase()),
    }
}
