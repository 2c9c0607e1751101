//! Parses a marker's arguments, with the same quirks as controller-gen v0.23.0.

use manifix_diagnostic::Span;
use manifix_diagnostic::wording::backticked;
use serde_json::{Map, Value};

use super::scanner::{Scanner, Token};
use super::{Arguments, Kind, Parameter};
use crate::error::SyntaxError;
use crate::literal::unquote;
use crate::nesting::MAX_NESTING;

type Result<T> = std::result::Result<T, SyntaxError>;

const VALUE_ENDS: &[char] = &[',', ';', '}'];
const KEY_ENDS: &[char] = &[',', ';', '}', ':'];

/// Parses `marker` from the offset `start` on. The span of an error is in `marker`, and is empty if it is at no token.
pub(super) fn parse(marker: &str, start: usize, arguments: Arguments) -> Result<Value> {
    let mut parser = Parser {
        text: marker,
        scanner: Scanner::new(marker, start),
        depth: 0,
    };
    let value = match arguments {
        Arguments::None => Value::Null,
        Arguments::Single(_) if parser.scanner.rest().is_empty() => {
            return Err(parser.error("This marker needs `=` and a value."));
        }
        Arguments::Single(kind) => parser.parse_value(&kind.into())?,
        Arguments::Named(parameters) => parser.parse_named(parameters)?,
    };
    parser.expect_end(arguments)?;
    Ok(value)
}

/// A declared [`Kind`], or what a value of [`Kind::Any`] has been inferred to be.
enum ValueType {
    Bool,
    Int,
    Number,
    String,
    Any,
    List(Box<ValueType>),
    Map,
}

impl From<Kind> for ValueType {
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

/// The methods that take `self` by value look ahead in a copy, and consume nothing.
#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    /// How many lists and maps are open.
    depth: usize,
}

impl Parser<'_> {
    /// Parses `a=1,b=2`.
    fn parse_named(&mut self, parameters: &[Parameter]) -> Result<Value> {
        let mut values = Map::new();
        while !self.scanner.rest().is_empty() {
            if !values.is_empty() {
                self.expect(Token::Char(','), "`,` between arguments")?;
            }
            self.expect(Token::Name, "the name of an argument")?;
            let name = self.scanner.token_text();
            let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) else {
                let known: Vec<String> = parameters.iter().map(|parameter| backticked(parameter.name)).collect();
                let message = format!(
                    "This marker has no argument {}. It takes {}.",
                    backticked(name),
                    known.join(", ")
                );
                return Err(self.error(message));
            };
            self.expect(Token::Char('='), "`=`")?;
            let value = self.parse_value(&parameter.kind.into())?;
            values.insert(name.into(), value);
        }
        for parameter in parameters {
            if parameter.is_required && !values.contains_key(parameter.name) {
                let message = format!("This marker needs the argument `{}`.", parameter.name);
                return Err(SyntaxError::new(Span::default(), message));
            }
        }
        Ok(Value::Object(values))
    }

    fn parse_value(&mut self, value_type: &ValueType) -> Result<Value> {
        match value_type {
            ValueType::Bool => self.parse_bool(),
            ValueType::Int => self.parse_int(),
            ValueType::Number => self.parse_number(),
            ValueType::String => self.parse_string(VALUE_ENDS).map(Value::String),
            ValueType::Any => {
                let mut inferred = self.infer_type()?;
                if self.has_semicolon_before_comma() {
                    inferred = ValueType::List(Box::new(inferred));
                }
                self.parse_value(&inferred)
            }
            ValueType::List(item_type) => self.nested(|parser| parser.parse_list(item_type)),
            ValueType::Map => self.nested(Self::parse_map),
        }
    }

    /// A semicolon after an item separates it from the next one, and so does not make it a list.
    fn parse_item(&mut self, item_type: &ValueType) -> Result<Value> {
        match item_type {
            ValueType::Any => {
                let inferred = self.infer_type()?;
                self.parse_value(&inferred)
            }
            _ => self.parse_value(item_type),
        }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            let message = format!("This value nests more than {MAX_NESTING} deep, which is past the limit.");
            return Err(self.error(message));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    fn parse_bool(&mut self) -> Result<Value> {
        self.scanner.scan();
        match self.scanner.token_text() {
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            _ => Err(self.unexpected("`true` or `false`")),
        }
    }

    fn parse_int(&mut self) -> Result<Value> {
        match self.scan_signed().parse::<i64>() {
            Ok(number) => Ok(number.into()),
            Err(_) => Err(self.unexpected("a whole number")),
        }
    }

    fn parse_number(&mut self) -> Result<Value> {
        // The number is printed and parsed again so that, as in Go's JSON, 2.0 becomes 2.
        if let Ok(number) = self.scan_signed().parse::<f64>()
            && number.is_finite()
            && let Ok(value) = number.to_string().parse()
        {
            return Ok(value);
        }
        Err(self.unexpected("a number"))
    }

    /// The text of the next token, with its minus. controller-gen does not see a minus that has a space before it.
    fn scan_signed(&mut self) -> String {
        let sign = if self.scanner.eat_minus() { "-" } else { "" };
        self.scanner.scan();
        format!("{sign}{}", self.scanner.token_text())
    }

    /// A bare string runs up to the next of `ends`.
    fn parse_string(&mut self, ends: &[char]) -> Result<String> {
        let mut token = self.scanner.scan_without_numbers();
        if token == Token::String {
            let bad_escape = "This string has an escape that Go does not know. Double the backslash, or use backticks.";
            return unquote(self.scanner.token_text()).ok_or_else(|| self.error(bad_escape));
        }

        let start = self.scanner.token_span().start;
        while token != Token::UnclosedString {
            if self.is_at_end_or(ends) {
                // controller-gen loses the last token of a bare string if a space follows it.
                let last_token = self.scanner.token_span();
                let is_followed_by_space = self.scanner.offset() > last_token.end;
                let end = if is_followed_by_space {
                    last_token.start
                } else {
                    last_token.end
                };
                return Ok(self.text[start..end].to_owned());
            }
            token = self.scanner.scan_without_numbers();
        }
        Err(self.error("This string is never closed."))
    }

    /// Parses `{a,b}` or `a;b`.
    fn parse_list(&mut self, item_type: &ValueType) -> Result<Value> {
        let mut items = Vec::new();
        if self.scanner.skip_spaces_and_peek() == Some('{') {
            self.parse_braces(|parser| {
                items.push(parser.parse_item(item_type)?);
                Ok(())
            })?;
            return Ok(Value::Array(items));
        }
        while !self.is_at_end_of_bare_list() {
            items.push(self.parse_item(item_type)?);
            if !self.is_at_end_of_bare_list() {
                self.expect(Token::Char(';'), "`;` between items, or quotes around this one")?;
            }
        }
        Ok(Value::Array(items))
    }

    fn is_at_end_of_bare_list(&mut self) -> bool {
        self.is_at_end_or(&[',', '}'])
    }

    fn is_at_end_or(&mut self, ends: &[char]) -> bool {
        self.scanner
            .skip_spaces_and_peek()
            .is_none_or(|next| ends.contains(&next))
    }

    /// Parses `{a: 1, b: 2}`.
    fn parse_map(&mut self) -> Result<Value> {
        let mut entries = Map::new();
        self.parse_braces(|parser| {
            let key = parser.parse_string(KEY_ENDS)?;
            parser.expect(Token::Char(':'), "`:` after the key")?;
            let value = parser.parse_value(&ValueType::Any)?;
            entries.insert(key, value);
            Ok(())
        })?;
        Ok(Value::Object(entries))
    }

    /// Parses a pair of braces, with commas between the elements in them.
    fn parse_braces(&mut self, mut parse_element: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(Token::Char('{'), "`{`")?;
        while !matches!(self.scanner.skip_spaces_and_peek(), None | Some('}')) {
            parse_element(self)?;
            if self.scanner.skip_spaces_and_peek() != Some('}') {
                self.expect(Token::Char(','), "`,` or `}`")?;
            }
        }
        self.expect(Token::Char('}'), "`}`")
    }

    /// Infers the type of the next value from its first tokens. A list gets the type of its first item.
    fn infer_type(mut self) -> Result<ValueType> {
        let mut token = self.scanner.scan();
        if token == Token::Char('{') {
            return self.infer_type_in_braces();
        }
        if matches!(self.scanner.token_text(), "true" | "false") {
            return Ok(ValueType::Bool);
        }
        if token == Token::Char('-') {
            token = self.scanner.scan();
        }
        let written = self.scanner.token_text();
        // A number with more after it, such as `100Mi`, is a string. So is one that Go cannot scan, such as `08`.
        let is_whole_value = self.is_at_end_or(VALUE_ENDS);
        let is_bad_octal = written.starts_with('0') && written.contains(['8', '9']);
        Ok(match token {
            Token::Int if is_whole_value && !is_bad_octal => ValueType::Int,
            Token::Float if is_whole_value && written.parse::<f64>().is_ok() => ValueType::Number,
            _ => ValueType::String,
        })
    }

    /// Tells a map from a list, just after its opening brace.
    fn infer_type_in_braces(mut self) -> Result<ValueType> {
        let is_empty = self.scanner.skip_spaces_and_peek() == Some('}');
        let first_type = self.nested(|parser| parser.infer_type())?;
        if is_empty || (matches!(first_type, ValueType::String) && self.is_at_key()) {
            return Ok(ValueType::Map);
        }
        Ok(ValueType::List(Box::new(first_type)))
    }

    /// Whether a string and a colon come next.
    fn is_at_key(mut self) -> bool {
        let key = self.parse_string(KEY_ENDS);
        key.is_ok() && self.scanner.skip_spaces_and_peek() == Some(':')
    }

    fn has_semicolon_before_comma(mut self) -> bool {
        loop {
            match self.scanner.scan() {
                Token::Char(';') => return true,
                Token::Char(',') | Token::End => return false,
                _ => {}
            }
        }
    }

    fn expect(&mut self, token: Token, expected: &str) -> Result<()> {
        if self.scanner.scan() != token {
            return Err(self.unexpected(expected));
        }
        Ok(())
    }

    fn expect_end(&mut self, arguments: Arguments) -> Result<()> {
        if self.scanner.skip_spaces_and_peek().is_none() {
            return Ok(());
        }
        let rest = backticked(self.scanner.rest());
        let message = match arguments {
            Arguments::None => "This marker takes no value.".into(),
            Arguments::Single(Kind::Bool | Kind::Int | Kind::Number) => format!("{rest} is left over after the value."),
            _ => format!("{rest} is left over after the value. If it is all one string, quote it."),
        };
        Err(SyntaxError::new(
            Span::new(self.scanner.offset(), self.text.len()),
            message,
        ))
    }

    /// An error at the last token, in whose place `expected` should have been.
    fn unexpected(&self, expected: &str) -> SyntaxError {
        match self.scanner.token_text() {
            "" => self.error(format!("Expected {expected}, but the marker ends.")),
            found => self.error(format!("Expected {expected}, but found {}.", backticked(found))),
        }
    }

    /// An error at the last token.
    fn error(&self, message: impl Into<String>) -> SyntaxError {
        SyntaxError::new(self.scanner.token_span(), message)
    }
}
