//! Compiles a CEL expression from a CRD, and runs it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use kube_cel::cel::parser::Parser;
use kube_cel::cel::{IdedExpr, ResolveResult, Value};
use manifix_crd::{HEADER_FIELDS, JsonSchemaProps};

use super::library;
use super::rewrite::rewrite;
use crate::error::SkipReason;

/// How deep the brackets of one rule may nest, because the parser recurses for each. A deeper rule is not checked.
const MAX_BRACKET_DEPTH: u16 = 24;

/// How many operators one rule may have, counting `in` and each of [`OPERATOR_CHARACTERS`]. The parser and the
/// interpreter recurse at worst once for each. A longer rule is not checked.
const MAX_OPERATORS: usize = 400;
const OPERATOR_CHARACTERS: &str = "+-*/%.[<>=?";

/// Bounds the memory of the cache of compiled programs. A full cache is emptied.
const MAX_CACHED_PROGRAMS: usize = 4096;

#[derive(Debug)]
pub(crate) enum CompileError {
    /// The expression is not CEL. This is what the parser says.
    Syntax(String),
    /// It may be valid, but manifix cannot run it.
    Unsupported(SkipReason),
}

#[derive(Debug)]
pub(crate) struct Program {
    tree: IdedExpr,
    /// The fields that it reads from `self`, each as the keys that lead there.
    field_paths: Vec<Vec<String>>,
}

type Compiled = Rc<Result<Program, CompileError>>;

thread_local! {
    /// Parsing is slow, and a CRD that is being edited brings the same rules with every keystroke.
    static CACHE: RefCell<HashMap<String, Compiled>> = RefCell::default();
}

impl Program {
    pub(crate) fn cached(source: &str) -> Compiled {
        CACHE.with_borrow_mut(|cache| {
            if cache.len() >= MAX_CACHED_PROGRAMS {
                cache.clear();
            }
            let compiled = cache
                .entry(source.to_owned())
                .or_insert_with(|| Rc::new(Self::compile(source)));
            Rc::clone(compiled)
        })
    }

    fn compile(source: &str) -> Result<Self, CompileError> {
        if count_operators(source) > MAX_OPERATORS {
            return Err(CompileError::Unsupported(SkipReason::TooComplex));
        }
        // The parser reads `!!a` as `!a`.
        if source.contains("!!") {
            return Err(CompileError::Unsupported(SkipReason::DoubleNegation));
        }
        let mut tree = parse(source)?;
        let mut field_paths = Vec::new();
        rewrite(&mut tree, &mut field_paths).map_err(CompileError::Unsupported)?;
        Ok(Self { tree, field_paths })
    }

    pub(super) fn reads_old_self(&self) -> bool {
        self.tree.references().has_variable("oldSelf")
    }

    /// Runs it with `this` as `self`.
    pub(super) fn run(&self, this: &Value, old_self: &Value) -> ResolveResult {
        library::with_scope(|mut scope| {
            scope.add_variable_from_value("self", this.clone());
            scope.add_variable_from_value("oldSelf", old_self.clone());
            scope.resolve(&self.tree)
        })
    }

    /// A field that it reads from `self` and that `schema` lacks. `is_root` says that `self` is a whole resource.
    pub(crate) fn undefined_field(&self, schema: &JsonSchemaProps, is_root: bool) -> Option<&str> {
        self.field_paths
            .iter()
            .find_map(|path| first_undefined_key(path, schema, is_root))
    }
}

fn count_operators(source: &str) -> usize {
    let words = source.split(|c: char| !c.is_alphanumeric());
    let membership_tests = words.filter(|&word| word == "in").count();
    membership_tests + source.matches(|c| OPERATOR_CHARACTERS.contains(c)).count()
}

fn parse(source: &str) -> Result<IdedExpr, CompileError> {
    let parser = Parser::new()
        .enable_optional_syntax(true)
        .max_recursion_depth(MAX_BRACKET_DEPTH);
    let errors = match parser.parse(source) {
        Ok(tree) => return Ok(tree),
        Err(failure) => failure.errors,
    };
    let is_too_deep = errors.iter().any(|error| error.msg.contains("Recursion limit"));
    match errors.into_iter().next() {
        Some(first) if !is_too_deep => Err(CompileError::Syntax(first.msg)),
        _ => Err(CompileError::Unsupported(SkipReason::TooComplex)),
    }
}

fn first_undefined_key<'a>(path: &'a [String], schema: &JsonSchemaProps, is_root: bool) -> Option<&'a str> {
    let (key, rest) = path.split_first()?;
    let is_resource = is_root || schema.x_embedded_resource;
    if schema.type_name() != "object" || (is_resource && HEADER_FIELDS.contains(&key.as_str())) {
        return None;
    }
    match schema.member(key) {
        Some(member) => first_undefined_key(rest, member, false),
        None => Some(key),
    }
}
