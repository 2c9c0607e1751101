//! What a top-level declaration of the user's code declares, and what it needs in order to compile.

use std::collections::BTreeSet;

use manifix_diagnostic::Span;
use manifix_go::ast::{self, Declaration, Expression};
use manifix_go::{File, Name, receiver_type};

use crate::syntax::{is_basic_type, keyword_position};

/// The names, other than basic types, that a parenthesis may follow and that need no declaration: keywords, built-in
/// functions and predeclared types.
const PREDECLARED_CALLEES: &[&str] = &[
    "any", "append", "cap", "case", "clear", "close", "complex", "const", "copy", "defer", "delete", "else", "error",
    "for", "func", "go", "if", "imag", "len", "make", "max", "min", "new", "panic", "print", "println", "range",
    "real", "recover", "return", "switch", "uintptr", "var",
];

/// A top-level declaration in one of the files of a package.
pub(super) struct TopLevel<'a> {
    pub(super) file: &'a File<'a>,
    /// The index of `file` among the package's.
    pub(super) file_index: usize,
    pub(super) syntax: &'a Declaration,
    /// Includes its doc comment.
    pub(super) span: Span,
    /// The package-level names that it declares. A method declares none.
    pub(super) names: Vec<&'a str>,
    /// Every name in it, except for a function's own name and the names of a struct's fields.
    mentions: Vec<Name<'a>>,
}

pub(super) struct Method<'a> {
    pub(super) receiver: &'a str,
    pub(super) name: &'a str,
}

impl<'a> TopLevel<'a> {
    pub(super) fn all_in(files: &[&'a File<'a>]) -> Vec<Self> {
        let mut all = Vec::new();
        for (file_index, &file) in files.iter().enumerate() {
            let field_names = field_name_spans(file);
            for syntax in file.declarations() {
                let code = declaration_span(file, syntax);
                let own_name = match syntax {
                    Declaration::Function(function) => Some(file.token_span(function.name.pos)),
                    _ => None,
                };
                let mut mentions = file.names_in(code);
                mentions.retain(|name| Some(name.span) != own_name && !field_names.contains(&name.span));
                all.push(Self {
                    file,
                    file_index,
                    syntax,
                    span: file.doc_span(code.start).map_or(code, |doc| doc.cover(code)),
                    names: declared_names(syntax),
                    mentions,
                });
            }
        }
        all
    }

    pub(super) fn as_method(&self) -> Option<Method<'a>> {
        let Declaration::Function(function) = self.syntax else {
            return None;
        };
        Some(Method {
            receiver: receiver_type(function)?,
            name: &function.name.name,
        })
    }

    /// What to call it in a message.
    pub(super) fn title(&self) -> String {
        match self.as_method() {
            Some(Method { receiver, name }) => format!("{receiver}.{name}"),
            None => self.names.join(", "),
        }
    }

    /// Whether it is a function that lacks its body, or that was pasted without its end.
    pub(super) fn is_unfinished_function(&self) -> bool {
        let Declaration::Function(function) = self.syntax else {
            return false;
        };
        // The parser supplies the missing brace of a function that was cut short, with an empty span.
        function
            .body
            .as_ref()
            .is_none_or(|body| self.file.token_span(body.pos.1).is_empty())
    }

    /// The names that may be those of other declarations, or of packages.
    pub(super) fn references(&self) -> impl Iterator<Item = &Name<'a>> {
        self.mentions.iter().filter(|name| !name.is_member && name.text != "_")
    }

    pub(super) fn called_methods(&self) -> impl Iterator<Item = &'a str> {
        self.mentions
            .iter()
            .filter(|name| name.is_member && name.is_called)
            .map(|name| name.text)
    }

    /// Each `a` of `a.b` that is not a local variable. A local variable also appears alone, where it is declared.
    pub(super) fn qualifiers(&self) -> Vec<Name<'a>> {
        let seen_alone: BTreeSet<&str> = self
            .references()
            .filter(|name| name.member.is_none())
            .map(|name| name.text)
            .collect();
        self.references()
            .filter(|name| !seen_alone.contains(name.text))
            .copied()
            .collect()
    }

    /// The functions that it calls and that are neither built in nor local variables. A local variable also appears
    /// without a call, where it is declared.
    pub(super) fn called_functions(&self) -> Vec<&'a str> {
        // The methods of an interface look like calls.
        if matches!(self.syntax, Declaration::Type(_)) {
            return Vec::new();
        }
        let seen_uncalled: BTreeSet<&str> = self
            .references()
            .filter(|name| !name.is_called)
            .map(|name| name.text)
            .collect();
        let is_built_in = |name: &str| is_basic_type(name) || PREDECLARED_CALLEES.contains(&name);
        self.references()
            .map(|name| name.text)
            .filter(|name| !seen_uncalled.contains(name) && !is_built_in(name))
            .collect()
    }
}

pub(super) fn declared_names(declaration: &Declaration) -> Vec<&str> {
    let identifiers: Vec<&ast::Ident> = match declaration {
        Declaration::Function(method) if method.recv.is_some() => Vec::new(),
        Declaration::Function(function) => vec![&function.name],
        Declaration::Type(group) => group.specs.iter().map(|spec| &spec.name).collect(),
        Declaration::Const(group) => group.specs.iter().flat_map(|spec| &spec.name).collect(),
        Declaration::Variable(group) => group.specs.iter().flat_map(|spec| &spec.name).collect(),
    };
    identifiers.iter().map(|identifier| identifier.name.as_str()).collect()
}

/// Where the structs of a file name their fields. A field may have the name of a type without referring to it.
pub(super) fn field_name_spans(file: &File) -> BTreeSet<Span> {
    let fields = file.types().flat_map(|declared| declared.fields());
    let names = fields.flat_map(|field| &field.name);
    names.map(|name| file.token_span(name.pos)).collect()
}

/// From its keyword to its last token.
pub(super) fn declaration_span(file: &File, declaration: &Declaration) -> Span {
    let keyword = file.token_span(keyword_position(declaration));
    let last_part = match declaration {
        Declaration::Function(function) => match &function.body {
            Some(body) => Some(file.span_between(body.pos)),
            None => Some(file.signature_span(&function.typ)),
        },
        Declaration::Type(ast::Decl {
            pos1: Some(parentheses),
            ..
        })
        | Declaration::Const(ast::Decl {
            pos1: Some(parentheses),
            ..
        })
        | Declaration::Variable(ast::Decl {
            pos1: Some(parentheses),
            ..
        }) => Some(file.span_between(*parentheses)),
        Declaration::Type(single) => single.specs.last().map(|spec| file.span(&spec.typ)),
        Declaration::Const(single) => {
            let spec = single.specs.last();
            spec.map(|spec| value_spec_span(file, &spec.name, spec.typ.as_ref(), &spec.values))
        }
        Declaration::Variable(single) => {
            let spec = single.specs.last();
            spec.map(|spec| value_spec_span(file, &spec.name, spec.typ.as_ref(), &spec.values))
        }
    };
    last_part.map_or(keyword, |last_part| keyword.cover(last_part))
}

/// The span of `a, b T = 1, 2` in a `const` or a `var`.
pub(super) fn value_spec_span(
    file: &File,
    names: &[ast::Ident],
    annotation: Option<&Expression>,
    values: &[Expression],
) -> Span {
    let name_spans = names.iter().map(|name| file.token_span(name.pos));
    let other_spans = annotation
        .into_iter()
        .chain(values)
        .map(|expression| file.span(expression));
    name_spans.chain(other_spans).reduce(Span::cover).unwrap_or_default()
}
