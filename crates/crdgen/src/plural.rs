//! Plurals as controller-gen's library flect forms them, from the word lists that `./dev crd-facts` takes from it.

/// The name of a kind's resource when no marker gives one, such as `prometheuses`.
pub fn plural(kind: &str) -> String {
    pluralize(kind).to_lowercase()
}

fn pluralize(kind: &str) -> String {
    if let Some(plural) = irregular_plural(kind) {
        return plural.into();
    }
    let word = last_word(kind);
    let lowercase_word = word.to_lowercase();
    if word_list("plurals").any(|plural| plural == kind || plural == lowercase_word) {
        return kind.into();
    }

    let earlier_words = kind.strip_suffix(&word).unwrap_or(kind);
    if let Some(plural) = irregular_plural(&lowercase_word) {
        return format!("{earlier_words}{plural}");
    }
    for (singular_suffix, plural_suffix) in pair_list("suffixes") {
        if word.ends_with(plural_suffix) {
            return format!("{earlier_words}{word}");
        }
        if let Some(stem) = word.strip_suffix(singular_suffix) {
            return format!("{earlier_words}{stem}{plural_suffix}");
        }
    }
    if lowercase_word.ends_with('s') {
        kind.into()
    } else {
        format!("{kind}s")
    }
}

fn irregular_plural(word: &str) -> Option<&'static str> {
    let (_, plural) = pair_list("words").find(|(singular, _)| *singular == word)?;
    Some(plural)
}

/// In capitals if it is an acronym.
fn last_word(kind: &str) -> String {
    let start = if is_acronym(kind) { 0 } else { last_word_start(kind) };
    let word = kind[start..].trim_start_matches('_');
    if is_acronym(word) {
        word.to_uppercase()
    } else {
        word.into()
    }
}

/// A run of capitals is one word, unless it starts with an acronym.
fn last_word_start(kind: &str) -> usize {
    let mut start = 0;
    let mut follows_capital = false;
    for (offset, c) in kind.char_indices() {
        let is_initial = c.is_uppercase() && (!follows_capital || is_acronym(&kind[start..offset]));
        if c == '_' || is_initial {
            start = offset;
        }
        follows_capital = c.is_uppercase();
    }
    start
}

fn is_acronym(word: &str) -> bool {
    word_list("acronyms").any(|acronym| acronym.eq_ignore_ascii_case(word))
}

/// Each line of the file is the name of a list, and then its words.
fn word_list(name: &str) -> impl Iterator<Item = &'static str> {
    let mut lines = include_str!("../facts/plurals.txt").lines();
    let words = lines.find_map(|line| line.strip_prefix(name));
    words.unwrap_or_default().split_whitespace()
}

/// A list whose words are written as `singular>plural`.
fn pair_list(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    word_list(name).filter_map(|pair| pair.split_once('>'))
}
