//! The grammar of a marker's arguments, with the oddities that it has in controller-gen v0.21.0.

use manifix_diagnostic::Span;
use serde_json::{Map, Value};

use super::scanner::{Scanner, Token};
use super::{Arguments, Kind, Marker, Parameter};
use crate::{MAX_NESTING, SyntaxError, quoted, unquote};

type Result<T> = std::result::Result<T, SyntaxError>;

/// A kind, or what a value of any kind has been guessed to be.
enum Shape {
    Bool,
    Int,
    Number,
    String,
    Any,
    List(Box<Shape>),
    Map,
}

impl From<Kind> for Shape {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Bool => Self::Bool,
            Kind::Int => Self::Int,
            Kind::Number => Self::Number,
            Kind::String => Self::String,
            Kind::Strings => Self::List(Box::new(Self::String)),
            Kind::Any => Self::Any,
            Kind::List => Self::List(Box::new(Self::Any)),
        }
    }
}

impl Marker<'_> {
    /// Reads the arguments. An error is one for which controller-gen fails; its span is in the file.
    pub fn parse(&self, arguments: Arguments) -> Result<Value> {
        let [whole, name] = self.names();
        let start = match arguments {
            Arguments::Named(_) if name.len() < whole.len() => 1 + name.len() + 1,
            _ => self.text.len() - self.value().len(),
        };
        let mut parser = Parser {
            text: self.text,
            scanner: Scanner::new(self.text, start),
            depth: 0,
        };
        parser.all(arguments).map_err(|error| {
            let span = if error.span.is_empty() {
                self.span
            } else {
                error.span.shifted(self.span.start)
            };
            SyntaxError { span, ..error }
        })
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    depth: usize,
}

impl Parser<'_> {
    fn all(&mut self, arguments: Arguments) -> Result<Value> {
        let value = match arguments {
            Arguments::None => Value::Null,
            Arguments::Single(_) if self.scanner.rest().is_empty() => {
                return Err(self.error("This marker needs `=` and a value."));
            }
            Arguments::Single(kind) => self.value(&kind.into(), false)?,
            Arguments::Named(parameters) => self.named(parameters)?,
        };
        if self.scanner.peek().is_none() {
            return Ok(value);
        }
        let message = match arguments {
            Arguments::None => "This marker takes no value.".into(),
            Arguments::Single(Kind::Bool | Kind::Int | Kind::Number) => {
                format!("{} is left over after the value.", quoted(self.scanner.rest()))
            }
            _ => format!(
                "{} is left over after the value. If it is all one string, quote it.",
                quoted(self.scanner.rest())
            ),
        };
        Err(SyntaxError::new(Span::new(self.scanner.at, self.text.len()), message))
    }

    fn named(&mut self, parameters: &[Parameter]) -> Result<Value> {
        let mut values = Map::new();
        while !self.scanner.rest().is_empty() {
            if !values.is_empty() {
                self.expect(Token::Char(','), "`,` between arguments")?;
            }
            self.expect(Token::Name, "the name of an argument")?;
            let name = self.scanner.written();
            let parameter = parameters
                .iter()
                .find(|parameter| parameter.name == name)
                .ok_or_else(|| {
                    let known: Vec<_> = parameters.iter().map(|parameter| quoted(parameter.name)).collect();
                    self.error(format!(
                        "This marker has no argument {}. It takes {}.",
                        quoted(name),
                        known.join(", ")
                    ))
                })?;
            self.expect(Token::Char('='), "`=`")?;
            values.insert(name.into(), self.value(&parameter.kind.into(), false)?);
        }
        match parameters
            .iter()
            .find(|parameter| parameter.is_required && !values.contains_key(parameter.name))
        {
            Some(missing) => Err(SyntaxError::new(
                Span::default(),
                format!("This marker needs the argument `{}`.", missing.name),
            )),
            None => Ok(values.into()),
        }
    }

    fn value(&mut self, shape: &Shape, is_item: bool) -> Result<Value> {
        match shape {
            Shape::Bool => {
                self.scanner.scan();
                self.scanner
                    .written()
                    .parse()
                    .map(Value::Bool)
                    .map_err(|_| self.expected("`true` or `false`"))
            }
            Shape::Int => self
                .signed()
                .parse::<i64>()
                .map(Value::from)
                .map_err(|_| self.expected("a whole number")),
            Shape::Number => {
                let number = self.signed().parse::<f64>().ok().filter(|number| number.is_finite());
                // By way of text, as Go does it: 2.0 becomes 2.
                number
                    .and_then(|number| number.to_string().parse().ok())
                    .ok_or_else(|| self.expected("a number"))
            }
            Shape::String => self.string().map(Value::String),
            Shape::Any => {
                let shape = self.guess()?;
                let is_list = !is_item && self.has_semicolon();
                self.value(&if is_list { Shape::List(Box::new(shape)) } else { shape }, false)
            }
            Shape::List(item) => self.nested(|parser| parser.list(item)),
            Shape::Map => self.nested(Self::map),
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(self.error(format!(
                "This value nests more than {MAX_NESTING} deep, which is past the limit."
            )));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// The next token, with its minus. A blank before the minus hides it from controller-gen.
    fn signed(&mut self) -> String {
        let sign = if self.scanner.rest().starts_with('-') { "-" } else { "" };
        self.scanner.at += sign.len();
        self.scanner.scan();
        format!("{sign}{}", self.scanner.written())
    }

    fn string(&mut self) -> Result<String> {
        let mut token = self.scanner.scan_text();
        if token == Token::String {
            let escape = "This string has an escape that Go does not know. Double the backslash, or use backticks.";
            return unquote(self.scanner.written()).ok_or_else(|| self.error(escape));
        }
        let start = self.scanner.span.start;
        while token != Token::UnclosedString {
            if matches!(self.scanner.peek(), None | Some(',' | ';' | ':' | '}')) {
                // controller-gen loses the last word of a bare string if a blank follows it.
                let last = self.scanner.span;
                return Ok(self.text[start..if self.scanner.at > last.end {
                    last.start
                } else {
                    last.end
                }]
                    .into());
            }
            token = self.scanner.scan_text();
        }
        Err(self.error("This string is never closed."))
    }

    fn list(&mut self, item: &Shape) -> Result<Value> {
        let mut items = Vec::new();
        if self.scanner.peek() == Some('{') {
            self.braced(|parser| parser.value(item, true).map(|value| items.push(value)))?;
            return Ok(items.into());
        }
        let is_over = |parser: &mut Self| matches!(parser.scanner.peek(), None | Some(',' | '}'));
        while !is_over(self) {
            items.push(self.value(item, true)?);
            if !is_over(self) {
                self.expect(Token::Char(';'), "`;` between items, or quotes around this one")?;
            }
        }
        Ok(items.into())
    }

    fn map(&mut self) -> Result<Value> {
        let mut entries = Map::new();
        self.braced(|parser| {
            let key = parser.string()?;
            parser.expect(Token::Char(':'), "`:` after the key")?;
            entries.insert(key, parser.value(&Shape::Any, false)?);
            Ok(())
        })?;
        Ok(entries.into())
    }

    fn braced(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(Token::Char('{'), "`{`")?;
        while !matches!(self.scanner.peek(), None | Some('}')) {
            read(self)?;
            if self.scanner.peek() != Some('}') {
                self.expect(Token::Char(','), "`,` or `}`")?;
            }
        }
        self.expect(Token::Char('}'), "`}`")
    }

    /// What the next value looks like. A list is typed by its first item.
    fn guess(mut self) -> Result<Shape> {
        let mut token = self.scanner.scan();
        if token == Token::Char('{') {
            let is_empty = self.scanner.peek() == Some('}');
            let first = self.nested(|parser| parser.guess())?;
            let has_key = matches!(first, Shape::String) && self.string().is_ok() && self.scanner.peek() == Some(':');
            return Ok(if is_empty || has_key {
                Shape::Map
            } else {
                Shape::List(Box::new(first))
            });
        }
        if matches!(self.scanner.written(), "true" | "false") {
            return Ok(Shape::Bool);
        }
        if token == Token::Char('-') {
            token = self.scanner.scan();
        }
        Ok(match token {
            Token::Int => Shape::Int,
            Token::Float => Shape::Number,
            _ => Shape::String,
        })
    }

    /// Whether a semicolon comes before the next comma.
    fn has_semicolon(mut self) -> bool {
        let mut tokens = std::iter::repeat_with(|| self.scanner.scan());
        tokens.find(|token| matches!(token, Token::End | Token::Char(',' | ';'))) == Some(Token::Char(';'))
    }

    fn expect(&mut self, token: Token, what: &str) -> Result<()> {
        if self.scanner.scan() == token {
            Ok(())
        } else {
            Err(self.expected(what))
        }
    }

    fn expected(&self, what: &str) -> SyntaxError {
        match self.scanner.written() {
            "" => self.error(format!("Expected {what}, but the marker ends.")),
            found => self.error(format!("Expected {what}, but found {}.", quoted(found))),
        }
    }

    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.scanner.span, message)
    }
}
