//! Tells a typo from a real name that the catalogue lacks.
//!
//! Real names are often one edit apart: `uid` and `gid`, `httpPort` and `httpsPort`, `apiKey` and `appKey`, `VMAgent`
//! and `VLAgent`, `ipv4` and `ipv6`. Edits of these sorts are therefore never taken for a typo.

use crate::spelling::typo_distance;

/// The fewest letters of a word in which a letter too many or too few is a typo, counting that letter.
const MIN_WORD_FOR_INSERTION: usize = 4;
/// The fewest letters of a word in which a wrong letter is a typo. `mongod` and `mongos` are both real.
const MIN_WORD_FOR_SUBSTITUTION: usize = 7;

/// Whether `written` differs from `meant` only in case and separators, or by one edit that makes no other real name.
pub(super) fn is_clear_typo(written: &str, meant: &str) -> bool {
    match typo_distance(written, meant) {
        Some(0) => true,
        Some(1) if written.is_ascii() && meant.is_ascii() => is_unlikely_edit(written, meant),
        _ => false,
    }
}

/// Whether the API group `written` is a clear typo of `meant`, and not just another project's.
pub fn is_typo_of_group(written: &str, meant: &str) -> bool {
    // Kubernetes' own groups end in `k8s.io`, and its experiments in `x-k8s.io`.
    let is_same_family = written.ends_with("x-k8s.io") == meant.ends_with("x-k8s.io");
    written != meant && is_same_family && may_be_one_edit_apart(written, meant) && is_clear_typo(written, meant)
}

/// A quick test, since each unknown group is compared with hundreds. One edit changes at most two of a name's letters
/// and digits in a row, so the rest must be a common start and a common end.
fn may_be_one_edit_apart(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl DoubleEndedIterator<Item = u8> {
        let letters = name.bytes().filter(u8::is_ascii_alphanumeric);
        letters.map(|letter| letter.to_ascii_lowercase())
    }
    let is_same = |(a, b): &(u8, u8)| a == b;
    let start = letters(one).zip(letters(other)).take_while(is_same).count();
    let end = letters(one).rev().zip(letters(other).rev()).take_while(is_same).count();
    letters(one).nth(start + end + 2).is_none() || !one.is_ascii()
}

/// For two names in ASCII that are one edit apart.
fn is_unlikely_edit(one: &str, other: &str) -> bool {
    let (shorter, longer) = if one.len() <= other.len() {
        (one, other)
    } else {
        (other, one)
    };
    let same_letters = shorter.bytes().zip(longer.bytes());
    let position = same_letters.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let Some(letter) = longer[position..].chars().next() else {
        return false;
    };
    let is_same_length = shorter.len() == longer.len();
    let is_swap = is_same_length && !shorter[position + 1..].eq_ignore_ascii_case(&longer[position + 1..]);
    if is_swap {
        return true;
    }

    // The lower-case letters on each side of the edit, and the capital before them, make up its word.
    let is_lower_case = |c: char| c.is_ascii_lowercase();
    let before_word = longer[..position].trim_end_matches(is_lower_case);
    let letters_before = position - before_word.len() + usize::from(before_word.ends_with(char::is_uppercase));
    let letters_after = longer[position + 1..].chars().take_while(|&c| is_lower_case(c)).count();
    let word_length = letters_before + 1 + letters_after;
    if !is_lower_case(letter) || letters_before == 0 {
        false
    } else if is_same_length {
        shorter[position..].starts_with(is_lower_case) && word_length >= MIN_WORD_FOR_SUBSTITUTION
    } else {
        let is_final_s = letter == 's' && letters_after == 0 && !longer[..position].ends_with('s');
        word_length >= MIN_WORD_FOR_INSERTION && !is_final_s
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_of_the_hand_are_typos() {
        for (written, meant) in [
            ("spce", "spec"),
            ("spc", "spec"),
            ("secretname", "secretName"),
            ("secret_name", "secretName"),
            ("intervall", "interval"),
            ("intervel", "interval"),
            ("ingres", "ingress"),
            ("ClusterIsuer", "ClusterIssuer"),
        ] {
            assert!(is_clear_typo(written, meant), "{written}");
        }
    }

    #[test]
    fn names_that_projects_use_side_by_side_are_not() {
        for (one, other) in [
            ("uid", "gid"),
            ("mtls", "tls"),
            ("httpPort", "httpsPort"),
            ("secretRef", "secretRefs"),
            ("apiKey", "appKey"),
            ("mongodParams", "mongosParams"),
            ("desiredCPU", "desiredGPU"),
            ("addressesV4", "addressesV6"),
            ("VMAgent", "VLAgent"),
            ("XListenerSet", "ListenerSet"),
            ("minReplicas", "maxReplicas"),
            ("größe", "grüße"),
        ] {
            assert!(!is_clear_typo(one, other) && !is_clear_typo(other, one), "{one}");
        }
    }

    #[test]
    fn a_similar_group_may_be_another_project() {
        assert!(is_typo_of_group("certmanager.io", "cert-manager.io"));
        assert!(is_typo_of_group("monitoring.cores.com", "monitoring.coreos.com"));
        assert!(!is_typo_of_group("ecs.services.k8s.aws", "ecr.services.k8s.aws"));
        assert!(!is_typo_of_group("cluster.k8s.io", "cluster.x-k8s.io"));
    }
}
