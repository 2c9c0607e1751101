use manifix_schema::{Format, Schema, Type, TypeId};

use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::WrongType,
    severity: Severity::Error,
    explanation: "The server cannot decode the value into the field's type. kubectl reads YAML 1.1, in which \
        unquoted `on`, `no` and `y` are booleans, and `1.10` and `0644` are numbers.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  retries: 3
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  retries: \"3\"
",
};

#[derive(Hash)]
enum Fault<'a> {
    OverflowsInt32,
    /// The value is left out, because it may be a secret and messages end up in CI logs.
    NotBase64,
    Mismatch {
        expected: Expected,
        found: Found<'a>,
    },
}

/// A type, in as much detail as a message gives.
#[derive(Hash)]
enum Expected {
    Anything,
    Boolean,
    Integer,
    Number,
    String,
    Formatted(Format),
    IntOrString,
    Quantity,
    List,
    Map,
    Object,
    Either(Box<Expected>, Box<Expected>),
}

/// A value, in as much detail as a message gives. A boolean or a number is held as it is written.
#[derive(Hash)]
enum Found<'a> {
    Null,
    Boolean(&'a str),
    Number(&'a str),
    String(&'a str),
    List,
    Map,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::OverflowsInt32 => format!("{subject} must lie between {} and {}.", i32::MIN, i32::MAX),
            Self::NotBase64 => format!("{subject} must be base64 text."),
            Self::Mismatch { expected, found } => {
                format!("{subject} must be {}, but it is {}.", expected.phrase(), found.phrase())
            }
        }
    }
}

impl Expected {
    fn of(schema: &Schema, ty: TypeId) -> Self {
        match schema[ty] {
            Type::Any => Self::Anything,
            Type::Boolean => Self::Boolean,
            Type::Int32 | Type::Int64 => Self::Integer,
            Type::Number => Self::Number,
            Type::String | Type::Enum(_) => Self::String,
            Type::Formatted(format) => Self::Formatted(format),
            Type::IntOrString => Self::IntOrString,
            Type::Quantity => Self::Quantity,
            Type::List(_) => Self::List,
            Type::Map(_) => Self::Map,
            Type::Object(_) | Type::Resource => Self::Object,
            Type::Either(first, second) => {
                Self::Either(Box::new(Self::of(schema, first)), Box::new(Self::of(schema, second)))
            }
        }
    }

    fn phrase(&self) -> String {
        let phrase = match self {
            Self::Anything => "anything",
            Self::Boolean => "`true` or `false`",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::String => "a string",
            Self::Formatted(Format::Base64) => "base64 text",
            Self::Formatted(Format::Time) => "a time such as `2025-01-31T09:00:00Z`",
            Self::Formatted(Format::MicroTime) => "a time such as `2025-01-31T09:00:00.000000Z`",
            Self::IntOrString => "a whole number or a string",
            Self::Quantity => "a quantity such as `500m` or `2Gi`",
            Self::List => "a list",
            Self::Map => "a map of `key: value` lines",
            Self::Object => "a map of fields",
            Self::Either(first, second) => return format!("{} or {}", first.phrase(), second.phrase()),
        };
        phrase.to_owned()
    }
}

impl<'a> Found<'a> {
    fn of(node: Node<'a>) -> Self {
        match node.value() {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean(node.source()),
            Value::Int(_) | Value::Float(_) => Self::Number(node.source()),
            Value::Str(text) => Self::String(text),
            Value::List => Self::List,
            Value::Map => Self::Map,
        }
    }

    fn phrase(&self) -> String {
        match self {
            Self::Null => "empty".to_owned(),
            Self::Boolean(written) => format!("the boolean {}", backticked(written)),
            Self::Number(written) => format!("the number {}", backticked(written)),
            Self::String(text) => format!("the string {}", backticked(text)),
            Self::List => "a list".to_owned(),
            Self::Map => "a map".to_owned(),
        }
    }
}

/// The finding for a `node` that does not decode as `expected`.
pub(crate) fn finding<'a>(schema: &Schema, node: Node<'a>, expected: TypeId) -> Finding<'a> {
    let fault = match (&schema[expected], node.value()) {
        (Type::Int32 | Type::IntOrString, Value::Int(_)) => Fault::OverflowsInt32,
        (Type::Formatted(Format::Base64), _) => Fault::NotBase64,
        _ => Fault::Mismatch {
            expected: Expected::of(schema, expected),
            found: Found::of(node),
        },
    };
    Finding::new(RULE.id(), node, fault).with_cause(Cause::WrongType { node, expected })
}
