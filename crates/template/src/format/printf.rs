//! Reads the format of `printf`, and hands each verb its argument.

use super::{Spec, value};
use crate::{Misprint, Origin, Text, TextBuilder, Value, utf8};

/// Go's own limit on a width or a precision. Past it, Go prints a complaint.
const MAX_WIDTH: usize = 1_000_000;

/// `fmt.Sprintf`.
pub fn printf(format: &Text, arguments: &[Value]) -> Text {
    let mut printer = Printer {
        format,
        arguments,
        output: TextBuilder::default(),
        offset: 0,
        next_argument: 0,
        is_reordered: false,
        has_bad_index: false,
    };
    while let Some(distance) = memchr::memchr(b'%', printer.rest())
        && !printer.output.is_too_long()
    {
        let percent = printer.offset + distance;
        printer.output.push_slice(format, printer.offset..percent);
        printer.offset = percent + 1;
        printer.directive();
    }
    printer.output.push_slice(format, printer.offset..format.len());
    printer.complain_of_extra_arguments();
    printer.output.finish()
}

struct Printer<'a> {
    format: &'a Text,
    arguments: &'a [Value],
    output: TextBuilder,
    offset: usize,
    next_argument: usize,
    /// Whether a directive has named its argument, as `%[2]s` does.
    is_reordered: bool,
    has_bad_index: bool,
}

impl<'a> Printer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.format.bytes()[self.offset..]
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.rest().first() == Some(&byte);
        self.offset += usize::from(is_there);
        is_there
    }

    fn complain(&mut self, complaint: &str) {
        self.output
            .push_misprint(complaint, Origin::Unknown, Some(Misprint::BadFormat));
    }

    /// Prints what follows a `%`.
    fn directive(&mut self) {
        self.has_bad_index = false;
        let spec = self.spec();
        let Some(verb) = utf8::rune_at(self.format.bytes(), self.offset) else {
            return self.complain("%!(NOVERB)");
        };
        self.offset = verb.end;
        match self.arguments.get(self.next_argument) {
            _ if verb.char == '%' => self.output.push_slice(self.format, verb.range()),
            _ if self.has_bad_index => self.complain(&format!("%!{}(BADINDEX)", verb.char)),
            None => self.complain(&format!("%!{}(MISSING)", verb.char)),
            Some(argument) => {
                let verb = verb.char;
                value::write(&mut self.output, argument, Spec { verb, ..spec });
                self.next_argument += 1;
            }
        }
    }

    /// Reads all up to the verb.
    fn spec(&mut self) -> Spec {
        let mut spec = Spec::default();
        loop {
            let flag = match self.rest().first() {
                Some(b'+') => &mut spec.plus,
                Some(b'-') => &mut spec.minus,
                Some(b'#') => &mut spec.sharp,
                Some(b' ') => &mut spec.space,
                Some(b'0') => &mut spec.zero,
                _ => break,
            };
            *flag = true;
            self.offset += 1;
        }
        self.argument_index();
        if self.eat(b'*') {
            let width = self.number_argument();
            spec.minus |= width.is_some_and(i64::is_negative);
            spec.width = width.map(|width| width.unsigned_abs() as usize);
            if width.is_none() {
                self.complain("%!(BADWIDTH)");
            }
        } else {
            spec.width = self.number();
        }
        if self.rest().len() > 1 && self.eat(b'.') {
            self.argument_index();
            if self.eat(b'*') {
                spec.precision = self.number_argument().and_then(|precision| precision.try_into().ok());
                if spec.precision.is_none() {
                    self.complain("%!(BADPREC)");
                }
            } else {
                spec.precision = self.number().or(Some(0));
            }
        }
        self.argument_index();
        spec
    }

    /// As in Go, a number that is too large takes the rest of the format with it.
    fn number(&mut self) -> Option<usize> {
        let mut number = None;
        while let Some(digit) = self.rest().first().filter(|byte| byte.is_ascii_digit()) {
            let so_far = number.unwrap_or(0);
            if so_far > MAX_WIDTH {
                self.offset = self.format.len();
                return None;
            }
            number = Some(so_far * 10 + usize::from(digit - b'0'));
            self.offset += 1;
        }
        number
    }

    fn number_argument(&mut self) -> Option<i64> {
        let argument = self.arguments.get(self.next_argument)?;
        self.next_argument += 1;
        argument
            .as_int()
            .filter(|number| number.unsigned_abs() <= MAX_WIDTH as u64)
    }

    /// Reads an index such as `[2]`, if one comes next.
    fn argument_index(&mut self) {
        const MAX_INDEX_BYTES: usize = 64;
        if !self.eat(b'[') {
            return;
        }
        self.is_reordered = true;
        let length = self.rest().iter().take(MAX_INDEX_BYTES).position(|&byte| byte == b']');
        let digits = length.and_then(|length| str::from_utf8(&self.rest()[..length]).ok());
        self.offset += length.map_or(0, |length| length + 1);
        match digits.and_then(|digits| digits.parse::<usize>().ok()) {
            Some(position) if (1..=self.arguments.len()).contains(&position) => self.next_argument = position - 1,
            _ => self.has_bad_index = true,
        }
    }

    fn complain_of_extra_arguments(&mut self) {
        let extra = &self.arguments[self.next_argument..];
        if extra.is_empty() || self.is_reordered {
            return;
        }
        self.complain("%!(EXTRA ");
        for (index, argument) in extra.iter().enumerate() {
            if index > 0 {
                self.output.push(", ", Origin::Unknown);
            }
            if !argument.is_nil() {
                self.output.push(format!("{}=", argument.type_name()), Origin::Unknown);
            }
            value::write(&mut self.output, argument, Spec::plain());
        }
        self.output.push(")", Origin::Unknown);
    }
}
