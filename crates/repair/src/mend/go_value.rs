//! Values that a template printed as Go does: `map[cpu:1 memory:2Gi]`, and `<nil>`.

use manifix_diagnostic::Edit;
use manifix_yaml::{Entry, MAX_DEPTH, Node, Value, resolve_plain};
use serde_json::{Map, Value as Json};

use super::{Mend, Workbench};
use crate::costs;
use crate::fragment::Fragment;

/// Never sure, because Go prints strings without quotes: where one ends, and whether it is a number, is a guess.
pub(super) fn mend(bench: &Workbench, node: Node) -> Option<Mend> {
    let printed = node.as_str()?;
    if matches!(printed, "nil" | "<nil>") {
        let edit = Edit::replace(node.span(), "null");
        return Some(Mend::new("Change it to `null`", vec![edit], costs::RESPELL[1]).for_review(true));
    }
    let mut rest = Some(printed).filter(|printed| printed.starts_with("map["))?;
    let data = read(&mut rest, 0).filter(|_| rest.is_empty())?;
    let entry = Entry {
        key: node.key()?,
        value: node,
    };
    let edit = bench
        .splicer
        .rewrite(entry, Fragment::entry(entry.name(), &data, bench.splicer.style))?;
    Some(
        Mend::new("Write it as YAML", vec![edit], costs::RESHAPE)
            .revealing(entry.span())
            .for_review(true),
    )
}

/// Takes one value off the front of `rest`.
fn read(rest: &mut &str, depth: usize) -> Option<Json> {
    if depth > MAX_DEPTH {
        return None;
    }
    if take(rest, "map[") {
        let mut entries = Map::new();
        while !take(rest, "]") {
            let (key, after_key) = rest.split_once(':').filter(|(key, _)| !key.contains([' ', '[', ']']))?;
            *rest = after_key;
            entries.insert(key.to_owned(), read(rest, depth + 1)?);
            take(rest, " ");
        }
        return Some(entries.into());
    }
    if take(rest, "[") {
        let mut items = Vec::new();
        while !take(rest, "]") {
            items.push(read(rest, depth + 1)?);
            take(rest, " ");
        }
        return Some(items.into());
    }
    let word;
    (word, *rest) = rest.split_at(rest.find([' ', ']'])?);
    Some(match resolve_plain(word) {
        Value::Int(number) if number.to_string() == word => number.into(),
        Value::Bool(flag) if flag.to_string() == word => flag.into(),
        _ if word == "<nil>" => Json::Null,
        _ => word.into(),
    })
}

fn take(rest: &mut &str, prefix: &str) -> bool {
    let shorter = rest.strip_prefix(prefix);
    *rest = shorter.unwrap_or(rest);
    shorter.is_some()
}
