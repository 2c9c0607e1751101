//! `urlParse` and `urlJoin`, after Go's `net/url`, which normalises far less than a browser does.

use manifix_template::Parameter::{self, Str};
use manifix_template::{Call, Entry, Function, Map, Result, Text, Value, types};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("urlParse", &[Str], parse),
    Function::new("urlJoin", &[Parameter::Map], join),
];

// What needs no escape in each part, besides letters, digits and `-_.~`.
const BARE_IN_USER: &str = "$&+,;=";
const BARE_IN_HOST: &str = "!$&'()*+,;=:[]<>\"";
const BARE_IN_PATH: &str = "$&+,/:;=@";
const BARE_IN_FRAGMENT: &str = "$&+,/:;=?@!()*";

#[derive(Default)]
struct Url {
    scheme: String,
    opaque: String,
    userinfo: String,
    host: String,
    path: String,
    query: String,
    fragment: String,
}

fn parse(call: &mut Call) -> Result<Value> {
    let url = Url::parse(&call.str(0)).ok_or_else(|| call.unsupported("a URL", call.value(0)))?;
    let origin = call.origin();
    let parts = [
        ("scheme", &*url.scheme),
        ("opaque", &url.opaque),
        ("userinfo", &url.userinfo),
        ("host", &url.host),
        ("hostname", without_port(&url.host).trim_matches(['[', ']'])),
        ("path", &url.path),
        ("query", &url.query),
        ("fragment", &url.fragment),
    ];
    let entries = parts.map(|(key, part)| Entry::new(key, Text::new(part, origin)));
    Ok(Map::new(&types::MAP, entries.into()).into())
}

fn join(call: &mut Call) -> Result<Value> {
    let mut parts = Vec::new();
    let mut part = |key: &str| {
        let value = call.look_up(call.map(0), key.as_bytes()).unwrap_or_else(|_| "".into());
        let text = value
            .as_text()
            .ok_or_else(|| call.unsupported("strings as the parts of a URL", &value))?
            .to_string();
        parts.push(value);
        Result::Ok(text)
    };
    let url = Url {
        scheme: part("scheme")?,
        opaque: part("opaque")?,
        userinfo: normalized_userinfo(&part("userinfo")?).unwrap_or_default(),
        host: part("host")?,
        path: part("path")?,
        query: part("query")?,
        fragment: part("fragment")?,
    };
    Ok(Text::new(url.joined(), call.origin_from(&parts)).into())
}

impl Url {
    fn parse(text: &str) -> Option<Self> {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        if text.contains(|c: char| c.is_ascii_control()) {
            return None;
        }
        let is_scheme = |scheme: &str| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
            scheme.starts_with(|c: char| c.is_ascii_alphabetic()) && scheme.chars().all(is_allowed)
        };
        let (scheme, rest) = text
            .split_once(':')
            .filter(|(scheme, _)| is_scheme(scheme))
            .unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self {
            scheme: scheme.to_ascii_lowercase(),
            query: query.into(),
            fragment: unescaped(fragment)?,
            ..Self::default()
        };
        if !path.starts_with('/') && !scheme.is_empty() {
            url.opaque = path.into();
            return Some(url);
        }
        if has_colon_before_slash(path) {
            return None;
        }
        if let Some(after) = path
            .strip_prefix("//")
            .filter(|after| !scheme.is_empty() || !after.starts_with('/'))
        {
            let (authority, after_authority) = after.split_at(after.find('/').unwrap_or(after.len()));
            let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            let name = without_port(host);
            let is_allowed = |c: char| !c.is_ascii() || c == '%' || is_bare(c as u8, BARE_IN_HOST);
            let has_bad_port = name.len() == host.len() && name.contains(':') && !name.ends_with(']');
            if has_bad_port || !host.chars().all(is_allowed) {
                return None;
            }
            url.userinfo = normalized_userinfo(userinfo)?;
            url.host = unescaped(host)?;
            path = after_authority;
        }
        url.path = unescaped(path)?;
        Some(url)
    }

    fn joined(&self) -> String {
        let with = |before: &str, part: &str, after: &str| match part {
            "" => String::new(),
            _ => [before, part, after].concat(),
        };
        let mut url = with("", &self.scheme, ":") + &self.opaque;
        if self.opaque.is_empty() {
            let authority = with("", &self.userinfo, "@") + &escaped(&self.host, BARE_IN_HOST);
            if !authority.is_empty() || (!self.scheme.is_empty() && !self.path.is_empty()) {
                url = url + "//" + &authority;
            }
            if !self.path.is_empty() && !self.path.starts_with('/') && !self.host.is_empty() {
                url += "/";
            }
            if url.is_empty() && has_colon_before_slash(&self.path) {
                url += "./";
            }
            url += &escaped(&self.path, BARE_IN_PATH);
        }
        url + &with("?", &self.query, "") + &with("#", &escaped(&self.fragment, BARE_IN_FRAGMENT), "")
    }
}

/// Such a path would read as having a scheme.
fn has_colon_before_slash(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| first.contains(':'))
}

fn without_port(host: &str) -> &str {
    host.trim_end_matches(|c: char| c.is_ascii_digit())
        .strip_suffix(':')
        .unwrap_or(host)
}

fn normalized_userinfo(userinfo: &str) -> Option<String> {
    let parts = userinfo
        .splitn(2, ':')
        .map(|part| Some(escaped(&unescaped(part)?, BARE_IN_USER)));
    Some(parts.collect::<Option<Vec<_>>>()?.join(":"))
}

fn is_bare(byte: u8, bare: &str) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || bare.as_bytes().contains(&byte)
}

fn escaped(text: &str, bare: &str) -> String {
    let escape = |byte: u8| match is_bare(byte, bare) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(escape).collect()
}

fn unescaped(text: &str) -> Option<String> {
    let mut parts = text.as_bytes().split(|&byte| byte == b'%');
    let mut bytes = parts.next()?.to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.extend(data_encoding::HEXUPPER_PERMISSIVE.decode(digits).ok()?);
        bytes.extend(rest);
    }
    Some(String::from_utf8_lossy(&bytes).into())
}
