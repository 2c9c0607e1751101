use manifix_check::cases::{Case, FILE, bad, good};
use manifix_check::{Cause, Finding, Subject, Violation};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

use crate::error::BrokenRule;
use crate::wording;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::CelRule,
    severity: Severity::Error,
    explanation: "A custom resource breaks one of its CRD's `x-kubernetes-validations`. The message is the rule's \
        own. A rule that compares with `oldSelf` applies only to an [update](updates.md).",
    bad: crd!(
        "
            properties: {min: {type: integer}, max: {type: integer}}
            x-kubernetes-validations:
            - {rule: self.min <= self.max, message: min must not exceed max}
",
        "
  min: 5
  max: 2
"
    ),
    good: crd!(
        "
            properties: {min: {type: integer}, max: {type: integer}}
            x-kubernetes-validations:
            - {rule: self.min <= self.max, message: min must not exceed max}
",
        "
  min: 2
  max: 5
"
    ),
};

#[derive(Hash)]
struct Fault(BrokenRule);

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        wording::broken_rule(&self.0)
    }
}

pub(super) fn finding<'a>(node: Node, rule: BrokenRule) -> Finding<'a> {
    Finding::on_span(RULE.id(), node.primary_span(), Fault(rule)).with_cause(Cause::ValidationRule)
}

pub(super) static CASES: &[Case] = &[
    good(
        FILE,
        crd!(
            "
            properties:
              text: {type: string, maxLength: 63}
              wait: {type: string, format: duration}
              since: {type: string, format: date-time}
              tags: {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: string}}
            x-kubernetes-validations:
            - rule: self.wait == duration('24h') && string(duration('1h30m')) == '5400s'
            - rule: self.since.getHours() == 4 && self.since.getHours('-05:00') == 23
            - rule: self.tags == ['a', 'b'] && (self.tags + ['a']).size() == 2
            - rule: self.tags.transformList(index, tag, index) == [0, 1]
            - rule: self.?wait == optional.of(duration('24h')) && self.?text.optMap(t, size(t)).hasValue()
            - rule: self.text.split('').size() == 5 && self.text.find(r'\\w+') == 'h'
            - rule: self.text.replace('l', 'x', -1) == 'héxxo' && double('1_0') == 10.0
            - rule: url('https://Example.com:443').getHost() == 'Example.com:443'
            - rule: url('https://example.com').getEscapedPath() == '' && !isURL('https://{host}')
            - rule: isQuantity('Gi') && !quantity('1000m').isInteger() && !isCIDR('10.0.0.0/08')
            - rule: semver('1.2.3+a') == semver('1.2.3') && format.byte().validate('aGk').hasValue()
            - rule: 1 / (size(self.tags) - 2) == 0 || true
",
            "
  text: héllo
  wait: 1d
  since: '2025-01-31T23:00:00-05:00'
  tags: [b, a]
"
        ),
    )
    .since(34),
    bad(
        FILE,
        crd!(
            "
            properties:
              wait: {type: string}
            x-kubernetes-validations:
            - rule: duration(self.wait) > duration('1s')
",
            "
  wait: 5min
"
        ),
    )
    .since(25),
    bad(
        FILE,
        crd!(
            "
            properties:
              surge: {x-kubernetes-int-or-string: true}
            x-kubernetes-validations:
            - rule: self.surge > 0
",
            "
  surge: 50%
"
        ),
    )
    .since(25),
];
