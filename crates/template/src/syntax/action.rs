//! Parses what is between the braces of one action. At an error it stops, and keeps what it has read.

use manifix_diagnostic::Span;

use super::{Command, Keyword, Name, Operand, Pipeline, SyntaxError, SyntaxProblem, TemplateName, Term, literal};
use crate::limits::{MAX_SYNTAX_DEPTH, MAX_VARIABLES};
use crate::{Data, IntType, Library, Limit, Origin, Role, Text, Value, format, utf8};

pub(super) struct ActionParser<'a> {
    pub(super) source: &'a Text,
    pub(super) library: &'static Library,
    /// The variables in scope, each once.
    pub(super) variables: &'a mut Vec<Box<str>>,
    pub(super) offset: usize,
    /// The error that stopped it.
    pub(super) failure: Option<SyntaxError>,
    /// The functions and variables that do not exist. They do not stop it.
    pub(super) unknown_names: Vec<SyntaxError>,
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// The length of the `}}` or ` -}}` that `rest` starts with.
pub(super) fn closing_length(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'}', b'}', ..] => Some(2),
        [space, b'-', b'}', b'}', ..] if is_space(*space) => Some(4),
        _ => None,
    }
}

impl<'a> ActionParser<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.source.bytes()[self.offset..]
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn eat(&mut self, expected: &str) -> bool {
        let is_there = self.rest().starts_with(expected.as_bytes());
        if is_there {
            self.offset += expected.len();
        }
        is_there
    }

    pub(super) fn is_at_close(&self) -> bool {
        closing_length(self.rest()).is_some()
    }

    pub(super) fn skip_spaces(&mut self) {
        while self.peek().is_some_and(is_space) && !self.is_at_close() {
            self.offset += 1;
        }
    }

    fn fail(&mut self, problem: SyntaxProblem, span: Span) {
        self.failure.get_or_insert(problem.at(span));
    }

    /// Fails on whatever comes next.
    fn fail_here(&mut self) {
        let start = self.offset;
        let next_end = utf8::rune_at(self.source.bytes(), start).map_or(start, |rune| rune.end);
        let span = Span::new(start, self.word_end(start).max(next_end));
        let problem = match self.rest() {
            [b'-', b'}', b'}', ..] => SyntaxProblem::UnspacedTrimMarker,
            [b'-', ..] if self.source.bytes()[..start].ends_with(b"{{") => SyntaxProblem::UnspacedTrimMarker,
            [b'/', b'*', ..] => SyntaxProblem::SpacedComment,
            _ => SyntaxProblem::Unexpected(self.name(span).text.into()),
        };
        self.fail(problem, span);
    }

    fn word_end(&self, start: usize) -> usize {
        let rest = self.source.bytes().get(start..).unwrap_or_default();
        let is_in_ascii_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let mut end = start + rest.iter().take_while(is_in_ascii_word).count();
        while let Some(rune) = utf8::rune_at(self.source.bytes(), end)
            && (rune.char == '_' || utf8::is_letter(rune.char) || utf8::is_digit(rune.char))
        {
            end = rune.end;
        }
        end
    }

    fn name(&self, span: Span) -> Name {
        let text = String::from_utf8_lossy(&self.source.bytes()[span.range()]).into();
        Name { text, span }
    }

    /// Takes the word that starts `prefix_length` bytes further on, with that prefix.
    fn take_word(&mut self, prefix_length: usize) -> Span {
        let span = Span::new(self.offset, self.word_end(self.offset + prefix_length));
        self.offset = span.end;
        span
    }

    /// Fails unless what comes next may follow a word.
    fn end_word(&mut self) {
        let may_follow = |byte| is_space(byte) || b".,|:()".contains(&byte);
        if !self.peek().is_none_or(may_follow) && !self.is_at_close() {
            self.fail_here();
        }
    }

    /// Takes the next word if it is a keyword that is `wanted`.
    pub(super) fn keyword(&mut self, wanted: impl Fn(Keyword) -> bool) -> Option<Keyword> {
        self.skip_spaces();
        // A dash that is glued to both the braces and the keyword is an error, but the block still opens or closes.
        let start = self.offset + usize::from(self.peek() == Some(b'-'));
        let end = self.word_end(start);
        let keyword = Keyword::of(&self.source.bytes()[start..end]).filter(|&keyword| wanted(keyword))?;
        if start > self.offset {
            self.fail_here();
        }
        self.offset = end;
        self.end_word();
        Some(keyword)
    }

    /// Fails unless only spaces are left before the closing braces.
    pub(super) fn expect_close(&mut self) {
        if self.failure.is_none() {
            self.skip_spaces();
            if !self.is_at_close() {
                self.fail_here();
            }
        }
    }

    pub(super) fn template_name(&mut self) -> TemplateName {
        self.skip_spaces();
        let start = self.offset;
        let text = match self.peek() {
            Some(b'"' | b'`') => self.string(),
            _ => {
                self.fail(SyntaxProblem::MissingName, Span::new(start, self.word_end(start)));
                None
            }
        };
        TemplateName {
            text: text.unwrap_or_else(|| Text::empty().clone()),
            span: Span::new(start, self.offset),
        }
    }

    /// `depth` counts the parentheses around it.
    pub(super) fn pipeline(&mut self, max_variables: usize, depth: usize) -> Pipeline {
        self.skip_spaces();
        let mut pipeline = Pipeline {
            span: Span::empty_at(self.offset),
            variables: Vec::new(),
            is_assignment: false,
            commands: Vec::new(),
        };
        self.declarations(&mut pipeline, max_variables);
        while self.failure.is_none() {
            self.skip_spaces();
            if self.is_at_close() || self.peek() == Some(b')') {
                break;
            }
            let Some(command) = self.command(depth) else { break };
            let first = &command.operands[0];
            let is_value = first.fields.is_empty() && matches!(first.term, Term::Dot | Term::Nil | Term::Constant(_));
            if is_value && !pipeline.commands.is_empty() {
                self.fail(SyntaxProblem::PipeIntoValue, first.span);
            }
            pipeline.span.end = command.span.end;
            pipeline.commands.push(command);
            if !self.eat("|") {
                break;
            }
        }
        if pipeline.commands.is_empty() {
            self.fail(SyntaxProblem::MissingValue, Span::new(pipeline.span.start, self.offset));
        }
        pipeline
    }

    fn declarations(&mut self, pipeline: &mut Pipeline, max_variables: usize) {
        while self.peek() == Some(b'$') {
            let span = self.take_word(1);
            let is_glued = self.peek() == Some(b'=');
            self.skip_spaces();
            let has_more = self.eat(",");
            pipeline.is_assignment = !has_more && !is_glued && self.eat("=");
            if !has_more && !pipeline.is_assignment && !self.eat(":=") {
                self.offset = span.start;
                return;
            }
            let name = self.name(span);
            if self.variables.len() >= MAX_VARIABLES {
                self.fail(SyntaxProblem::Limit(Limit::Variables), span);
            } else if !self.variables.contains(&name.text) {
                self.variables.push(name.text.clone());
            }
            pipeline.variables.push(name);
            if !has_more {
                return;
            }
            if pipeline.variables.len() == max_variables {
                return self.fail(SyntaxProblem::TooManyVariables, span);
            }
            self.skip_spaces();
            if self.peek() != Some(b'$') {
                self.fail_here();
            }
        }
    }

    fn command(&mut self, depth: usize) -> Option<Command> {
        let mut operands = Vec::new();
        while let Some(operand) = self.operand(depth) {
            let operand_end = operand.span.end;
            operands.push(operand);
            self.skip_spaces();
            if self.failure.is_some() || self.is_at_close() || matches!(self.peek(), Some(b'|' | b')')) {
                break;
            }
            if self.offset == operand_end {
                self.fail_here();
                break;
            }
        }
        let span = operands.first()?.span.cover(operands.last()?.span);
        Some(Command { span, operands })
    }

    fn operand(&mut self, depth: usize) -> Option<Operand> {
        let start = self.offset;
        let term = self.term(depth)?;
        let takes_fields = match term {
            Term::Dot => self.offset == start,
            Term::Nil | Term::Constant(_) => false,
            _ => true,
        };
        let mut fields = Vec::new();
        while takes_fields && self.failure.is_none() && self.peek() == Some(b'.') {
            if !self.is_at_field() {
                self.offset += 1;
                self.fail(SyntaxProblem::MissingField, Span::new(self.offset - 1, self.offset));
                break;
            }
            let with_dot = self.take_word(1);
            fields.push(self.name(Span::new(with_dot.start + 1, with_dot.end)));
            if self.peek() == Some(b'-') && self.word_end(self.offset + 1) > self.offset + 1 {
                let dashed = Span::new(with_dot.start + 1, self.word_end(self.offset + 1));
                self.fail(SyntaxProblem::DashInField, dashed);
            }
            self.end_word();
        }
        let span = Span::new(start, self.offset);
        Some(Operand { span, term, fields })
    }

    fn is_at_field(&self) -> bool {
        let starts_with_digit = self.rest().get(1).is_some_and(u8::is_ascii_digit);
        let starts_with_letter = self.rest().get(1).is_some_and(u8::is_ascii_alphabetic);
        starts_with_letter || (!starts_with_digit && self.word_end(self.offset + 1) > self.offset + 1)
    }

    /// `None` only after a failure.
    fn term(&mut self, depth: usize) -> Option<Term> {
        let start = self.offset;
        match self.rest() {
            [b'.' | b'+' | b'-', b'0'..=b'9', ..] | [b'+' | b'-', b'.', ..] | [b'0'..=b'9', ..] => self.number(),
            [b'.', ..] => {
                if !self.is_at_field() {
                    self.offset += 1;
                }
                Some(Term::Dot)
            }
            [b'"' | b'`', ..] => {
                let text = self.string()?;
                Some(self.constant(Data::Str(text), start))
            }
            [b'\'', ..] => self.character(),
            [b'$', ..] => Some(self.variable()),
            [b'(', ..] => self.group(depth),
            _ => self.word(),
        }
    }

    fn constant(&self, data: Data, start: usize) -> Term {
        let mut value = Value::from(data);
        let written = &self.source.bytes()[start..self.offset];
        let prints_as_written = value.as_text().is_none() && format::to_text(&value).bytes() == written;
        let origin = match self.source.origin_of(start..self.offset) {
            Origin::Copied {
                role: Role::Literal,
                site,
                ..
            } => Origin::copy_of(Role::Constant, site),
            other => other,
        };
        value.origin = if prints_as_written { origin } else { origin.rewritten() };
        Term::Constant(value)
    }

    fn number(&mut self) -> Option<Term> {
        let start = self.offset;
        loop {
            self.take_word(1);
            let goes_on = matches!(self.rest(), [b'.', ..] | [b'+' | b'-', b'0'..=b'9', ..]);
            if !goes_on {
                break;
            }
        }
        let name = self.name(Span::new(start, self.offset));
        let Some(data) = literal::number(&name.text) else {
            self.fail(SyntaxProblem::BadNumber, name.span);
            return None;
        };
        Some(self.constant(data, start))
    }

    /// Takes all up to the quote that closes the next one.
    fn quoted(&mut self) -> Option<Span> {
        let rest = self.rest();
        let is_raw = rest[0] == b'`';
        let mut index = 1;
        while let Some(&byte) = rest.get(index).filter(|&&byte| is_raw || byte != b'\n') {
            if byte == rest[0] {
                let span = Span::new(self.offset, self.offset + index + 1);
                self.offset = span.end;
                return Some(span);
            }
            let is_escape = !is_raw && byte == b'\\' && rest.get(index + 1) != Some(&b'\n');
            index += 1 + usize::from(is_escape);
        }
        self.fail(SyntaxProblem::UnclosedString, Span::new(self.offset, self.offset + 1));
        None
    }

    fn string(&mut self) -> Option<Text> {
        let span = self.quoted()?;
        let string = literal::string(self.source, span);
        string.map_err(|error| self.fail(error.problem, error.span)).ok()
    }

    fn character(&mut self) -> Option<Term> {
        let span = self.quoted()?;
        let Some(code) = literal::character(self.source.bytes(), span) else {
            self.fail(SyntaxProblem::SingleQuotes, span);
            return None;
        };
        Some(self.constant(Data::Int(code, IntType::Int), span.start))
    }

    fn variable(&mut self) -> Term {
        let span = self.take_word(1);
        let name = self.name(span);
        if span.len() > 1 && !self.variables.contains(&name.text) {
            let problem = SyntaxProblem::UndefinedVariable(name.text.to_string());
            self.unknown_names.push(problem.at(span));
        }
        self.end_word();
        Term::Variable(name)
    }

    fn group(&mut self, depth: usize) -> Option<Term> {
        let opening = Span::new(self.offset, self.offset + 1);
        if depth >= MAX_SYNTAX_DEPTH {
            self.fail(SyntaxProblem::Limit(Limit::SyntaxDepth), opening);
            return None;
        }
        self.offset += 1;
        let pipeline = self.pipeline(1, depth + 1);
        if !self.eat(")") {
            self.fail(SyntaxProblem::UnclosedParenthesis, opening);
        }
        Some(Term::Group(Box::new(pipeline)))
    }

    fn word(&mut self) -> Option<Term> {
        let span = Span::new(self.offset, self.word_end(self.offset));
        let word = str::from_utf8(&self.source.bytes()[span.range()]).unwrap_or_default();
        if word.is_empty() || Keyword::of(word.as_bytes()).is_some() {
            self.fail_here();
            return None;
        }
        self.offset = span.end;
        self.end_word();
        Some(match (word, self.library.get(word)) {
            ("nil", _) => Term::Nil,
            ("true" | "false", _) => self.constant(Data::Bool(word == "true"), span.start),
            (_, Some(function)) => Term::Function(function),
            (_, None) => {
                let known = self.library.names();
                let name = word.into();
                self.unknown_names
                    .push(SyntaxProblem::UnknownFunction { name, known }.at(span));
                Term::UnknownFunction(self.name(span))
            }
        })
    }
}
