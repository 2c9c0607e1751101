//! Whether one name is a slip for another.

/// How far `written` is from `meant`, if near enough to be a slip: 0 for case and separators alone, then 1 to 3.
pub fn typo_distance(written: &str, meant: &str) -> Option<usize> {
    if written.len() > 3 * meant.len() + 4 || are_strangers(written, meant) {
        return None;
    }
    let (written, meant) = (normalized(written), normalized(meant));
    let (shorter, longer) = if written.len() <= meant.len() {
        (&written, &meant)
    } else {
        (&meant, &written)
    };
    let allowed = match longer.len() {
        0..=2 => 0,
        3..=6 => 1,
        7..=13 => 2,
        _ => 3,
    };
    let is_close = longer.len() - shorter.len() <= allowed;
    let distance = is_close
        .then(|| strsim::osa_distance(&written, &meant))
        .filter(|&distance| distance <= allowed);
    // A word left off or added at either end: `storageClass` for `storageClassName`.
    let is_clipped = || {
        shorter.len() >= 3
            && shorter.len() * 5 >= longer.len() * 2
            && (longer.starts_with(shorter.as_str()) || longer.ends_with(shorter.as_str()))
    };
    distance.or_else(|| is_clipped().then_some(3))
}

/// The `choices` for which `written` may be a slip, nearest first.
pub fn similar_names<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Vec<(usize, &'a str)> {
    let mut found: Vec<_> = choices
        .into_iter()
        .filter_map(|choice| Some((typo_distance(written, choice)?, choice)))
        .collect();
    found.sort_by_key(|&it| it);
    found.dedup();
    found
}

/// A quick answer for most pairs: neither holds the other, and three edits cannot make their letters the same.
fn are_strangers(one: &str, other: &str) -> bool {
    let letters = |name: &str| {
        name.bytes()
            .filter(u8::is_ascii_alphabetic)
            .fold(0u32, |set, byte| set | 1 << (byte & 31))
    };
    let (one, other) = (letters(one), letters(other));
    (one & !other).count_ones().min((other & !one).count_ones()) > 0 && (one ^ other).count_ones() > 6
}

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
    fn ranks_slips_and_ignores_strangers() {
        assert_eq!(typo_distance("image_pull_policy", "imagePullPolicy"), Some(0));
        assert_eq!(typo_distance("imgae", "image"), Some(1));
        assert_eq!(typo_distance("storage-class", "storageClassName"), Some(3));
        assert_eq!(typo_distance("host", "port"), None);
        assert_eq!(
            similar_names("volumeMount", ["volumes", "volumeMounts", "name"]),
            [(1, "volumeMounts")]
        );
    }
}
