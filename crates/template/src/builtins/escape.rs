//! `html`, `js` and `urlquery`.

use crate::{Call, Result, Text, TextBuilder, Value, format, utf8};

/// The arguments as `print` joins them, but with nil as an action prints it.
fn joined(call: &mut Call) -> Result<Text> {
    let printable = |argument: &Value| match argument.is_nil() {
        true => format::to_printed_text(argument).into(),
        false => argument.clone(),
    };
    let arguments = Vec::from_iter(super::consumed(call)?.iter().map(printable));
    Ok(format::print(&arguments))
}

/// `text` with each character replaced for which `escape` gives something. It is given the character and its bytes.
fn escaped(text: &Text, escape: impl Fn(char, &[u8]) -> Option<String>) -> Text {
    let mut output = TextBuilder::default();
    for rune in utf8::runes(text.bytes()) {
        match escape(rune.char, &text.bytes()[rune.range()]) {
            Some(escape) => output.push_rewritten(escape, text, rune.range()),
            None => output.push_slice(text, rune.range()),
        }
    }
    output.finish()
}

pub(super) fn html(call: &mut Call) -> Result<Value> {
    let text = escaped(&joined(call)?, |c, _| match c {
        '\0' => Some(char::REPLACEMENT_CHARACTER.into()),
        '"' | '\'' => Some(format!("&#{};", u32::from(c))),
        '&' => Some("&amp;".into()),
        '<' => Some("&lt;".into()),
        '>' => Some("&gt;".into()),
        _ => None,
    });
    Ok(text.into())
}

pub(super) fn js(call: &mut Call) -> Result<Value> {
    let text = escaped(&joined(call)?, |c, _| match c {
        '\\' | '\'' | '"' => Some(format!("\\{c}")),
        '\u{7f}' => None,
        _ if "<>&=".contains(c) || !utf8::is_printable(c) => Some(format!("\\u{:04X}", u32::from(c))),
        _ => None,
    });
    Ok(text.into())
}

pub(super) fn urlquery(call: &mut Call) -> Result<Value> {
    Ok(query_escape(&joined(call)?).into())
}

/// Go's `url.QueryEscape`.
pub fn query_escape(text: &Text) -> Text {
    escaped(text, |c, bytes| match c {
        ' ' => Some("+".into()),
        _ if c.is_ascii_alphanumeric() || "-_.~".contains(c) => None,
        _ => Some(bytes.iter().map(|byte| format!("%{byte:02X}")).collect()),
    })
}
