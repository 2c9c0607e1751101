//! Tells an object's kind from lines that may be damaged or out of place.

use std::ops::Range;

use manifix_check::spelling::typo_distance;
use manifix_schema::TypeId;

use super::sheet::Sheet;

pub(super) fn type_of(sheet: &Sheet, lines: Range<usize>) -> TypeId {
    let schema = sheet.schema;
    // kubectl prints a list with `items` first, and its own `kind` only after theirs.
    let data = lines
        .clone()
        .map(|line| &sheet.lines[line])
        .filter(|line| line.has_data());
    if data.take(2).any(|line| line.content == "items:") {
        return schema.list_kind;
    }
    let Some(name) = header(sheet, lines.clone(), "kind") else {
        return schema.any_kind;
    };
    let api_version = header(sheet, lines, "apiVersion").unwrap_or_default();
    let named = schema.kind(api_version, name);
    if named.is_none() && name.ends_with("List") {
        return schema.list_kind;
    }
    let may_be_custom = named.is_none()
        && api_version
            .split_once('/')
            .is_some_and(|(group, _)| group.contains('.'));
    let namesake = || {
        let candidates = schema
            .served_kinds()
            .filter(|kind| !may_be_custom || kind.api_version == api_version);
        let near = candidates.filter_map(|kind| {
            Some((
                typo_distance(name, &kind.name)?,
                kind.api_version != api_version,
                kind.root?,
            ))
        });
        near.min().filter(|&(distance, ..)| distance < 3).map(|(.., root)| root)
    };
    named
        .and_then(|kind| kind.root)
        .or_else(namesake)
        .unwrap_or(schema.any_kind)
}

/// The value of the first such key, unless a later one is in the object's first column.
fn header<'s>(sheet: &'s Sheet, lines: Range<usize>, key: &str) -> Option<&'s str> {
    let margin = lines.clone().find(|&line| sheet.lines[line].has_data()).map(|line| {
        sheet.column(line)
            + sheet
                .readings(line)
                .first()
                .map_or(0, |reading| reading.shape.body as i32)
    })?;
    let mentions = lines.filter(|&line| {
        let word = sheet.lines[line]
            .content
            .trim_start_matches(['-', ' '])
            .split(|c: char| !c.is_alphabetic())
            .next();
        sheet.lines[line].has_data()
            && word
                .and_then(|word| typo_distance(word, key))
                .is_some_and(|distance| distance <= 1)
    });
    let values = mentions.filter_map(|line| {
        let reading = sheet.readings(line).iter().find(|reading| reading.key().is_some())?;
        let is_inner = sheet.column(line) + reading.shape.body as i32 > margin;
        Some((is_inner, reading.value_text().trim_matches(['"', '\'']))).filter(|(_, value)| !value.is_empty())
    });
    values.min_by_key(|&(is_inner, _)| is_inner).map(|(_, value)| value)
}
