//! The order in which Kustomize prints keys: `a2` comes before `a10`, and a letter after any other character.

use std::cmp::Ordering;

use crate::tree::Entry;

/// Entries with the same key stay in their order. The comparison is not transitive for every mix of digits and
/// letters, for which the standard library's sort may panic, so this is a merge sort that does not mind.
pub(super) fn sorted(entries: &[Entry]) -> Vec<&Entry> {
    if entries.len() < 2 || entries.is_sorted_by(|a, b| compare(a.name(), b.name()).is_le()) {
        return entries.iter().collect();
    }
    let (left, right) = entries.split_at(entries.len() / 2);
    let mut right = sorted(right).into_iter().peekable();
    let mut merged = Vec::with_capacity(entries.len());
    for entry in sorted(left) {
        while let Some(earlier) = right.next_if(|other| compare(other.name(), entry.name()).is_lt()) {
            merged.push(earlier);
        }
        merged.push(entry);
    }
    merged.extend(right);
    merged
}

fn compare(a: &str, b: &str) -> Ordering {
    // Most keys differ in their first letters.
    if let (Some(a), Some(b)) = (a.bytes().next(), b.bytes().next())
        && a != b
        && a.is_ascii_alphabetic()
        && b.is_ascii_alphabetic()
    {
        return a.cmp(&b);
    }
    let difference = a.char_indices().zip(b.chars()).find(|((_, a), b)| a != b);
    let Some(((offset, a_char), b_char)) = difference else {
        return a.len().cmp(&b.len());
    };
    match (a_char.is_alphabetic(), b_char.is_alphabetic()) {
        (true, true) => a_char.cmp(&b_char),
        (true, false) => Ordering::Greater,
        (false, true) => Ordering::Less,
        (false, false) => {
            // A zero counts if it continues a number that has begun with another digit.
            let mut shared_digits = a[..offset].bytes().rev().take_while(u8::is_ascii_digit);
            let continues_number = (a_char == '0' || b_char == '0') && shared_digits.any(|digit| digit != b'0');
            let rank = |key: &str, differing: char| {
                let digits = key[offset..].bytes().take_while(u8::is_ascii_digit);
                let append = |number: i64, digit: u8| number.wrapping_mul(10).wrapping_add((digit - b'0').into());
                (
                    digits.clone().fold(continues_number.into(), append),
                    digits.count(),
                    differing,
                )
            };
            rank(a, a_char).cmp(&rank(b, b_char))
        }
    }
}
