//! The overloads of every function and operator, read from `signatures.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use manifix_schema::Version;

use crate::environment::{Environment, Extension};
use crate::types::Type;

/// How many type parameters a signature may use: `A` and `B`.
pub(crate) const TYPE_PARAMETERS: usize = 2;

#[derive(Debug)]
pub(crate) struct Overload {
    /// Its line in the table, without the result.
    pub(crate) written: &'static str,
    pub(crate) is_method: bool,
    /// A receiver is the first.
    pub(crate) parameters: Vec<Type>,
    pub(crate) result: Type,
    pub(crate) since: Version,
    only_in: Option<Extension>,
}

impl Overload {
    /// Whether such a place has it in any release.
    pub(crate) fn belongs_to(&self, environment: &Environment) -> bool {
        self.only_in.is_none() || self.only_in == environment.extension
    }
}

static TABLE: LazyLock<BTreeMap<&'static str, Vec<Overload>>> = LazyLock::new(read_table);

pub(crate) fn overloads(function: &str) -> &'static [Overload] {
    TABLE.get(function).map_or(&[], Vec::as_slice)
}

pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static [Overload])> {
    TABLE.iter().map(|(&name, overloads)| (name, overloads.as_slice()))
}

fn read_table() -> BTreeMap<&'static str, Vec<Overload>> {
    let mut table = BTreeMap::<_, Vec<_>>::new();
    let mut since = Version::OLDEST;
    let mut only_in = None;
    for line in include_str!("signatures.txt").lines() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if let Some(heading) = line.strip_prefix("since 1.") {
            let (minor, place) = heading.split_once(" in ").unwrap_or((heading, ""));
            since = Version::v1(minor.parse().expect("a heading has a release"));
            only_in = match place {
                "devices" => Some(Extension::Device),
                "mutations" => Some(Extension::Mutation),
                _ => None,
            };
            continue;
        }
        let (line, choices) = line.split_once(" for T in ").unwrap_or((line, "dyn"));
        let (written, result) = line.split_once(" -> ").expect("a signature has a result");
        let (receiver, call) = written.split_once(" .").unwrap_or(("", written));
        let (name, arguments) = call.split_once('(').expect("a signature has brackets");
        for choice in choices.split(' ').map(parse_type) {
            let mut parameters = read_types(receiver, &choice);
            parameters.extend(read_types(arguments, &choice));
            table.entry(name).or_default().push(Overload {
                written,
                is_method: !receiver.is_empty(),
                parameters,
                result: read_types(result, &choice).remove(0),
                since,
                only_in,
            });
        }
    }
    table
}

/// Reads a type as CEL writes it, such as `list(string)`.
pub(crate) fn parse_type(written: &'static str) -> Type {
    read_types(written, &Type::Dyn).remove(0)
}

/// The types in a list of them, with `choice` for each `T`.
fn read_types(written: &'static str, choice: &Type) -> Vec<Type> {
    // Each name takes a fixed number of parameters, so the brackets say nothing more.
    let mut names = written.split(['(', ')', ',', ' ']).filter(|name| !name.is_empty());
    std::iter::from_fn(|| read_type(&mut names, choice)).collect()
}

fn read_type(names: &mut dyn Iterator<Item = &'static str>, choice: &Type) -> Option<Type> {
    Some(match names.next()? {
        "list" => Type::list(read_type(names, choice)?),
        "map" => Type::map(read_type(names, choice)?, read_type(names, choice)?),
        "optional" => Type::optional(read_type(names, choice)?),
        "dyn" => Type::Dyn,
        "bool" => Type::Bool,
        "int" => Type::Int,
        "uint" => Type::Uint,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "duration" => Type::Duration,
        "timestamp" => Type::Timestamp,
        "type" => Type::Type,
        "A" => Type::Variable(0),
        "B" => Type::Variable(1),
        "T" => choice.clone(),
        name => Type::Opaque(name),
    })
}
