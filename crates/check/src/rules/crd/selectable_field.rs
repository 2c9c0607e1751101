use super::examples::with_properties;
use super::{VERSION, field_path};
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

pub(super) static HOOKS: &[Hook] = &[on("CustomResourceDefinitionVersion.selectableFields", |cx, fields| {
    let Some(schema) = cx.owner().at("schema.openAPIV3Schema") else {
        return;
    };
    let paths = fields.items().filter_map(|field| non_zero_at(field, "jsonPath"));
    cx.max_items(fields, 8);
    cx.unique(paths.clone(), "path");
    for (node, path) in paths.filter_map(|node| Some((node, node.as_str()?))) {
        if let Err(flaw) = selectable(schema, path) {
            cx.refuse(node, &format!("cannot be {}: it {flaw}", backticked(path)));
        }
    }
})];

fn selectable(schema: Node, path: &str) -> formats::Verdict {
    formats::demand(!path.contains('['), "must not hold brackets")?;
    formats::demand(
        path.split('.').nth(1) != Some("metadata"),
        "must not lead into `metadata`",
    )?;
    let is_scalar = matches!(
        string_at(field_path::follow(schema, path)?, "type"),
        "string" | "boolean" | "integer"
    );
    formats::demand(is_scalar, "must lead to a string, a boolean or an integer")
}

pub(super) static CASES: &[Case] = &[
    bad(VERSION, "selectableFields: [{jsonPath: .spec}]").since(31),
    bad(VERSION, "selectableFields: [{jsonPath: .metadata.name}]").since(31),
];
