//! The string formats that the server enforces in custom resources. It ignores any other.

use std::net::Ipv6Addr;
use std::sync::OnceLock;

use manifix_schema::{Type, Version};
use manifix_yaml::Value;
use regex::Regex;

pub(crate) struct Format {
    /// Without dashes, as the server compares names.
    pub(crate) name: &'static str,
    /// What messages call a text in this format.
    description: &'static str,
    /// It must match the whole text.
    pattern: &'static str,
    /// A further test for a text that matches the pattern.
    extra_check: fn(&str) -> bool,
    compiled: OnceLock<Regex>,
}

const fn format(name: &'static str, description: &'static str, pattern: &'static str) -> Format {
    Format {
        name,
        description,
        pattern,
        extra_check: |_| true,
        compiled: OnceLock::new(),
    }
}

impl Format {
    const fn and(mut self, extra_check: fn(&str) -> bool) -> Self {
        self.extra_check = extra_check;
        self
    }

    pub(crate) fn accepts(&self, text: &str) -> bool {
        let compile = || Regex::new(&format!("^(?s:{})$", self.pattern)).expect("a test compiles each pattern");
        self.compiled.get_or_init(compile).is_match(text) && (self.extra_check)(text)
    }
}

/// The pattern of a UUID with these version and variant digits.
macro_rules! uuid {
    ($version:literal, $variant:literal) => {
        concat!(
            "(?i)[0-9a-f]{8}-?[0-9a-f]{4}-?",
            $version,
            "[0-9a-f]{3}-?",
            $variant,
            "[0-9a-f]{3}-?[0-9a-f]{12}"
        )
    };
}

pub(crate) static ALL: [Format; 20] = [
    format("bsonobjectid", "24 hexadecimal digits", "[[:xdigit:]]{24}"),
    format("byte", "base64 text", "[A-Za-z0-9+/]+={0,2}").and(|text| text.len() % 4 == 0),
    format("cidr", "a range such as `10.0.0.0/8`", ".+/[0-9]+").and(is_cidr),
    format("date", "a date such as `2025-01-31`", "[0-9]{4}-[0-9]{2}-[0-9]{2}").and(starts_with_valid_date),
    format(
        "datetime",
        "a time such as `2025-01-31T09:00:00Z`",
        "(?i)[0-9]{4}-[0-9]{2}-[0-9]{2}t([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](.[0-9]+)?(z|[+-][0-9]{2}:[0-9]{2})",
    )
    .and(starts_with_valid_date),
    format(
        "duration",
        "a duration such as `90s`",
        r"[+-]?0|(?i).*[0-9]\.?\s*((ns|us|µs|ms|s|m|hr?|d|wk?)([^a-zµ].*)?|(nano|micro|milli|sec|min|hour|day|week).*)",
    ),
    format(
        "email",
        "an email address",
        r#"[^@ ]+@[^@ ]+|.*<.+@[^@ ]+>|".*"@[^@ ]+"#,
    ),
    format("hexcolor", "a colour such as `#336699`", "#?([[:xdigit:]]{3}){1,2}"),
    format(
        "hostname",
        "a host name",
        r"[0-9\pS\pL]-?[0-9\pS\pL]*|([0-9\pS\pL]([-0-9\pS\pL]*[0-9\pS\pL])?\.)+\pL\pL+",
    )
    .and(|text| text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)),
    format("ipv4", "an IPv4 address", r".*\..*").and(|text| is_ipv4(text) || is_ipv6(text)),
    format("ipv6", "an IPv6 address", ".*").and(is_ipv6),
    format(
        "k8slongname",
        "a DNS subdomain",
        r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*",
    )
    .and(|text| text.len() <= 253),
    format("k8sshortname", "a DNS label", "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"),
    format(
        "mac",
        "a MAC address",
        r"(?i)[0-9a-f]{2}([:-][0-9a-f]{2}){5,19}|[0-9a-f]{4}(\.[0-9a-f]{4}){2,9}",
    ),
    format("ssn", "a social security number", "[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}"),
    format(
        "uri",
        "an absolute URI or path",
        r"\*|/[^\x00-\x1f]*|[A-Za-z][-+.A-Za-z0-9]*:[^\x00-\x1f]*",
    )
    .and(has_no_space_in_host),
    format("uuid", "a UUID", uuid!("[0-9a-f]", "[0-9a-f]")),
    format("uuid3", "a version 3 UUID", uuid!("3", "[0-9a-f]")),
    format("uuid4", "a version 4 UUID", uuid!("4", "[89ab]")),
    format("uuid5", "a version 5 UUID", uuid!("5", "[89ab]")),
];

/// The first minor release that has the formats whose names start with `k8s`.
const K8S_FORMATS_SINCE: u8 = 34;

/// The format that a schema names, if the server of `release` enforces it.
pub(crate) fn find(written: &str, release: Version) -> Option<&'static Format> {
    let name = written.replace('-', "");
    if name.starts_with("k8s") && release.minor() < K8S_FORMATS_SINCE {
        return None;
    }
    ALL.iter().find(|format| format.name == name)
}

pub(crate) fn describe(name: &str) -> &'static str {
    find(name, Version::NEWEST).map_or("in the CRD's format", |format| format.description)
}

fn has_no_space_in_host(uri: &str) -> bool {
    let Some((_scheme, rest)) = uri.split_once("://") else {
        return true;
    };
    let host = rest.split(['/', '?']).next().unwrap_or_default();
    !host.contains(' ')
}

/// The server allows leading zeros, which `Ipv4Addr` does not.
fn is_ipv4(text: &str) -> bool {
    let is_octet = |part: &str| !part.starts_with('+') && part.parse::<u8>().is_ok();
    text.split('.').count() == 4 && text.split('.').all(is_octet)
}

fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

fn is_cidr(text: &str) -> bool {
    let (address, bits) = text.rsplit_once('/').unwrap_or_default();
    let Ok(bits) = bits.parse::<u8>() else {
        return false;
    };
    (is_ipv4(address) && bits <= 32) || (is_ipv6(address) && bits <= 128)
}

/// `text` starts with `YYYY-MM-DD`. This refuses a day that the calendar lacks.
fn starts_with_valid_date(text: &str) -> bool {
    let midnight = format!("{}T00:00:00Z", &text[..10]);
    let time = Type::Formatted(manifix_schema::Format::Time);
    manifix_check::fits(Value::Str(&midnight), &time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_accepts_its_own_and_refuses_a_near_miss() {
        let samples = [
            ("507f1f77bcf86cd799439011", "507f"),
            ("aGk=", "aGk"),
            ("10.0.0.0/8", "10.0.0.0/33"),
            ("2024-02-29", "2025-02-29"),
            ("2025-01-31T09:00:00.5+01:00", "2025-01-31 09:00:00"),
            ("2 weeks", "90"),
            ("Ada <ada@example.com>", "ada"),
            ("#FA0", "#FA00"),
            ("db-1.example.com", "db_1.example.com"),
            ("010.0.0.1", "10.0.0.256"),
            ("fd00::1", "10.0.0.1"),
            ("a.b", "a..b"),
            ("a-b", "a.b"),
            ("02:00:5e:10:00:00", "02:00:5e"),
            ("123-45-6789", "123-45"),
            ("https://example.com/a b", "example.com"),
            ("123e4567e89b12d3a456426614174000", "123e4567"),
            (
                "123e4567-e89b-32d3-a456-426614174000",
                "123e4567-e89b-42d3-a456-426614174000",
            ),
            (
                "123e4567-e89b-42d3-a456-426614174000",
                "123e4567-e89b-42d3-c456-426614174000",
            ),
            (
                "123e4567-e89b-52d3-a456-426614174000",
                "123e4567-e89b-42d3-a456-426614174000",
            ),
        ];
        assert_eq!(samples.len(), ALL.len());
        for (format, (good, bad)) in ALL.iter().zip(samples) {
            assert_eq!(
                (format.accepts(good), format.accepts(bad)),
                (true, false),
                "{}",
                format.name
            );
        }
    }
}
