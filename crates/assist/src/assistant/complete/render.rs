//! Lays a template out as text, in the style of the file that it goes into.

use manifix_yaml::{Spacing, emit};

use super::template::Template;

/// Where a template starts, and the style that it follows.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) spacing: Spacing,
    /// The indentation of the line on which it starts.
    pub(super) line_indent: usize,
    pub(super) start_column: usize,
}

/// The two forms of a [`Completion`](crate::answer::Completion)'s text.
#[derive(Default)]
pub(super) struct Rendered {
    pub(super) plain: String,
    pub(super) snippet: String,
}

pub(super) fn render(template: &Template, layout: Layout) -> Rendered {
    let mut writer = Writer {
        layout,
        out: Rendered::default(),
        placeholders: Vec::new(),
    };
    writer.write_template(template, layout.start_column);
    writer.out
}

struct Writer<'a> {
    layout: Layout,
    out: Rendered,
    /// The example of each placeholder so far, in the order of their numbers.
    placeholders: Vec<&'a str>,
}

impl<'a> Writer<'a> {
    /// Writes from the current position, and starts any further lines at `column`.
    fn write_template(&mut self, template: &'a Template, column: usize) {
        match template {
            Template::Literal(text) => self.write_literal(text),
            // In a snippet, a placeholder cannot hold a brace.
            Template::Placeholder(example) if example.contains(['{', '}']) => self.write_literal(example),
            Template::Placeholder(example) => self.write_placeholder(example),
            Template::Map(entries) if entries.is_empty() => self.write_placeholder(""),
            Template::Map(entries) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    if index > 0 {
                        self.start_line(column);
                    }
                    self.write_entry(key, value, column);
                }
            }
            Template::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        self.start_line(column);
                    }
                    self.write_literal("- ");
                    self.write_template(item, column + "- ".len());
                }
            }
        }
    }

    fn write_entry(&mut self, key: &str, value: &'a Template, column: usize) {
        self.write_literal(&emit::string(key));
        self.write_literal(":");
        let step = match value {
            Template::Map(_) => self.layout.spacing.step,
            Template::List(_) => self.layout.spacing.list_step,
            Template::Literal(_) | Template::Placeholder(_) => {
                self.write_literal(" ");
                self.write_template(value, column);
                return;
            }
        };
        self.start_line(column + step);
        self.write_template(value, column + step);
    }

    fn write_literal(&mut self, text: &str) {
        self.out.plain += text;
        self.out.snippet += &text.replace('{', "\\{").replace('}', "\\}");
    }

    fn write_placeholder(&mut self, example: &'a str) {
        let number = self.placeholder_number(example);
        self.out.plain += example;
        self.out.snippet += &format!("${{{number}:{example}}}");
    }

    /// Numbers count from 1. Placeholders with the same example share one, unless the example is empty.
    fn placeholder_number(&mut self, example: &'a str) -> usize {
        if !example.is_empty()
            && let Some(index) = self.placeholders.iter().position(|&other| other == example)
        {
            return index + 1;
        }
        self.placeholders.push(example);
        self.placeholders.len()
    }

    fn start_line(&mut self, column: usize) {
        self.out.plain += self.layout.spacing.newline;
        self.out.plain += &" ".repeat(column);
        // CodeMirror adds the first line's indentation to each line of a snippet.
        self.out.snippet.push('\n');
        self.out.snippet += &" ".repeat(column - self.layout.line_indent);
    }
}
