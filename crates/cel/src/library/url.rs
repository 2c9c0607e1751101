//! URLs as Go reads them. Unlike a browser, it keeps a default port, the host's case and `..`, and adds no path.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;

use super::{Invocation, Outcome};
use crate::Value;
use crate::value::Key;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Url {
    scheme: String,
    user: String,
    /// With its port.
    host: String,
    /// As it is written.
    path: String,
    /// What follows the scheme of a URL such as `mailto:ada@example.com`.
    opaque: String,
    query: String,
    fragment: String,
    /// Of the text that it was read from.
    pub(super) length: usize,
}

pub(super) fn call(invocation: &mut Invocation) -> Option<Outcome> {
    let url = match (invocation.function, invocation.arguments) {
        ("isURL", [Value::String(text)]) => return Some(Ok(Value::Bool(is_request_uri(text)))),
        ("url", [Value::String(text)]) => {
            let url = Url::parse(text).map(|url| Value::Url(url.into()));
            return Some(invocation.or_bad_argument(url));
        }
        (_, [Value::Url(url)]) => url,
        _ => return None,
    };
    let (hostname, port) = split_port(&url.host);
    Some(Ok(match invocation.function {
        "getScheme" => Value::string(&url.scheme),
        "getHost" => Value::string(&url.host),
        "getHostname" => Value::string(without_brackets(hostname).unwrap_or(hostname)),
        "getPort" => Value::string(port),
        "getEscapedPath" => Value::string(&escaped_path(&url.path)),
        "getQuery" => read_query(&url.query),
        _ => return None,
    }))
}

/// Whether it is an absolute URL or an absolute path. A `#` is a character like any other here.
pub(super) fn is_request_uri(text: &str) -> bool {
    Url::parse_reference(text, false).is_some()
}

impl Url {
    fn parse(text: &str) -> Option<Self> {
        let (reference, fragment) = text.split_once('#').unwrap_or((text, ""));
        if !is_request_uri(text) || decode(fragment).is_none() {
            return None;
        }
        let mut url = Self::parse_reference(reference, !reference.starts_with("///"))?;
        url.fragment = fragment.to_owned();
        url.length = text.len();
        Some(url)
    }

    /// `host_needs_no_scheme` says that `//example.com` is a host, and not a path.
    fn parse_reference(text: &str, host_needs_no_scheme: bool) -> Option<Self> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return None;
        }
        let (scheme, rest) = text
            .split_once(':')
            .filter(|(scheme, _)| is_scheme(scheme))
            .unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self {
            scheme: scheme.to_ascii_lowercase(),
            query: query.to_owned(),
            ..Self::default()
        };
        if !path.starts_with('/') && text != "*" {
            url.opaque = path.to_owned();
            return (!scheme.is_empty()).then_some(url);
        }
        if let Some(after_slashes) = path.strip_prefix("//")
            && (host_needs_no_scheme || !scheme.is_empty())
        {
            let (authority, after) = after_slashes.split_at(after_slashes.find('/').unwrap_or(after_slashes.len()));
            let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            decode(user).filter(|_| user.bytes().all(|byte| is_plain(byte, "!$&'()*+,;=:%@")))?;
            url.user = user.to_owned();
            url.host = parse_host(host)?;
            path = after;
        }
        decode(path)?;
        url.path = path.to_owned();
        Some(url)
    }
}

fn is_scheme(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(is_allowed)
}

/// Whether `byte` is unreserved, or one of `marks`.
fn is_plain(byte: u8, marks: &str) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || marks.as_bytes().contains(&byte)
}

fn parse_host(host: &str) -> Option<String> {
    let (name, _) = split_port(host);
    let is_well_formed = match without_brackets(name) {
        Some(address) => address.split("%25").next()?.parse::<Ipv6Addr>().is_ok(),
        // What follows the last colon must be a port.
        None => !host.starts_with('[') && (name.len() < host.len() || !host.contains(':')),
    };
    let has_allowed_bytes = host
        .bytes()
        .all(|byte| !byte.is_ascii() || is_plain(byte, "!$&'()*+,;=:[]<>\"%"));
    // Of ASCII, only `%` itself may be escaped.
    let is_allowed_escape = |escape: &str| escape.starts_with("25") || escape.starts_with(|c| c >= '8');
    let has_allowed_escapes = host.split('%').skip(1).all(is_allowed_escape);
    let decoded = decode(host).filter(|_| is_well_formed && has_allowed_bytes && has_allowed_escapes)?;
    Some(String::from_utf8_lossy(&decoded).into_owned())
}

fn split_port(host: &str) -> (&str, &str) {
    let halves = host.rsplit_once(':');
    halves
        .filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()))
        .unwrap_or((host, ""))
}

fn without_brackets(host: &str) -> Option<&str> {
    host.strip_prefix('[')?.strip_suffix(']')
}

/// `None` if a `%` is not followed by two hexadecimal digits.
fn decode(text: &str) -> Option<Vec<u8>> {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(2).filter(|_| !piece.starts_with('+'))?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(bytes)
}

/// A path stays as it is written, unless something in it has to be escaped. Then all of it is escaped anew.
fn escaped_path(path: &str) -> String {
    if path.bytes().all(|byte| is_plain(byte, "!$&'()*+,;=:@[]%/")) {
        return path.to_owned();
    }
    let mut escaped = String::new();
    for byte in decode(path).unwrap_or_default() {
        if is_plain(byte, "$&+,/:;=@") {
            escaped.push(byte.into());
        } else {
            escaped += &format!("%{byte:02X}");
        }
    }
    escaped
}

/// A pair that is malformed is left out.
fn read_query(query: &str) -> Value {
    let read = |text: &str| {
        Some(Value::string(&String::from_utf8_lossy(&decode(
            &text.replace('+', " "),
        )?)))
    };
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        if let (Some(name), Some(value)) = (read(name).as_ref().and_then(Key::of), read(value)) {
            values.entry(name).or_default().push(value);
        }
    }
    Value::map(
        values
            .into_iter()
            .map(|(name, values)| (name, Value::list(values)))
            .collect(),
    )
}
