//! Checks the names that go into a project. One that passes needs no escaping in Go, YAML, a Makefile or a path.

use super::error::ScaffoldError;

/// The length of a DNS label, which Kubernetes sets for a plural and for each part of a group. A longer one is refused.
const MAX_LABEL_LENGTH: usize = 63;
/// With `List` after it, a kind has to fit a DNS label. A longer one is refused.
const MAX_KIND_LENGTH: usize = 59;
/// With a plural and a dot before it, a group has to fit a DNS name of 253 characters. A longer one is refused.
const MAX_GROUP_LENGTH: usize = 189;

/// The names that the scaffold itself declares in each package of types.
pub(super) const SCHEME_NAMES: [&str; 4] = ["AddToScheme", "GroupVersion", "SchemeBuilder", "SchemeGroupVersion"];

pub(super) fn check_group(group: &str) -> Result<(), ScaffoldError> {
    let refuse = |problem: &str| Err(ScaffoldError::bad_name("group", group, problem));
    let is_in_domain = |domain: &str| group == domain || group.ends_with(&format!(".{domain}"));
    if is_in_domain("k8s.io") || is_in_domain("kubernetes.io") {
        return refuse("is reserved for Kubernetes. Use a domain of your own");
    }
    if group.len() > MAX_GROUP_LENGTH {
        return refuse(&format!("is longer than {MAX_GROUP_LENGTH} characters"));
    }
    if !group.contains('.') || !group.split('.').all(is_dns_label) {
        return refuse("must be a domain name in lower case, such as `app.example.com`");
    }
    Ok(())
}

pub(super) fn check_version(version: &str) -> Result<(), ScaffoldError> {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit()) && text.parse::<u16>().is_ok();
    let after_v = version.strip_prefix('v').unwrap_or_default();
    let is_valid = match after_v.split_once("alpha").or(after_v.split_once("beta")) {
        Some((major, prerelease)) => is_number(major) && is_number(prerelease),
        None => is_number(after_v),
    };
    if !is_valid {
        let problem = "must be like `v1`, `v2beta1` or `v1alpha3`";
        return Err(ScaffoldError::bad_name("version", version, problem));
    }
    Ok(())
}

pub(super) fn check_kind(kind: &str) -> Result<(), ScaffoldError> {
    let refuse = |problem: &str| Err(ScaffoldError::bad_name("kind", kind, problem));
    let starts_with_capital = kind.starts_with(|c: char| c.is_ascii_uppercase());
    if !starts_with_capital || !kind.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return refuse("must be letters and digits, with a capital first, such as `WebApp`");
    }
    if kind.len() > MAX_KIND_LENGTH {
        return refuse(&format!("is longer than {MAX_KIND_LENGTH} characters"));
    }
    if SCHEME_NAMES.contains(&kind) {
        return refuse("is a name that every API package already has");
    }
    Ok(())
}

pub(super) fn check_plural(plural: &str) -> Result<(), ScaffoldError> {
    if !is_dns_label(plural) || !plural.starts_with(|c: char| c.is_ascii_lowercase()) {
        let problem = "must be lower-case letters, digits and dashes, with a letter first";
        return Err(ScaffoldError::bad_name("plural", plural, problem));
    }
    Ok(())
}

fn is_dns_label(label: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    (1..=MAX_LABEL_LENGTH).contains(&label.len())
        && label.bytes().all(is_allowed)
        && !label.starts_with('-')
        && !label.ends_with('-')
}
