//! Faults in what surrounds and separates documents. They are mended first, since they decide what a document is.

use manifix_diagnostic::{Diagnostic, Edit, Label, Span};
use manifix_yaml::Spacing;
use manifix_yaml::outline::{self, Line, Shape};

use crate::rules::{bad_separator, stray_text};
use crate::splice::comments_above;

pub(crate) fn faults(text: &str) -> Vec<Diagnostic> {
    let lines: Vec<_> = outline::lines(text).filter(Line::has_data).collect();
    let is_yaml =
        |line: &Line| key(line).is_some() || line.content.starts_with(['{', '}']) || line.content.starts_with("- ");
    let first = lines.iter().position(is_yaml).unwrap_or(lines.len());
    let last = lines.iter().rposition(is_yaml).unwrap_or_default();
    let margin = lines.get(first).map_or(0, |line| line.indent.len());
    let newline = Spacing::of(text).newline;

    let mut faults = Vec::new();
    let (mut header, mut wrappers) = (Vec::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        let (content, span) = (line.content, line.content_span());
        let is_outermost = line.indent.len() <= margin;
        let opens_object =
            |line: &Line| matches!(key(line), Some("apiVersion" | "kind")) && line.indent.len() <= margin;
        let is_before_object = lines.get(index + 1).is_some_and(opens_object);
        let is_fence = content.starts_with("```") || content.starts_with("~~~");
        let is_wrapper =
            is_fence || (index < first && is_preamble(content)) || (index > last && is_terminator(content, text));
        let separator = if is_wrapper && is_outermost {
            wrappers.push(line);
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
    faults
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

fn is_terminator(content: &str, text: &str) -> bool {
    let opens_it =
        |(at, _): (usize, &str)| text[at + 2..].trim_start_matches(['-', ' ', '\'', '"', '\\']).starts_with(content);
    content == "EOF" || text.match_indices("<<").any(opens_it)
}
