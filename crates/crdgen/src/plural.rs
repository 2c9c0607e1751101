//! Plurals as controller-gen's library flect forms them, from the word lists that `./dev crd-facts` takes from it.

fn list(name: &str) -> impl Iterator<Item = &'static str> {
    let mut lines = include_str!("../facts/plurals.txt").lines();
    lines
        .find_map(|line| line.strip_prefix(name))
        .unwrap_or_default()
        .split_whitespace()
}

fn pairs(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    list(name).filter_map(|pair| pair.split_once('>'))
}

fn is_acronym(word: &str) -> bool {
    list("acronyms").any(|acronym| acronym.eq_ignore_ascii_case(word))
}

/// The name of a kind's resource when no marker gives one, such as `prometheuses`.
pub fn plural(kind: &str) -> String {
    let word = last_word(kind);
    let lower = word.to_lowercase();
    let irregular = |word: &str| {
        pairs("words")
            .find(|(singular, _)| *singular == word)
            .map(|(_, plural)| plural)
    };
    let ending_in = |ending: &str| format!("{}{ending}", kind.strip_suffix(&word).unwrap_or(kind));
    let by_suffix = || {
        pairs("suffixes").find_map(|(singular, plural)| match word.ends_with(plural) {
            true => Some(ending_in(&word)),
            false => word
                .strip_suffix(singular)
                .map(|stem| ending_in(&format!("{stem}{plural}"))),
        })
    };
    let plural = irregular(kind)
        .map(String::from)
        .or_else(|| {
            list("plurals")
                .any(|plural| plural == kind || plural == lower)
                .then(|| kind.into())
        })
        .or_else(|| irregular(&lower).map(ending_in))
        .or_else(by_suffix)
        .unwrap_or_else(|| {
            if lower.ends_with('s') {
                kind.into()
            } else {
                format!("{kind}s")
            }
        });
    plural.to_lowercase()
}

/// In capitals if it is an acronym. A run of capitals is one word, unless it starts with an acronym.
fn last_word(kind: &str) -> String {
    let mut start = 0;
    let mut follows_capital = false;
    let is_whole = is_acronym(kind);
    for (at, c) in kind.char_indices().filter(|_| !is_whole) {
        if c == '_' || c.is_uppercase() && (!follows_capital || is_acronym(&kind[start..at])) {
            start = at;
        }
        follows_capital = c.is_uppercase();
    }
    let word = kind[start..].trim_start_matches('_');
    if is_acronym(word) {
        word.to_uppercase()
    } else {
        word.into()
    }
}
