//! Puts the schema of each named type in the place of the references to it.

use std::collections::HashSet;
use std::mem::take;

use serde_json::Value;

use crate::output::Origin;
use crate::rules::recursive_type;
use crate::rules::type_too_large::Fault as TooLarge;
use crate::schema::{Schema, TypeId};
use crate::translate::Translator;

/// How deep a kind may nest, because every later step recurses. Each field, list, map and named type on the way counts
/// as one level. Past it, the kind is a `type-too-large` error.
const MAX_DEPTH: usize = 100;

/// About how large one version of a kind may grow, because types that each use the next twice grow exponentially. Past
/// it, the kind is a `type-too-large` error.
const MAX_SCHEMA_BYTES: usize = 16 << 20;

/// The same for all kinds together.
const MAX_TOTAL_BYTES: usize = 8 * MAX_SCHEMA_BYTES;

/// The estimated size of a schema or an object's entry, apart from the text in it.
const NODE_BYTES: usize = 100;
/// The same for an item of a list.
const ITEM_BYTES: usize = 10;

/// `total_bytes` is the size of all expansions so far, to which this one is added.
pub(crate) fn expand(
    mut root: Schema,
    translator: &mut Translator,
    total_bytes: &mut usize,
) -> Result<Schema, TooLarge> {
    let max_total_bytes = (*total_bytes + MAX_SCHEMA_BYTES).min(MAX_TOTAL_BYTES);
    let mut expander = Expander {
        translator,
        stack: Vec::new(),
        reported_cycles: HashSet::new(),
        total_bytes,
        max_total_bytes,
    };
    expander.visit(&mut root, 0)?;
    Ok(root)
}

struct Expander<'e, 'a, 'r> {
    translator: &'e mut Translator<'a, 'r>,
    /// The types that are being expanded, outermost first.
    stack: Vec<TypeId>,
    /// The references that have been found to close a cycle.
    reported_cycles: HashSet<Origin>,
    total_bytes: &'e mut usize,
    max_total_bytes: usize,
}

impl Expander<'_, '_, '_> {
    fn visit(&mut self, schema: &mut Schema, depth: usize) -> Result<(), TooLarge> {
        *self.total_bytes += own_size(schema);
        if *self.total_bytes > self.max_total_bytes {
            return Err(TooLarge::Size {
                max_bytes: MAX_SCHEMA_BYTES,
            });
        }
        if depth > MAX_DEPTH {
            return Err(TooLarge::Depth { max_levels: MAX_DEPTH });
        }
        let Some(id) = schema.reference.take() else {
            for child in schema.children_mut() {
                self.visit(child, depth + 1)?;
            }
            return Ok(());
        };
        if self.stack.contains(&id) {
            self.report_cycle(schema);
            return Ok(());
        }

        let mut of_type = Schema::clone(&self.translator.schema_of(id));
        self.stack.push(id);
        self.visit(&mut of_type, depth + 1)?;
        self.stack.pop();

        // Merging drops documentation, so it is lifted out. A field's takes the place of its type's.
        let mut of_field = take(schema);
        schema.take_documentation(&mut of_field);
        schema.take_documentation(&mut of_type);
        schema.all_of = vec![of_type, of_field];
        Ok(())
    }

    /// `schema` refers to a type that it is inside of.
    fn report_cycle(&mut self, schema: &Schema) {
        // controller-gen leaves just the field's markers here, which may be enough for the cluster.
        if schema.keywords.r#type.is_some() || schema.keywords.x_preserve_unknown_fields {
            return;
        }
        let Some(origin) = schema.origin else { return };
        let is_new = self.reported_cycles.insert(origin);
        if is_new && let Some(file) = self.translator.index.program.file(origin.file) {
            self.translator
                .report
                .push(origin.file, recursive_type::diagnostic(file, origin.span));
        }
    }
}

/// Estimates the size of a schema without the schemas in it.
fn own_size(schema: &Schema) -> usize {
    let names = schema.properties.keys().chain(&schema.required);
    let mut bytes = NODE_BYTES + names.map(String::len).sum::<usize>();
    if let Value::Object(keywords) = schema.keywords.to_json() {
        bytes += keywords.values().map(value_size).sum::<usize>();
    }
    bytes
}

fn value_size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(|item| ITEM_BYTES + value_size(item)).sum(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| NODE_BYTES + key.len() + value_size(value))
            .sum(),
        _ => 0,
    }
}
