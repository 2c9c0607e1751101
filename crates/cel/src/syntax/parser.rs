//! Parses tokens by recursive descent, and stops at the first fault.

use manifix_diagnostic::Span;

use super::lexer::{Token, TokenKind, tokenize};
use super::macros;
use super::tree::{Call, Connective, Element, Expr, Kind, Select, SelectMode, Word};
use crate::Value;
use crate::error::{Error, ErrorKind, SyntaxError};
use crate::escaping::is_reserved;

/// How deep brackets and choices may nest, because the parser recurses for each. A deeper expression is not checked.
const MAX_DEPTH: usize = 50;

/// The same for the tree, which every later step walks by recursion. A run of `&&` or `||` is one level of it.
const MAX_HEIGHT: usize = 100;

/// The server refuses an expression of more characters than this. One of more bytes is not checked.
const MAX_BYTES: usize = 100_000;

/// The binary operators other than `&&` and `||`, from the loosest to the tightest.
const PRECEDENCE: [&[&str]; 3] = [&["==", "!=", "<", "<=", ">", ">=", "in"], &["+", "-"], &["*", "/", "%"]];

/// The names with a dot that are not a field of something, beside those under `google.protobuf`.
const DOTTED_NAMES: [&str; 4] = ["authorizer.requestResource", "google.protobuf", "net.CIDR", "net.IP"];

type Parsed<T = Expr> = Result<T, Error>;

pub(crate) fn parse(source: &str) -> Parsed {
    let whole = Span::new(0, source.len());
    if source.len() > MAX_BYTES {
        return Err(Error::new(whole, ErrorKind::Unsupported));
    }
    let mut parser = Parser {
        source,
        tokens: tokenize(source),
        position: 0,
        depth: 0,
        node_count: 0,
    };
    if parser.tokens.is_empty() {
        return Err(Error::syntax(whole, SyntaxError::Empty));
    }
    let root = parser.expression()?;
    if parser.position < parser.tokens.len() {
        return Err(parser.unexpected());
    }
    Ok(root)
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    position: usize,
    depth: usize,
    node_count: usize,
}

impl Parser<'_> {
    fn expression(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Error::new(self.last_span(), ErrorKind::Unsupported));
        }
        let mut expression = self.logic(Connective::Or)?;
        if let Some(mark) = self.eat("?") {
            let if_true = self.logic(Connective::Or)?;
            if self.eat(":").is_none() {
                return Err(Error::syntax(mark, SyntaxError::MissingElse));
            }
            let if_false = self.expression()?;
            expression = self.operation("?:", mark, vec![expression, if_true, if_false])?;
        }
        self.depth -= 1;
        Ok(expression)
    }

    fn logic(&mut self, connective: Connective) -> Parsed {
        let mut operands = Vec::new();
        loop {
            let (operand, symbol) = match connective {
                Connective::Or => (self.logic(Connective::And)?, "||"),
                Connective::And => (self.binary(0)?, "&&"),
            };
            let is_last = self.eat(symbol).is_none();
            if is_last && operands.is_empty() {
                return Ok(operand);
            }
            operands.push(operand);
            if is_last {
                return self.node(operands[0].span, Kind::Logic(connective, operands));
            }
        }
    }

    /// An operand, with the operators after it whose level in [`PRECEDENCE`] is at least `min_level`.
    fn binary(&mut self, min_level: usize) -> Parsed {
        let mut left = self.unary()?;
        while let Some(symbol) = self.symbol_at(self.position)
            && let Some(level) = PRECEDENCE.iter().position(|operators| operators.contains(&symbol))
            && level >= min_level
        {
            let operator = self.word();
            let right = self.binary(level + 1)?;
            left = self.operation(&operator.text, operator.span, vec![left, right])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed {
        let symbol = match self.symbol_at(self.position) {
            Some("!") => "!",
            Some("-") if !self.is_at_negative_number() => "-",
            _ => return self.member(),
        };
        let first = self.tokens[self.position].span;
        let mut count = 0;
        while self.eat(symbol).is_some() {
            count += 1;
        }
        let operand = self.member()?;
        // The server drops pairs of them without looking at the operand's type.
        if count % 2 == 0 {
            return Ok(operand);
        }
        self.operation(symbol, first, vec![operand])
    }

    fn member(&mut self) -> Parsed {
        let mut operand = self.primary()?;
        loop {
            if self.eat(".").is_some() {
                operand = self.field_or_method(operand)?;
            } else if let Some(opening) = self.eat("[") {
                let operator = if self.eat("?").is_some() { "[?]" } else { "[]" };
                let index = self.expression()?;
                self.close(opening, "]")?;
                operand = self.operation(operator, opening.cover(self.last_span()), vec![operand, index])?;
            } else {
                return Ok(operand);
            }
        }
    }

    fn field_or_method(&mut self, operand: Expr) -> Parsed {
        let start = operand.span;
        let mode = match self.eat("?") {
            Some(_) => SelectMode::Optional,
            None => SelectMode::Plain,
        };
        let field = self.identifier()?;
        if mode == SelectMode::Plain {
            if let Some(opening) = self.eat("(") {
                return self.call(field, Some(operand), opening);
            }
            if let Kind::Name(prefix) = &operand.kind {
                let dotted = format!("{prefix}.{}", field.text);
                if prefix == "google.protobuf" || DOTTED_NAMES.contains(&dotted.as_str()) {
                    return self.node(start, Kind::Name(dotted));
                }
            }
        }
        self.node(start, Kind::Select(Box::new(Select { operand, field, mode })))
    }

    fn primary(&mut self) -> Parsed {
        if let Some(opening) = self.eat("(") {
            let mut inner = self.expression()?;
            self.close(opening, ")")?;
            inner.span = opening.cover(self.last_span());
            return Ok(inner);
        }
        if let Some(opening) = self.eat("[") {
            let items = self.members(opening, "]", Self::list_item)?;
            return self.node(opening, Kind::List(items));
        }
        if let Some(opening) = self.eat("{") {
            let entries = self.members(opening, "}", |parser| parser.entry(Self::expression))?;
            return self.node(opening, Kind::Map(entries));
        }
        match self.literal()? {
            Some(literal) => Ok(literal),
            None => self.named(),
        }
    }

    fn literal(&mut self) -> Parsed<Option<Expr>> {
        let sign = if self.is_at_negative_number() {
            self.eat("-")
        } else {
            None
        };
        let Some(token) = self.tokens.get(self.position) else {
            return Ok(None);
        };
        let span = token.span.cover(sign.unwrap_or(token.span));
        let value = match &token.kind {
            TokenKind::Literal(Value::Double(number)) if sign.is_some() => Value::Double(-number),
            TokenKind::Literal(value) => value.clone(),
            &TokenKind::Integer(magnitude) => {
                let number = i128::from(magnitude) * if sign.is_some() { -1 } else { 1 };
                let out_of_range = |_| Error::syntax(span, SyntaxError::NumberOutOfRange);
                Value::Int(number.try_into().map_err(out_of_range)?)
            }
            _ => return Ok(None),
        };
        self.position += 1;
        self.node(span, Kind::Literal(value)).map(Some)
    }

    /// A variable, a call of a function, or a struct.
    fn named(&mut self) -> Parsed {
        // A leading dot asks for the outermost scope, which is the only one that Kubernetes has.
        self.eat(".");
        let mut name = self.identifier()?;
        if self.is_in_name_of_struct() {
            while self.eat(".").is_some() {
                let part = self.identifier()?;
                name.text += &format!(".{}", part.text);
                name.span = name.span.cover(part.span);
            }
            let opening = self.word().span;
            let fields = self.members(opening, "}", |parser| parser.entry(Self::identifier))?;
            return self.node(name.span, Kind::Struct(name, fields));
        }
        if is_reserved(&name.text) {
            return Err(Error::syntax(name.span, SyntaxError::ReservedWord));
        }
        match self.eat("(") {
            Some(opening) => self.call(name, None, opening),
            None => self.node(name.span, Kind::Name(name.text)),
        }
    }

    fn call(&mut self, function: Word, receiver: Option<Expr>, opening: Span) -> Parsed {
        let start = receiver.as_ref().map_or(function.span, |receiver| receiver.span);
        let is_method = receiver.is_some();
        let mut arguments = Vec::from_iter(receiver);
        let mut has_more = self.position < self.tokens.len() && self.symbol_at(self.position) != Some(")");
        while has_more {
            arguments.push(self.expression()?);
            has_more = self.eat(",").is_some();
        }
        self.close(opening, ")")?;
        let kind = macros::interpret(Call {
            function,
            is_method,
            arguments,
        })?;
        self.node(start, kind)
    }

    /// The members of a list, a map or a struct. A comma may end them.
    fn members<T>(&mut self, opening: Span, closing: &str, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut members = Vec::new();
        let mut has_more = self.eat(",").is_none();
        while has_more && self.position < self.tokens.len() && self.symbol_at(self.position) != Some(closing) {
            members.push(read(self)?);
            has_more = self.eat(",").is_some();
        }
        self.close(opening, closing)?;
        Ok(members)
    }

    fn list_item(&mut self) -> Parsed<Element> {
        let is_optional = self.eat("?").is_some();
        let value = self.expression()?;
        Ok(Element { value, is_optional })
    }

    fn entry<Key>(&mut self, read_key: fn(&mut Self) -> Parsed<Key>) -> Parsed<(Key, Element)> {
        let is_optional = self.eat("?").is_some();
        let key = read_key(self)?;
        self.eat(":").ok_or_else(|| self.unexpected())?;
        let value = self.expression()?;
        Ok((key, Element { value, is_optional }))
    }

    fn operation(&mut self, operator: &str, span: Span, arguments: Vec<Expr>) -> Parsed {
        let start = span.cover(arguments[0].span);
        let text = operator.to_owned();
        let call = Call {
            function: Word { text, span },
            is_method: false,
            arguments,
        };
        self.node(start, Kind::Call(call))
    }

    /// A node that reaches from `start` to the last token that was read.
    fn node(&mut self, start: Span, kind: Kind) -> Parsed {
        let span = start.cover(self.last_span());
        let height = kind.children().iter().map(|child| child.height + 1).max().unwrap_or(0);
        if height > MAX_HEIGHT {
            return Err(Error::new(span, ErrorKind::Unsupported));
        }
        let id = self.node_count;
        self.node_count += 1;
        Ok(Expr { id, span, height, kind })
    }
}

/// Reading tokens.
impl<'a> Parser<'a> {
    fn kind_at(&self, position: usize) -> Option<&TokenKind> {
        self.tokens.get(position).map(|token| &token.kind)
    }

    fn symbol_at(&self, position: usize) -> Option<&'a str> {
        let token = self.tokens.get(position)?;
        matches!(token.kind, TokenKind::Symbol).then(|| token.span.of(self.source))
    }

    fn last_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    fn is_at_negative_number(&self) -> bool {
        let next = self.kind_at(self.position + 1);
        let is_number = matches!(next, Some(TokenKind::Integer(_) | TokenKind::Literal(Value::Double(_))));
        self.symbol_at(self.position) == Some("-") && is_number
    }

    /// Whether a `{` follows, perhaps after further parts of a name.
    fn is_in_name_of_struct(&self) -> bool {
        let mut position = self.position;
        while self.symbol_at(position) == Some(".") && matches!(self.kind_at(position + 1), Some(TokenKind::Identifier))
        {
            position += 2;
        }
        self.symbol_at(position) == Some("{")
    }

    /// Reads the next token if it is `symbol`.
    fn eat(&mut self, symbol: &str) -> Option<Span> {
        if self.symbol_at(self.position) != Some(symbol) {
            return None;
        }
        self.position += 1;
        Some(self.last_span())
    }

    /// Reads the next token, which must be there.
    fn word(&mut self) -> Word {
        self.position += 1;
        let span = self.last_span();
        let text = span.of(self.source).to_owned();
        Word { text, span }
    }

    fn identifier(&mut self) -> Parsed<Word> {
        match self.kind_at(self.position) {
            Some(TokenKind::Identifier) => Ok(self.word()),
            _ => Err(self.unexpected()),
        }
    }

    fn close(&mut self, opening: Span, closing: &str) -> Parsed<Span> {
        if self.position == self.tokens.len() {
            return Err(Error::syntax(opening, SyntaxError::UnclosedBracket));
        }
        self.eat(closing).ok_or_else(|| self.unexpected())
    }

    fn unexpected(&self) -> Error {
        let Some(token) = self.tokens.get(self.position) else {
            return Error::syntax(self.last_span(), SyntaxError::Unfinished);
        };
        match token.kind {
            TokenKind::Invalid(error) => Error::syntax(token.span, error),
            _ => Error::syntax(token.span, SyntaxError::Unexpected),
        }
    }
}
