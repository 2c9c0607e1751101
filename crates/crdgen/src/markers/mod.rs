//! Reads the markers that shape a CRD: looks each up in the catalog, and parses its arguments.

pub(crate) mod catalog;

use manifix_go::SyntaxError;
use manifix_go::marker::{Marker, Place};
use serde_json::Value;

use catalog::{Definition, Effect, Keyword, Lookup, Target};

/// A marker that takes effect where it is, with its arguments read.
pub(crate) struct ParsedMarker<'a> {
    pub(crate) marker: Marker<'a>,
    pub(crate) definition: &'static Definition,
    /// It is the `items:` form, which is about a list's items.
    pub(crate) is_for_items: bool,
    /// The one argument, or an object of the named arguments.
    pub(crate) value: Value,
}

impl ParsedMarker<'_> {
    /// An `items:` form does not count as the marker `name`.
    pub(crate) fn is(&self, name: &str) -> bool {
        !self.is_for_items && self.definition.name == name
    }

    /// Whether it is one of the `…OneOf` markers, and lists `field`.
    pub(crate) fn is_choice_of(&self, field: &str) -> bool {
        matches!(self.definition.effect, Effect::Choice(_)) && strings(&self.value).any(|listed| listed == field)
    }

    /// The named argument, which is empty if it is left out.
    pub(crate) fn string_argument(&self, name: &str) -> String {
        self.value[name].as_str().unwrap_or_default().to_owned()
    }

    /// The named argument, which is empty if it is left out.
    pub(crate) fn list_argument(&self, name: &str) -> Vec<String> {
        strings(&self.value[name]).map(str::to_owned).collect()
    }
}

/// The items of an argument that is a list of strings.
pub(crate) fn strings(argument: &Value) -> impl Iterator<Item = &str> {
    argument.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// The definition of a marker, wherever it stands.
pub(crate) fn identify(marker: &Marker) -> Option<Lookup> {
    marker.names().into_iter().find_map(catalog::lookup)
}

/// Whether the marker describes the CRD of the type below it, as `printcolumn` does, and not that type's schema.
pub fn is_about_kind(marker: &Marker) -> bool {
    let Some(Lookup { definition, .. }) = identify(marker) else {
        return false;
    };
    matches!(definition.effect, Effect::OfKind(_)) && target(marker, definition).is_some()
}

/// What a marker applies to where it stands, if anything.
pub(crate) fn target(marker: &Marker, definition: &Definition) -> Option<Target> {
    let possible: &[Target] = match marker.place {
        Place::Package => &[Target::Package],
        Place::AboveType => &[Target::Type, Target::Package],
        Place::Type => &[Target::Type],
        Place::Field => &[Target::Field],
        _ => &[],
    };
    possible
        .iter()
        .copied()
        .find(|target| definition.targets.contains(target))
}

pub(crate) fn parse_arguments(marker: &Marker, definition: &Definition) -> Result<Value, SyntaxError> {
    let is_raw_text = matches!(definition.effect, Effect::JsonDefault | Effect::OtherGenerator);
    let is_core_group = definition.name == catalog::GROUP_NAME && marker.value().is_empty();
    if is_raw_text || is_core_group {
        return Ok(marker.value().into());
    }
    if let Some(bound) = parse_bound(marker, definition) {
        return Ok(bound);
    }
    marker.parse(definition.arguments)
}

/// controller-gen reads three bounds by itself, and takes a space before them. Their `k8s:` forms may end in a comment.
fn parse_bound(marker: &Marker, definition: &Definition) -> Option<Value> {
    let Effect::Set(keyword @ (Keyword::Minimum | Keyword::Maximum | Keyword::MaxItems), _) = definition.effect else {
        return None;
    };
    let written = match marker.value().split_once('#') {
        Some((before_comment, _)) if definition.name.starts_with("k8s:") => before_comment.trim(),
        _ => marker.value().trim(),
    };
    if keyword == Keyword::MaxItems {
        return written.parse::<i64>().ok().map(Value::from);
    }
    // The number is printed and parsed again so that, as in Go's JSON, 2.0 becomes 2.
    written.parse::<f64>().ok()?.to_string().parse().ok()
}

/// Those of `markers` that apply to `wanted`. The rules report the misplaced ones, and those with bad arguments.
pub(crate) fn parse_all<'a>(markers: &[Marker<'a>], wanted: Target) -> Vec<ParsedMarker<'a>> {
    let mut parsed = Vec::new();
    for &marker in markers {
        if let Some(Lookup {
            definition,
            is_for_items,
        }) = identify(&marker)
            && target(&marker, definition) == Some(wanted)
            && let Ok(value) = parse_arguments(&marker, definition)
        {
            parsed.push(ParsedMarker {
                marker,
                definition,
                is_for_items,
                value,
            });
        }
    }
    parsed
}
