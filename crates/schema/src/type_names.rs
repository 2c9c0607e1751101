//! What messages call the types of a custom kind. Its CRD does not name them, so they are named after their fields.

/// `Tills` for the field `tills`. `kind` is given for a field of a whole resource, whose `spec` is then `ShopSpec`.
pub fn of_field(field: &str, kind: Option<&str>) -> String {
    let prefix = kind.filter(|_| matches!(field, "spec" | "status"));
    let mut name = prefix.unwrap_or_default().to_owned();
    let mut letters = field.chars().filter(|letter| letter.is_alphanumeric());
    name.extend(letters.next().into_iter().flat_map(char::to_uppercase));
    name.extend(letters);
    name
}

/// The name of what a list or a map of this `name` holds.
///
/// Good enough for a message: it shortens `Policies`, `Matches` and `Rules`, and leaves `Status` alone.
pub fn of_element(name: &str) -> String {
    const ENDINGS: [(&str, &str); 7] = [
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    for (plural_ending, singular_ending) in ENDINGS {
        if let Some(stem) = name.strip_suffix(plural_ending) {
            return format!("{stem}{singular_ending}");
        }
    }
    name.to_owned()
}
