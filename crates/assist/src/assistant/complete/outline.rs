//! A piece of YAML that is yet to be laid out.

use manifix_yaml::{Spacing, emit};

#[derive(Clone)]
pub(super) enum Outline {
    /// As it is to be written.
    Literal(String),
    /// A placeholder and the example that it starts with. Equal examples are edited together.
    Blank(String),
    List(Vec<Outline>),
    /// Without entries, it leaves a blank for the first.
    Map(Vec<(String, Outline)>),
}

impl Outline {
    pub(super) fn blank() -> Self {
        Self::Blank(String::new())
    }

    /// The keys of a map, or of a list's first item.
    pub(super) fn keys(&self) -> Vec<&str> {
        match self {
            Self::Map(entries) => entries.iter().map(|(key, _)| key.as_str()).collect(),
            Self::List(items) => items.first().map(Self::keys).unwrap_or_default(),
            Self::Literal(_) | Self::Blank(_) => Vec::new(),
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub(super) fn without(mut self, is_unwanted: impl Fn(&str) -> bool) -> Self {
        if let Self::Map(entries) = &mut self {
            entries.retain(|(key, _)| !is_unwanted(key));
        }
        self
    }
}

/// Where an outline starts, and the style that it follows.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) spacing: Spacing,
    /// The indentation of the first line.
    pub(super) margin: usize,
    pub(super) column: usize,
}

impl Pen {
    /// The outline as plain text, and as a snippet.
    pub(super) fn write(self, outline: &Outline) -> (String, String) {
        let mut page = Page {
            pen: self,
            plain: String::new(),
            snippet: String::new(),
            examples: Vec::new(),
        };
        page.outline(outline, self.column);
        (page.plain, page.snippet)
    }
}

struct Page<'a> {
    pen: Pen,
    plain: String,
    snippet: String,
    /// Of each placeholder so far.
    examples: Vec<&'a str>,
}

impl<'a> Page<'a> {
    fn outline(&mut self, outline: &'a Outline, column: usize) {
        match outline {
            Outline::Literal(text) => self.literal(text),
            // A placeholder cannot hold a brace.
            Outline::Blank(example) if example.contains(['{', '}']) => self.literal(example),
            Outline::Blank(example) => self.blank(example),
            Outline::Map(entries) if entries.is_empty() => self.blank(""),
            Outline::Map(entries) => self.lines(entries, column, |page, (key, value)| page.entry(key, value, column)),
            Outline::List(items) => self.lines(items, column, |page, item| {
                page.literal("- ");
                page.outline(item, column + 2);
            }),
        }
    }

    fn lines<T>(&mut self, parts: &'a [T], column: usize, write: impl Fn(&mut Self, &'a T)) {
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                self.new_line(column);
            }
            write(self, part);
        }
    }

    fn entry(&mut self, key: &str, value: &'a Outline, mut column: usize) {
        self.literal(&(emit::string(key) + ":"));
        match value {
            Outline::Map(_) => column += self.pen.spacing.step,
            Outline::List(_) => column += self.pen.spacing.list_step,
            Outline::Literal(_) | Outline::Blank(_) => {
                self.literal(" ");
                return self.outline(value, column);
            }
        }
        self.new_line(column);
        self.outline(value, column);
    }

    fn literal(&mut self, text: &str) {
        self.plain += text;
        self.snippet += &text.replace('{', "\\{").replace('}', "\\}");
    }

    fn blank(&mut self, example: &'a str) {
        let twin = self
            .examples
            .iter()
            .position(|&other| other == example && !example.is_empty());
        let number = 1 + twin.unwrap_or(self.examples.len());
        self.examples.extend(twin.is_none().then_some(example));
        self.plain += example;
        self.snippet += &format!("${{{number}:{example}}}");
    }

    fn new_line(&mut self, column: usize) {
        self.plain += &format!("{}{}", self.pen.spacing.newline, " ".repeat(column));
        self.snippet += &format!("\n{}", " ".repeat(column - self.pen.margin));
    }
}
