//! Puts each named type in the place of the references to it.

use std::collections::HashSet;

use serde_json::Value;

use crate::Origin;
use crate::resolve::TypeId;
use crate::rules::recursive_type;
use crate::schema::{DOCUMENTATION, PRESERVE_UNKNOWN, Schema};
use crate::translate::Translator;

/// How deep a kind may nest. Each field, list, map and named type on the way counts as one.
pub(crate) const MAX_DEPTH: usize = 100;
/// About how large one version of a kind may grow. All kinds together may come to eight times as much.
pub(crate) const MAX_SCHEMA_BYTES: usize = 16 << 20;

/// What a schema weighs apart from its keywords' values.
const NODE_BYTES: usize = 100;

pub(crate) enum Limit {
    Depth,
    Size,
}

impl Translator<'_, '_> {
    pub(crate) fn expand(&mut self, mut root: Schema) -> Result<Schema, Limit> {
        let most = (self.expanded + MAX_SCHEMA_BYTES).min(8 * MAX_SCHEMA_BYTES);
        Expansion {
            translator: self,
            open: Vec::new(),
            cycles: HashSet::new(),
            most,
        }
        .visit(&mut root, 0)?;
        Ok(root)
    }
}

struct Expansion<'t, 'a, 'o> {
    translator: &'t mut Translator<'a, 'o>,
    /// The types that are being expanded.
    open: Vec<TypeId>,
    /// The references that have been found to close a cycle.
    cycles: HashSet<Origin>,
    most: usize,
}

impl Expansion<'_, '_, '_> {
    fn visit(&mut self, schema: &mut Schema, depth: usize) -> Result<(), Limit> {
        let names = schema.properties.keys().chain(&schema.required).map(String::len);
        self.translator.expanded += NODE_BYTES + names.chain(schema.keywords.values().map(weight)).sum::<usize>();
        if self.translator.expanded > self.most {
            return Err(Limit::Size);
        }
        if depth > MAX_DEPTH {
            return Err(Limit::Depth);
        }
        let Some(id) = schema.reference.take() else {
            return schema.children().try_for_each(|child| self.visit(child, depth + 1));
        };
        if self.open.contains(&id) {
            // controller-gen leaves just the field's markers here, which may be enough for the cluster.
            let is_enough = schema.has("type") || schema.has(PRESERVE_UNKNOWN);
            if let Some(origin) = schema.origin.filter(|&origin| !is_enough && self.cycles.insert(origin)) {
                let diagnostic = recursive_type::diagnostic(self.translator.index, origin);
                self.translator.out.report(origin.file, diagnostic);
            }
            return Ok(());
        }
        let mut named = Schema::clone(&self.translator.schema(id));
        self.open.push(id);
        self.visit(&mut named, depth + 1)?;
        self.open.pop();

        let mut own = std::mem::take(schema);
        for keyword in DOCUMENTATION {
            let entries = [own.keywords.remove_entry(keyword), named.keywords.remove_entry(keyword)];
            schema.keywords.extend(entries.into_iter().flatten().next());
        }
        schema.all_of = vec![named, own];
        Ok(())
    }
}

fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(|item| 10 + weight(item)).sum(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, item)| NODE_BYTES + key.len() + weight(item))
            .sum(),
        _ => 0,
    }
}
