use serde_json::json;

use super::*;
use crate::wording;

/// The error that `rule` gives for one fixed value, if any.
fn error_of(rule: Json) -> Option<FieldError> {
    let schema = json!({
        "type": "object",
        "properties": {
            "name": {"type": "string"},
            "namespace": {"type": "string"},
            "max-age": {"type": "integer"},
            "absent": {"type": "string"},
            "tls": {"type": "object", "additionalProperties": {"type": "integer"}},
            "hosts": {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}}}},
            "ratio": {"type": "number"},
            "wait": {"type": "string", "format": "duration"},
            "since": {"type": "string", "format": "date-time"},
            "note": {"type": "string", "nullable": true},
        },
        JsonSchemaProps::VALIDATIONS_KEYWORD: [rule],
    });
    let value = json!({
        "name": "值", "namespace": "a", "max-age": 3, "ratio": 2, "wait": "90s", "note": null,
        "since": "2025-01-31T09:00:00Z", "tls": {"port": 443}, "hosts": [{}, {"name": "b"}],
    });
    let mut errors = Vec::new();
    let schema = JsonSchemaProps::from_json(&schema);
    check(
        &value,
        Earlier::NONE,
        &schema,
        &Rules::compile(&schema, false),
        &mut errors,
    );
    errors.pop()
}

fn outcome(rule: &str) -> Option<Problem> {
    error_of(json!({"rule": rule, "message": "no"})).map(|error| error.problem)
}

#[test]
fn rules_mean_what_they_mean_on_the_server() {
    for rule in [
        "size(self.name) == 1 && self.name.size() == 1",
        "self.__namespace__ == self.namespace && self.max__dash__age == 3",
        "self.ratio / 4.0 == 0.5",
        "self.wait > duration('1m') && self.since < timestamp('2026-01-01T00:00:00Z')",
        "!has(self.note)",
        "self.?absent.orValue('a') == 'a' && self.?tls.port.orValue(0) == 443 && !has(self.?tls.host)",
        "self.hosts.exists(host, host.name == 'b') && !self.hosts.all(host, host.name == 'c')",
        "self.hosts.all(index, host, has(host.name) == (index == 1)) && self.tls.exists(key, port, port == 443)",
        "type(self.name) == string && type(self.tls.port) == int",
        r"'a-b'.matches('^[\\w-.]+$') && !'é'.matches('^\\w$')",
        "self.hosts.filter(host, has(host.name)).map(host, host.name).join(',').replace('b', 'c') == 'c'",
        "quantity('1Gi').isGreaterThan(quantity('1G')) && isURL('https://example.com')",
        "'%.2f'.format([self.ratio]) == '2.00'",
        "self.name == oldSelf.name",
    ] {
        assert_eq!(outcome(rule), None, "{rule}");
    }
}

#[test]
fn a_false_or_failing_rule_gives_its_own_message() {
    let message_of = |problem| match problem {
        Some(Problem::Rule(rule)) => wording::broken_rule(&rule),
        other => panic!("{other:?}"),
    };
    for (rule, expected) in [
        ("self.ratio > 2.0", "no."),
        ("size(self.absent) > 0", "no. The rule needs `absent`."),
        ("int(self.name) > 0", "no. The rule's `int()` cannot read the value."),
    ] {
        assert_eq!(message_of(outcome(rule)), expected);
    }

    let optional = error_of(json!({"rule": "oldSelf.hasValue()", "optionalOldSelf": true})).unwrap();
    assert_eq!(
        message_of(Some(optional.problem)),
        "It must hold that `oldSelf.hasValue()`."
    );

    let rule = json!({"rule": "false", "messageExpression": "'not ' + self.namespace", "fieldPath": ".tls['a.b']"});
    let error = error_of(rule).unwrap();
    assert_eq!(
        error.path,
        [PathSegment::Key("tls".into()), PathSegment::Key("a.b".into())]
    );
    assert_eq!(message_of(Some(error.problem)), "not a.");
}

#[test]
fn what_cannot_be_evaluated_is_not_checked() {
    let doubling = format!("['a']{}.size() > 0", ".map(x, x + x)".repeat(60));
    let deep = format!("{}true{}", "(".repeat(500), ")".repeat(500));
    for (rule, expected) in [
        (doubling.as_str(), SkipReason::OverBudget),
        (deep.as_str(), SkipReason::TooComplex),
        ("self.since.getHours('Europe/Paris') == 10", SkipReason::Unsupported),
        ("self.name.unheardOf()", SkipReason::Invalid),
    ] {
        let Some(Problem::NotChecked(NotChecked::Rule { reason, .. })) = outcome(rule) else {
            panic!("{rule} was checked");
        };
        assert_eq!(reason, expected, "{rule}");
    }
}
