//! Lines that were copied along with a manifest.

use manifix_diagnostic::{Diagnostic, Edit, Span};
use manifix_yaml::outline::{Form, Line, Shape};

use super::syntax::{OBJECT_KEYS, looks_like_yaml};
use crate::rules::stray_text;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LineKind {
    Manifest,
    /// A Markdown fence, or the start or end of a here-document. The fix removes it.
    Wrapper,
    /// Text that may be worth keeping. The fix makes it a comment.
    Prose,
}

/// The kind of each of `lines`. `margin` is the indentation of the top-level keys.
pub(super) fn classify(text: &str, lines: &[Line], margin: usize) -> Vec<LineKind> {
    let count = lines.len();
    let first_yaml = lines.iter().position(looks_like_yaml).unwrap_or(count);
    let last_yaml = lines.iter().rposition(looks_like_yaml).unwrap_or_default();
    let has_yaml = first_yaml < count;
    let preamble = if has_yaml { &text[..lines[first_yaml].start] } else { "" };
    let is_json = has_yaml && lines[first_yaml].content.starts_with('{');

    // A fence or an `EOF` may be a line of a block scalar that has lost its indentation. The scalar then goes on below.
    let opens_block_scalar = |line: &Line| Shape::read(line.content).form == Form::BlockScalar;
    let first_block_scalar = lines.iter().position(opens_block_scalar).unwrap_or(count);
    let is_indented = |index: usize| lines.get(index).is_some_and(|line| line.indent.len() > margin);
    let is_outside_blocks = |index: usize| {
        let may_be_in_block_scalar = first_block_scalar < index && is_indented(index + 1);
        !is_indented(index) && !may_be_in_block_scalar
    };

    let ends_manifest = |&index: &usize| starts_epilogue(lines[index].content) && is_outside_blocks(index);
    let epilogue = (last_yaml + 1..count).find(ends_manifest).unwrap_or(count);

    let mut kinds = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let content = line.content;
        let is_before_yaml = index < first_yaml;
        let is_wrapper = is_fence(content)
            || (is_before_yaml && is_opening_wrapper(content))
            || (index > last_yaml && is_closing_wrapper(content, preamble));
        // Within YAML, such a line may be part of a script.
        let is_comment = content.starts_with("//") && (is_before_yaml || is_json);
        // A command may hold what is written down nowhere else, so it is kept.
        let is_command = is_before_yaml && without_prompt(content).starts_with("kubectl ");
        let is_heading = is_before_yaml && has_yaml && is_caption(content);
        let kind = if is_wrapper && is_outside_blocks(index) {
            LineKind::Wrapper
        } else if is_command || is_comment || is_heading || index >= epilogue {
            LineKind::Prose
        } else {
            LineKind::Manifest
        };
        kinds.push(kind);
    }
    kinds
}

/// One diagnostic for all the wrappers, and one for all the prose.
pub(super) fn diagnose(lines: &[Line], kinds: &[LineKind]) -> Vec<Diagnostic> {
    let mut wrappers = Vec::new();
    let mut prose = Vec::new();
    for (line, kind) in lines.iter().zip(kinds) {
        match kind {
            LineKind::Wrapper => wrappers.push(line),
            LineKind::Prose => prose.push(line),
            LineKind::Manifest => {}
        }
    }

    let mut diagnostics = Vec::new();
    if let Some((first, others)) = wrappers.split_first() {
        let remove = |line: &&Line| Edit::delete(Span::new(line.start, line.end));
        let edits = wrappers.iter().map(remove).collect();
        let other_lines: Vec<_> = others.iter().map(|line| line.content_span()).collect();
        let message = stray_text::wrappers(first.content, &other_lines);
        diagnostics.push(message.into_diagnostic(first.content_span(), edits));
    }
    if let Some(first) = prose.first() {
        let comment_out = |line: &&Line| Edit::insert(line.content_span().start, "# ");
        let edits = prose.iter().map(comment_out).collect();
        diagnostics.push(stray_text::prose().into_diagnostic(first.content_span(), edits));
    }
    diagnostics
}

fn is_fence(content: &str) -> bool {
    content.starts_with("```") || content.starts_with("~~~")
}

/// Whether the line is a file's name or a sentence, as opposed to a damaged first entry.
fn is_caption(content: &str) -> bool {
    if content.ends_with(".yaml") || content.ends_with(".yml") {
        return true;
    }
    let lowercase = content.to_ascii_lowercase();
    let mentions = |key: &&str| lowercase.contains(&key.to_ascii_lowercase());
    let may_be_entry = OBJECT_KEYS.iter().any(mentions) || content.contains(['/', '=']);
    content.split(' ').count() > 2 && !may_be_entry
}

/// After a closing fence or a shell's prompt, no line is part of the manifest.
fn starts_epilogue(content: &str) -> bool {
    is_fence(content) || content.starts_with("$ kubectl ")
}

/// Whether the line is the command that wrote or showed the manifest, or the title bar of a web page's code block.
fn is_opening_wrapper(content: &str) -> bool {
    const COMMANDS: [&str; 3] = ["cat ", "vi ", "vim "];
    const TITLES: [&str; 4] = ["yaml", "yml", "copy", "copy code"];
    let command = without_prompt(content);
    content.contains("<<")
        || COMMANDS.iter().any(|name| command.starts_with(name))
        || TITLES.iter().any(|title| content.eq_ignore_ascii_case(title))
}

/// Whether the line ends a here-document, perhaps one that `preamble` opens, or is vi's mark for the end of a file.
fn is_closing_wrapper(content: &str, preamble: &str) -> bool {
    if matches!(content, "EOF" | "~") {
        return true;
    }
    preamble.match_indices("<<").any(|(offset, operator)| {
        let delimiter = preamble[offset + operator.len()..].trim_start_matches(['-', ' ', '\'', '"', '\\']);
        delimiter.starts_with(content)
    })
}

fn without_prompt(content: &str) -> &str {
    if content.starts_with("kubectl ") {
        return content;
    }
    match content.rsplit_once(['$', '#']) {
        Some((_, command)) => command.trim_start(),
        None => content.trim_start(),
    }
}
