//! Finds Secrets by their looks. The text is often broken, so no parser could, and one missed is worse than one too many.

const STAND_IN: &str = "# A Secret stood here. It was left out, so that it is neither stored nor shared.\n";

/// Puts a comment in place of each document that holds a Secret, and tells whether there was one.
pub(super) fn remove(text: &mut String) -> bool {
    let (mut kept, mut found, mut start, mut at) = (String::new(), false, 0, 0);
    for line in text.split_inclusive('\n').chain(["---"]) {
        if line.starts_with("---") {
            let document = &text[start..at];
            if holds_secret(document) {
                kept.extend([if document.starts_with("---") { "---\n" } else { "" }, STAND_IN]);
                found = true;
            } else {
                kept += document;
            }
            start = at;
        }
        at += line.len();
    }
    if found {
        *text = kept;
    }
    found
}

fn holds_secret(document: &str) -> bool {
    let (mut names_secret, mut has_data) = (false, false);
    for (before, after) in document.match_indices(':').map(|(at, _)| (&document[..at], &document[at + 1..])) {
        let key_end = before.trim_end_matches(is_padding);
        let indent = key_end.trim_end_matches(char::is_alphanumeric);
        let key = &key_end[indent.len()..];
        has_data |= is_one_of(key, &["data"]);
        if is_one_of(key, &["stringData"]) {
            return true;
        }
        if is_one_of(key, &["kind"]) {
            let value = after.trim_start_matches(|c| is_padding(c) || c == '\n');
            let value = value.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            let is_secret = is_one_of(value, &["Secret", "Secrets", "SecretList"]);
            if is_secret && (indent.is_empty() || indent.ends_with('\n')) {
                return true;
            }
            names_secret |= is_secret;
        }
    }
    // An indented `kind: Secret` may only refer to one, as in a Gateway.
    names_secret && has_data
}

fn is_padding(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{a0}' | '"' | '\'' | '\\')
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_secret_however_it_is_written_or_broken() {
        for secret in [
            "apiVersion: v1\nkind: Secret\ndta:\n  a: b\n",
            "data:\n  a: b\nkind:   'Secret' # last\n",
            "Kind:secret\ntype: Opaque\n",
            "  kind: Secret\n  data:\n    a: b\n",
            r#"{"apiVersion":"v1","kind":"Secret","data":{"a":"b"}}"#,
            "kind: List\nitems:\n- kind: Secret\n  data: {a: b}\n",
            "kind: Scret\nstringData:\n  a: b\n",
        ] {
            assert!(holds_secret(secret), "{secret}");
        }
    }

    #[test]
    fn what_only_refers_to_a_secret_is_none() {
        for other in [
            "kind: Gateway\nmetadata: {}\nspec:\n  certificateRefs:\n  - kind: Secret\n    name: a\n",
            "kind: ExternalSecret\nspec:\n  secretStoreRef: {kind: SecretStore}\n  data: []\n",
            "kind: ConfigMap\ndata:\n  名: Secret\n",
        ] {
            assert!(!holds_secret(other), "{other}");
        }
    }

    #[test]
    fn only_the_documents_that_hold_one_go() {
        let mut text =
            "kind: Secret\n---\nkind: Pod\n--- {kind: Secret, data: {a: b}}\n--- # last\nkind: Job".to_owned();
        assert!(remove(&mut text));
        assert_eq!(text, format!("{STAND_IN}---\nkind: Pod\n---\n{STAND_IN}--- # last\nkind: Job"));
        assert!(!remove(&mut text));
    }
}
