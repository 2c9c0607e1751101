//! The named formats, such as `format.dns1123Label()`.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::{Invocation, Outcome, time, url};
use crate::Value;

struct Format {
    name: &'static str,
    /// Stands in for the server's own message, which a rule may quote.
    description: &'static str,
    accepts: fn(&str) -> bool,
}

const fn format(name: &'static str, description: &'static str, accepts: fn(&str) -> bool) -> Format {
    Format {
        name,
        description,
        accepts,
    }
}

const FORMATS: [Format; 13] = [
    format("dns1123Label", "a DNS label", is_label),
    format("dns1123Subdomain", "a DNS subdomain", is_subdomain),
    format("dns1035Label", "a DNS label that starts with a letter", is_1035_label),
    format("dns1123LabelPrefix", "the start of a DNS label", |text| {
        is_label(&completed(text))
    }),
    format("dns1123SubdomainPrefix", "the start of a DNS subdomain", |text| {
        is_subdomain(&completed(text))
    }),
    format(
        "dns1035LabelPrefix",
        "the start of a DNS label that starts with a letter",
        |text| is_1035_label(&completed(text)),
    ),
    format("qualifiedName", "a name such as example.com/name", is_qualified_name),
    format("labelValue", "the value of a label", |text| {
        text.is_empty() || is_short_name(text)
    }),
    format("uri", "an absolute URI or path", url::is_request_uri),
    format("uuid", "a UUID", is_uuid),
    format("byte", "base64 text", is_base64),
    format("date", "a date such as 2025-01-31", |text| {
        time::parse_timestamp(&format!("{text}T00:00:00Z")).is_some()
    }),
    format("datetime", "a time such as 2025-01-31T09:00:00Z", |text| {
        time::parse_timestamp(&text.to_uppercase()).is_some()
    }),
];

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let find = |name: &str| FORMATS.iter().find(|format| format.name == name);
    let named = |name| find(name).map(|format| Value::Format(format.name));
    Some(Ok(match (invocation.function, invocation.arguments) {
        ("format.named", [Value::String(name)]) => Value::optional(named(&**name)),
        ("validate", [Value::Format(name), Value::String(text)]) => {
            let format = find(name)?;
            let faults = || Value::list([Value::string(&format!("must be {}", format.description))]);
            Value::optional((!(format.accepts)(text)).then(faults))
        }
        (function, []) => named(function.strip_prefix("format.")?)?,
        _ => return None,
    }))
}

/// Whether `text` starts and ends with a character that `is_plain`, and has only such ones and `marks` between.
fn is_word(text: &str, is_plain: fn(char) -> bool, marks: &str) -> bool {
    text.starts_with(is_plain) && text.ends_with(is_plain) && text.chars().all(|c| is_plain(c) || marks.contains(c))
}

fn is_lower_case_word(text: &str) -> bool {
    is_word(text, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), "-")
}

fn is_label(text: &str) -> bool {
    text.len() <= 63 && is_lower_case_word(text)
}

fn is_1035_label(text: &str) -> bool {
    is_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase())
}

fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_lower_case_word)
}

fn is_short_name(text: &str) -> bool {
    text.len() <= 63 && is_word(text, |c| c.is_ascii_alphanumeric(), "-_.")
}

fn is_qualified_name(text: &str) -> bool {
    match text.split_once('/') {
        Some((prefix, name)) => is_subdomain(prefix) && is_short_name(name),
        None => is_short_name(text),
    }
}

/// A prefix may end in a dash. The server puts one letter for it and for the character before it.
fn completed(prefix: &str) -> String {
    let mut name = prefix.to_owned();
    if prefix.len() > 1 && prefix.ends_with('-') {
        name.pop();
        name.pop();
        name.push('a');
    }
    name
}

/// Each of the dashes may be left out.
fn is_uuid(text: &str) -> bool {
    let mut rest = text;
    for (index, length) in [8, 4, 4, 4, 12].into_iter().enumerate() {
        if index > 0 {
            rest = rest.strip_prefix('-').unwrap_or(rest);
        }
        match rest.split_at_checked(length) {
            Some((digits, after)) if digits.bytes().all(|byte| byte.is_ascii_hexdigit()) => rest = after,
            _ => return false,
        }
    }
    rest.is_empty()
}

fn is_base64(text: &str) -> bool {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    !text.is_empty() && GeneralPurpose::new(&STANDARD, config).decode(text).is_ok()
}
