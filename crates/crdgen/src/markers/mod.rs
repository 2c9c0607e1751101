//! The markers that shape a CRD.

mod apply;
mod catalog;

use manifix_go::SyntaxError;
use manifix_go::marker::{Marker, Place};
use serde_json::Value;

pub(crate) use apply::{apply, constants};
pub(crate) use catalog::{
    CONSTANT_ENUM, Definition, Effect, IMMUTABLE, OPTIONAL, PRESENCE, SCHEMALESS, TYPE, Target, all_names, lookup,
};

/// A marker that takes effect where it is, with its arguments read.
pub(crate) struct Setting<'a> {
    pub(crate) marker: Marker<'a>,
    pub(crate) definition: &'static Definition,
    /// It is the `items:` form, which is about a list's items.
    pub(crate) is_for_items: bool,
    pub(crate) value: Value,
}

impl Setting<'_> {
    /// Empty for the `items:` forms, so that none is taken for the plain one.
    pub(crate) fn name(&self) -> &'static str {
        if self.is_for_items { "" } else { self.definition.name }
    }

    /// Whether it is one of the `…OneOf` markers, and lists `field`.
    pub(crate) fn is_choice_of(&self, field: &str) -> bool {
        matches!(self.definition.effect, Effect::Choice { .. })
            && self
                .value
                .as_array()
                .is_some_and(|fields| fields.iter().any(|listed| listed == field))
    }
}

/// The definition of a marker, wherever it stands, and whether it is the `items:` form.
pub(crate) fn define(marker: &Marker) -> Option<(&'static Definition, bool)> {
    marker.names().into_iter().find_map(lookup)
}

/// Whether the marker describes the CRD of the type below it, as `printcolumn` does, and not that type's schema.
pub fn is_about_kind(marker: &Marker) -> bool {
    define(marker).is_some_and(|(it, _)| matches!(it.effect, Effect::OfKind) && target(marker, it).is_some())
}

/// What a marker applies to where it stands, if anything.
pub(crate) fn target(marker: &Marker, definition: &Definition) -> Option<Target> {
    let within_reach: &[_] = match marker.place {
        Place::Package => &[Target::Package],
        Place::AboveType => &[Target::Type, Target::Package],
        Place::Type => &[Target::Type],
        Place::Field => &[Target::Field],
        _ => &[],
    };
    within_reach
        .iter()
        .copied()
        .find(|target| definition.targets.contains(target))
}

pub(crate) fn arguments(marker: &Marker, definition: &Definition) -> Result<Value, SyntaxError> {
    match (&definition.effect, marker.value()) {
        (Effect::JsonDefault | Effect::Elsewhere, text) => Ok(text.into()),
        (_, "") if definition.name == "groupName" => Ok("".into()),
        _ => marker.parse(definition.arguments),
    }
}

/// Those of `markers` that apply to `wanted`. The rules report the others, and those with bad arguments.
pub(crate) fn read<'a>(markers: &[Marker<'a>], wanted: Target) -> impl Iterator<Item = Setting<'a>> {
    markers.iter().filter_map(move |marker| {
        let (definition, is_for_items) = define(marker).filter(|(it, _)| target(marker, it) == Some(wanted))?;
        Some(Setting {
            marker: *marker,
            definition,
            is_for_items,
            value: arguments(marker, definition).ok()?,
        })
    })
}

/// Named arguments without the empty ones, which Go leaves out of JSON.
pub(crate) fn without_blanks(arguments: &Value) -> Value {
    let is_blank = |value: &Value| value == "" || value == 0 || value.as_array().is_some_and(Vec::is_empty);
    let entries = arguments.as_object().into_iter().flatten();
    entries
        .filter(|(_, value)| !is_blank(value))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}
