use manifix_check::spelling::similar_names;
use manifix_check::{Finding, Subject, Violation};
use manifix_crd::JsonSchemaProps;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

use super::nodes::SchemaNode;
use crate::cel::{CompileError, Program};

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

#[derive(Hash)]
enum Fault {
    Syntax { parser_message: String },
    UndefinedField { name: String, similar: Option<String> },
}

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::Syntax { parser_message } => format!("This is not valid CEL: {parser_message}."),
            Self::UndefinedField { name, similar } => {
                let mut message = format!("This reads {}, which the schema does not list.", backticked(name));
                if let Some(similar) = similar {
                    message += &format!(" There is {}.", backticked(similar));
                }
                message
            }
        }
    }
}

/// Unless the CRD `is_error_free`, a field may seem undefined because of another error, so only syntax is checked.
pub(super) fn check<'a>(schema: SchemaNode, is_error_free: bool) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let Some(rules) = schema.node.get(JsonSchemaProps::VALIDATIONS_KEYWORD) else {
        return findings;
    };
    for rule in rules.items() {
        for key in ["rule", "messageExpression"] {
            if let Some(expression) = rule.get(key)
                && let Some(fault) = check_expression(expression, schema, is_error_free)
            {
                findings.push(Finding::on_span(RULE.id(), expression.primary_span(), fault));
            }
        }
    }
    findings
}

fn check_expression(expression: Node, schema: SchemaNode, is_error_free: bool) -> Option<Fault> {
    let source = expression.as_str()?;
    if source.trim().is_empty() {
        return None;
    }
    match Program::cached(source).as_ref() {
        Err(CompileError::Syntax(message)) => {
            // The parser goes on to list every token that it would have taken.
            let parser_message = message.split(" expecting {").next()?.to_owned();
            Some(Fault::Syntax { parser_message })
        }
        Ok(program) if is_error_free => {
            let name = program.undefined_field(schema.props, schema.is_root)?;
            let defined = schema.props.properties.keys().map(String::as_str);
            let similar = similar_names(name, defined)
                .first()
                .map(|&(_, similar)| similar.to_owned());
            Some(Fault::UndefinedField {
                name: name.to_owned(),
                similar,
            })
        }
        _ => None,
    }
}
