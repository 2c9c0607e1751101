//! The `DeepCopy` methods, so that the project compiles before controller-gen has ever run.

use std::collections::{BTreeSet, HashMap};

use manifix_go::ast::Expression;
use manifix_go::{File, TypeDecl, receiver_type};
use serde::Serialize;

use super::layout::{import_lines, spelling};
use crate::analysis::syntax::{field_names, is_root};

/// How many type names one field is followed through. Only a cycle, which Go refuses too, has more.
const LONGEST_CHAIN: usize = 32;

#[derive(Serialize)]
pub(super) struct DeepCopy<'a> {
    types: Vec<Methods<'a>>,
    /// The lines of each group of imports.
    imports: Vec<Vec<String>>,
}

#[derive(Serialize)]
struct Methods<'a> {
    name: &'a str,
    /// Maps and slices have value receivers.
    by_pointer: bool,
    /// Those that the user has not written.
    methods: Vec<&'static str>,
    /// Of `DeepCopyInto`.
    body: Vec<String>,
}

impl<'a> DeepCopy<'a> {
    pub(super) fn of(file: &'a File) -> Self {
        let types = Types(file.types().map(|declared| (declared.name(), declared)).collect());
        let written: BTreeSet<_> = file
            .functions()
            .map(|it| (receiver_type(it), it.name.name.as_str()))
            .collect();
        let methods = |declared: TypeDecl<'a>| {
            let (by_pointer, body) = types.body(file, declared)?;
            let all = ["DeepCopyInto", "DeepCopy"]
                .into_iter()
                .chain(is_root(declared).then_some("DeepCopyObject"));
            let methods: Vec<_> = all
                .filter(|it| !written.contains(&(Some(declared.name()), it)))
                .collect();
            let body = if methods.contains(&"DeepCopyInto") {
                body
            } else {
                Vec::new()
            };
            Some(Methods {
                name: declared.name(),
                by_pointer,
                methods,
                body,
            })
        };
        let types: Vec<_> = file.types().filter_map(methods).collect();
        let uses = |start: &str| types.iter().flat_map(|it| &it.body).any(|line| line.contains(start));
        let standard = ["maps", "slices"]
            .into_iter()
            .filter(|name| uses(&format!("= {name}.Clone(")));
        let has_root = types.iter().any(|it| it.methods.contains(&"DeepCopyObject"));
        let named = file
            .imports()
            .iter()
            .filter(|import| uses(&format!("(*{}.", import.name())));
        let named = named.map(|import| (import.path.as_str(), import.alias.unwrap_or_default()));
        let imports = vec![
            import_lines(standard.chain(["reflect"]).map(|path| (path, ""))),
            import_lines(named.chain(has_root.then_some(("k8s.io/apimachinery/pkg/runtime", "")))),
        ];
        Self { types, imports }
    }
}

struct Types<'a>(HashMap<&'a str, TypeDecl<'a>>);

impl<'a> Types<'a> {
    /// Whether the receiver is a pointer, and the statements. None for a type that needs or can have no methods.
    fn body(&self, file: &File, declared: TypeDecl<'a>) -> Option<(bool, Vec<String>)> {
        let by_pointer = match self.underlying(&declared.spec.typ)? {
            _ if declared.spec.alias || !declared.spec.params.list.is_empty() => return None,
            Expression::TypeStruct(_) | Expression::TypeArray(_) | Expression::Selector(_) => true,
            Expression::TypeSlice(_) | Expression::TypeMap(_) => false,
            _ => return None,
        };
        let source = if by_pointer { "*in" } else { "in" };
        let rest = match self.underlying(&declared.spec.typ)? {
            // The type has none of the methods of the one that it is defined as.
            imported @ Expression::Selector(_) => {
                vec![format!(
                    "deepCopyImported((*{0})(in), (*{0})(out))",
                    spelling(file, imported)
                )]
            }
            underlying => self.finish(underlying, source, "*out", 0),
        };
        Some((by_pointer, [vec![format!("*out = {source}")], rest].concat()))
    }

    /// The first type behind `written` that is not the name of a declared one.
    fn underlying(&self, written: &'a Expression) -> Option<&'a Expression> {
        let behind = |it: &&'a Expression| Some(&self.declared(it)?.spec.typ);
        std::iter::successors(Some(written), behind)
            .take(LONGEST_CHAIN)
            .find(|it| self.declared(it).is_none())
    }

    fn declared(&self, written: &Expression) -> Option<TypeDecl<'a>> {
        if let Expression::Ident(name) = written {
            self.0.get(name.name.as_str()).copied()
        } else {
            None
        }
    }

    /// The statements that make `to`, which is a shallow copy of `from`, a deep one. None if it already is.
    fn finish(&self, written: &'a Expression, from: &str, to: &str, depth: usize) -> Vec<String> {
        if depth > LONGEST_CHAIN {
            return Vec::new();
        }
        let inner = |written, from: &str, to: &str| self.finish(written, from, to, depth + 1);
        let numbered = |name: &str| format!("{name}{depth}");
        let items = |item| {
            let index = numbered("i");
            let [from_item, to_item] = [from, to].map(|list| format!("{}[{index}]", operand(list)));
            block(
                format!("for {index} := range {from}"),
                inner(item, &from_item, &to_item),
            )
        };
        match written {
            Expression::Selector(_) => vec![format!("deepCopyImported({}, {})", address(from), address(to))],
            Expression::Ident(_) => match (self.declared(written), self.underlying(written)) {
                (None, _) | (_, None | Some(Expression::Ident(_))) => Vec::new(),
                (Some(it), Some(Expression::TypePointer(_))) => inner(&it.spec.typ, from, to),
                (Some(it), _) if it.spec.alias => inner(&it.spec.typ, from, to),
                (_, Some(Expression::TypeFunction(_) | Expression::TypeInterface(_) | Expression::TypeChannel(_))) => {
                    Vec::new()
                }
                _ => vec![format!("{}.DeepCopyInto({})", operand(from), address(to))],
            },
            Expression::TypePointer(it) => {
                let target = inner(&it.typ, &format!("*{from}"), &format!("*{to}"));
                block(
                    format!("if {from} != nil"),
                    [vec![format!("{to} = new(*{from})")], target].concat(),
                )
            }
            Expression::TypeArray(it) => items(&it.typ),
            Expression::TypeSlice(it) => [vec![format!("{to} = slices.Clone({from})")], items(&it.typ)].concat(),
            Expression::TypeMap(it) => {
                let [key, value, copy] = ["key", "value", "copy"].map(numbered);
                let mut each = inner(&it.val, &value, &copy);
                if !each.is_empty() {
                    each.insert(0, format!("{copy} := {value}"));
                    each.push(format!("{}[{key}] = {copy}", operand(to)));
                }
                [
                    vec![format!("{to} = maps.Clone({from})")],
                    block(format!("for {key}, {value} := range {from}"), each),
                ]
                .concat()
            }
            // controller-gen refuses a struct that has no name of its own.
            Expression::TypeStruct(it) if depth == 0 => {
                let fields = it
                    .fields
                    .iter()
                    .flat_map(|field| field_names(field).map(move |name| (name, &field.typ)));
                let member =
                    |owner: &str, name| format!("{}.{name}", operand(owner.strip_prefix('*').unwrap_or(owner)));
                let named = fields.filter(|(name, _)| *name != "_");
                named
                    .flat_map(|(name, written)| self.finish(written, &member(from, name), &member(to, name), depth))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Nothing if the body is empty.
fn block(head: String, body: Vec<String>) -> Vec<String> {
    if body.is_empty() {
        return body;
    }
    [format!("{head} {{")]
        .into_iter()
        .chain(body.iter().map(|line| format!("\t{line}")))
        .chain(["}".into()])
        .collect()
}

fn operand(value: &str) -> String {
    if value.starts_with('*') {
        format!("({value})")
    } else {
        value.into()
    }
}

fn address(value: &str) -> String {
    value
        .strip_prefix('*')
        .map_or_else(|| format!("&{value}"), String::from)
}
