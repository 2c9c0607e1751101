use manifix_diagnostic::wording::capitalized;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_schema::{Format, Schema, Type, TypeId};
use manifix_yaml::{Node, Value};

use crate::wording::{expected, found, subject};
use crate::{Cause, Finding};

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

pub(crate) fn finding<'a>(schema: &Schema, node: Node<'a>, ty: TypeId) -> Finding<'a> {
    let subject = capitalized(&subject(node));
    let message = match (&schema[ty], node.value()) {
        (Type::Int32 | Type::IntOrString, Value::Int(_)) => {
            format!("{subject} must lie between {} and {}.", i32::MIN, i32::MAX)
        }
        // It may be a secret, and messages end up in CI logs.
        (Type::Formatted(Format::Base64), _) => format!("{subject} must be base64 text."),
        _ => format!("{subject} must be {}, but it is {}.", expected(schema, ty), found(node)),
    };
    Finding::on_span(RULE.id(), node.headline(), message).with_cause(Cause::WrongType { node, expected: ty })
}
