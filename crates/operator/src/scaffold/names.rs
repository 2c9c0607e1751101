//! Checks the names that go into a project. What passes is plain in Go, YAML, a Makefile and a path.

use manifix_diagnostic::wording::backticked;

use super::ScaffoldError;

/// With `List` after it, a kind has to fit a DNS label.
const LONGEST_KIND: usize = 59;
/// With a plural before it, a group has to fit a DNS name.
const LONGEST_GROUP: usize = 189;
const LONGEST_LABEL: usize = 63;

/// What the scaffold itself declares beside the user's types.
pub(super) const TAKEN: [&str; 4] = ["AddToScheme", "GroupVersion", "SchemeBuilder", "SchemeGroupVersion"];

pub(super) fn check_group(group: &str) -> Result<(), ScaffoldError> {
    let is_reserved = ["k8s.io", "kubernetes.io"]
        .iter()
        .any(|it| format!(".{group}").ends_with(&format!(".{it}")));
    match group {
        _ if is_reserved => refuse("group", group, "is reserved for Kubernetes. Use a domain of your own"),
        _ if group.len() > LONGEST_GROUP => {
            refuse("group", group, &format!("is longer than {LONGEST_GROUP} characters"))
        }
        _ if group.contains('.') && group.split('.').all(is_label) => Ok(()),
        _ => refuse(
            "group",
            group,
            "must be a domain name in lower case, such as `app.example.com`",
        ),
    }
}

pub(super) fn check_version(version: &str) -> Result<(), ScaffoldError> {
    let is_number = |text: &str| text.bytes().all(|c| c.is_ascii_digit()) && text.parse::<u16>().is_ok();
    let numbers = version.strip_prefix('v').unwrap_or_default();
    let (major, minor) = numbers
        .split_once("alpha")
        .or(numbers.split_once("beta"))
        .unwrap_or((numbers, "0"));
    if is_number(major) && is_number(minor) {
        return Ok(());
    }
    refuse("version", version, "must be like `v1`, `v2beta1` or `v1alpha3`")
}

pub(super) fn check_kind(kind: &str) -> Result<(), ScaffoldError> {
    let is_name = kind.starts_with(|c: char| c.is_ascii_uppercase()) && kind.bytes().all(|c| c.is_ascii_alphanumeric());
    match kind {
        _ if !is_name => refuse(
            "kind",
            kind,
            "must be letters and digits, with a capital first, such as `WebApp`",
        ),
        _ if kind.len() > LONGEST_KIND => refuse("kind", kind, &format!("is longer than {LONGEST_KIND} characters")),
        _ if TAKEN.contains(&kind) => refuse("kind", kind, "is a name that every API package already has"),
        _ => Ok(()),
    }
}

pub(super) fn check_plural(plural: &str) -> Result<(), ScaffoldError> {
    if is_label(plural) && plural.starts_with(|c: char| c.is_ascii_lowercase()) {
        return Ok(());
    }
    refuse(
        "plural",
        plural,
        "must be lower-case letters, digits and dashes, with a letter first",
    )
}

fn is_label(label: &str) -> bool {
    (1..=LONGEST_LABEL).contains(&label.len())
        && label
            .bytes()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'-')
        && label.trim_matches('-') == label
}

pub(super) fn refuse<T>(what: &str, name: &str, fault: &str) -> Result<T, ScaffoldError> {
    Err(ScaffoldError::Project(format!(
        "The {what} {} {fault}.",
        backticked(name)
    )))
}
