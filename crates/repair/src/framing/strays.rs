//! Lines that were copied along with a manifest.

use manifix_diagnostic::{Diagnostic, Edit, Label, Span};
use manifix_yaml::outline::{Form, Line, Shape};

use super::{HEADER, is_yaml};
use crate::rules::stray_text;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Manifest,
    /// A fence or a shell's line, which goes.
    Wrapper,
    /// Somebody's words, which are kept as a comment.
    Prose,
}

/// One for each of `lines`.
pub(super) fn roles(text: &str, lines: &[Line], margin: usize) -> Vec<Role> {
    let first = lines.iter().position(is_yaml).unwrap_or(lines.len());
    let last = lines.iter().rposition(is_yaml).unwrap_or_default();
    let preamble = &text[..lines.get(first).map_or(0, |line| line.start)];
    // A fence or an `EOF` may have slipped out of a block of text, which then goes on below it.
    let last_indented = lines
        .iter()
        .rposition(|line| line.indent.len() > margin)
        .unwrap_or_default();
    let first_block = lines
        .iter()
        .position(|line| Shape::read(line.content).form == Form::Bar)
        .unwrap_or(lines.len());
    let is_inside_block = |index: usize| {
        let is_followed_by_text = lines.get(index + 1).is_some_and(|next| next.indent.len() > margin);
        first_block < index && index < last_indented && is_followed_by_text
    };
    let ends_manifest = |&index: &usize| starts_epilogue(&lines[index], margin) && !is_inside_block(index);
    let epilogue = (last + 1..lines.len()).find(ends_manifest).unwrap_or(lines.len());
    let is_json = lines.get(first).is_some_and(|line| line.content.starts_with('{'));
    let role = |(index, line): (usize, &Line)| {
        let is_wrapper = is_fence(line.content)
            || (index < first && is_preamble(line.content))
            || (index > last && is_terminator(line.content, preamble));
        // Within YAML, such a line may be part of a script.
        let is_comment = line.content.starts_with("//") && (index < first || is_json);
        // Any other command is somebody's work, and may hold what is written down nowhere else.
        let is_command = index < first && command_of(line.content).starts_with("kubectl ");
        let is_heading = index < first && first < lines.len() && is_caption(line.content);
        if is_wrapper && line.indent.len() <= margin && !is_inside_block(index) {
            Role::Wrapper
        } else if is_command || is_comment || is_heading || index >= epilogue {
            Role::Prose
        } else {
            Role::Manifest
        }
    };
    lines.iter().enumerate().map(role).collect()
}

/// One fault for all the wrappers, and one for all the prose.
pub(super) fn faults(lines: &[Line], roles: &[Role]) -> Vec<Diagnostic> {
    let with = |wanted| {
        Vec::from_iter(
            lines
                .iter()
                .zip(roles)
                .filter(|(_, role)| **role == wanted)
                .map(|(line, _)| line),
        )
    };
    let (wrappers, prose) = (with(Role::Wrapper), with(Role::Prose));
    let mut faults = Vec::new();
    if let [first, others @ ..] = wrappers.as_slice() {
        let edits = wrappers
            .iter()
            .map(|line| Edit::delete(Span::new(line.start, line.end)))
            .collect();
        let mut fault = stray_text::wording(first.content, wrappers.len()).at(first.content_span(), edits);
        fault.labels.extend(others.iter().map(|line| Label {
            span: line.content_span(),
            message: "nor is this".into(),
        }));
        faults.push(fault);
    }
    if let Some(first) = prose.first() {
        let edits = prose
            .iter()
            .map(|line| Edit::insert(line.content_span().start, "# "))
            .collect();
        faults.push(stray_text::prose().at(first.content_span(), edits));
    }
    faults
}

fn is_fence(content: &str) -> bool {
    content.starts_with("```") || content.starts_with("~~~")
}

/// A file's name or a sentence, as opposed to a damaged first entry.
fn is_caption(content: &str) -> bool {
    let lower = content.to_ascii_lowercase();
    let is_entry = HEADER.iter().any(|name| lower.contains(&name.to_ascii_lowercase())) || content.contains(['/', '=']);
    content.ends_with(".yaml") || content.ends_with(".yml") || (content.split(' ').count() > 2 && !is_entry)
}

/// After a closing fence or a shell's prompt, nothing is the manifest's.
fn starts_epilogue(line: &Line, margin: usize) -> bool {
    line.indent.len() <= margin && (is_fence(line.content) || line.content.starts_with("$ kubectl "))
}

/// The command that a manifest was fed to, or the caption of the code block that it was copied from.
fn is_preamble(content: &str) -> bool {
    let command = command_of(content);
    content.contains("<<")
        || ["cat ", "vi ", "vim "].iter().any(|name| command.starts_with(name))
        || ["yaml", "yml", "copy", "copy code"]
            .iter()
            .any(|caption| content.eq_ignore_ascii_case(caption))
}

fn command_of(content: &str) -> &str {
    if content.starts_with("kubectl ") {
        return content;
    }
    content
        .rsplit_once(['$', '#'])
        .map_or(content, |(_, after_prompt)| after_prompt)
        .trim_start()
}

fn is_terminator(content: &str, preamble: &str) -> bool {
    let opens_it = |(at, _): (usize, &str)| {
        preamble[at + 2..]
            .trim_start_matches(['-', ' ', '\'', '"', '\\'])
            .starts_with(content)
    };
    matches!(content, "EOF" | "~") || preamble.match_indices("<<").any(opens_it)
}
