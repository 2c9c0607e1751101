//! Finds the whole numbers that a template prints as `2e+06` or as `%!d(float64=80)`.

use std::collections::BTreeMap;

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, FileDiagnostic, FileId, FileSpan, Files, Fix, Label, Place, Span};
use manifix_helm::template::syntax::{Operand, Pipeline, Term};
use manifix_helm::template::{Misprint, Output, Piece, Read, ReadKind, Source, StepKind};
use manifix_helm::{Purpose, RenderedTemplate};
use manifix_yaml::{Document, Node, Value};
use rustc_hash::FxHashSet;

use super::super::run::{Chart, Run};
use super::MAX_WARNINGS;
use super::rules::MISPRINTED_NUMBER;
use super::trial::Trials;
use crate::Workspace;

/// How many operands are tried for one action.
const MAX_CANDIDATES: usize = 4;

/// The shortest text that is taken for a checksum, which changes with what it sums up.
const MIN_CHECKSUM_BYTES: usize = 32;

/// The first misprint of one action.
struct Finding<'a> {
    run: &'a Run,
    template: &'a RenderedTemplate,
    piece: Piece<'a>,
    misprint: Misprint,
    /// Where the number is written.
    value: Option<FileSpan>,
}

/// One place to put `int64`.
struct Candidate {
    file: FileId,
    edits: Vec<Edit>,
    /// Whether the action both reads the number there and prints it.
    is_direct: bool,
}

pub(super) fn check(chart: &Chart, runs: &[Run], trials: &mut Trials) -> Vec<FileDiagnostic> {
    let mut findings: BTreeMap<FileSpan, Finding> = BTreeMap::new();
    for run in runs {
        let templates = run.rendering.templates.iter();
        for template in templates.filter(|it| it.purpose == Purpose::Manifests && it.output.has_misprints()) {
            for finding in findings_in(chart.workspace, run, template) {
                findings.entry(finding.place()).or_insert(finding);
            }
        }
    }
    let findings = findings.values().take(MAX_WARNINGS);
    findings.map(|finding| finding.diagnose(chart, trials)).collect()
}

fn findings_in<'a>(workspace: &Workspace, run: &'a Run, template: &'a RenderedTemplate) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for manifest in &template.manifests {
        let mut pieces = template.output.pieces_in(manifest.span).filter(is_misprint).peekable();
        if pieces.peek().is_none() {
            continue;
        }
        let Ok(document) = Document::parse(template.output.text(), manifest.span) else {
            continue;
        };
        for piece in pieces.take(MAX_WARNINGS) {
            let Some(misprint) = piece.misprint() else { continue };
            let value = piece.inputs().first().copied();
            let is_written_so = value.is_some_and(|value| written(workspace, value).contains(['e', 'E']));
            // As a number of its own, YAML reads `2e+06` back as two million.
            let is_in_string = document.root().is_some_and(|root| is_in_string(root, piece.span));
            if is_in_string && !(misprint == Misprint::Exponent && is_written_so) {
                findings.push(Finding {
                    run,
                    template,
                    piece,
                    misprint,
                    value,
                });
            }
        }
    }
    findings
}

fn is_misprint(piece: &Piece) -> bool {
    matches!(piece.misprint(), Some(Misprint::Exponent | Misprint::FloatAsInteger))
}

fn written(workspace: &Workspace, place: FileSpan) -> &str {
    place.span().of(workspace.text(place.file))
}

fn is_in_string(mut node: Node, span: Span) -> bool {
    loop {
        let in_entries = node.entries().flat_map(|entry| [entry.key, entry.value]);
        match in_entries.chain(node.items()).find(|child| child.span().contains(span)) {
            Some(child) => node = child,
            None => return matches!(node.value(), Value::Str(_)),
        }
    }
}

impl Finding<'_> {
    /// The actions that printed it, from the innermost outwards, as far as they are in template files.
    fn actions(&self) -> impl Iterator<Item = FileSpan> {
        let prints = self
            .piece
            .steps()
            .into_iter()
            .filter(|step| step.kind == StepKind::Print);
        let spans = prints.filter_map(|step| step.span);
        spans.filter(|span| self.run.rendering.syntax(span.file).is_some())
    }

    fn place(&self) -> FileSpan {
        self.actions().next().unwrap_or_else(|| self.piece.place())
    }

    fn diagnose(&self, chart: &Chart, trials: &mut Trials) -> FileDiagnostic {
        let workspace = chart.workspace;
        let from_start = &self.template.output.text()[self.piece.span.start..];
        let message = if self.misprint == Misprint::Exponent {
            let printed = backticked(self.piece.text());
            format!("A whole number is printed as {printed}, because Helm reads each number in a file as a float.")
        } else {
            let printed = backticked(from_start.split_inclusive(')').next().unwrap_or_default());
            format!("`%d` prints {printed}, because Helm reads each number in a file as a float.")
        };
        let place = self.place();
        let mut diagnostic = MISPRINTED_NUMBER.diagnostic(place.span(), message).in_file(place.file);
        if let Some(value) = self.value.filter(|&value| value != place) {
            diagnostic.labels.push(Label {
                span: value,
                message: "the number".to_owned(),
            });
        }
        diagnostic.fixes.extend(self.conversion(workspace, trials));
        diagnostic.fixes.extend(self.quotation(workspace, trials));
        self.run.values.name_in(&mut diagnostic, chart);
        diagnostic
    }

    /// Passes the number through `int64`, in an action that printed it or in one that read it.
    fn conversion(&self, workspace: &Workspace, trials: &mut Trials) -> Option<Fix<FileSpan>> {
        let reads = self.reads_of_value();
        // What prints each value of a map prints strings too, which `int64` would turn into 0.
        if reads.is_empty() && self.misprint == Misprint::Exponent {
            return None;
        }
        for Candidate { file, edits, is_direct } in self.candidates(workspace, &reads) {
            if self.is_mended_by(file, &edits, trials).unwrap_or(is_direct) {
                return Some(in_file(file, "Pass the number through `int64`".to_owned(), edits));
            }
        }
        None
    }

    /// The likeliest first. `reads` are the places that look the number up.
    fn candidates(&self, workspace: &Workspace, reads: &[FileSpan]) -> Vec<Candidate> {
        let actions = Vec::from_iter(self.actions());
        let mut candidates: Vec<Candidate> = Vec::new();
        for place in actions.iter().chain(reads.iter().take(MAX_CANDIDATES)) {
            let file = place.file;
            let syntax = self.run.rendering.syntax(file);
            let Some(pipeline) = syntax.and_then(|syntax| syntax.action_at(place.start)?.pipeline) else {
                continue;
            };
            let prints = actions.contains(place);
            for operand in operands(pipeline) {
                let is_read = reads
                    .iter()
                    .any(|read| read.file == file && read.end == operand.span.end);
                let edits = convert(workspace.text(file), pipeline, operand);
                let is_new = !candidates
                    .iter()
                    .any(|other| other.file == file && other.edits == edits);
                if is_new && (is_read || (prints && !names_other_value(operand))) {
                    let is_direct = is_read && prints;
                    candidates.push(Candidate { file, edits, is_direct });
                }
            }
        }
        candidates.sort_by_key(|candidate| !candidate.is_direct);
        candidates.truncate(MAX_CANDIDATES);
        candidates
    }

    /// Makes the number a string in its values file.
    fn quotation(&self, workspace: &Workspace, trials: &mut Trials) -> Option<Fix<FileSpan>> {
        let value = self.value.filter(|_| self.misprint == Misprint::Exponent)?;
        let digits = written(workspace, value);
        if !digits.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let edits = vec![Edit::replace(value.span(), format!("\"{digits}\""))];
        if self.is_mended_by(value.file, &edits, trials) == Some(false) {
            return None;
        }
        Some(in_file(
            value.file,
            format!("Quote {} in the values", backticked(digits)),
            edits,
        ))
    }

    /// The places that look the number up by its key.
    fn reads_of_value(&self) -> Vec<FileSpan> {
        let Some(written) = self.value else { return Vec::new() };
        let rendering = &self.run.rendering;
        let found = rendering.reads().filter(|read| read.kind == ReadKind::Found);
        let place_of = |read: &Read| rendering.values.at(&read.path())?.span();
        let mut seen = FxHashSet::default();
        let of_number = found.filter(|read| place_of(read) == Some(written) && seen.insert((read.path(), read.span)));
        of_number.filter_map(|read| read.span).collect()
    }

    /// Whether the edits take this misprint away, and change no line that has none. `None` if they cannot be tried.
    fn is_mended_by(&self, file: FileId, edits: &[Edit], trials: &mut Trials) -> Option<bool> {
        let before = &self.run.rendering;
        let after = trials.render(self.run, file, edits, before.affected_by(&[file]))?;
        let mut is_mended = false;
        for new in &after.templates {
            let old = before.template(&new.name)?;
            let Some(changed) = changed_lines(&old.output, &new.output) else {
                return Some(false);
            };
            if !changed.iter().all(|&line| may_change(&old.output, line)) {
                return Some(false);
            }
            is_mended |= old.name == self.template.name
                && changed.iter().any(|line| line.contains(self.piece.span))
                && count_misprints(&new.output) < count_misprints(&old.output);
        }
        Some(is_mended)
    }
}

/// Those that may be a number.
fn operands(pipeline: &Pipeline) -> impl Iterator<Item = &Operand> {
    let all = pipeline
        .all_commands()
        .into_iter()
        .flat_map(|command| &command.operands);
    all.filter(|operand| match &operand.term {
        Term::Dot | Term::Variable(_) => true,
        Term::Group(_) => !operand.fields.is_empty(),
        _ => false,
    })
}

/// For an operand that does not read the number by its key.
fn names_other_value(operand: &Operand) -> bool {
    operand.fields.iter().any(|field| &*field.text == "Values")
}

fn convert(text: &str, pipeline: &Pipeline, operand: &Operand) -> Vec<Edit> {
    let commands = pipeline.all_commands();
    if !commands.iter().any(|command| command.span == operand.span) {
        return vec![Edit::replace(
            operand.span,
            format!("(int64 {})", operand.span.of(text)),
        )];
    }
    // `int64` makes 0 of a value that is not set, so it must come after what tests for that.
    let is_first = pipeline.commands[0].span == operand.span;
    let tests = pipeline.commands[1..].iter();
    let tests = tests.take_while(|command| is_first && matches!(command.function(), Some("default" | "required")));
    let end = tests.last().map_or(operand.span.end, |test| test.span.end);
    vec![Edit::insert(end, " | int64")]
}

/// The lines of `old` that differ in `new`. `None` if lines come or go.
fn changed_lines(old: &Output, new: &Output) -> Option<Vec<Span>> {
    let mut new_lines = new.text().split_inclusive('\n');
    let mut changed = Vec::new();
    let mut start = 0;
    for line in old.text().split_inclusive('\n') {
        if new_lines.next()? != line {
            changed.push(Span::new(start, start + line.len()));
        }
        start += line.len();
    }
    new_lines.next().is_none().then_some(changed)
}

fn may_change(output: &Output, line: Span) -> bool {
    let is_checksum =
        |piece: &Piece| matches!(piece.source(), Source::Computed { .. }) && piece.span.len() >= MIN_CHECKSUM_BYTES;
    output
        .pieces_in(line)
        .any(|piece| is_misprint(&piece) || is_checksum(&piece))
}

fn count_misprints(output: &Output) -> usize {
    output.pieces().filter(is_misprint).count()
}

fn in_file(file: FileId, title: String, edits: Vec<Edit>) -> Fix<FileSpan> {
    let edits = edits.into_iter().map(|Edit { span, text }| Edit {
        span: FileSpan::new(file, span),
        text,
    });
    Fix::new(title, false, edits.collect())
}
