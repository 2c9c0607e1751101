use manifix_schema::TypeId;
use manifix_yaml::Entry;

use crate::rules::crd::FIELD;
use crate::rules::crd::examples::with_properties;
use crate::rules::prelude::*;
use crate::rules::structure::unknown_field;
use crate::spelling::typo_distance;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::IgnoredField,
    severity: Severity::Warning,
    explanation: "Below `items` or `additionalProperties` in a CustomResourceDefinition's schema, the server drops \
        an unknown field silently, even under strict validation.",
    bad: with_properties!(
        "
          fruit:
            type: array
            items: {type: string, maxlength: 20}
"
    ),
    good: with_properties!(
        "
          fruit:
            type: array
            items: {type: string, maxLength: 20}
"
    ),
};

/// Where the slip leaves the schema without a keyword that it needs, the slip is the error.
pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, |cx, _| {
    let ignored = cx
        .findings
        .iter()
        .enumerate()
        .filter_map(|(index, finding)| match finding.cause {
            Cause::UnknownField { entry, .. } if finding.rule.code == RULE.code => Some((index, entry)),
            _ => None,
        });
    let ignored: Vec<_> = ignored.take(MAX_SLIPS).collect();
    let mut explained = Vec::new();
    for index in 0..cx.findings.len() {
        let Cause::MissingField { parent, path, .. } = &cx.findings[index].cause else {
            continue;
        };
        let is_meant =
            |entry: Entry| entry.key.parent() == Some(*parent) && typo_distance(entry.name(), path).is_some();
        if let Some(&(at, entry)) = ignored.iter().find(|&&(_, entry)| is_meant(entry)) {
            let message = format!(
                "{} is not a field of a schema, and this one needs {}.",
                backticked(entry.name()),
                backticked(path)
            );
            cx.findings[at].replace_violation(unknown_field::RULE.id(), entry.key.span(), message);
            explained.push(index);
        }
    }
    explained
        .into_iter()
        .rev()
        .for_each(|index| _ = cx.findings.remove(index));
})];

/// Each is held against every missing field.
const MAX_SLIPS: usize = 64;

pub(crate) fn finding(entry: Entry, parent: TypeId) -> Finding {
    let message = format!(
        "{} is not a field of a schema. The server drops it silently.",
        backticked(entry.name())
    );
    Finding::on_span(RULE.id(), entry.key.span(), message).with_cause(Cause::UnknownField { entry, parent })
}

pub(super) static CASES: &[Case] = &[
    bad(FIELD, "type: array, items: {tpye: string}").reported_as(RuleCode::UnknownField),
    bad(
        FIELD,
        "type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], \
        items: {type: object, required: [a], propertie: {a: {type: string}}}",
    )
    .reported_as(RuleCode::UnknownField),
];
