use super::VERSION;
use super::examples::with_properties;
use super::field_path::{self, PathError};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSelectableField,
    severity: Severity::Error,
    explanation: "A version has at most eight selectable fields. Each is a string, a boolean or an integer of its \
        schema, outside `metadata`.",
    bad: with_properties!(
        "
          color: {type: string}
    selectableFields: [{jsonPath: .spec.color}]
"
    ),
    good: with_properties!(
        "
          color: {type: string}
    selectableFields: [{jsonPath: .color}]
"
    ),
};

#[derive(Hash)]
struct NotSelectable<'a> {
    path: &'a str,
    reason: Reason<'a>,
}

#[derive(Hash)]
enum Reason<'a> {
    HasBrackets,
    InMetadata,
    LeadsNowhere(PathError<'a>),
    WrongType,
}

impl Violation for NotSelectable<'_> {
    fn message(&self, subject: Subject) -> String {
        let reason = match &self.reason {
            Reason::HasBrackets => "must not hold brackets",
            Reason::InMetadata => "must not lead into `metadata`",
            Reason::LeadsNowhere(error) => &error.to_string(),
            Reason::WrongType => "must lead to a string, a boolean or an integer",
        };
        format!("{subject} cannot be {}: it {reason}.", backticked(self.path))
    }
}

pub(super) static HOOKS: &[Hook] = &[on("CustomResourceDefinitionVersion.selectableFields", check_fields)];

fn check_fields<'a>(cx: &mut Context<'a>, fields: Node<'a>) {
    let Some(schema) = cx.owner().at("schema.openAPIV3Schema") else {
        return;
    };
    cx.max_items(fields, 8);
    let paths = fields.items().filter_map(|field| non_zero_at(field, "jsonPath"));
    cx.unique(paths.clone(), "path");
    for node in paths {
        if let Some(path) = node.as_str()
            && let Err(reason) = validate_path(schema, path)
        {
            cx.report(node, NotSelectable { path, reason });
        }
    }
}

fn validate_path<'p>(schema: Node, path: &'p str) -> Result<(), Reason<'p>> {
    if path.contains('[') {
        return Err(Reason::HasBrackets);
    }
    let first_step = path.split('.').nth(1);
    if first_step == Some("metadata") {
        return Err(Reason::InMetadata);
    }
    let field = field_path::follow(schema, path).map_err(Reason::LeadsNowhere)?;
    match string_at(field, "type") {
        "string" | "boolean" | "integer" => Ok(()),
        _ => Err(Reason::WrongType),
    }
}

pub(super) static CASES: &[Case] = &[
    bad(VERSION, "selectableFields: [{jsonPath: .spec}]").since(31),
    bad(VERSION, "selectableFields: [{jsonPath: .metadata.name}]").since(31),
];
