//! The formats that the server demands of strings, such as names, paths and addresses.
//!
//! A format is a function from a string to a [`FormatResult`]. A rule passes one to `Context::format`, and can build its
//! own from [`demand`], [`made_of`] and [`at_most`].

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

pub(crate) use crate::flaw::Flaw;

pub(crate) type FormatResult = Result<(), Flaw>;
pub(crate) type Format = fn(&str) -> FormatResult;

/// Fails unless the condition `holds`. `requirement` goes on from "it", as in "must not be empty".
pub(crate) fn demand(holds: bool, requirement: &'static str) -> FormatResult {
    if holds { Ok(()) } else { Err(Flaw::Unmet(requirement)) }
}

/// Whether `text` is JSON that starts with this `bracket`, or is `null`, which Go reads as an empty map or list.
pub(crate) fn is_json_or_null(text: &str, bracket: char) -> bool {
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    is_json && text.trim_ascii_start().starts_with([bracket, 'n'])
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// No longer than `max_length`. The server counts bytes.
pub(crate) fn at_most(text: &str, max_length: usize) -> FormatResult {
    let length = text.len();
    if length > max_length {
        return Err(Flaw::TooLong { length, max_length });
    }
    Ok(())
}

/// Not empty, and made only of allowed characters. `allowed` names those, as in "letters and digits".
pub(crate) fn made_of(text: &str, is_allowed: fn(char) -> bool, allowed: &'static str) -> FormatResult {
    demand(!text.is_empty(), "must not be empty")?;
    match text.chars().find(|&c| !is_allowed(c)) {
        Some(found) => Err(Flaw::Character { allowed, found }),
        None => Ok(()),
    }
}

fn is_dns_char(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '-')
}

fn name_characters(text: &str) -> FormatResult {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    made_of(text, is_allowed, "letters, digits, `-`, `_` and `.`")
}

fn has_alphanumeric_ends(text: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_alphanumeric) && text.ends_with(is_alphanumeric)
}

fn alphanumeric_ends(text: &str) -> FormatResult {
    demand(has_alphanumeric_ends(text), "must start and end with a letter or digit")
}

/// One part of a host name, as in RFC 1123.
pub(crate) fn dns_label(text: &str) -> FormatResult {
    made_of(text, is_dns_char, "lower-case letters, digits and `-`")?;
    alphanumeric_ends(text)?;
    at_most(text, 63)
}

/// A DNS label that starts with a letter, as in RFC 1035.
pub(crate) fn dns_1035_label(text: &str) -> FormatResult {
    dns_label(text)?;
    demand(text.starts_with(char::is_alphabetic), "must start with a letter")
}

/// DNS labels joined by dots. The server does not limit the length of each.
pub(crate) fn dns_subdomain(text: &str) -> FormatResult {
    let is_allowed = |c: char| is_dns_char(c) || c == '.';
    made_of(text, is_allowed, "lower-case letters, digits, `-` and `.`")?;
    alphanumeric_ends(text)?;
    demand(
        text.split('.').all(has_alphanumeric_ends),
        "must have a letter or digit on each side of every dot",
    )?;
    at_most(text, 253)
}

/// A domain with at least one dot.
pub(crate) fn domain(text: &str) -> FormatResult {
    dns_subdomain(text)?;
    demand(text.contains('.'), "must be a domain with at least one dot")
}

/// The name of a kind: a DNS label, but in any case.
pub(crate) fn kind_name(text: &str) -> FormatResult {
    dns_1035_label(&text.to_lowercase())
}

pub(crate) fn csi_driver_name(text: &str) -> FormatResult {
    at_most(text, 63)?;
    dns_subdomain(&text.to_lowercase())
}

/// As in C or CEL.
pub(crate) fn identifier(text: &str) -> FormatResult {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_';
    made_of(text, is_allowed, "letters, digits and `_`")?;
    demand(!text.starts_with(char::is_numeric), "must not start with a digit")
}

pub(crate) fn not_blank(text: &str) -> FormatResult {
    demand(!text.trim().is_empty(), "must not be blank")
}

/// What a failed CEL rule tells the user.
pub(crate) fn one_line_message(text: &str) -> FormatResult {
    not_blank(text)?;
    demand(!text.trim().contains(['\n', '\r']), "must be on one line")
}

/// Whether a device plugin or an operator provides the resource, and not Kubernetes.
pub(crate) fn is_extended_resource(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

/// A resource that a container can ask for.
pub(crate) fn container_resource(name: &str) -> FormatResult {
    qualified_name(name)?;
    demand(
        !name.starts_with("requests.") || !is_extended_resource(name),
        "must not start with `requests.`",
    )?;
    let is_known = matches!(name, "cpu" | "memory" | "ephemeral-storage") || name.starts_with("hugepages-");
    demand(
        is_known || name.contains('/'),
        "must be `cpu`, `memory`, `ephemeral-storage` or a name with a domain",
    )
}

/// The key of a label: `name` or `example.com/name`.
pub(crate) fn qualified_name(text: &str) -> FormatResult {
    let Some((prefix, name)) = text.split_once('/') else {
        return short_name(text);
    };
    demand(!name.contains('/'), "may hold only one `/`")?;
    dns_subdomain(prefix).map_err(|flaw| flaw.in_part("a part before the `/`"))?;
    short_name(name).map_err(|flaw| flaw.in_part("a part after the `/`"))
}

/// The value of a label, or its key without a prefix.
fn short_name(text: &str) -> FormatResult {
    name_characters(text)?;
    alphanumeric_ends(text)?;
    at_most(text, 63)
}

pub(crate) fn label_value(text: &str) -> FormatResult {
    if text.is_empty() { Ok(()) } else { short_name(text) }
}

/// A name that can stand in a URL's path, as RBAC names must.
pub(crate) fn path_segment(text: &str) -> FormatResult {
    demand(!matches!(text, "." | ".."), "must not be `.` or `..`")?;
    demand(!text.contains(['/', '%']), "must not hold `/` or `%`")
}

/// A key of a ConfigMap or a Secret, which may become a file's name.
pub(crate) fn data_key(text: &str) -> FormatResult {
    name_characters(text)?;
    demand(
        text != "." && !text.starts_with(".."),
        "must not be `.` or start with `..`",
    )?;
    at_most(text, 253)
}

/// The key of an annotation: that of a label, but in any case.
pub(crate) fn annotation_key(text: &str) -> FormatResult {
    qualified_name(text).or_else(|_| qualified_name(&text.to_lowercase()))
}

/// A `generateName`: the start of a name with this `format`, which may end in a dash.
pub(crate) fn name_prefix(text: &str, format: Format) -> FormatResult {
    if text.len() < 2 || !text.ends_with('-') {
        return format(text);
    }
    // The server replaces the dash and the character before it with one `a`, and checks that.
    let mut masked = text.to_owned();
    masked.pop();
    masked.pop();
    masked.push('a');
    format(&masked)
}

pub(crate) fn without_backsteps(path: &str) -> FormatResult {
    demand(path.split('/').all(|step| step != ".."), "must not climb with `..`")
}

/// A path that stays below the place where it starts.
pub(crate) fn descending_path(path: &str) -> FormatResult {
    demand(!path.starts_with('/'), "must be a relative path")?;
    without_backsteps(path)
}

/// An IANA service name.
pub(crate) fn port_name(text: &str) -> FormatResult {
    at_most(text, 15)?;
    dns_label(text)?;
    demand(text.contains(char::is_alphabetic), "must hold a letter")?;
    demand(!text.contains("--"), "must not hold `--`")
}

pub(crate) fn http_header_name(text: &str) -> FormatResult {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-';
    made_of(text, is_allowed, "letters, digits and `-`")
}

/// Reads an address as the server's older fields do: leading zeros pass, and `::ffff:1.2.3.4` is IPv4.
pub(crate) fn parse_ip(text: &str) -> Option<IpAddr> {
    let Some((groups, last_group)) = text.rsplit_once(':') else {
        return parse_ipv4(text).map(IpAddr::V4);
    };
    // An IPv6 address may end in an IPv4 one. Writing that anew drops its leading zeros, which Rust refuses.
    let address: Ipv6Addr = match parse_ipv4(last_group) {
        Some(ipv4) => format!("{groups}:{ipv4}").parse().ok()?,
        None => text.parse().ok()?,
    };
    Some(address.to_canonical())
}

fn parse_ipv4(text: &str) -> Option<Ipv4Addr> {
    let mut parts = text.split('.');
    let mut octets = [0; 4];
    for octet in &mut octets {
        *octet = parse_byte(parts.next()?)?;
    }
    parts.next().is_none().then_some(Ipv4Addr::from(octets))
}

/// Unlike `str::parse`, takes no sign.
fn parse_byte(text: &str) -> Option<u8> {
    if is_digits(text) { text.parse().ok() } else { None }
}

/// The address as written, and the length of the prefix.
pub(crate) fn parse_cidr(text: &str) -> Option<(IpAddr, u8)> {
    let (address, prefix_length) = text.split_once('/')?;
    let prefix_length = parse_byte(prefix_length)?;
    let address_bits = if address.contains(':') { 128 } else { 32 };
    if prefix_length > address_bits {
        return None;
    }
    Some((parse_ip(address)?, prefix_length))
}

pub(crate) fn ip(text: &str) -> FormatResult {
    demand(
        parse_ip(text).is_some(),
        "must be an IP address such as `10.0.0.1` or `fd00::1`",
    )
}

pub(crate) fn cidr(text: &str) -> FormatResult {
    demand(
        parse_cidr(text).is_some(),
        "must be a range of addresses such as `10.0.0.0/16` or `fd00::/64`",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_takes_its_own_and_refuses_near_misses() {
        let table: &[(Format, &[&str], &[&str])] = &[
            (dns_label, &["a", "0-a"], &["", "A", "a.b", "-a", "a-", &"a".repeat(64)]),
            (dns_1035_label, &["a0"], &["0a"]),
            (
                dns_subdomain,
                &["a.b-c", &"a".repeat(253)],
                &["a..b", "a.-b", "a_b", "a.", &"a".repeat(254)],
            ),
            (
                qualified_name,
                &["A_b.c", "a.io/B"],
                &["", "/a", "a/", "A/b", "a/b/c", "_a"],
            ),
            (label_value, &["", "v1.2_A"], &["a b", "a/b", "1.", "é"]),
            (path_segment, &["system:A b"], &["..", "a/b", "a%"]),
            (data_key, &[".env", "a..b"], &[".", "..a", "a/b", ""]),
            (port_name, &["http-2"], &["80", "a--b", "HTTP", "sixteen-letters1"]),
            (domain, &["a.b"], &["a", "a.B"]),
            (identifier, &["_a1"], &["1a", "a-b", ""]),
            (one_line_message, &["a b\n"], &["a\nb", " "]),
            (
                container_resource,
                &["cpu", "hugepages-2Mi", "a.io/b"],
                &["gpu", "requests.a.io/b"],
            ),
            (http_header_name, &["X-Id"], &["X_Id", ""]),
            (
                ip,
                &["010.0.0.1", "::1", "::ffff:1.02.3.4"],
                &["1.2.3", "1.2.3.4.5", "256.0.0.1", "+1.2.3.4", "::1%a"],
            ),
            (
                cidr,
                &["10.0.0.1/8", "fd00::/128"],
                &["10.0.0.0", "10.0.0.0/33", "10.0.0.0/+8"],
            ),
        ];
        for (format, valid, invalid) in table {
            for text in *valid {
                assert_eq!(format(text), Ok(()), "{text}");
            }
            for text in *invalid {
                assert!(format(text).is_err(), "{text}");
            }
        }
    }
}
