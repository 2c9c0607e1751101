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

#[derive(Hash)]
enum Fault<'a> {
    Dropped {
        field: &'a str,
    },
    /// Reported as the error `unknown-field`, since the server refuses the schema for the keyword that it lacks.
    TypoOfRequired {
        field: &'a str,
        required: String,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::Dropped { field } => {
                format!(
                    "{} is not a field of a schema. The server drops it silently.",
                    backticked(field)
                )
            }
            Self::TypoOfRequired { field, required } => format!(
                "{} is not a field of a schema, and this one needs {}.",
                backticked(field),
                backticked(required)
            ),
        }
    }
}

/// The walk reports each ignored field itself, through [`finding`].
pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, blame_typos_for_missing_fields)];

/// Bounds the ignored fields that are compared with every missing field, which would take quadratic time.
/// Later ones stay warnings, beside the `missing-field` that they cause.
const MAX_TYPO_CANDIDATES: usize = 64;

/// The finding for an `entry` that is not a field of the type `parent`.
pub(crate) fn finding(entry: Entry, parent: TypeId) -> Finding {
    let fault = Fault::Dropped { field: entry.name() };
    Finding::on_span(RULE.id(), entry.key.span(), fault).with_cause(Cause::UnknownField { entry, parent })
}

struct IgnoredField<'a> {
    entry: Entry<'a>,
    /// Where its warning is in the list of findings.
    finding_index: usize,
}

impl<'a> IgnoredField<'a> {
    fn is_typo_of(&self, parent: Node<'a>, field: &str) -> bool {
        self.entry.key.parent() == Some(parent) && typo_distance(self.entry.name(), field).is_some()
    }
}

/// Where an ignored field is a typo of a missing one, makes one error of the two findings, on the typo.
fn blame_typos_for_missing_fields<'a>(cx: &mut Context<'a>, _root: Node<'a>) {
    let ignored_fields = ignored_fields(&cx.findings);
    let mut explained_indices = Vec::new();
    for index in 0..cx.findings.len() {
        let Cause::MissingField { parent, path, .. } = &cx.findings[index].cause else {
            continue;
        };
        let Some(typo) = ignored_fields.iter().find(|ignored| ignored.is_typo_of(*parent, path)) else {
            continue;
        };
        let fault = Fault::TypoOfRequired {
            field: typo.entry.name(),
            required: path.clone(),
        };
        cx.findings[typo.finding_index].replace_violation(unknown_field::RULE.id(), typo.entry.key.span(), fault);
        explained_indices.push(index);
    }
    for index in explained_indices.into_iter().rev() {
        cx.findings.remove(index);
    }
}

fn ignored_fields<'a>(findings: &[Finding<'a>]) -> Vec<IgnoredField<'a>> {
    let mut ignored = Vec::new();
    for (finding_index, finding) in findings.iter().enumerate() {
        if let Cause::UnknownField { entry, .. } = finding.cause
            && finding.rule.code == RULE.code
        {
            ignored.push(IgnoredField { entry, finding_index });
        }
    }
    ignored.truncate(MAX_TYPO_CANDIDATES);
    ignored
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
