//! What a top-level declaration of the user's code declares, and what it needs in order to compile.

use std::collections::BTreeSet;

use manifix_diagnostic::Span;
use manifix_go::ast::Declaration;
use manifix_go::{File, Name, receiver_type};

use super::layout::declaration_span;
use crate::analysis::syntax::is_basic;

/// The keywords, built-in functions and predeclared types other than the basic ones that a parenthesis may follow.
const CALLABLE: &str = "any append cap case clear close complex const copy defer delete else error for func go if imag \
    len make max min new panic print println range real recover return switch uintptr var";

/// A declaration in one of several files of a package.
pub(super) struct TopLevel<'a> {
    pub(super) file: usize,
    pub(super) syntax: &'a Declaration,
    /// With its doc comment.
    pub(super) span: Span,
    /// The package-level names that it declares. A method has none.
    pub(super) names: Vec<&'a str>,
    /// Every name in it but its own, if it is a function, and those of its fields.
    mentions: Vec<Name<'a>>,
}

impl<'a> TopLevel<'a> {
    pub(super) fn all_in(index: usize, file: &'a File<'a>) -> Vec<Self> {
        let fields = field_name_spans(file);
        let read = |syntax: &'a Declaration| {
            let code = declaration_span(file, syntax);
            let own_name = match syntax {
                Declaration::Function(function) => Some(file.token_span(function.name.pos)),
                _ => None,
            };
            let mut mentions = file.names_in(code);
            mentions.retain(|name| Some(name.span) != own_name && !fields.contains(&name.span));
            let span = file.doc_span(code.start).map_or(code, |doc| doc.cover(code));
            Self {
                file: index,
                syntax,
                span,
                names: declared_names(syntax),
                mentions,
            }
        };
        file.declarations().iter().map(read).collect()
    }

    pub(super) fn is_type(&self) -> bool {
        matches!(self.syntax, Declaration::Type(_))
    }

    /// The type and the name of a method.
    pub(super) fn method(&self) -> Option<(&'a str, &'a str)> {
        let Declaration::Function(function) = self.syntax else {
            return None;
        };
        Some((receiver_type(function)?, &function.name.name))
    }

    /// What to call it in a message.
    pub(super) fn title(&self) -> String {
        self.method()
            .map_or_else(|| self.names.join(", "), |(owner, name)| format!("{owner}.{name}"))
    }

    /// The names that may be those of other declarations.
    pub(super) fn references(&self) -> impl Iterator<Item = &Name<'a>> {
        self.mentions.iter().filter(|name| !name.is_member && name.text != "_")
    }

    pub(super) fn called_methods(&self) -> impl Iterator<Item = &'a str> {
        self.mentions
            .iter()
            .filter(|name| name.is_member && name.is_called)
            .map(|name| name.text)
    }

    /// Each `a` of `a.b` that is no local variable. A variable also stands alone, where it is declared.
    pub(super) fn qualifiers(&self) -> Vec<Name<'a>> {
        let alone: BTreeSet<_> = self
            .references()
            .filter(|it| it.member.is_none())
            .map(|it| it.text)
            .collect();
        self.references()
            .filter(|name| !alone.contains(name.text))
            .copied()
            .collect()
    }

    /// The functions that it calls and that are neither built in nor local variables.
    pub(super) fn called_functions(&self) -> Vec<&'a str> {
        // The methods of an interface look like calls.
        if self.is_type() {
            return Vec::new();
        }
        let uncalled: BTreeSet<_> = self.references().filter(|it| !it.is_called).map(|it| it.text).collect();
        let is_built_in = |name: &str| is_basic(name) || CALLABLE.split(' ').any(|known| known == name);
        self.references()
            .map(|it| it.text)
            .filter(|name| !uncalled.contains(name) && !is_built_in(name))
            .collect()
    }
}

pub(super) fn declared_names(declaration: &Declaration) -> Vec<&str> {
    let identifiers: Vec<_> = match declaration {
        Declaration::Function(it) if it.recv.is_some() => Vec::new(),
        Declaration::Function(it) => vec![&it.name],
        Declaration::Type(it) => it.specs.iter().map(|spec| &spec.name).collect(),
        Declaration::Const(it) => it.specs.iter().flat_map(|spec| &spec.name).collect(),
        Declaration::Variable(it) => it.specs.iter().flat_map(|spec| &spec.name).collect(),
    };
    identifiers.into_iter().map(|it| it.name.as_str()).collect()
}

/// Where the structs of a file name their fields. A field may have the name of a type without meaning it.
pub(super) fn field_name_spans(file: &File) -> BTreeSet<Span> {
    let names = file
        .types()
        .flat_map(|declared| declared.fields())
        .flat_map(|field| &field.name);
    names.map(|name| file.token_span(name.pos)).collect()
}
