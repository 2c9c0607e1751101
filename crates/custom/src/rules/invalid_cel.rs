use manifix_check::Finding;
use manifix_check::spelling::similar_names;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_schema::Version;
use manifix_yaml::Node;
use serde_json::Value as Json;

use crate::Props;
use crate::cel::{Flaw, Program, RULES_KEYWORD};
use crate::validator::CEL_SINCE;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidCel,
    severity: Severity::Error,
    explanation: "An expression under a CRD's `x-kubernetes-validations` does not parse, or reads a field that the \
        schema lacks. The server also checks types and estimates cost, which manifix does not.",
    bad: crd!(
        "
            properties: {workers: {type: integer}}
            x-kubernetes-validations:
            - rule: self.workers = 1
"
    ),
    good: crd!(
        "
            properties: {workers: {type: integer}}
            x-kubernetes-validations:
            - rule: self.workers == 1
"
    ),
};

pub(super) fn check<'a>(
    schema: Node,
    json: &Json,
    is_root: bool,
    is_sound: bool,
    version: Version,
) -> Vec<Finding<'a>> {
    let rules = schema
        .get(RULES_KEYWORD)
        .filter(|_| version >= CEL_SINCE)
        .into_iter()
        .flat_map(Node::items);
    let expressions = rules
        .flat_map(|rule| [rule.get("rule"), rule.get("messageExpression")])
        .flatten();
    let fault = |node: Node| {
        let message = match &*Program::cached(node.as_str().filter(|source| !source.trim().is_empty())?) {
            // The parser goes on to list every token that it would have taken.
            Err(Flaw::Syntax(flaw)) => format!("This is not valid CEL: {}.", flaw.split(" expecting {").next()?),
            Ok(program) if is_sound => {
                let field = program.undefined_field(Props(json), is_root)?;
                let nearest = similar_names(field, Props(json).properties().map(|(name, _)| name));
                let hint = nearest
                    .first()
                    .map(|(_, name)| format!(" There is {}.", backticked(name)))
                    .unwrap_or_default();
                format!(
                    "This reads {}, which the schema does not list.{hint}",
                    backticked(field)
                )
            }
            _ => return None,
        };
        Some(super::finding(&RULE, node.headline(), message))
    };
    expressions.filter_map(fault).collect()
}
