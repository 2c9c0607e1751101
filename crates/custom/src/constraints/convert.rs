//! From a CRD's schema to the JSON Schema of its value constraints.

use std::collections::BTreeSet;

use manifix_schema::Version;
use serde_json::{Map, Value as Json, json};

use crate::{Props, formats, pattern};

/// These mean in a CRD what they mean in JSON Schema.
const PLAIN_KEYWORDS: &str = "enum multipleOf minLength maxLength minItems maxItems minProperties maxProperties";

/// Keeps each keyword in its place, so that an error's path leads back into the CRD's own schema.
pub(super) fn json_schema(props: Props, version: Version) -> Json {
    let mut schema = Map::new();
    let mut put = |keyword: &str, value: Option<Json>| schema.extend(value.map(|value| (keyword.to_owned(), value)));
    let convert = |nested| json_schema(nested, version);
    for keyword in PLAIN_KEYWORDS.split_whitespace() {
        put(
            keyword,
            Some(props.0[keyword].clone()).filter(|value| !value.is_null() && *value != json!([])),
        );
    }
    for (exclusive, inclusive) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        put(
            if props.flag(exclusive) { exclusive } else { inclusive },
            props.0.get(inclusive).cloned(),
        );
    }
    let required: BTreeSet<_> = props.list("required").iter().filter_map(Json::as_str).collect();
    put("required", Some(required.into_iter().collect()));
    put("type", types(props).map(Json::from));
    put(
        "format",
        formats::named(props.text("format"), version).map(|format| format.name.into()),
    );
    put(
        "pattern",
        props.0["pattern"]
            .as_str()
            .and_then(|go| pattern::translate(go).ok())
            .map(Json::from),
    );
    put("items", props.items().map(convert));
    put("additionalProperties", props.values().map(convert));
    put(
        "properties",
        Some(props.properties().map(|(name, field)| (name, convert(field))).collect()),
    );
    put(
        "not",
        props.0["not"].is_object().then(|| convert(Props(&props.0["not"]))),
    );
    for keyword in ["allOf", "anyOf", "oneOf"] {
        // Generators spell `x-kubernetes-int-or-string` out in these, and `type` has that covered.
        let branches = props.list(keyword);
        let says_more = !branches.is_empty() && branches.iter().all(|branch| branch.get("type").is_none());
        put(
            keyword,
            says_more.then(|| branches.iter().map(|branch| convert(Props(branch))).collect()),
        );
    }
    schema.into()
}

fn types(props: Props<'_>) -> Option<Vec<&str>> {
    let mut types = match props.text("type") {
        _ if props.is_int_or_string() => vec!["integer", "string"],
        name @ ("array" | "boolean" | "integer" | "number" | "object" | "string") => vec![name],
        _ => return None,
    };
    types.extend(props.flag("nullable").then_some("null"));
    Some(types)
}

/// Puts the schema `false`, which nothing else here yields, in the place of each pattern that does not compile. A choice
/// that hangs on such a pattern cannot be decided, and goes the same way. Returns whether there was any.
pub(super) fn set_aside_patterns(schema: &mut Json, compiles: &dyn Fn(&Json) -> bool) -> bool {
    let Some(keywords) = schema.as_object_mut() else {
        return false;
    };
    let (mut has_any, mut is_undecided) = (false, false);
    let inside = |nested: &mut Json| usize::from(set_aside_patterns(nested, compiles));
    keywords.retain(|keyword, value| {
        let affected = match (keyword.as_str(), value) {
            ("pattern", pattern) => usize::from(!compiles(pattern)),
            ("items" | "additionalProperties" | "not", nested) => inside(nested),
            ("properties", Json::Object(fields)) => fields.values_mut().map(inside).sum(),
            ("allOf" | "anyOf" | "oneOf", Json::Array(branches)) => branches.iter_mut().map(inside).sum(),
            _ => 0,
        };
        let goes = affected > 0 && matches!(keyword.as_str(), "pattern" | "not" | "anyOf" | "oneOf");
        has_any |= affected > 0;
        is_undecided |= goes;
        !goes
    });
    if is_undecided {
        keywords.extend([("if".into(), true.into()), ("then".into(), false.into())]);
    }
    has_any
}
