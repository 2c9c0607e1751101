//! Whether one name is a typo of another.

use manifix_schema::{Field, Object};

/// The most names that a typo is compared with one by one. No built-in type has as many fields.
const MAX_NAMES_COMPARED: usize = 256;

/// The distance that is given to a name with a word left off or added. It is the largest that there is.
const WORD_DISTANCE: usize = 3;

/// How far `written` is from `meant`, if it is near enough to be a typo.
///
/// That is 0 if they differ only in case and separators, or else the number of edits, from 1 to 3. A word left off or
/// added at one end counts as 3.
pub fn typo_distance(written: &str, meant: &str) -> Option<usize> {
    // Two quick tests settle most pairs without allocating.
    let is_far_longer = written.len() > 3 * meant.len() + 4;
    if is_far_longer || have_different_letters(written, meant) {
        return None;
    }
    let written = normalized(written);
    let meant = normalized(meant);
    let (shorter, longer) = if written.len() <= meant.len() {
        (&written, &meant)
    } else {
        (&meant, &written)
    };
    let allowed = allowed_edits(longer.len());
    if longer.len() - shorter.len() <= allowed {
        let edits = strsim::osa_distance(&written, &meant);
        if edits <= allowed {
            return Some(edits);
        }
    }
    is_abbreviation(shorter, longer).then_some(WORD_DISTANCE)
}

/// Whether `written` is `meant`, or a typo of it with a [`typo_distance`] of at most `max_distance`.
pub fn is_within_distance(written: &str, meant: &str, max_distance: usize) -> bool {
    typo_distance(written, meant).is_some_and(|distance| distance <= max_distance)
}

/// The `choices` of which `written` may be a typo, each after its distance, nearest first.
pub fn similar_names<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Vec<(usize, &'a str)> {
    let mut similar = Vec::new();
    for choice in choices {
        if let Some(distance) = typo_distance(written, choice) {
            similar.push((distance, choice));
        }
    }
    similar.sort();
    similar.dedup();
    similar
}

/// Those of `sorted` that are worth comparing with `written`, in their order. `sorted` is in the order of `name`.
///
/// That is all of them, unless they are so many that comparing every typo with every name would take quadratic time.
/// Then it is those that are one edit away.
pub fn shortlist<'a, T>(written: &str, sorted: &'a [T], name: fn(&T) -> &str) -> Vec<&'a T> {
    if sorted.len() <= MAX_NAMES_COMPARED {
        return sorted.iter().collect();
    }
    let mut found = Vec::new();
    // The names that start with the letters before the edit, of which there are `length` bytes.
    let mut group = sorted;
    let mut length = 0;
    loop {
        let mut look_up = |group: &'a [T], length: usize, rest: &str| {
            let index = group.binary_search_by(|other| name(other)[length..].cmp(rest));
            found.extend(index.ok().map(|index| &group[index]));
        };
        let tail = &written[length..];
        let (first, after_first) = split_letter(tail);
        let (second, after_second) = split_letter(after_first);
        look_up(group, length, after_first);
        look_up(group, length, &[second, first, after_second].concat());

        // Only a letter that comes next in some name is worth putting there.
        let mut next_group = None;
        while let Some(leader) = group.first() {
            let (letter, _) = split_letter(&name(leader)[length..]);
            let count = group.partition_point(|other| split_letter(&name(other)[length..]).0 == letter);
            let (with_letter, others) = group.split_at(count);
            look_up(with_letter, length + letter.len(), tail);
            look_up(with_letter, length + letter.len(), after_first);
            if letter == first && !first.is_empty() {
                next_group = Some(with_letter);
            }
            group = others;
        }
        let Some(next_group) = next_group else { break };
        group = next_group;
        length += first.len();
    }
    found.sort_unstable_by_key(|other| name(other));
    found.dedup_by_key(|other| name(other));
    found
}

/// The first letter, if there is one, and the rest.
fn split_letter(text: &str) -> (&str, &str) {
    text.split_at(text.chars().next().map_or(0, char::len_utf8))
}

/// The fields of `object` that are worth comparing with the key `written`.
pub fn fields_near<'a>(written: &str, object: &'a Object) -> Vec<&'a Field> {
    shortlist(written, &object.fields, |field| &field.name)
}

/// A longer name is still recognisable after more edits.
fn allowed_edits(length: usize) -> usize {
    match length {
        0..=2 => 0,
        3..=6 => 1,
        7..=13 => 2,
        _ => 3,
    }
}

/// Whether `shorter` is the start or the end of `longer`, and at least two fifths of it.
/// So it is with `storageClass` and `storageClassName`.
fn is_abbreviation(shorter: &str, longer: &str) -> bool {
    let is_long_enough = shorter.len() >= 3 && shorter.len() * 5 >= longer.len() * 2;
    is_long_enough && (longer.starts_with(shorter) || longer.ends_with(shorter))
}

/// Whether the letters alone show that neither name holds the other, and that three edits cannot make them equal.
fn have_different_letters(one: &str, other: &str) -> bool {
    let one = letter_set(one);
    let other = letter_set(other);
    let each_has_own_letters = one & !other != 0 && other & !one != 0;
    // One edit takes at most one letter out of the set, and puts at most one in.
    each_has_own_letters && (one ^ other).count_ones() > 6
}

/// One bit for each ASCII letter in `name`, whatever its case.
fn letter_set(name: &str) -> u32 {
    let mut set = 0;
    for letter in name.bytes().filter(u8::is_ascii_alphabetic) {
        set |= 1 << (letter.to_ascii_lowercase() - b'a');
    }
    set
}

/// In lower case and without separators, so that `image_pull_policy` equals `imagePullPolicy`.
fn normalized(name: &str) -> String {
    name.chars()
        .filter(|c| !matches!(c, '-' | '_' | ' '))
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_typos_and_ignores_unrelated_names() {
        assert_eq!(typo_distance("image_pull_policy", "imagePullPolicy"), Some(0));
        assert_eq!(typo_distance("imgae", "image"), Some(1));
        assert_eq!(typo_distance("storage-class", "storageClassName"), Some(3));
        assert_eq!(typo_distance("host", "port"), None);
        assert_eq!(
            similar_names("volumeMount", ["volumes", "volumeMounts", "name"]),
            [(1, "volumeMounts")]
        );
    }

    #[test]
    fn among_many_names_the_shortlist_has_each_that_is_one_edit_away() {
        let mut names: Vec<String> = (0..400).map(|number| format!("größe{number}")).collect();
        names.sort();
        for written in [
            "grßöe12",
            "röße7",
            "größe",
            "größex399",
            "größe40x",
            "xgröße0",
            "other",
            "",
        ] {
            let mut expected: Vec<&String> = names.iter().collect();
            expected.retain(|name| strsim::osa_distance(written, name) <= 1);
            assert_eq!(shortlist(written, &names, String::as_str), expected, "{written}");
        }
    }
}
