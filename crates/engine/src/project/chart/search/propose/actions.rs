//! Candidates for what an action prints, such as a `quote` or a `toYaml` that it lacks.

use manifix_check::{Cause, Finding};
use manifix_diagnostic::{Diagnostic, Edit, FileSpan, Place, Span};
use manifix_helm::template::syntax::{Command, Pipeline};
use manifix_helm::template::{Misprint, Role, Source};
use manifix_yaml::emit;

use super::super::candidate::{Candidate, Mistake, Support, replace};
use super::super::costs;
use super::indentation::widths_by_source;
use super::prints::Print;
use super::{Scene, quotes};
use crate::project::chart::document::printers;

pub(super) fn candidates(
    scene: &Scene,
    print: &Print,
    findings: &[Finding],
    diagnostics: &[Diagnostic],
) -> Vec<Candidate> {
    let Some(pipeline) = print.action.pipeline.filter(|_| print.action.prints()) else {
        return Vec::new();
    };
    let is_on_action = |finding: &&Finding| {
        let mut stretches = print.stretches.iter();
        stretches.any(|stretch| stretch.start < finding.span.end && finding.span.start < stretch.end)
    };
    let mut candidates = missing_to_yaml(scene, print, pipeline);
    candidates.extend(missing_quote(scene, print, pipeline, diagnostics));
    candidates.extend(unguarded(scene, print, pipeline));
    if let Some(finding) = findings.iter().find(is_on_action) {
        if matches!(finding.cause, Cause::WrongType { .. }) {
            candidates.extend(needless_quote(scene, print, pipeline));
        }
        candidates.extend(missing_base64(scene, print, pipeline));
    }
    for candidate in &mut candidates {
        candidate.printer = print.caller;
    }
    candidates
}

/// The candidate that adds `| quote` to `print`, for the error `found` in what it printed.
pub(super) fn added_quote(scene: &Scene, print: &Print, found: &Diagnostic) -> Option<Candidate> {
    let pipeline = print.action.pipeline.filter(|_| print.action.prints())?;
    let mut candidate = missing_quote(scene, print, pipeline, std::slice::from_ref(found))?;
    candidate.printer = print.caller;
    Some(candidate)
}

fn is_quote(command: &Command) -> bool {
    matches!(command.function(), Some("quote" | "squote"))
}

/// Whether `stretch` is all of a value, or of a key.
fn is_whole_scalar(scene: &Scene, stretch: Span) -> bool {
    let before = scene.text_before(stretch.start);
    let after = scene.document.text[stretch.end..].lines().next().unwrap_or_default();
    let starts_value = before.ends_with(' ') && before.trim_end().ends_with([':', '-']);
    let is_value = starts_value && (after.trim().is_empty() || after.trim_start().starts_with('#'));
    let is_in_flow_list = before.trim_end().ends_with(['[', ',']) && after.trim_start().starts_with([']', ',']);
    is_value || is_in_flow_list || (before.trim().is_empty() && after.starts_with(':'))
}

fn missing_quote(scene: &Scene, print: &Print, pipeline: &Pipeline, diagnostics: &[Diagnostic]) -> Option<Candidate> {
    let text = scene.document.text;
    let is_whole = print.stretches.iter().all(|&stretch| is_whole_scalar(scene, stretch));
    let has_other_form = |command: &Command| is_quote(command) || command.function() == Some("toYaml");
    if !is_whole || print.indent.is_some() || pipeline.commands.iter().any(has_other_form) {
        return None;
    }
    let quoted = |stretch: &Span| Edit::replace(*stretch, emit::quoted(stretch.of(text)));
    // A helper's other callers may put more text around what it gives.
    let cost = costs::SLIP - costs::EVIDENCE + if print.opens_helper { costs::AGAINST_EVIDENCE } else { 0 };
    let edit = print.insert(pipeline.span.end, " | quote");
    let preview = print.stretches.iter().map(quoted).collect();

    // By itself, `quote` would make "1.1" of `1.10`.
    if let Some(value) = print
        .stretches
        .iter()
        .find_map(|&stretch| respelt_value(scene, stretch))
    {
        let written = scene.draft.text_at(value).to_owned();
        let edits = vec![edit, replace(value, emit::quoted(&written))];
        let candidate = Candidate::new(Mistake::MissingQuoteOnBothSides { written }, print.place, edits, cost);
        return Some(candidate.with_support(Support::Guess).with_preview(preview));
    }
    let is_evident = !print.opens_helper && surely_lacks_quotes(scene, print, diagnostics);
    let candidate = Candidate::new(Mistake::MissingQuote, print.place, vec![edit], cost);
    Some(
        candidate
            .with_support(Support::evident_if(is_evident))
            .with_preview(preview),
    )
}

/// The number or the boolean of a values file that is printed at `stretch`, if Helm has spelt it anew.
fn respelt_value(scene: &Scene, stretch: Span) -> Option<FileSpan> {
    let piece = scene.document.pieces_in(stretch).next()?;
    let value = scene.document.value_of(piece)?;
    let written = scene.draft.text_at(value);
    let is_plain = written.starts_with(|c: char| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let is_rewritten = matches!(piece.source(), Source::Rewritten { .. });
    (is_plain && is_rewritten && written != piece.text()).then_some(value)
}

/// Whether the repair of the rendered document, which has weighed every layout, surely quotes what `print` printed.
fn surely_lacks_quotes(scene: &Scene, print: &Print, diagnostics: &[Diagnostic]) -> bool {
    let best_fixes = diagnostics.iter().filter_map(|found| found.fixes.first());
    let mut sure_edits = best_fixes.filter(|fix| fix.sure).flat_map(|fix| &fix.edits);
    sure_edits.any(|edit| {
        print.stretches.contains(&edit.span) && quotes::is_quoted(&edit.text, edit.span.of(scene.document.text))
    })
}

fn needless_quote(scene: &Scene, print: &Print, pipeline: &Pipeline) -> Option<Candidate> {
    let [.., before, last] = &pipeline.commands[..] else {
        return None;
    };
    let is_whole = is_whole_scalar(scene, print.stretches[0]);
    let edit = print.replace(Span::new(before.span.end, last.span.end), "");
    let place = print.place.with_span(last.span);
    (is_quote(last) && is_whole).then(|| Candidate::new(Mistake::NeedlessQuote, place, vec![edit], costs::SLIP))
}

fn missing_base64(scene: &Scene, print: &Print, pipeline: &Pipeline) -> Option<Candidate> {
    let is_secret = scene.lines.iter().any(|line| line.content == "kind: Secret");
    let is_encoded = pipeline
        .commands
        .iter()
        .any(|command| command.function() == Some("b64enc"));
    let index = scene.line_at(print.stretches[0].start);
    let parent = super::suspects::parent_key(&scene.lines, index, scene.lines[index].indent.len());
    if !is_secret || is_encoded || parent.as_deref() != Some("data") || print.opens_helper {
        return None;
    }
    let unquoted = pipeline.commands.iter().rfind(|command| !is_quote(command))?;
    let is_number = print.stretches[0]
        .of(scene.document.text)
        .trim_matches('"')
        .parse::<f64>()
        .is_ok();
    let functions = if is_number { " | toString | b64enc" } else { " | b64enc" };
    let edit = print.insert(unquoted.span.end, functions);
    let candidate = Candidate::new(Mistake::MissingBase64, print.place, vec![edit], costs::SLIP);
    Some(candidate.with_support(Support::Guess))
}

fn missing_to_yaml(scene: &Scene, print: &Print, pipeline: &Pipeline) -> Vec<Candidate> {
    let mut pieces = print
        .stretches
        .iter()
        .flat_map(|&stretch| scene.document.pieces_in(stretch));
    let prints_go_value = pieces.any(|piece| {
        let is_raw = matches!(piece.misprint(), Some(Misprint::RawMap | Misprint::RawList));
        is_raw && printers(piece).first() == Some(&print.place)
    });
    if !prints_go_value {
        return Vec::new();
    }
    let is_one_value = matches!(&pipeline.commands[..], [only] if only.operands.len() == 1);
    let mut candidates = Vec::new();
    for (rank, width) in widths_by_source(print).into_iter().enumerate().take(3) {
        let mut edits = if is_one_value {
            let nindent = print.insert(pipeline.span.end, format!(" | nindent {width}"));
            vec![print.insert(pipeline.span.start, "toYaml "), nindent]
        } else {
            vec![print.insert(pipeline.span.end, format!(" | toYaml | nindent {width}"))]
        };
        if print.action.tag.left_trim.is_none() {
            let trim = print.trim_left(scene.draft);
            match edits.iter_mut().find(|edit| edit.span == trim.span) {
                Some(edit) => edit.text.insert_str(0, &trim.text),
                None => edits.push(trim),
            }
        }
        let cost = costs::SLIP - costs::EVIDENCE + costs::HINT * rank as costs::Cost;
        let candidate = Candidate::new(Mistake::MissingToYaml, print.place, edits, cost);
        candidates.push(candidate.with_support(Support::Guess));
    }
    candidates
}

/// For a `toYaml` that prints an empty list after the items of the template's own.
fn unguarded(scene: &Scene, print: &Print, pipeline: &Pipeline) -> Option<Candidate> {
    let printed = print.stretches[0].of(scene.document.text).trim();
    let is_on_own_line = print.indent.is_some() && print.line.content_span() == print.place.span();
    if !matches!(printed, "[]" | "{}" | "null") || !is_on_own_line {
        return None;
    }
    let first = pipeline.commands.first()?;
    let value = match (first.function(), &first.operands[..]) {
        (Some("toYaml"), [_, value]) | (None, [value]) => value,
        _ => return None,
    };
    let margin = " ".repeat(print.line.indent());
    let written = scene.draft.text_at(print.place.with_span(value.span));
    let edits = vec![
        print.insert(print.place.start, format!("{{{{- with {written} }}}}\n{margin}")),
        print.replace(value.span, "."),
        print.insert(print.place.end, format!("\n{margin}{{{{- end }}}}")),
    ];
    let mistake = Mistake::PrintsEmpty {
        printed: printed.to_owned(),
    };
    let candidate = Candidate::new(mistake, print.place, edits, costs::SLIP - costs::EVIDENCE);
    let removal = print.stretches.iter().map(|&stretch| Edit::delete(stretch)).collect();
    Some(candidate.with_support(Support::Guess).with_preview(removal))
}

/// For the line at `index`, if a formatter that took the template for YAML has made `{ { .Values.a } }` of an action.
pub(super) fn spaced_braces(scene: &Scene, index: usize) -> Option<Candidate> {
    let line = scene.lines[index];
    let open = line.content.find("{ {")?;
    let length = line.content[open..].find("} }")? + "} }".len();
    let span = Span::new(open, open + length).shifted(line.content_span().start);
    let pieces: Vec<_> = scene.document.pieces_in(span).map(|piece| piece.source()).collect();
    let [
        Source::Copied {
            role: Role::Literal,
            span: place,
            ..
        },
    ] = pieces[..]
    else {
        return None;
    };
    let inside = span.of(scene.document.text).get("{ {".len()..length - "} }".len())?;
    let edit = replace(place, format!("{{{{{inside}}}}}"));
    let candidate = Candidate::new(Mistake::SpacedBraces, place, vec![edit], costs::HINT);
    Some(candidate.with_support(Support::Guess))
}
