//! Writes the user's declarations out as gofmt would. Of functions and variables it mends only the indentation.

use std::collections::BTreeSet;

use manifix_diagnostic::Span;
use manifix_go::File;
use manifix_go::ast::{self, Declaration, Expression};

use super::columns::align;
use super::gap::Gap;
use crate::analysis::syntax::keyword;

/// A file without its package clause and imports.
#[derive(Default)]
pub(super) struct Layout {
    /// The comments above the package clause.
    pub(super) heading: Vec<String>,
    pub(super) body: Vec<String>,
    /// The types and values in the body, without its comments: where a package may be named.
    pub(super) code: String,
}

/// A declaration, or one type of a group.
struct Item {
    span: Span,
    text: String,
}

impl Layout {
    pub(super) fn of(file: &File) -> Self {
        let mut layout = Self::default();
        let items: Vec<_> = file
            .declarations()
            .iter()
            .flat_map(|it| layout.items(file, it))
            .collect();
        let last = Item {
            span: Span::empty_at(file.text().len()),
            text: String::new(),
        };
        let mut end = 0;
        for Item { span, text } in items.into_iter().chain([last]) {
            let mut gap = Gap::read(&file.text()[end..span.start], end > 0);
            if let Some(count) = gap.heading.filter(|_| end == 0 && file.package_name().is_some()) {
                layout.heading = gap.lines.drain(..count).collect();
            }
            if let Some((comment, before)) = gap.trailing.zip(layout.body.last_mut()) {
                before.extend([" ", &comment]);
            }
            layout.body.extend(
                [String::new()]
                    .into_iter()
                    .chain(gap.lines.into_iter().map(spaced))
                    .chain([text]),
            );
            end = span.end;
        }
        layout
    }

    fn items(&mut self, file: &File, declaration: &Declaration) -> Vec<Item> {
        let span = declaration_span(file, declaration);
        let written = span.of(file.text());
        let text = match declaration {
            Declaration::Type(group) => {
                let start = |spec: &ast::TypeSpec| {
                    if group.pos1.is_some() {
                        spec.name.pos
                    } else {
                        group.pos0
                    }
                };
                let item = |spec: &ast::TypeSpec| Item {
                    span: file.token_span(start(spec)).cover(file.span(&spec.typ)),
                    text: self.type_spec(file, spec),
                };
                return group.specs.iter().map(item).collect();
            }
            Declaration::Const(ast::Decl {
                pos1: Some(brackets),
                specs,
                ..
            }) => {
                let rows = specs.iter().map(|spec| self.constant(file, spec)).collect();
                format!("const ({}\n)", table(file, file.span_between(*brackets), rows))
            }
            _ => {
                self.code.extend([written, "\n"]);
                with_tabs(written)
            }
        };
        vec![Item { span, text }]
    }

    fn type_spec(&mut self, file: &File, spec: &ast::TypeSpec) -> String {
        let parameters = spec
            .params
            .pos
            .map_or("", |brackets| file.span_between(brackets).of(file.text()));
        let definition = match &spec.typ {
            Expression::TypeStruct(it) => {
                let rows = it.fields.iter().map(|field| self.field(file, field)).collect();
                format!("struct {{{}\n}}", table(file, file.span_between(it.pos), rows))
            }
            other => self.spelt(file, other),
        };
        format!(
            "type {}{parameters} {}{definition}",
            spec.name.name,
            if spec.alias { "= " } else { "" }
        )
    }

    /// The cells are gofmt's: an empty one keeps a comment or a tag in the column of its like.
    fn field(&mut self, file: &File, field: &ast::Field) -> Row {
        let written = self.spelt(file, &field.typ);
        let tag = field
            .tag
            .as_ref()
            .map(|tag| file.token_span(tag.pos).of(file.text()).to_owned());
        let cells = match (field.name.is_empty(), tag) {
            (true, tag) => vec![written, tag.unwrap_or_default()],
            (false, None) => vec![names(&field.name), written],
            (false, Some(tag)) => vec![names(&field.name), written, String::new(), tag],
        };
        (file.field_span(field), cells)
    }

    fn constant(&mut self, file: &File, spec: &ast::ConstSpec) -> Row {
        let written = spec.typ.as_ref().map(|it| self.spelt(file, it)).unwrap_or_default();
        let values = Vec::from_iter(spec.values.iter().map(|value| self.spelt(file, value))).join(", ");
        let values = if values.is_empty() {
            values
        } else {
            format!("= {values}")
        };
        (
            spec_span(file, &spec.name, &spec.typ, &spec.values),
            vec![names(&spec.name), written, values],
        )
    }

    fn spelt(&mut self, file: &File, written: &Expression) -> String {
        let text = spelling(file, written);
        self.code.extend([&text, "\n"]);
        text
    }
}

type Row = (Span, Vec<String>);

/// What goes between a pair of brackets, but for the last line break.
fn table(file: &File, brackets: Span, rows: Vec<Row>) -> String {
    // The first is the rest of the opening line.
    let mut lines = vec![vec![String::new()]];
    let mut end = brackets.start + 1;
    for (span, cells) in rows.into_iter().chain([(Span::empty_at(brackets.end - 1), Vec::new())]) {
        let gap = Gap::read(&file.text()[end..span.start], true);
        if let Some(before) = lines.last_mut() {
            before.extend(gap.trailing);
            while before.pop_if(|cell| cell.is_empty()).is_some() {}
        }
        let is_first_blank = lines.len() == 1 && gap.lines.len() == 1;
        lines.extend(
            gap.lines
                .into_iter()
                .filter(|it| !(is_first_blank && it.is_empty()))
                .map(|line| vec![line]),
        );
        lines.push(cells);
        end = span.end;
    }
    let opening = lines.remove(0).join(" ");
    let mut aligned = align(&lines);
    while aligned.pop_if(|line| line.is_empty()).is_some() {}
    aligned.iter().fold(opening, |text, line| {
        text + if line.is_empty() { "\n" } else { "\n\t" } + line
    })
}

/// A type, with gofmt's spaces; anything else as it is.
pub(super) fn spelling(file: &File, written: &Expression) -> String {
    match written {
        Expression::Selector(it) => format!("{}.{}", spelling(file, &it.x), it.sel.name),
        Expression::TypePointer(it) => format!("*{}", spelling(file, &it.typ)),
        Expression::TypeSlice(it) => format!("[]{}", spelling(file, &it.typ)),
        Expression::TypeMap(it) => format!("map[{}]{}", spelling(file, &it.key), spelling(file, &it.val)),
        _ => with_tabs(file.span(written).of(file.text())),
    }
}

/// Each import is a path and an alias, which may be empty. gofmt has them in the order of their paths.
pub(super) fn import_lines<'a>(imports: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let line = |(path, alias)| {
        format!("{alias} {}", serde_json::Value::from(path))
            .trim_start()
            .to_owned()
    };
    BTreeSet::from_iter(imports).into_iter().map(line).collect()
}

fn names(names: &[ast::Ident]) -> String {
    Vec::from_iter(names.iter().map(|it| it.name.as_str())).join(", ")
}

/// gofmt puts a space after the slashes of a doc comment, unless it is a directive such as `//nolint:lll`.
fn spaced(comment: String) -> String {
    let is_directive = |text: &str| {
        let names_tool = text
            .split_once(':')
            .is_some_and(|(tool, _)| tool.bytes().all(|c| c.is_ascii_lowercase()));
        names_tool
            || ["line ", "extern ", "export "]
                .iter()
                .any(|word| text.starts_with(word))
    };
    match comment.strip_prefix("//") {
        Some(text) if !text.is_empty() && !text.starts_with([' ', '\t']) && !is_directive(text) => format!("// {text}"),
        _ => comment,
    }
}

/// Turns an indentation of spaces into tabs, unless a raw string may hold those spaces.
fn with_tabs(text: &str) -> String {
    let spaces = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let is_raw = text.lines().any(|line| line.matches('`').count() % 2 == 1);
    let step = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(spaces)
        .filter(|&count| count > 0)
        .min();
    let line = |line: &str| match step {
        _ if is_raw => line.to_owned(),
        Some(step) => ("\t".repeat(spaces(line) / step) + line.trim_start_matches(' '))
            .trim_end()
            .to_owned(),
        None => line.trim_end().to_owned(),
    };
    Vec::from_iter(text.lines().map(line)).join("\n")
}

pub(super) fn declaration_span(file: &File, declaration: &Declaration) -> Span {
    let closer = |brackets: Option<(usize, usize)>| brackets.map(|it| file.span_between(it));
    let last = match declaration {
        Declaration::Function(it) => {
            closer(it.body.as_ref().map(|body| body.pos)).or(Some(file.signature_span(&it.typ)))
        }
        Declaration::Type(it) => closer(it.pos1).or(it.specs.last().map(|spec| file.span(&spec.typ))),
        Declaration::Const(it) => {
            closer(it.pos1).or(it.specs.last().map(|it| spec_span(file, &it.name, &it.typ, &it.values)))
        }
        Declaration::Variable(it) => {
            closer(it.pos1).or(it.specs.last().map(|it| spec_span(file, &it.name, &it.typ, &it.values)))
        }
    };
    last.into_iter()
        .fold(file.token_span(keyword(declaration)), Span::cover)
}

fn spec_span(file: &File, names: &[ast::Ident], written: &Option<Expression>, values: &[Expression]) -> Span {
    let rest = written.iter().chain(values).map(|it| file.span(it));
    names
        .iter()
        .map(|name| file.token_span(name.pos))
        .chain(rest)
        .reduce(Span::cover)
        .unwrap_or_default()
}
