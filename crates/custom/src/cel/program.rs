//! A rule, ready to run.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use kube_cel::cel::objects::OptionalValue;
use kube_cel::cel::parser::Parser;
use kube_cel::cel::{IdedExpr, ResolveResult, Value};

use super::library;
use super::rewrite::rewrite;
use crate::Props;
use crate::props::HEADER;

/// The parser and the interpreter recurse, once for each bracket and at worst once for each operator.
const MAX_BRACKETS_DEEP: u16 = 24;
const MAX_OPERATORS: usize = 400;
const MAX_CACHED: usize = 4096;

#[derive(Debug)]
pub(crate) enum Flaw {
    Syntax(String),
    /// A phrase that goes on from "the rule".
    Unsupported(&'static str),
}

#[derive(Debug)]
pub(crate) struct Program {
    tree: IdedExpr,
    /// The fields that it reads from `self`, each as the keys that lead there.
    fields: Vec<Vec<String>>,
}

type Compiled = Rc<Result<Program, Flaw>>;

thread_local! {
    /// Parsing is slow, and a CRD that is being edited brings the same rules with every keystroke.
    static CACHE: RefCell<HashMap<String, Compiled>> = RefCell::default();
}

impl Program {
    pub(crate) fn cached(source: &str) -> Compiled {
        CACHE.with_borrow_mut(|cache| {
            if cache.len() >= MAX_CACHED {
                cache.clear();
            }
            cache
                .entry(source.to_owned())
                .or_insert_with(|| Rc::new(Self::compile(source)))
                .clone()
        })
    }

    fn compile(source: &str) -> Result<Self, Flaw> {
        const TOO_LONG: Flaw = Flaw::Unsupported("is too long or too deeply nested");
        let operators = source
            .split(|c: char| !c.is_alphanumeric())
            .filter(|&word| word == "in")
            .count()
            + source.matches(|c| "+-*/%.[<>=?".contains(c)).count();
        if operators > MAX_OPERATORS {
            return Err(TOO_LONG);
        }
        // The parser reads `!!a` as `!a`.
        if source.contains("!!") {
            return Err(Flaw::Unsupported("has a double negation"));
        }
        let parser = Parser::new()
            .enable_optional_syntax(true)
            .max_recursion_depth(MAX_BRACKETS_DEEP);
        let mut tree = parser.parse(source).map_err(|failure| {
            let is_too_deep = failure.errors.iter().any(|error| error.msg.contains("Recursion limit"));
            failure
                .errors
                .into_iter()
                .next()
                .filter(|_| !is_too_deep)
                .map_or(TOO_LONG, |error| Flaw::Syntax(error.msg))
        })?;
        let mut fields = Vec::new();
        rewrite(&mut tree, &mut fields)?;
        Ok(Self { tree, fields })
    }

    pub(super) fn reads_old_value(&self) -> bool {
        self.tree.references().has_variable("oldSelf")
    }

    pub(super) fn run(&self, this: &Value) -> ResolveResult {
        library::with_scope(|mut scope| {
            scope.add_variable_from_value("self", this.clone());
            scope.add_variable_from_value("oldSelf", Value::Opaque(std::sync::Arc::new(OptionalValue::none())));
            scope.resolve(&self.tree)
        })
    }

    /// A field that the rule reads from `self`, whose schema is `props`, and that the schema lacks.
    pub(crate) fn undefined_field(&self, schema: Props, is_resource: bool) -> Option<&str> {
        self.fields.iter().find_map(|keys| {
            let (mut props, mut is_resource) = (schema, is_resource);
            for key in keys {
                let is_header = (is_resource || props.is_embedded()) && HEADER.contains(&key.as_str());
                if is_header || props.text("type") != "object" {
                    return None;
                }
                let Some(member) = props.member(key) else {
                    return Some(key.as_str());
                };
                (props, is_resource) = (member, false);
            }
            None
        })
    }
}
