//! Finds the fenced blocks that may hold a manifest.

use std::borrow::Cow;

use manifix_diagnostic::{SourceMap, Span};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::check::part::Part;

/// MkDocs indents the content of a tab or an admonition, which plain Markdown then takes for code. Blocks are looked
/// for inside this many such levels.
const MAX_INDENTED_LEVELS: usize = 3;

/// In the order of the text.
pub(in crate::check) fn blocks(text: &str) -> Vec<Part<'static>> {
    // A bare CR ends a line too. The copy is as long as the text, so spans hold for both.
    let text = &if text.contains('\n') {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.replace('\r', "\n"))
    };
    let without_mark = text.trim_start_matches('\u{feff}');
    let to_file = SourceMap::of_copy(Span::new(text.len() - without_mark.len(), text.len()));
    let fences = fences(up_to_last_manifest(without_mark), MAX_INDENTED_LEVELS)
        .into_iter()
        .filter_map(|fence| to_file.source(fence));
    let mut parts: Vec<Part> = fences.map(|fence| content(text, fence)).collect();
    parts.retain(|part| may_hold_object(&part.text));
    parts
}

fn may_hold_object(block: &str) -> bool {
    block.contains("kind") || block.contains("apiVersion")
}

/// Leaves out an end of `text` that surely has no block with a manifest. A chart's README is mostly long tables, which
/// take longer to parse than the chart takes to render.
fn up_to_last_manifest(text: &str) -> &str {
    if text.contains('\r') {
        return text;
    }
    let mut end = 0;
    // The last fence, if it may have opened a block of YAML: where its line starts, and that line without its info.
    let mut opening: Option<(usize, &str)> = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let line_start = start;
        start += line.len();
        let Some((fence, info)) = split_after_fence(line) else {
            continue;
        };
        if let Some((block_start, opening_fence)) = opening.take() {
            // Only the parser can tell whether another sort of fence closes the block.
            if line.trim_end_matches([' ', '\n']) != opening_fence {
                return text;
            }
            if may_hold_object(&text[block_start..start]) {
                end = start;
            }
        }
        if info.contains(['&', '\\']) || holds_yaml(info, &text[line_start..]) {
            opening = Some((line_start, fence));
        }
    }
    if opening.is_some() { text } else { &text[..end] }
}

/// The line up to the end of its fence, and the rest, if only the markers of lists and quotes come before a fence.
fn split_after_fence(line: &str) -> Option<(&str, &str)> {
    let content = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-+*.)".contains(c));
    let marker = ['`', '~'].into_iter().find(|&marker| content.starts_with(marker))?;
    let info = content.trim_start_matches(marker);
    (content.len() - info.len() >= 3).then(|| line.split_at(line.len() - info.len()))
}

/// Each block that is YAML or may be, from its opening fence to its closing one.
fn fences(text: &str, levels_left: usize) -> Vec<Span> {
    let mut found = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        let span = Span::new(range.start, range.end);
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if holds_yaml(&info, span.of(text)) => {
                found.push(span);
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if levels_left > 0 => {
                let first_line = line_start(text, span.start);
                let inner = without_margin(text, Span::new(first_line, span.end), span.start - first_line);
                let inner_fences = fences(&inner.text, levels_left - 1).into_iter();
                found.extend(inner_fences.filter_map(|fence| inner.source_map.source(fence)));
            }
            _ => {}
        }
    }
    found
}

/// `info` is what follows the opening fence, such as `yaml title="pod.yaml"` or `{.yaml}`.
fn holds_yaml(info: &str, block: &str) -> bool {
    let mut words = info
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    match words.next() {
        Some(language) => ["yaml", "yml", "json"]
            .iter()
            .any(|known| language.eq_ignore_ascii_case(known)),
        // With no language, it may as well be a shell session that prints a manifest.
        None => {
            let mut lines = block
                .lines()
                .skip(1)
                .map(|line| line.trim_start_matches([' ', '\t', '>']));
            let first = lines.find(|line| !line.is_empty() && !line.starts_with("---"));
            first.is_some_and(|line| line.starts_with("apiVersion:") || line.starts_with("kind:"))
        }
    }
}

/// The lines between the fences of `block`.
fn content(text: &str, block: Span) -> Part<'static> {
    let start = block
        .of(text)
        .find('\n')
        .map_or(block.end, |newline| block.start + newline + 1);
    let last_line = line_start(text, block.start + block.of(text).trim_end().len()).max(start);
    let last_content = text[last_line..block.end].trim_start_matches([' ', '\t', '>']);
    // A block that is never closed runs to the end of the text.
    let is_closed = last_content.starts_with("```") || last_content.starts_with("~~~");
    let end = if is_closed { last_line } else { block.end };

    let before_fence = text[line_start(text, block.start)..block.start].trim_start_matches('\u{feff}');
    let mut part = without_margin(text, Span::new(start, end), before_fence.len());
    // The fence may follow a list item's marker, which the lines below have spaces for.
    part.margin = before_fence.replace(|c: char| c != '>' && c != '\t', " ");
    part
}

/// The whole lines of `span`, each without up to `width` spaces, tabs and `>` at its start.
fn without_margin(text: &str, span: Span, width: usize) -> Part<'static> {
    let mut content = String::new();
    let mut source_map = SourceMap::of_copy(Span::empty_at(span.start));
    let mut start = span.start;
    for line in span.of(text).split_inclusive('\n') {
        let margin = line
            .bytes()
            .take(width)
            .take_while(|byte| b" \t>".contains(byte))
            .count();
        content += &line[margin..];
        source_map.push_copy(Span::new(start + margin, start + line.len()));
        start += line.len();
    }
    Part {
        text: Cow::Owned(content),
        source_map,
        start: span.start,
        margin: String::new(),
    }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}
