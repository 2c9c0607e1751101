//! Reads the argument of `--set`, such as `a.b[0].c=1,d={x,y}`.

use manifix_template::{Data, Entry, IntType, Map, Origin, Role, Site, Text, Value};

use crate::SetProblem;
use crate::limits::{MAX_KEY_PARTS, MAX_SET_INDEX};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Typing {
    /// `true`, `null` and whole numbers are not strings.
    Guess,
    Strings,
}

enum Part {
    Key(String),
    Index(usize),
}

pub(super) fn apply(argument: &str, values: &Map, typing: Typing) -> Result<(), SetProblem> {
    let mut parser = Parser { rest: argument, typing };
    while !parser.rest.is_empty() {
        let path = parser.path()?;
        let value = parser.value()?;
        assigned(Some(values.clone().into()), &path, value)?;
    }
    Ok(())
}

/// `current` with `value` at `path` in it. Maps change in place.
fn assigned(current: Option<Value>, path: &[Part], value: Value) -> Result<Value, SetProblem> {
    match path {
        [] => Ok(value),
        [Part::Key(key), rest @ ..] => {
            let current = current.unwrap_or_else(|| Map::default().into());
            let map = current.as_map().ok_or(SetProblem::Conflict)?;
            let inner = assigned(map.get(key), rest, value)?;
            if !key.is_empty() {
                map.insert(Entry::new(Text::new(key, unfiled(Role::Key)), inner));
            }
            Ok(current)
        }
        [Part::Index(index), rest @ ..] => {
            let mut items = match &current {
                Some(current) => current.as_list().ok_or(SetProblem::Conflict)?.items().to_vec(),
                None => Vec::new(),
            };
            if items.len() <= *index {
                items.resize(index + 1, Value::NIL);
            }
            // An item that is not a map gives way to one.
            let is_kept = |item: &Value| match rest {
                [Part::Key(_), ..] => item.as_map().is_some(),
                _ => !item.is_nil(),
            };
            items[*index] = assigned(Some(items[*index].clone()).filter(is_kept), rest, value)?;
            Ok(items.into())
        }
    }
}

fn unfiled(role: Role) -> Origin {
    Origin::copy_of(role, Site::NONE).rewritten()
}

struct Parser<'a> {
    rest: &'a str,
    typing: Typing,
}

impl Parser<'_> {
    /// The text up to one of `stops`, and which it was. A backslash takes the meaning from the next character.
    fn until(&mut self, stops: &[char]) -> (String, Option<char>) {
        let mut text = String::new();
        let mut chars = self.rest.chars();
        let stop = loop {
            match chars.next() {
                Some('\\') => text.extend(chars.next()),
                Some(c) if !stops.contains(&c) => text.push(c),
                stop => break stop,
            }
        };
        self.rest = chars.as_str();
        (text, stop)
    }

    /// Reads up to and with the `=`.
    fn path(&mut self) -> Result<Vec<Part>, SetProblem> {
        let mut path = Vec::new();
        loop {
            let (key, mut stop) = self.until(&['=', '[', ',', '.']);
            path.push(Part::Key(key));
            while stop == Some('[') {
                let (digits, _) = self.until(&[']']);
                let index = digits.parse().ok().filter(|&index| index <= MAX_SET_INDEX);
                path.push(Part::Index(index.ok_or(SetProblem::BadIndex)?));
                let (between, next_stop) = self.until(&['[', '.', '=']);
                if !between.is_empty() {
                    return Err(SetProblem::BadIndex);
                }
                stop = next_stop;
            }
            match stop {
                _ if path.len() > MAX_KEY_PARTS + 1 => return Err(SetProblem::TooDeep),
                Some('=') => return Ok(path),
                Some('.') => {}
                _ => return Err(SetProblem::NoValue),
            }
        }
    }

    /// Reads up to and with the comma after it.
    fn value(&mut self) -> Result<Value, SetProblem> {
        let Some(in_braces) = self.rest.strip_prefix('{') else {
            let (text, _) = self.until(&[',']);
            return Ok(self.typed(&text));
        };
        self.rest = in_braces;
        let mut items = Vec::new();
        loop {
            let (text, stop) = self.until(&[',', '}']);
            items.push(self.typed(&text));
            if stop.ok_or(SetProblem::UnclosedList)? == '}' {
                self.rest = self.rest.strip_prefix(',').unwrap_or(self.rest);
                return Ok(items.into());
            }
        }
    }

    fn typed(&self, text: &str) -> Value {
        let origin = unfiled(Role::Scalar);
        let string = Data::Str(Text::new(text, origin));
        let data = match text.to_ascii_lowercase().as_str() {
            _ if self.typing == Typing::Strings => string,
            "true" => Data::Bool(true),
            "false" => Data::Bool(false),
            "null" => Data::Nil,
            digits if digits.len() > 1 && digits.starts_with('0') => string,
            digits => digits
                .parse()
                .map_or(string, |number| Data::Int(number, IntType::Int64)),
        };
        Value::new(data, origin)
    }
}
