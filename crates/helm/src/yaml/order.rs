//! The order in which go-yaml writes keys: letters after other characters, and runs of digits by their value.

use manifix_template::{Entry, utf8};

use super::Flavor;

/// The order is not transitive for all keys, which the standard sort may panic at. This merge sort does not mind.
pub(super) fn sorted(mut entries: Vec<Entry>, flavor: Flavor) -> Vec<Entry> {
    let is_before = |a: &Entry, b: &Entry| is_before(&a.key.as_str(), &b.key.as_str(), flavor);
    if entries.is_sorted_by(is_before) {
        return entries;
    }
    let mut second = sorted(entries.split_off(entries.len() / 2), flavor)
        .into_iter()
        .peekable();
    let mut merged = Vec::with_capacity(entries.len() + second.len());
    for entry in sorted(entries, flavor) {
        while let Some(earlier) = second.next_if(|other| is_before(other, &entry)) {
            merged.push(earlier);
        }
        merged.push(entry);
    }
    merged.extend(second);
    merged
}

fn is_before(a: &str, b: &str, flavor: Flavor) -> bool {
    let mut pairs = a.char_indices().zip(b.chars());
    let Some(((split, a_char), b_char)) = pairs.find(|&((_, a_char), b_char)| a_char != b_char) else {
        return a.len() < b.len();
    };
    let common = &a[..split];
    match (utf8::is_letter(a_char), utf8::is_letter(b_char)) {
        (true, true) => return a_char < b_char,
        (false, false) => {}
        (is_a_letter, _) if flavor == Flavor::Pretty && common.ends_with(utf8::is_digit) => return is_a_letter,
        (_, is_b_letter) => return is_b_letter,
    }
    // A zero is not a leading one if the number has begun in the common part.
    let mut common_digits = common.chars().rev().take_while(|&c| utf8::is_digit(c));
    let has_begun = (a_char == '0' || b_char == '0') && common_digits.any(|digit| digit != '0');
    let rank = |rest: &str, first: char| {
        let digits = rest.chars().take_while(|&c| utf8::is_digit(c));
        let add_digit = |number: i64, digit: char| number.wrapping_mul(10).wrapping_add(digit as i64 - '0' as i64);
        (
            digits.clone().fold(i64::from(has_begun), add_digit),
            digits.count(),
            first,
        )
    };
    rank(&a[split..], a_char) < rank(&b[split..], b_char)
}
