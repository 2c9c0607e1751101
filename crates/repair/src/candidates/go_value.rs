//! Rewrites a value that a template printed as Go does: `map[cpu:1 memory:2Gi]`, or `<nil>`.

use manifix_diagnostic::Edit;
use manifix_yaml::{Entry, MAX_DEPTH, Node, Value, resolve_plain};
use serde_json::{Map, Value as Json};

use super::candidate::{Candidate, Context};
use crate::costs;
use crate::fragment::Fragment;
use crate::wording::titles;

/// Never sure, because Go prints strings without quotes: where one ends, and whether it is a number, is a guess.
pub(super) fn rewrite(cx: &Context, node: Node) -> Option<Candidate> {
    let printed = node.as_str()?;
    if matches!(printed, "nil" | "<nil>") {
        let edit = Edit::replace(node.span(), "null");
        return Some(Candidate::new(titles::change_to("null"), vec![edit], costs::NOTATION).never_sure());
    }
    if !printed.starts_with("map[") {
        return None;
    }
    let mut parser = Parser { rest: printed };
    let data = parser.value(0)?;
    if !parser.rest.is_empty() {
        return None;
    }
    let entry = Entry {
        key: node.key()?,
        value: node,
    };
    let fragment = Fragment::entry(entry.name(), &data, cx.splicer.spacing);
    let edit = cx.splicer.replace_keeping_comments(entry, fragment)?;
    let candidate = Candidate::new(titles::WRITE_AS_YAML, vec![edit], costs::RESHAPE);
    Some(candidate.with_scope(entry.span()).never_sure())
}

/// Parses the output of Go's `%v`.
struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn value(&mut self, depth: usize) -> Option<Json> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.eat("map[") {
            let mut entries = Map::new();
            while !self.eat("]") {
                let key = self.key()?;
                let value = self.value(depth + 1)?;
                entries.insert(key, value);
                self.eat(" ");
            }
            return Some(entries.into());
        }
        if self.eat("[") {
            let mut items = Vec::new();
            while !self.eat("]") {
                items.push(self.value(depth + 1)?);
                self.eat(" ");
            }
            return Some(items.into());
        }
        self.scalar()
    }

    fn key(&mut self) -> Option<String> {
        let (key, rest) = self.rest.split_once(':')?;
        if key.contains([' ', '[', ']']) {
            return None;
        }
        self.rest = rest;
        Some(key.to_owned())
    }

    fn scalar(&mut self) -> Option<Json> {
        let (word, rest) = self.rest.split_at(self.rest.find([' ', ']'])?);
        self.rest = rest;
        Some(match resolve_plain(word) {
            Value::Int(number) if number.to_string() == word => number.into(),
            Value::Bool(flag) if flag.to_string() == word => flag.into(),
            _ if word == "<nil>" => Json::Null,
            _ => word.into(),
        })
    }

    /// Skips `prefix` if it comes next, and says whether it did.
    fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else {
            return false;
        };
        self.rest = rest;
        true
    }
}
