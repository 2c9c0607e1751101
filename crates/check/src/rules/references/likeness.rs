//! How alike two names are, as evidence that one was meant for the other.

use super::summary::Scalar;
use crate::spelling::typo_distance;

/// Words that only say what kind of object has the name, as in `web-svc`.
const KIND_WORDS: &str = "account budget clusterrole deploy deployment hpa monitor pdb podmonitor role sa service \
    serviceaccount servicemonitor srv statefulset sts svc";

pub(super) fn is_typo(written: &str, meant: &str) -> bool {
    // This settles most pairs quickly.
    if written.len().abs_diff(meant.len()) > 3 {
        return false;
    }
    match typo_distance(written, meant) {
        Some(0) => true,
        // `web-1` and `web-2`, or `zone-a` and `zone-b`, differ on purpose.
        Some(1) => without_numbering(written) != without_numbering(meant),
        _ => false,
    }
}

/// The name without its digits, its separators and its parts of one letter.
fn without_numbering(name: &str) -> String {
    let without_digits = name.replace(|c: char| c.is_ascii_digit(), "");
    without_digits
        .split(['-', '_', '.'])
        .filter(|part| part.len() > 1)
        .collect()
}

/// Whether the names are the same but for words such as `svc` and `deployment`.
pub(super) fn have_same_stem(one: &str, other: &str) -> bool {
    stem(one).next().is_some() && stem(one).eq(stem(other))
}

fn stem(name: &str) -> impl Iterator<Item = &str> {
    name.split('-')
        .filter(|&word| !word.is_empty() && KIND_WORDS.split(' ').all(|kind| kind != word))
}

/// What the longer name has before or after the shorter, with its hyphen, if that is one word: `-api` or `prod-`.
pub(super) fn added_word<'n>(one: &'n str, other: &'n str) -> Option<&'n str> {
    let (shorter, longer) = if one.len() < other.len() {
        (one, other)
    } else {
        (other, one)
    };
    let suffix = longer.strip_prefix(shorter).filter(|rest| rest.starts_with('-'));
    let prefix = longer.strip_suffix(shorter).filter(|rest| rest.ends_with('-'));
    suffix.or(prefix).filter(|rest| rest.matches('-').count() == 1)
}

/// Which of the `declared` names is most like `written`, or else the only one. `None` if two are as likely.
pub(super) fn likeliest(written: &str, declared: &[&Scalar]) -> Option<usize> {
    let distance = |name: &Scalar| typo_distance(written, &name.text).unwrap_or(usize::MAX);
    let best = (0..declared.len()).min_by_key(|&index| distance(declared[index]))?;
    let least = distance(declared[best]);
    let has_rival = declared
        .iter()
        .any(|name| name.text != declared[best].text && distance(name) == least);
    (!has_rival).then_some(best)
}
