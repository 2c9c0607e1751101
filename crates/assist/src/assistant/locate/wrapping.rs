//! Undoes the line breaks that a terminal, a log viewer or a chat puts into a long error.

/// How the lines start that kubectl itself prints.
const LINE_STARTS: [&str; 8] = [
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
pub(super) fn possible_originals(error: &str) -> Vec<String> {
    let mut joined_with_spaces = String::new();
    let mut joined_directly = String::new();
    let mut may_be_wrapped = false;
    for (index, line) in error.lines().enumerate() {
        if index > 0 && !is_start_of_kubectl_line(line) {
            may_be_wrapped = true;
            joined_with_spaces.push(' ');
        } else {
            joined_with_spaces.push('\n');
            joined_directly.push('\n');
        }
        joined_with_spaces.push_str(line.trim());
        joined_directly.push_str(line);
    }
    if may_be_wrapped {
        vec![joined_with_spaces, joined_directly, error.to_owned()]
    } else {
        vec![error.to_owned()]
    }
}

fn is_start_of_kubectl_line(line: &str) -> bool {
    // Server-side apply lists its faults as indented paths.
    line.starts_with("  .") || LINE_STARTS.iter().any(|start| line.trim_start().starts_with(start))
}
