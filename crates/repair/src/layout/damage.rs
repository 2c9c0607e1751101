//! The ways to read one line: as written, and with the damage of typing or pasting undone.

use std::borrow::Cow;

use manifix_diagnostic::Span;
use manifix_yaml::outline::{Form, Line, Shape, is_zero_width};
use manifix_yaml::{Document, Problem, Value, emit, resolve_plain};

use crate::costs::{self, Cost};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Damage {
    InvisibleCharacter,
    OddDash,
    NoSpaceAfterDash,
    NoSpaceAfterColon,
    OddColon,
    EqualsForColon,
    NoColon,
    Unclosed,
    DoubledQuote,
    OddPunctuation,
    NeedsQuotes,
    BadEscape,
    EmptyBrackets,
}

#[derive(Clone)]
pub(super) struct Reading<'a> {
    /// The line's content, mended, and any lines that its value runs on over.
    pub(super) text: Cow<'a, str>,
    pub(super) shape: Shape,
    /// The first damage that this reading undoes.
    pub(super) damage: Option<Damage>,
    pub(super) cost: Cost,
}

impl Reading<'_> {
    pub(super) fn key(&self) -> Option<&str> {
        self.shape.key.map(|key| key.of(&self.text))
    }

    pub(super) fn value_text(&self) -> &str {
        self.shape.value.of(&self.text)
    }

    /// `None` where the line alone does not tell.
    pub(super) fn value(&self) -> Option<Value<'_>> {
        let written = self.value_text();
        match self.shape.form {
            Form::Plain => Some(resolve_plain(written)),
            Form::Quoted => Some(Value::Str(&written[1..written.len() - 1])),
            Form::Bar => Some(Value::Str("")),
            Form::FlowMap => Some(Value::Map),
            Form::FlowList => Some(Value::List),
            Form::Absent | Form::Alias | Form::Broken => None,
        }
    }

    pub(super) fn further_lines(&self) -> usize {
        self.value_text().matches('\n').count()
    }

    pub(super) fn first_line(&self) -> &str {
        self.text.lines().next().unwrap_or_default().trim_ascii_end()
    }
}

const QUOTES: [char; 6] = ['“', '”', '‘', '’', '"', '\''];

/// Another text for a line, what was wrong with the first, and what it costs to assume so.
type Mended = (String, Damage, Cost);

pub(super) fn readings<'a>(document: &'a str, line: &Line<'a>, parses: bool) -> Vec<Reading<'a>> {
    let content = line.content_span();
    let read = |text: &str| {
        let mut shape = Shape::read(text);
        if !parses && !is_well_formed(shape.value.of(text), shape.form, document) {
            shape.form = Form::Broken;
        }
        shape
    };
    let shape = read(&document[content.start..]);
    let text = Cow::Borrowed(&document[content.start..content.end.max(content.start + shape.value.end)]);
    let mut found = vec![Reading {
        text,
        shape,
        damage: None,
        cost: 0,
    }];

    // Each stage mends what the ones before it left, since a line may be damaged in several ways.
    for stage in [invisible_characters, dash, colon, value] {
        for index in 0..found.len() {
            for (text, damage, cost) in stage(found[index].first_line(), &found[index].shape) {
                let Reading {
                    damage: earlier,
                    cost: earlier_cost,
                    ..
                } = found[index];
                let shape = read(&text);
                found.push(Reading {
                    shape,
                    text: text.into(),
                    damage: earlier.or(Some(damage)),
                    cost: earlier_cost + cost,
                });
            }
        }
    }
    // Where the text parses, empty brackets have nothing under them.
    found.retain(|reading| {
        reading.shape.form != Form::Broken && !(parses && reading.damage == Some(Damage::EmptyBrackets))
    });
    found
}

fn is_well_formed(value: &str, form: Form, document: &str) -> bool {
    match form {
        Form::Alias => document.contains(&format!("&{}", &value[1..])),
        Form::Quoted | Form::FlowMap | Form::FlowList => (Document::parse(value, Span::new(0, value.len())).err())
            .is_none_or(|error| matches!(error.problem, Problem::UnknownAlias(_))),
        _ => true,
    }
}

fn is_odd_space(c: char) -> bool {
    c.is_whitespace() && c != ' '
}

/// Only where they break the structure: inside a value or a comment they may be meant.
fn invisible_characters(line: &str, _: &Shape) -> Vec<Mended> {
    let is_invisible = |c: char| is_odd_space(c) || is_zero_width(c) || c.is_control();
    if !line.contains(is_invisible) {
        return Vec::new();
    }
    let blanked = |part: &str| -> String {
        let kept = part.chars().filter(|&c| c.is_whitespace() || !is_invisible(c));
        kept.map(|c| if is_odd_space(c) { ' ' } else { c }).collect()
    };
    let comment = line
        .match_indices('#')
        .map(|(at, _)| at)
        .find(|&at| line[..at].ends_with(char::is_whitespace));
    let (data, comment) = line.split_at(comment.unwrap_or(line.len()));
    let is_padding = |c: char| c == ' ' || is_invisible(c);
    let key_end = data
        .find([':', '：'])
        .map_or(0, |colon| data.ceil_char_boundary(colon + 1));
    let value = data[key_end..].trim_start_matches(|c| is_padding(c) || (key_end == 0 && c == '-'));
    let (head, value) = data.split_at(data.len() - value.len());
    let (value, tail) = value.split_at(value.trim_end_matches(is_padding).len());
    let value = if value.starts_with(['[', '{']) {
        blanked(value)
    } else {
        value.replace(|c: char| c.is_control() && c != '\t', "")
    };
    let mended = format!("{}{value}{}{comment}", blanked(head), blanked(tail))
        .trim_end()
        .to_owned();
    (mended != line)
        .then_some((mended, Damage::InvisibleCharacter, costs::PUNCTUATION))
        .into_iter()
        .collect()
}

fn dash(line: &str, shape: &Shape) -> Vec<Mended> {
    let mended = match line
        .strip_prefix(['–', '—', '−', '－', '‐', '‑', '•'])
        .or_else(|| line.strip_prefix("* "))
    {
        Some(rest) => Some((rest.trim_start(), Damage::OddDash)),
        None => line
            .strip_prefix('-')
            .filter(|_| shape.dashes.is_empty())
            .map(|rest| (rest, Damage::NoSpaceAfterDash)),
    };
    // `--verbose` has lost its list's dash, not a space.
    let is_flag = |rest: &str| rest.starts_with('-') && !rest.starts_with("--");
    let mended = mended
        .filter(|&(rest, damage)| damage == Damage::OddDash || !(is_flag(rest) || rest.starts_with(is_odd_space)));
    // A dash and one letter, as in `-v`, is more often a flag than an item.
    let cost = |rest: &str| {
        if rest.len() == 1 {
            costs::PUNCTUATION + costs::UNLIKELY_NAME
        } else {
            costs::PUNCTUATION
        }
    };
    mended
        .map(|(rest, damage)| (format!("- {rest}"), damage, cost(rest)))
        .into_iter()
        .collect()
}

fn colon(line: &str, shape: &Shape) -> Vec<Mended> {
    let body = &line[shape.body.min(line.len())..];
    let name_length = body
        .find(|c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c))
        .unwrap_or(body.len());
    let (key, rest) = line.split_at(line.len() - body.len() + name_length);
    let mut after = rest.trim_start().chars();
    let (separator, value) = (after.next(), after.as_str());
    let (value, damage, cost) = match separator {
        _ if name_length == 0 => return Vec::new(),
        Some(':') if value.is_empty() || value.starts_with([' ', '\t']) => return Vec::new(),
        Some(':') if value.starts_with(':') => (&value[1..], Damage::OddColon, costs::PUNCTUATION),
        Some(':') if !value.starts_with("//") => (value, Damage::NoSpaceAfterColon, costs::PUNCTUATION),
        Some('：' | '﹕' | '∶' | ';' | '；') => (value, Damage::OddColon, costs::PUNCTUATION),
        Some('=') => (value, Damage::EqualsForColon, costs::EQUALS_FOR_COLON),
        _ if shape.key.is_none() && (rest.is_empty() || rest.starts_with(' ')) => {
            (rest, Damage::NoColon, costs::ADD_COLON)
        }
        _ => return Vec::new(),
    };
    vec![(
        format!("{key}: {}", value.trim_start()).trim_end().to_owned(),
        damage,
        cost,
    )]
}

fn value(line: &str, shape: &Shape) -> Vec<Mended> {
    let runs_on = shape.value.end > line.len();
    let span = if runs_on { Shape::read(line).value } else { shape.value };
    let Some(written) = line.get(span.range()) else {
        return Vec::new();
    };
    let replaced = |from: usize, value: &str| format!("{}{value}{}", &line[..from], &line[span.end..]);
    let mut mended = Vec::new();
    if shape.form == Form::Broken || runs_on {
        let variants = mended_values(written, runs_on);
        mended.extend(
            variants
                .into_iter()
                .map(|(value, damage, cost)| (replaced(span.start, &value), damage, cost)),
        );
    }
    if shape.key.is_some() && matches!(written, "[]" | "{}") {
        let bare = format!("{}{}", line[..span.start].trim_end(), &line[span.end..]);
        mended.push((bare, Damage::EmptyBrackets, costs::EMPTY_BRACKETS));
    }
    if shape.key.is_some() && !shape.dashes.is_empty() && !runs_on {
        let whole = emit::quoted(line[shape.body..span.end].trim_end());
        let gap = if span.is_empty() && span.end < line.len() {
            " "
        } else {
            ""
        };
        mended.push((
            replaced(shape.body, &(whole + gap)),
            Damage::NeedsQuotes,
            costs::QUOTE_STRUCTURE,
        ));
    }
    mended
}

/// Other texts for a value that does not parse, or that only parses by running on over later lines.
fn mended_values(written: &str, runs_on: bool) -> Vec<Mended> {
    let as_text = |cost| (emit::quoted(written), Damage::NeedsQuotes, cost);
    let mut variants = match written.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let inner = &written[1..];
            let bare = written.trim_matches(quote);
            match inner.strip_suffix(quote) {
                Some(inner) if inner != bare && !bare.contains(quote) => {
                    vec![(
                        format!("{quote}{bare}{quote}"),
                        Damage::DoubledQuote,
                        costs::PUNCTUATION,
                    )]
                }
                Some(inner) if closes_first_word(inner, quote) => vec![as_text(costs::QUOTE)],
                Some(inner) if inner.contains(quote) => vec![(emit::quoted(inner), Damage::NeedsQuotes, costs::QUOTE)],
                Some(inner) => vec![(
                    format!("'{}'", inner.replace('\'', "''")),
                    Damage::BadEscape,
                    costs::QUOTE,
                )],
                None if inner.contains(quote) => vec![as_text(costs::QUOTE_STRUCTURE)],
                None => {
                    let inner = inner.strip_suffix(QUOTES).unwrap_or(inner);
                    vec![(format!("{quote}{inner}{quote}"), Damage::Unclosed, costs::PUNCTUATION)]
                }
            }
        }
        Some('“' | '”' | '‘' | '’') if written.chars().count() > 1 && written.ends_with(QUOTES) => {
            let inner = written
                .strip_prefix(QUOTES)
                .and_then(|rest| rest.strip_suffix(QUOTES))
                .unwrap_or_default();
            vec![(emit::quoted(inner), Damage::OddPunctuation, costs::PUNCTUATION)]
        }
        Some('[' | '{') => [
            mended_brackets(written),
            as_text(costs::QUOTE_STRUCTURE + costs::MARGIN),
        ]
        .into(),
        _ => vec![as_text(if written.contains(": ") || written.starts_with('-') {
            costs::QUOTE_STRUCTURE
        } else {
            costs::QUOTE
        })],
    };
    variants.retain(|(value, damage, _)| value != written && !(runs_on && *damage == Damage::NeedsQuotes));
    variants
}

/// Whether the first `quote` in `inner` ends a word, as in `"$A" > "$B"`. The outer quotes are then no pair.
fn closes_first_word(inner: &str, quote: char) -> bool {
    inner
        .split_once(quote)
        .is_some_and(|(word, rest)| !word.ends_with([' ', '=', ':']) && rest.starts_with(' '))
}

/// Rewrites `[a, "b]` item by item, so that each is whole and the bracket is closed.
fn mended_brackets(written: &str) -> Mended {
    let closer = if written.starts_with('[') { ']' } else { '}' };
    let straightened = written
        .replace(['“', '”'], "\"")
        .replace(['‘', '’'], "'")
        .replace('，', ",")
        .replace('】', "]");
    let inner = straightened[1..]
        .strip_suffix([']', '}', ')'])
        .unwrap_or(&straightened[1..]);
    let mut damage = if straightened == written {
        Damage::Unclosed
    } else {
        Damage::OddPunctuation
    };
    // Two quoted words side by side lack a comma, unless they stand inside a longer quoted one.
    let separated = inner.replace("\" \"", "\", \"");
    let are_whole = separated
        .split("\", \"")
        .all(|item| item.trim().trim_matches('"').matches('"').count() == 0);
    let separated = if are_whole { separated } else { inner.to_owned() };
    if separated != inner {
        damage = Damage::OddPunctuation;
    }
    let mut mend_item = |item: &str| {
        let text = item.trim();
        let whole = match text.chars().next() {
            Some(quote @ ('"' | '\'')) if text.matches(quote).count() == 1 => format!("{text}{quote}"),
            Some('"') if text.ends_with('"') && text.matches('"').count() > 2 && !text.contains(['\\', ',']) => {
                damage = Damage::NeedsQuotes;
                emit::quoted(&text[1..text.len() - 1])
            }
            Some('*' | '@' | '%') => {
                damage = Damage::NeedsQuotes;
                emit::quoted(text)
            }
            _ => return item.to_owned(),
        };
        item.replacen(text, &whole, 1)
    };
    // A comma inside quotes splits nothing, so split only where the next item opens or no quote is in play.
    let separator = if separated.contains("\", ") || separated.contains(", \"") {
        ", \""
    } else {
        ","
    };
    let items = separated.split(separator).enumerate().map(|(index, item)| match index {
        0 => mend_item(item),
        _ => format!(",{}", mend_item(&format!("{}{item}", &separator[1..]))),
    });
    let mended = format!("{}{}{closer}", &written[..1], items.collect::<String>());
    (mended, damage, costs::PUNCTUATION)
}
