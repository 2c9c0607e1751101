//! Finds private keys in any text: as PEM, or as PEM in base64.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

const PLACEHOLDER: &str = "(A private key stood here.)";
const BEGIN: &str = "-BEGIN ";
const END: &str = "-END ";
/// What `-----BEGIN` starts with in base64.
const ENCODED_BEGIN: &str = "LS0tLS1CRUdJT";
/// Prose and code that only speak of a key's header have no run of base64 this long.
const MIN_RUN: usize = 12;

/// `text` with a remark in place of each key, or `None` if it has none.
pub(super) fn removed(text: &str) -> Option<String> {
    let without_plain = replace_each(text, BEGIN, plain_length);
    replace_each(without_plain.as_deref().unwrap_or(text), ENCODED_BEGIN, encoded_length).or(without_plain)
}

/// `length` gets the text from one `marker` to the next, and tells how much of it is a key.
fn replace_each(text: &str, marker: &str, length: fn(&str) -> Option<usize>) -> Option<String> {
    let mut starts: Vec<_> = text.match_indices(marker).map(|(start, _)| start).collect();
    starts.push(text.len());
    let (mut kept, mut done) = (String::new(), 0);
    for pair in starts.windows(2) {
        if let Some(length) = length(&text[pair[0]..pair[1]]) {
            kept.extend([text[done..pair[0]].trim_end_matches('-'), PLACEHOLDER]);
            done = pair[0] + length;
        }
    }
    (done > 0).then(|| kept + &text[done..])
}

fn plain_length(text: &str) -> Option<usize> {
    let header = armour_length(text, BEGIN);
    if !text[..header].contains("PRIVATE KEY") {
        return None;
    }
    let rest = &text[header..];
    let (body, footer) = match rest.find(END) {
        Some(end) => (end, armour_length(&rest[end..], END)),
        None => (base64_lines(rest), 0),
    };
    rest[..body]
        .split(|c| !is_base64(c))
        .any(|run| run.len() >= MIN_RUN)
        .then_some(header + body + footer)
}

/// The length of the `-BEGIN …-----` or `-END …-----` that `text` starts with.
fn armour_length(text: &str, marker: &str) -> usize {
    let after_label = text[marker.len()..].trim_start_matches(|c: char| c.is_ascii_uppercase() || " 2".contains(c));
    text.len() - after_label.trim_start_matches('-').len()
}

fn encoded_length(text: &str) -> Option<usize> {
    let run = text.len() - text.trim_start_matches(is_base64).len();
    let digits = text[..run].trim_end_matches('=');
    let decoded = STANDARD.decode(&digits[..digits.len() / 4 * 4]).ok()?;
    String::from_utf8_lossy(&decoded)
        .contains("PRIVATE KEY")
        .then(|| run + base64_lines(&text[run..]))
}

/// How far `text` holds only base64, in lines that may be indented, commented out or joined by `\n`.
fn base64_lines(text: &str) -> usize {
    let (mut length, mut offset) = (0, 0);
    for line in text.split_inclusive('\n') {
        let content = line.trim_start_matches([' ', '\t', '#']);
        let rest = content.trim_start_matches(|c| is_base64(c) || c == ' ' || c == '\\');
        let is_header = ["Proc-Type:", "DEK-Info:"].iter().any(|name| content.starts_with(name));
        if !is_header && rest.starts_with([':', '-', '.', '_', '(']) {
            break;
        }
        let taken = if is_header {
            line.trim_end()
        } else {
            line[..line.len() - rest.len()].trim_end()
        };
        if !taken.is_empty() {
            length = offset + taken.len();
        }
        if !is_header && !rest.trim().is_empty() {
            break;
        }
        offset += line.len();
    }
    length
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}
