//! The shapes that the server demands of names and addresses.

use manifix_diagnostic::wording::backticked;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// The error goes on from "it": "must not be empty".
pub(crate) type Verdict = Result<(), String>;
pub(crate) type Format = fn(&str) -> Verdict;

pub(crate) fn demand(holds: bool, flaw: &str) -> Verdict {
    if holds { Ok(()) } else { Err(flaw.to_owned()) }
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(crate) fn at_most(text: &str, longest: usize) -> Verdict {
    match text.len() {
        length if length > longest => Err(format!("is {length} characters long, and the limit is {longest}")),
        _ => Ok(()),
    }
}

/// Not empty, and made of `allowed` characters, which `described` names.
pub(crate) fn made_of(text: &str, allowed: fn(char) -> bool, described: &str) -> Verdict {
    demand(!text.is_empty(), "must not be empty")?;
    match text.chars().find(|&c| !allowed(c)) {
        Some(stray) => Err(format!(
            "may hold only {described}, not {}",
            backticked(&stray.to_string())
        )),
        None => Ok(()),
    }
}

fn is_dns_char(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '-')
}

fn name_characters(text: &str) -> Verdict {
    made_of(
        text,
        |c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'),
        "letters, digits, `-`, `_` and `.`",
    )
}

fn has_plain_ends(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_plain) && text.ends_with(is_plain)
}

fn plain_ends(text: &str) -> Verdict {
    demand(has_plain_ends(text), "must start and end with a letter or digit")
}

/// RFC 1123.
pub(crate) fn dns_label(text: &str) -> Verdict {
    made_of(text, is_dns_char, "lower-case letters, digits and `-`")?;
    plain_ends(text)?;
    at_most(text, 63)
}

pub(crate) fn dns_1035_label(text: &str) -> Verdict {
    dns_label(text)?;
    demand(text.starts_with(char::is_alphabetic), "must start with a letter")
}

/// The server does not limit the length of each part.
pub(crate) fn dns_subdomain(text: &str) -> Verdict {
    made_of(
        text,
        |c| is_dns_char(c) || c == '.',
        "lower-case letters, digits, `-` and `.`",
    )?;
    plain_ends(text)?;
    demand(
        text.split('.').all(has_plain_ends),
        "must have a letter or digit on each side of every dot",
    )?;
    at_most(text, 253)
}

/// A domain with at least one dot.
pub(crate) fn domain(text: &str) -> Verdict {
    dns_subdomain(text)?;
    demand(text.contains('.'), "must be a domain with at least one dot")
}

/// The name of a kind: a DNS label, but in any case.
pub(crate) fn kind_name(text: &str) -> Verdict {
    dns_1035_label(&text.to_lowercase())
}

pub(crate) fn csi_driver_name(text: &str) -> Verdict {
    at_most(text, 63)?;
    dns_subdomain(&text.to_lowercase())
}

/// As in C or CEL.
pub(crate) fn identifier(text: &str) -> Verdict {
    made_of(
        text,
        |c| c.is_ascii_alphanumeric() || c == '_',
        "letters, digits and `_`",
    )?;
    demand(!text.starts_with(char::is_numeric), "must not start with a digit")
}

pub(crate) fn not_blank(text: &str) -> Verdict {
    demand(!text.trim().is_empty(), "must not be blank")
}

/// What a failed CEL rule tells the user.
pub(crate) fn one_line_message(text: &str) -> Verdict {
    not_blank(text)?;
    demand(!text.trim().contains(['\n', '\r']), "must be on one line")
}

/// Whether a device plugin or an operator provides the resource, and not Kubernetes.
pub(crate) fn is_extended_resource(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

/// A resource that a container can ask for.
pub(crate) fn container_resource(name: &str) -> Verdict {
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
pub(crate) fn qualified_name(text: &str) -> Verdict {
    let Some((prefix, name)) = text.split_once('/') else {
        return short_name(text);
    };
    demand(!name.contains('/'), "may hold only one `/`")?;
    dns_subdomain(prefix).map_err(|flaw| format!("has a part before the `/` that {flaw}"))?;
    short_name(name).map_err(|flaw| format!("has a part after the `/` that {flaw}"))
}

fn short_name(text: &str) -> Verdict {
    name_characters(text)?;
    plain_ends(text)?;
    at_most(text, 63)
}

pub(crate) fn label_value(text: &str) -> Verdict {
    if text.is_empty() { Ok(()) } else { short_name(text) }
}

/// A name that can stand in a URL's path, as RBAC names must.
pub(crate) fn path_segment(text: &str) -> Verdict {
    demand(!matches!(text, "." | ".."), "must not be `.` or `..`")?;
    demand(!text.contains(['/', '%']), "must not hold `/` or `%`")
}

/// A key of a ConfigMap or a Secret, which may become a file's name.
pub(crate) fn data_key(text: &str) -> Verdict {
    name_characters(text)?;
    demand(
        text != "." && !text.starts_with(".."),
        "must not be `.` or start with `..`",
    )?;
    at_most(text, 253)
}

/// The key of an annotation: that of a label, but in any case.
pub(crate) fn annotation_key(text: &str) -> Verdict {
    qualified_name(text).or_else(|_| qualified_name(&text.to_lowercase()))
}

/// The start of a name, which may end in a dash. The server masks the dash together with the character before it.
pub(crate) fn name_prefix(text: &str, format: Format) -> Verdict {
    match text
        .strip_suffix('-')
        .and_then(|stem| Some(&stem[..stem.char_indices().next_back()?.0]))
    {
        Some(stem) => format(&format!("{stem}a")),
        None => format(text),
    }
}

pub(crate) fn without_backsteps(path: &str) -> Verdict {
    demand(path.split('/').all(|step| step != ".."), "must not climb with `..`")
}

/// A path that stays below the place where it starts.
pub(crate) fn descending_path(path: &str) -> Verdict {
    demand(!path.starts_with('/'), "must be a relative path")?;
    without_backsteps(path)
}

/// An IANA service name.
pub(crate) fn port_name(text: &str) -> Verdict {
    at_most(text, 15)?;
    dns_label(text)?;
    demand(text.contains(char::is_alphabetic), "must hold a letter")?;
    demand(!text.contains("--"), "must not hold `--`")
}

pub(crate) fn http_header_name(text: &str) -> Verdict {
    made_of(
        text,
        |c| c.is_ascii_alphanumeric() || c == '-',
        "letters, digits and `-`",
    )
}

/// Reads an address as the server's older fields do: leading zeros pass, and `::ffff:1.2.3.4` is IPv4.
pub(crate) fn parse_ip(text: &str) -> Option<IpAddr> {
    let Some((groups, last)) = text.rsplit_once(':') else {
        return parse_ipv4(text).map(IpAddr::V4);
    };
    let address = match parse_ipv4(last) {
        Some(tail) => format!("{groups}:{tail}").parse::<Ipv6Addr>(),
        None => text.parse(),
    };
    address.ok().map(|address| address.to_canonical())
}

fn parse_ipv4(text: &str) -> Option<Ipv4Addr> {
    let mut parts = text.split('.');
    let mut octet = || parts.next().filter(|part| is_digits(part))?.parse().ok();
    let address = Ipv4Addr::new(octet()?, octet()?, octet()?, octet()?);
    parts.next().is_none().then_some(address)
}

/// The address as written, and the length of the prefix.
pub(crate) fn parse_cidr(text: &str) -> Option<(IpAddr, u8)> {
    let (address, length) = text.split_once('/').filter(|(_, length)| is_digits(length))?;
    let longest = if address.contains(':') { 128 } else { 32 };
    Some((
        parse_ip(address)?,
        length.parse().ok().filter(|&length| length <= longest)?,
    ))
}

pub(crate) fn ip(text: &str) -> Verdict {
    demand(
        parse_ip(text).is_some(),
        "must be an IP address such as `10.0.0.1` or `fd00::1`",
    )
}

pub(crate) fn cidr(text: &str) -> Verdict {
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
            valid.iter().for_each(|text| assert_eq!(format(text), Ok(()), "{text}"));
            invalid.iter().for_each(|text| assert!(format(text).is_err(), "{text}"));
        }
    }
}
