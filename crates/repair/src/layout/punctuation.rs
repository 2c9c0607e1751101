//! Proposes corrections for the punctuation of one line. The search decides which, if any, is right.

use manifix_yaml::emit;
use manifix_yaml::outline::{Form, Shape, is_zero_width};

use crate::costs::{self, Cost};
use crate::rules::bad_punctuation::Mistake;

const QUOTES: [char; 6] = ['“', '”', '‘', '’', '"', '\''];
const LOOK_ALIKE_DASHES: [char; 7] = ['–', '—', '−', '－', '‐', '‑', '•'];

/// Another text for a line or a value.
pub(super) struct Correction {
    pub(super) text: String,
    pub(super) mistake: Mistake,
    pub(super) cost: Cost,
}

impl Correction {
    fn new(text: String, mistake: Mistake, cost: Cost) -> Self {
        Self { text, mistake, cost }
    }
}

/// Takes a line without its indentation, and that line's shape.
type Stage = fn(&str, &Shape) -> Vec<Correction>;

/// The parts of a line, in the order in which they are corrected.
pub(super) const STAGES: [Stage; 4] = [correct_invisible_characters, correct_dash, correct_colon, correct_value];

fn is_unusual_space(c: char) -> bool {
    c.is_whitespace() && c != ' '
}

fn is_invisible(c: char) -> bool {
    is_unusual_space(c) || is_zero_width(c) || c.is_control()
}

/// Makes every kind of white space a plain space, and drops the other invisible characters.
fn with_plain_spaces(text: &str) -> String {
    let mut plain = String::new();
    for c in text.chars() {
        if c.is_whitespace() {
            plain.push(' ');
        } else if !is_invisible(c) {
            plain.push(c);
        }
    }
    plain
}

/// Corrects them only where they break the structure. Inside a value or a comment they may be meant.
fn correct_invisible_characters(line: &str, _: &Shape) -> Vec<Correction> {
    if !line.contains(is_invisible) {
        return Vec::new();
    }
    // These characters mislead `Shape`, so the line is split here: what leads up to the value, the value, the padding
    // after it, and the comment.
    let mut hashes = line.match_indices('#').map(|(offset, _)| offset);
    let comment_start = hashes.find(|&offset| line[..offset].ends_with(char::is_whitespace));
    let (data, comment) = line.split_at(comment_start.unwrap_or(line.len()));
    let is_padding = |c: char| c == ' ' || is_invisible(c);
    let from_value = match data.split_once([':', '：']) {
        Some((_, after_colon)) => after_colon.trim_start_matches(is_padding),
        None => data.trim_start_matches(|c| is_padding(c) || c == '-'),
    };
    let lead = &data[..data.len() - from_value.len()];
    let value = from_value.trim_end_matches(is_padding);
    let padding = &from_value[value.len()..];

    let value = if value.starts_with(['[', '{']) {
        with_plain_spaces(value)
    } else {
        value.replace(|c: char| c.is_control() && c != '\t', "")
    };
    let corrected = format!(
        "{}{value}{}{comment}",
        with_plain_spaces(lead),
        with_plain_spaces(padding)
    );
    let corrected = corrected.trim_end();
    if corrected == line {
        return Vec::new();
    }
    vec![Correction::new(
        corrected.into(),
        Mistake::InvisibleCharacter,
        costs::PUNCTUATION,
    )]
}

fn correct_dash(line: &str, shape: &Shape) -> Vec<Correction> {
    let (item, mistake) = if let Some(rest) = line.strip_prefix(LOOK_ALIKE_DASHES).or(line.strip_prefix("* ")) {
        (rest.trim_start(), Mistake::LookAlikeDash)
    } else if let Some(rest) = line.strip_prefix('-') {
        // `--verbose` is a flag that lacks the dash of its list, and not a space.
        let is_long_flag = line.starts_with("--") && !line.starts_with("---");
        if !shape.dashes.is_empty() || is_long_flag || rest.starts_with(is_unusual_space) {
            return Vec::new();
        }
        (rest, Mistake::NoSpaceAfterDash)
    } else {
        return Vec::new();
    };
    let penalty = if item.len() == 1 { costs::FLAG_AS_ITEM } else { 0 };
    vec![Correction::new(
        format!("- {item}"),
        mistake,
        costs::PUNCTUATION + penalty,
    )]
}

fn correct_colon(line: &str, shape: &Shape) -> Vec<Correction> {
    let after_dashes = &line[shape.body.min(line.len())..];
    let after_key = after_dashes.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-_./".contains(c));
    if after_key.len() == after_dashes.len() {
        return Vec::new();
    }
    let dashes_and_key = &line[..line.len() - after_key.len()];
    let mut chars = after_key.trim_start().chars();
    let separator = chars.next();
    let rest = chars.as_str();
    let (value, mistake, cost) = match separator {
        Some(':') if rest.is_empty() || rest.starts_with([' ', '\t']) => return Vec::new(),
        Some(':') if rest.starts_with(':') => (&rest[1..], Mistake::LookAlikeColon, costs::PUNCTUATION),
        // The colon of a URL separates nothing.
        Some(':') if !rest.starts_with("//") => (rest, Mistake::NoSpaceAfterColon, costs::PUNCTUATION),
        Some('：' | '﹕' | '∶' | ';' | '；') => (rest, Mistake::LookAlikeColon, costs::PUNCTUATION),
        Some('=') => (rest, Mistake::EqualsForColon, costs::EQUALS_FOR_COLON),
        _ if shape.key.is_none() && (after_key.is_empty() || after_key.starts_with(' ')) => {
            (after_key, Mistake::NoColon, costs::ADD_COLON)
        }
        _ => return Vec::new(),
    };
    let corrected = format!("{dashes_and_key}: {}", value.trim_start());
    vec![Correction::new(corrected.trim_end().into(), mistake, cost)]
}

fn correct_value(line: &str, shape: &Shape) -> Vec<Correction> {
    // A quote or bracket that is closed on a later line may be one that was left open.
    let spans_lines = shape.value.end > line.len();
    let span = if spans_lines {
        Shape::read(line).value
    } else {
        shape.value
    };
    let Some(written) = line.get(span.range()) else {
        return Vec::new();
    };
    let before = &line[..span.start];
    let after = &line[span.end..];

    let mut corrections = Vec::new();
    if shape.form == Form::Broken || spans_lines {
        for value in correct_broken_value(written) {
            // Quoting only the first line of a value would cut off the rest.
            let cuts_value = spans_lines && value.mistake == Mistake::NeedsQuotes;
            if value.text != written && !cuts_value {
                let text = format!("{before}{}{after}", value.text);
                corrections.push(Correction { text, ..value });
            }
        }
    }
    if shape.key.is_some() && matches!(written, "[]" | "{}") {
        let text = format!("{}{after}", before.trim_end());
        corrections.push(Correction::new(
            text,
            Mistake::EmptyBrackets,
            costs::DROP_EMPTY_BRACKETS,
        ));
    }
    // The item `- echo a: b` may be one string.
    if shape.key.is_some() && !shape.dashes.is_empty() && !spans_lines {
        let dashes = &line[..shape.body];
        let quoted = emit::quoted(line[shape.body..span.end].trim_end());
        let gap = if written.is_empty() && !after.is_empty() {
            " "
        } else {
            ""
        };
        let text = format!("{dashes}{quoted}{gap}{after}");
        corrections.push(Correction::new(text, Mistake::NeedsQuotes, costs::QUOTE_STRUCTURE));
    }
    corrections
}

/// Other texts for a value that does not parse on its own line.
fn correct_broken_value(written: &str) -> Vec<Correction> {
    match written.chars().next() {
        Some(quote @ ('"' | '\'')) => vec![correct_quotes(written, quote)],
        Some('“' | '”' | '‘' | '’') if let Some(inner) = between_any_quotes(written) => {
            vec![Correction::new(
                emit::quoted(inner),
                Mistake::BadQuotesOrCommas,
                costs::PUNCTUATION,
            )]
        }
        Some('[' | '{') => vec![
            correct_brackets(written),
            put_in_quotes(written, costs::QUOTE_BROKEN_BRACKETS),
        ],
        _ if written.contains(": ") || written.starts_with('-') => vec![put_in_quotes(written, costs::QUOTE_STRUCTURE)],
        _ => vec![put_in_quotes(written, costs::QUOTE)],
    }
}

fn between_any_quotes(written: &str) -> Option<&str> {
    written.strip_prefix(QUOTES)?.strip_suffix(QUOTES)
}

fn put_in_quotes(text: &str, cost: Cost) -> Correction {
    Correction::new(emit::quoted(text), Mistake::NeedsQuotes, cost)
}

/// For a value that starts with `quote`, and does not parse.
fn correct_quotes(written: &str, quote: char) -> Correction {
    let after_opener = &written[1..];
    let Some(inner) = after_opener.strip_suffix(quote) else {
        // `"a" b`
        if after_opener.contains(quote) {
            return put_in_quotes(written, costs::QUOTE_STRUCTURE);
        }
        // `"a` or `"a'`
        let inner = after_opener.strip_suffix(QUOTES).unwrap_or(after_opener);
        return Correction::new(format!("{quote}{inner}{quote}"), Mistake::Unclosed, costs::PUNCTUATION);
    };
    let bare = written.trim_matches(quote);
    if inner != bare && !bare.contains(quote) {
        // `"a""`
        Correction::new(
            format!("{quote}{bare}{quote}"),
            Mistake::DoubledQuote,
            costs::PUNCTUATION,
        )
    } else if closes_first_word(inner, quote) {
        // `"$A" > "$B"`, where the outer quotes are no pair
        put_in_quotes(written, costs::QUOTE)
    } else if inner.contains(quote) {
        // `"echo "a" b"`
        put_in_quotes(inner, costs::QUOTE)
    } else {
        // `"\d"`
        Correction::new(
            format!("'{}'", inner.replace('\'', "''")),
            Mistake::BadEscape,
            costs::QUOTE,
        )
    }
}

/// Whether the first `quote` in `inner` ends a word.
fn closes_first_word(inner: &str, quote: char) -> bool {
    let Some((before, after)) = inner.split_once(quote) else {
        return false;
    };
    !before.ends_with([' ', '=', ':']) && after.starts_with(' ')
}

/// Rewrites a value such as `[a, "b]` item by item, so that each item is whole and the bracket is closed.
fn correct_brackets(written: &str) -> Correction {
    let ascii = written
        .replace(['“', '”'], "\"")
        .replace(['‘', '’'], "'")
        .replace('，', ",")
        .replace('】', "]");
    let (opener, after_opener) = ascii.split_at(1);
    let inner = after_opener.strip_suffix([']', '}', ')']).unwrap_or(after_opener);
    let items = with_missing_commas(inner);
    let mut mistake = if ascii == written && items == inner {
        Mistake::Unclosed
    } else {
        Mistake::BadQuotesOrCommas
    };

    let mut text = opener.to_owned();
    for (index, item) in split_items(&items).into_iter().enumerate() {
        if index > 0 {
            text.push(',');
        }
        let trimmed = item.trim();
        if let Some(quote) = unclosed_quote(trimmed) {
            text += &item.replacen(trimmed, &format!("{trimmed}{quote}"), 1);
        } else if let Some(content) = content_to_quote(trimmed) {
            mistake = Mistake::NeedsQuotes;
            text += &item.replacen(trimmed, &emit::quoted(content), 1);
        } else {
            text += item;
        }
    }
    text.push(if opener == "[" { ']' } else { '}' });
    Correction::new(text, mistake, costs::PUNCTUATION)
}

/// Two quoted words side by side lack a comma, unless they stand inside a longer quoted item.
fn with_missing_commas(items: &str) -> String {
    let separated = items.replace("\" \"", "\", \"");
    let has_inner_quote = |item: &str| item.trim().trim_matches('"').contains('"');
    if separated.split("\", \"").any(has_inner_quote) {
        items.to_owned()
    } else {
        separated
    }
}

/// Splits at commas, and keeps the spaces. Among quoted items, only a comma before an opening quote counts.
fn split_items(items: &str) -> Vec<&str> {
    let has_quoted_items = items.contains("\", ") || items.contains(", \"");
    let separator = if has_quoted_items { ", \"" } else { "," };
    let mut pieces = Vec::new();
    let mut start = 0;
    for (comma, _) in items.match_indices(separator) {
        pieces.push(&items[start..comma]);
        start = comma + 1;
    }
    pieces.push(&items[start..]);
    pieces
}

fn unclosed_quote(item: &str) -> Option<char> {
    let first = item.chars().next()?;
    (matches!(first, '"' | '\'') && item.matches(first).count() == 1).then_some(first)
}

/// The text to quote, if the item has quotes inside its quotes, or starts with a character that YAML reserves.
fn content_to_quote(item: &str) -> Option<&str> {
    if item.starts_with(['*', '@', '%']) {
        return Some(item);
    }
    let inner = item.strip_prefix('"')?.strip_suffix('"')?;
    (inner.contains('"') && !inner.contains(['\\', ','])).then_some(inner)
}
