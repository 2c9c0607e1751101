//! Semantic versions, by the lenient rules of Masterminds' library.

mod constraint;
mod version;

use manifix_template::Parameter::{Named, Str};
use manifix_template::{
    Call, Data, Entry, Field, Function, IntType, Map, Origin, Result, Shape, Stringer, Text, Type, Value, format,
};

use constraint::Constraint;
pub use version::Version;

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("semver", &[Str], semver),
    Function::new("semverCompare", &[Str, Str], semver_compare),
];

const OTHER: &[manifix_template::Parameter] = &[Named("*semver.Version")];

static VERSION: Type = Type {
    name: "*semver.Version",
    shape: Shape::Struct {
        fields: &[Field::new("original", None)],
        stringer: Some(Stringer {
            string: canonical,
            needs_pointer: false,
            json: Some(canonical),
        }),
    },
    methods: &[
        Function::new("Major", &[], |call| number(call, |version| version.major)),
        Function::new("Minor", &[], |call| number(call, |version| version.minor)),
        Function::new("Patch", &[], |call| number(call, |version| version.patch)),
        Function::new("Prerelease", &[], |call| {
            call.computed_text(version_of(call.map(0)).prerelease)
        }),
        Function::new("Metadata", &[], |call| {
            call.computed_text(version_of(call.map(0)).metadata)
        }),
        Function::new("Original", &[], |call| Ok(original(call.map(0)).into())),
        Function::new("String", &[], |call| Ok(canonical(call.map(0)).into())),
        Function::new("Compare", OTHER, |call| Ok(Value::int(compare(call) as i64))),
        Function::new("Equal", OTHER, |call| Ok(compare(call).is_eq().into())),
        Function::new("LessThan", OTHER, |call| Ok(compare(call).is_lt().into())),
        Function::new("LessThanEqual", OTHER, |call| Ok(compare(call).is_le().into())),
        Function::new("GreaterThan", OTHER, |call| Ok(compare(call).is_gt().into())),
        Function::new("GreaterThanEqual", OTHER, |call| Ok(compare(call).is_ge().into())),
        Function::new("IncMajor", &[], |call| {
            next(call, |old| Version::new(old.major.wrapping_add(1), 0, 0))
        }),
        Function::new("IncMinor", &[], |call| {
            next(call, |old| Version::new(old.major, old.minor.wrapping_add(1), 0))
        }),
        Function::new("IncPatch", &[], |call| {
            next(call, |old| {
                Version::new(
                    old.major,
                    old.minor,
                    old.patch.wrapping_add(old.prerelease.is_empty().into()),
                )
            })
        }),
    ],
};

/// False also if either does not parse.
pub fn is_in_range(constraint: &str, version: &str) -> bool {
    let both = Constraint::parse(constraint).zip(Version::parse(version));
    both.is_some_and(|(constraint, version)| constraint.allows(&version))
}

fn semver_compare(call: &mut Call) -> Result<Value> {
    let steps = call.text(0).len() / 2;
    call.budget().spend(steps)?;
    let constraint = Constraint::parse(&call.str(0)).ok_or_else(|| call.malformed("a range of versions", 0))?;
    let version = Version::parse(&call.str(1)).ok_or_else(|| call.malformed("a version", 1))?;
    Ok(constraint.allows(&version).into())
}

fn semver(call: &mut Call) -> Result<Value> {
    Version::parse(&call.str(0)).ok_or_else(|| call.malformed("a version", 0))?;
    Ok(object(call.text(0).clone(), call.origin()))
}

fn object(original: Text, origin: Origin) -> Value {
    Value::new(
        Data::Map(Map::new(&VERSION, vec![Entry::new("original", original)])),
        origin,
    )
}

fn original(object: &Map) -> Text {
    format::to_text(&object.get("original").unwrap_or(Value::NIL))
}

fn version_of(object: &Map) -> Version {
    Version::parse(&original(object).as_str()).unwrap_or_default()
}

fn canonical(object: &Map) -> Text {
    let original = original(object);
    Text::new(
        version_of(object).to_string(),
        original.origin_of(0..original.len()).rewritten(),
    )
}

fn number(call: &mut Call, part: fn(&Version) -> u64) -> Result<Value> {
    call.computed(Data::Int(part(&version_of(call.map(0))) as i64, IntType::Uint64))
}

fn compare(call: &Call) -> std::cmp::Ordering {
    version_of(call.map(0)).compare(&version_of(call.map(1)))
}

fn next(call: &mut Call, increment: fn(&Version) -> Version) -> Result<Value> {
    let prefix = if original(call.map(0)).bytes().starts_with(b"v") {
        "v"
    } else {
        ""
    };
    let origin = call.origin();
    Ok(object(
        Text::new(format!("{prefix}{}", increment(&version_of(call.map(0)))), origin),
        origin,
    ))
}
