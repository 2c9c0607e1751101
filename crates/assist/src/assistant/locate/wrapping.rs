//! Undoes the line breaks that a terminal, a log viewer or a chat puts into a long error.

/// What a line of kubectl's own starts with.
const OPENINGS: [&str; 8] = [
    "error: ",
    "Error: ",
    "Error from server",
    "The ",
    "Warning:",
    "* ",
    "for: ",
    "resource mapping",
];

/// What `error` was if it was wrapped at spaces, or at any character, or not at all.
pub(super) fn readings(error: &str) -> Vec<String> {
    let (mut at_spaces, mut anywhere) = (String::new(), String::new());
    let mut is_wrapped = false;
    for line in error.lines() {
        // Server-side apply lists its faults as indented paths.
        let is_own = line.starts_with("  .") || OPENINGS.iter().any(|opening| line.trim_start().starts_with(opening));
        let continues = !is_own && !anywhere.is_empty();
        is_wrapped |= continues;
        at_spaces.extend([if continues { " " } else { "\n" }, line.trim()]);
        anywhere.extend([if continues { "" } else { "\n" }, line]);
    }
    if is_wrapped {
        vec![at_spaces, anywhere, error.to_owned()]
    } else {
        vec![error.to_owned()]
    }
}
