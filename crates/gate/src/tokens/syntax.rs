//! Recognizes the parts of one line, as leniently as a person would.

use manifix_diagnostic::Span;
use manifix_yaml::outline::{Shape, is_zero_width};

const DASHES: [char; 8] = ['-', '–', '—', '−', '－', '‐', '‑', '•'];
const COLONS: [char; 4] = [':', '：', '﹕', '∶'];

pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_zero_width(c)
}

/// A tab may stand for any width. Any choice will do, since a wrong one only makes keys seem to have moved.
pub(super) fn indent_width(indent: &str) -> usize {
    let visible = indent.chars().filter(|&c| !is_zero_width(c));
    visible.map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// Whether the line is dashes, or what a word processor makes of them.
pub(super) fn is_separator(content: &str) -> bool {
    content != "-" && content.chars().all(|c| matches!(c, '-' | '–' | '—' | '－' | '−'))
}

/// The dashes that start a line.
pub(super) struct Dashes {
    pub(super) offsets: Vec<usize>,
    /// Where the text after them starts.
    pub(super) end: usize,
}

pub(super) fn dashes(content: &str) -> Dashes {
    let mut offsets = Vec::new();
    let mut end = 0;
    while let Some(rest) = content[end..].strip_prefix(DASHES) {
        // Without its space, a dash is the start of a flag such as `-v`, unless a key follows.
        let has_space = rest.is_empty() || rest.starts_with(is_blank);
        if !has_space && !starts_with_key(rest) {
            break;
        }
        offsets.push(end);
        end = content.len() - rest.trim_start_matches(is_blank).len();
    }
    Dashes { offsets, end }
}

fn starts_with_key(text: &str) -> bool {
    let Some((name, value)) = text.split_once(':') else {
        return false;
    };
    is_name(name) && (value.is_empty() || value.starts_with(' '))
}

/// The key of a line. Its offsets count from the end of the line's dashes.
#[derive(Clone, Copy)]
pub(super) struct Key {
    /// With its quotes.
    pub(super) span: Span,
    pub(super) colon_end: usize,
}

/// The key that `body`, a line after its dashes, starts with.
pub(super) fn key(body: &str, is_item: bool) -> Option<Key> {
    let yaml_key = Shape::read(body).key;

    // `image:nginx` and `title：a: b` start with a key that YAML does not see. But `system:masters: x` is one key.
    let (name, after_name) = body.split_at(body.find(|c| !is_name_character(c)).unwrap_or(body.len()));
    let after_name = after_name.trim_start_matches(is_zero_width);
    if let Some(value) = after_name.strip_prefix(COLONS) {
        let is_part_of_yaml_key = yaml_key.is_some() && after_name.starts_with(':');
        let is_url = value.starts_with("//");
        if is_name(name) && !is_part_of_yaml_key && !is_url {
            return Some(Key {
                span: Span::new(0, name.len()),
                colon_end: body.len() - value.len(),
            });
        }
    }

    let name = yaml_key?;
    let is_quoted = body[..name.start].ends_with(['"', '\'']);
    // An item such as `echo "a: b"` was never meant as a map.
    if is_item && !is_quoted && !is_name(name.of(body)) {
        return None;
    }
    let colon = name.end + body[name.end..].find(':')?;
    Some(Key {
        span: if is_quoted {
            Span::new(name.start - 1, name.end + 1)
        } else {
            name
        },
        colon_end: colon + 1,
    })
}

/// Whether it could be the name of a field, a label or a file.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_name_character)
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_./".contains(c)
}

/// The name that `text`, which follows a `&` or a `*`, starts with.
pub(super) fn anchor_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
    &text[..end.unwrap_or(text.len())]
}

/// The anchor or tag that `text` starts with.
pub(super) fn property(text: &str) -> Option<&str> {
    let word = text.split([' ', '\t']).next()?;
    let name = word.strip_prefix(['&', '!'])?.trim_start_matches('!');
    (!name.is_empty() && anchor_name(name) == name).then_some(word)
}
