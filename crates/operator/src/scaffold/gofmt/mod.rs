//! Formats the user's types and constants as gofmt would. In functions and variables, it changes only the indentation.

mod columns;
mod imports;
mod trivia;

use manifix_diagnostic::Span;
use manifix_go::File;
use manifix_go::ast::{self, Declaration, Expression};

pub(super) use imports::{ImportSpec, import_lines};

use super::declarations::{declaration_span, value_spec_span};
use trivia::Trivia;

/// A formatted file, without its package clause and its imports. An entry of `header` or `body` may span several lines.
pub(super) struct FormattedFile {
    /// The comments above the package clause.
    pub(super) header: Vec<String>,
    pub(super) body: Vec<String>,
    /// The parts of the body that may name a package: types and values, but not field names, tags or doc comments.
    pub(super) code: String,
}

pub(super) fn format_file(file: &File) -> FormattedFile {
    let mut formatter = Formatter {
        file,
        items: Vec::new(),
        code: String::new(),
    };
    for declaration in file.declarations() {
        formatter.add_declaration(declaration);
    }
    // An empty item at the end collects the comments after the last declaration.
    formatter.add_item(Span::empty_at(file.text().len()), String::new());

    let mut header = Vec::new();
    let mut body: Vec<String> = Vec::new();
    let mut previous_end = 0;
    for item in formatter.items {
        let between = &file.text()[previous_end..item.span.start];
        let is_first = previous_end == 0;
        let mut trivia = if is_first {
            Trivia::at_file_start(between)
        } else {
            Trivia::after_code(between)
        };
        if is_first
            && file.package_name().is_some()
            && let Some(count) = trivia.lines_before_first_word
        {
            header = trivia.lines.drain(..count).collect();
        }
        if let Some(comment) = trivia.trailing
            && let Some(previous) = body.last_mut()
        {
            previous.extend([" ", &comment]);
        }
        body.push(String::new());
        body.extend(trivia.lines.into_iter().map(format_doc_comment));
        body.push(item.text);
        previous_end = item.span.end;
    }
    FormattedFile {
        header,
        body,
        code: formatter.code,
    }
}

struct Formatter<'a> {
    file: &'a File<'a>,
    items: Vec<Item>,
    /// Becomes [`FormattedFile::code`].
    code: String,
}

/// A declaration, or one type of a `type (…)` group.
struct Item {
    /// Where it is in the unformatted text.
    span: Span,
    text: String,
}

/// A field or a constant, in the cells that gofmt aligns.
struct Row {
    /// Where it is in the unformatted text.
    span: Span,
    cells: Vec<String>,
}

impl Formatter<'_> {
    fn add_item(&mut self, span: Span, text: String) {
        self.items.push(Item { span, text });
    }

    fn add_declaration(&mut self, declaration: &Declaration) {
        let file = self.file;
        let span = declaration_span(file, declaration);
        match declaration {
            // Each type of a group becomes a declaration of its own.
            Declaration::Type(group) => {
                for spec in &group.specs {
                    let start = if group.pos1.is_some() {
                        spec.name.pos
                    } else {
                        group.pos0
                    };
                    let text = self.type_declaration(spec);
                    self.add_item(file.token_span(start).cover(file.span(&spec.typ)), text);
                }
            }
            Declaration::Const(ast::Decl {
                pos1: Some(parentheses),
                specs,
                ..
            }) => {
                let mut rows = Vec::new();
                for spec in specs {
                    rows.push(self.constant_row(spec));
                }
                let block = format_block(file, file.span_between(*parentheses), rows);
                self.add_item(span, format!("const ({block}\n)"));
            }
            _ => {
                let text = span.of(file.text());
                self.code.extend([text, "\n"]);
                self.add_item(span, indent_with_tabs(text));
            }
        }
    }

    fn type_declaration(&mut self, spec: &ast::TypeSpec) -> String {
        let file = self.file;
        let parameters = match spec.params.pos {
            Some(brackets) => file.span_between(brackets).of(file.text()),
            None => "",
        };
        let equals = if spec.alias { "= " } else { "" };
        let definition = match &spec.typ {
            Expression::TypeStruct(body) => {
                let mut rows = Vec::new();
                for field in &body.fields {
                    rows.push(self.field_row(field));
                }
                let block = format_block(file, file.span_between(body.pos), rows);
                format!("struct {{{block}\n}}")
            }
            other => self.expression(other),
        };
        format!("type {}{parameters} {equals}{definition}", spec.name.name)
    }

    /// The cells are those that gofmt makes. An empty one keeps a tag or a comment in the column of the others.
    fn field_row(&mut self, field: &ast::Field) -> Row {
        let file = self.file;
        let field_type = self.expression(&field.typ);
        let tag = field
            .tag
            .as_ref()
            .map(|tag| file.token_span(tag.pos).of(file.text()).to_owned());
        let is_embedded = field.name.is_empty();
        let cells = match tag {
            _ if is_embedded => vec![field_type, tag.unwrap_or_default()],
            None => vec![join_names(&field.name), field_type],
            Some(tag) => vec![join_names(&field.name), field_type, String::new(), tag],
        };
        Row {
            span: file.field_span(field),
            cells,
        }
    }

    fn constant_row(&mut self, spec: &ast::ConstSpec) -> Row {
        let annotation = match &spec.typ {
            Some(annotation) => self.expression(annotation),
            None => String::new(),
        };
        let mut initializer = String::new();
        for value in &spec.values {
            initializer += if initializer.is_empty() { "= " } else { ", " };
            initializer += &self.expression(value);
        }
        Row {
            span: value_spec_span(self.file, &spec.name, spec.typ.as_ref(), &spec.values),
            cells: vec![join_names(&spec.name), annotation, initializer],
        }
    }

    /// Formats an expression, and records it in `code`.
    fn expression(&mut self, expression: &Expression) -> String {
        let text = format_expression(self.file, expression);
        self.code.extend([&text, "\n"]);
        text
    }
}

/// What goes between a pair of brackets, without the last line break: the rows, aligned, and the comments among them.
fn format_block(file: &File, brackets: Span, mut rows: Vec<Row>) -> String {
    // An empty row at the closing bracket collects the comments after the last real one.
    rows.push(Row {
        span: Span::empty_at(brackets.end - 1),
        cells: Vec::new(),
    });
    // The first line is what follows the opening bracket. Its empty cell puts a space before a comment there.
    let mut lines = vec![vec![String::new()]];
    let mut previous_end = brackets.start + 1;
    for row in rows {
        let mut trivia = Trivia::after_code(&file.text()[previous_end..row.span.start]);
        if let Some(previous) = lines.last_mut() {
            previous.extend(trivia.trailing);
            trim_empty_end(previous);
        }
        // gofmt drops a blank line after the opening bracket, unless a comment follows it.
        if lines.len() == 1 && trivia.lines == [""] {
            trivia.lines.clear();
        }
        lines.extend(trivia.lines.into_iter().map(|line| vec![line]));
        lines.push(row.cells);
        previous_end = row.span.end;
    }

    let mut text = lines.remove(0).join(" ");
    let mut aligned = columns::align(&lines);
    trim_empty_end(&mut aligned);
    for line in aligned {
        text.push('\n');
        if !line.is_empty() {
            text.extend(["\t", &line]);
        }
    }
    text
}

fn trim_empty_end(texts: &mut Vec<String>) {
    while texts.last().is_some_and(String::is_empty) {
        texts.pop();
    }
}

/// A type gets gofmt's spacing. Any other expression keeps its own.
pub(super) fn format_expression(file: &File, expression: &Expression) -> String {
    let format_part = |part| format_expression(file, part);
    match expression {
        Expression::Selector(selector) => format!("{}.{}", format_part(&selector.x), selector.sel.name),
        Expression::TypePointer(pointer) => format!("*{}", format_part(&pointer.typ)),
        Expression::TypeSlice(slice) => format!("[]{}", format_part(&slice.typ)),
        Expression::TypeMap(map) => format!("map[{}]{}", format_part(&map.key), format_part(&map.val)),
        _ => indent_with_tabs(file.span(expression).of(file.text())),
    }
}

fn join_names(identifiers: &[ast::Ident]) -> String {
    let names: Vec<&str> = identifiers.iter().map(|identifier| identifier.name.as_str()).collect();
    names.join(", ")
}

/// gofmt puts a space after the slashes of a doc comment, unless it is a directive.
fn format_doc_comment(comment: String) -> String {
    match comment.strip_prefix("//") {
        Some(text) if !text.is_empty() && !text.starts_with([' ', '\t']) && !is_directive(text) => format!("// {text}"),
        _ => comment,
    }
}

/// Whether the text after a comment's slashes is meant for a tool, as `nolint:lll` is.
fn is_directive(text: &str) -> bool {
    let names_tool = text
        .split_once(':')
        .is_some_and(|(tool, _)| tool.bytes().all(|byte| byte.is_ascii_lowercase()));
    names_tool
        || ["line ", "extern ", "export "]
            .iter()
            .any(|word| text.starts_with(word))
}

/// Turns an indentation of spaces into tabs, and trims the end of each line. The smallest indentation becomes one tab.
fn indent_with_tabs(text: &str) -> String {
    // The spaces may be part of a raw string.
    let has_multiline_raw_string = text.lines().any(|line| line.matches('`').count() % 2 == 1);
    if has_multiline_raw_string {
        let lines: Vec<&str> = text.lines().collect();
        return lines.join("\n");
    }

    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let code_lines = text.lines().filter(|line| !line.trim().is_empty());
    let spaces_per_tab = code_lines
        .map(indentation)
        .filter(|&spaces| spaces > 0)
        .min()
        .unwrap_or(1);
    let mut lines = Vec::new();
    for line in text.lines() {
        let tabs = "\t".repeat(indentation(line) / spaces_per_tab);
        let indented = tabs + line.trim_start_matches(' ');
        lines.push(indented.trim_end().to_owned());
    }
    lines.join("\n")
}
