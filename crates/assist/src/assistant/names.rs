//! Matches a name that a user typed, allowing for case and for plurals.

/// The one of `names` that `word` means. An exact match is preferred, then one in another case, then a plural.
pub(super) fn best_match<'a>(word: &str, names: &[&'a str]) -> Option<&'a str> {
    let find = |is_match: fn(&str, &str) -> bool| names.iter().copied().find(|name| is_match(word, name));
    find(str::eq)
        .or_else(|| find(str::eq_ignore_ascii_case))
        .or_else(|| find(is_same_noun))
}

/// Whether two words differ only in case, or in that one is the plural of the other.
pub fn is_same_noun(one: &str, other: &str) -> bool {
    let (singular, plural) = if one.len() <= other.len() {
        (one, other)
    } else {
        (other, one)
    };
    if ["", "s", "es"]
        .iter()
        .any(|ending| is_stem_with_ending(plural, singular, ending))
    {
        return true;
    }
    singular
        .strip_suffix(['y', 'Y'])
        .is_some_and(|stem| is_stem_with_ending(plural, stem, "ies"))
}

fn is_stem_with_ending(word: &str, stem: &str, ending: &str) -> bool {
    let Some((start, end)) = word.split_at_checked(stem.len()) else {
        return false;
    };
    start.eq_ignore_ascii_case(stem) && end.eq_ignore_ascii_case(ending)
}
