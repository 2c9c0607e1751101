//! The whole list of ways in which a sure fix may change the text of a token.
//!
//! Quotes and white space are not on the list, because a token's text is without them.

use manifix_check::spelling::typo_distance;

use crate::tokens::{Token, TokenKind};

/// Whether `new`, which stands under `key`, can only be `old` written correctly.
pub(crate) fn is_respelling(old: &Token, new: &Token, key: &str) -> bool {
    let written = &*old.text;
    let meant = &*new.text;
    match (old.kind, new.kind) {
        (TokenKind::Key, TokenKind::Key) => is_typo(written, meant),
        (TokenKind::Value, TokenKind::Value) => match key {
            "kind" => is_typo(written, meant) || differs_in_case(written, meant),
            "apiVersion" => is_mistaken_api_version(written, meant),
            _ => differs_in_case(written, meant) || is_same_binary_quantity(written, meant, key),
        },
        // An item that was indented too far, and so was read as more of the one above.
        (TokenKind::Continuation, TokenKind::Value) => written.strip_prefix("- ") == Some(meant),
        _ => false,
    }
}

/// Whether one letter is wrong, lost, extra or swapped, apart from case, and nothing suggests that this was meant.
fn is_typo(written: &str, meant: &str) -> bool {
    // A key in capitals, such as `NAME`, may be a variable.
    let may_be_variable = !written.contains(char::is_lowercase);
    // A digit or a mark may be how the author switched the field off.
    let may_be_disabled = written.ends_with(['-', '_']) || digits_and_marks(written) != digits_and_marks(meant);
    starts_alike(written, meant) && !may_be_variable && !may_be_disabled && is_one_edit_away(written, meant)
}

/// Whether the first letter is the same, or swapped with the second. Any other start may be a prefix, as in `_args`.
fn starts_alike(written: &str, meant: &str) -> bool {
    let first_two = |name: &str| {
        let mut letters = name.chars().map(|letter| letter.to_ascii_lowercase());
        [letters.next(), letters.next()]
    };
    let [first, second] = first_two(written);
    let meant_start = first_two(meant);
    let is_swapped = [second, first] == meant_start && written.len() == meant.len();
    first == meant_start[0] || is_swapped
}

fn digits_and_marks(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_alphabetic() || c == '-' || c == '_', "")
}

fn is_one_edit_away(written: &str, meant: &str) -> bool {
    typo_distance(written, meant).is_some_and(|distance| distance <= 1)
}

/// As `nodeport` and `Node-Port` do from `NodePort`. In a number, case is part of the unit: `500m` is not `500M`.
fn differs_in_case(written: &str, meant: &str) -> bool {
    written.starts_with(|c: char| c.is_ascii_alphabetic())
        && !written.ends_with(['-', '_', ' '])
        && typo_distance(written, meant) == Some(0)
}

/// As `512mi` and `512 MiB` are `512Mi`. For a CPU, `500mi` is more likely `500m`.
fn is_same_binary_quantity(written: &str, meant: &str, key: &str) -> bool {
    let number = meant.trim_end_matches(char::is_alphabetic);
    let meant_unit = &meant[number.len()..];
    if number.is_empty() || !meant_unit.ends_with('i') || key.ends_with("cpu") {
        return false;
    }
    let Some(written_unit) = written.strip_prefix(number) else {
        return false;
    };
    let written_unit = written_unit.trim_start().trim_end_matches(['b', 'B']);
    written_unit.eq_ignore_ascii_case(meant_unit)
}

/// Whether `written` is a typo, or a stable version with the right group or with none. A version of another group may
/// be meant for another program.
fn is_mistaken_api_version(written: &str, meant: &str) -> bool {
    let (group, version) = written.rsplit_once('/').unwrap_or(("", written));
    let meant_group = meant.rsplit_once('/').map_or("", |(group, _)| group);
    let number = version.strip_prefix(['v', 'V']);
    let is_stable = number.is_some_and(|number| number.parse::<u8>().is_ok());
    let has_fitting_group = group.is_empty() || group == meant_group;
    (is_stable && has_fitting_group) || is_one_edit_away(written, meant)
}
