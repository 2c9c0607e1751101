//! Faults in what surrounds and separates documents. They are mended first, since they decide what a document is.

use manifix_diagnostic::{Diagnostic, Edit, Label, Span};
use manifix_yaml::Spacing;
use manifix_yaml::outline::{self, Line, Shape};

use crate::rules::{bad_separator, bad_whitespace, lost_indentation, stray_text};
use crate::splice::comments_above;
use crate::{margin, run_together};

pub(crate) fn faults(text: &str) -> Vec<Diagnostic> {
    let returns: Vec<_> = bare_returns(text).map(|at| Edit::replace(Span::new(at, at + 1), "\n")).collect();
    if let Some(first) = returns.first() {
        return vec![bad_whitespace::bare_return().at(first.span, returns)];
    }
    if let Some(marks) = margin::marks(text) {
        return vec![stray_text::margin().at(marks[0].span, marks)];
    }
    let lines: Vec<_> = outline::lines(text).filter(Line::has_data).collect();
    let is_yaml = |line: &Line| {
        key(line).is_some()
            || line.content.starts_with('"')
            || line.content.starts_with(['{', '}'])
            || line.content.starts_with("- ")
    };
    let first = lines.iter().position(is_yaml).unwrap_or(lines.len());
    let last = lines.iter().rposition(is_yaml).unwrap_or_default();
    let margin = lines.get(first).map_or(0, |line| line.indent.len());
    let preamble = &text[..lines.get(first).map_or(0, |line| line.start)];
    let newline = Spacing::of(text).newline;

    if let [line] = lines.as_slice()
        && let Some(edits) = run_together::breaks(line, newline)
    {
        return vec![lost_indentation::with_line_breaks().at(line.content_span(), edits)];
    }

    let mut faults = Vec::new();
    let (mut header, mut wrappers, mut prose) = (Vec::new(), Vec::new(), Vec::new());
    let prose_from =
        (last + 1..lines.len()).find(|&index| starts_epilogue(&lines[index], margin)).unwrap_or(usize::MAX);
    for (index, line) in lines.iter().enumerate() {
        let (content, span) = (line.content, line.content_span());
        let is_outermost = line.indent.len() <= margin;
        let opens_object =
            |line: &Line| matches!(key(line), Some("apiVersion" | "kind")) && line.indent.len() <= margin;
        let is_before_object = lines.get(index + 1).is_some_and(opens_object);
        let is_wrapper = is_fence(content)
            || (index < first && is_preamble(content))
            || (index > last && is_terminator(content, preamble));
        let separator = if is_wrapper && is_outermost {
            wrappers.push(line);
            continue;
        } else if index >= prose_from || (index < first && first < lines.len() && is_caption(content)) {
            prose.push(span);
            continue;
        } else if is_dashes(content)
            && (is_before_object || line.indent.is_empty())
            && (content != "---" || !line.indent.is_empty())
        {
            Some(Edit::replace(Span::new(line.start, span.end), "---"))
        } else if content
            .strip_prefix("---")
            .is_some_and(|rest| line.indent.is_empty() && starts_object(rest.trim_start()))
        {
            Some(Edit::replace(Span::new(span.start + 3, span.end - content[3..].trim_start().len()), newline))
        } else {
            (content.ends_with("---") && content != "---" && is_before_object)
                .then(|| Edit::insert(span.end - 3, newline))
        };
        if let Some(edit) = separator {
            header.clear();
            faults.push(bad_separator::malformed().at(span, vec![edit]));
        } else if let Some(name) = key(line).filter(|name| is_outermost && HEADER.contains(name)) {
            if header.contains(&name) && starts_header(&lines[index..], margin) {
                header.clear();
                let edit = Edit::insert(comments_above(text, span.start), format!("---{newline}"));
                faults.push(bad_separator::missing().at(span, vec![edit]));
            }
            header.push(name);
        }
    }
    if let Some(first) = wrappers.first() {
        let edits = wrappers.iter().map(|line| Edit::delete(Span::new(line.start, line.end))).collect();
        let mut fault = stray_text::wording(first.content, wrappers.len()).at(first.content_span(), edits);
        fault.labels.extend(
            wrappers[1..].iter().map(|line| Label { span: line.content_span(), message: "nor is this".into() }),
        );
        faults.push(fault);
    }
    if let Some(&first) = prose.first() {
        faults.push(stray_text::prose().at(first, prose.iter().map(|line| Edit::insert(line.start, "# ")).collect()));
    }
    faults
}

fn bare_returns(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('\r').map(|(at, _)| at).filter(|&at| !text[at + 1..].starts_with('\n'))
}

/// Whether YAML ends a line where an editor, and so the code that splices lines, does not.
pub(crate) fn has_hidden_breaks(text: &str) -> bool {
    bare_returns(text).next().is_some() || (!text.is_ascii() && text.contains(['\u{85}', '\u{2028}', '\u{2029}']))
}

const HEADER: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// Only a key that Kubernetes could have: a shell command may hold a colon too.
fn key<'a>(line: &Line<'a>) -> Option<&'a str> {
    let shape = Shape::read(line.content);
    shape.key.map(|key| key.of(line.content)).filter(|key| shape.dashes.is_empty() && !key.contains(' '))
}

fn starts_object(text: &str) -> bool {
    text.starts_with("apiVersion:") || text.starts_with("kind:") || text.starts_with('{')
}

/// Whether the next three outermost lines open an object. In flattened text, a reference has two of them.
fn starts_header(lines: &[Line], margin: usize) -> bool {
    let keys: Vec<_> =
        lines.iter().filter(|line| line.indent.len() <= margin).take(HEADER.len()).filter_map(key).collect();
    HEADER.iter().all(|name| keys.contains(name))
}

fn is_fence(content: &str) -> bool {
    content.starts_with("```") || content.starts_with("~~~")
}

/// A file's name or a sentence, as opposed to a damaged first entry.
fn is_caption(content: &str) -> bool {
    let is_entry =
        HEADER.iter().any(|name| content.to_lowercase().contains(&name.to_lowercase())) || content.contains(['/', '=']);
    content.ends_with(".yaml") || content.ends_with(".yml") || (content.split(' ').count() > 2 && !is_entry)
}

/// After a closing fence or a shell's prompt, nothing is the manifest's.
fn starts_epilogue(line: &Line, margin: usize) -> bool {
    line.indent.len() <= margin && (is_fence(line.content) || line.content.starts_with("$ kubectl "))
}

fn is_dashes(content: &str) -> bool {
    content != "-" && content.chars().all(|c| matches!(c, '-' | '–' | '—' | '－' | '−' | '_'))
}

/// The command that a manifest was fed to, or the caption of the code block that it was copied from.
fn is_preamble(content: &str) -> bool {
    let command = content.rsplit_once(['$', '#']).map_or(content, |(_, after_prompt)| after_prompt).trim_start();
    content.contains("<<")
        || ["cat ", "kubectl ", "vi ", "vim "].iter().any(|name| command.starts_with(name))
        || ["yaml", "yml", "copy", "copy code"].iter().any(|caption| content.eq_ignore_ascii_case(caption))
}

fn is_terminator(content: &str, preamble: &str) -> bool {
    let opens_it = |(at, _): (usize, &str)| {
        preamble[at + 2..].trim_start_matches(['-', ' ', '\'', '"', '\\']).starts_with(content)
    };
    matches!(content, "EOF" | "~") || preamble.match_indices("<<").any(opens_it)
}
