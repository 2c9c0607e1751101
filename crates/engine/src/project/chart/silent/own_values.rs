//! A chart's defaults and its templates spell one key in two ways. Either may be the one at fault.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, FileDiagnostic, FileSpan, Fix, Label};
use manifix_helm::Rendering;

use super::super::run::Chart;
use super::unread::Typo;

/// A longer file is data, and says little of how keys are spelt.
const MAX_PROSE_BYTES: usize = 512 << 10;

/// Gives `diagnostic`, which is at the key in `values.yaml`, the place that reads it and the fix for that place.
pub(super) fn add_other_side(chart: &Chart, rendering: &Rendering, typo: &Typo, diagnostic: &mut FileDiagnostic) {
    let reads = fields_named(rendering, typo);
    let Some(&first_read) = reads.first() else { return };
    let written = backticked(&typo.written);
    let read = backticked(&typo.meant);
    let is_identifier =
        typo.written.starts_with(char::is_alphabetic) && typo.written.chars().all(char::is_alphanumeric);
    let edits = reads.iter().map(|&span| Edit {
        span,
        text: typo.written.clone(),
    });
    let fix = is_identifier.then(|| Fix::new(format!("Read {written} in place of {read}"), false, edits.collect()));

    // The spelling that the chart has more often, its README included, is the right one.
    let label = match fix {
        Some(fix) if count(chart, &typo.written) > count(chart, &typo.meant) => {
            diagnostic.message = format!("This reads {read}, which has no default. Did you mean {written}?");
            diagnostic.fixes.insert(0, fix);
            Label {
                span: std::mem::replace(&mut diagnostic.span, first_read),
                message: "never read".to_owned(),
            }
        }
        _ => {
            diagnostic.fixes.extend(fix);
            Label {
                span: first_read,
                message: format!("read as {read}"),
            }
        }
    };
    diagnostic.labels.push(label);
}

/// Each place in the root chart's templates that has the other spelling directly after the key's parent.
fn fields_named(rendering: &Rendering, typo: &Typo) -> Vec<FileSpan> {
    let parent = typo.parent.as_deref().unwrap_or("Values");
    let mut spans = Vec::new();
    for source in rendering.sources.iter().filter(|source| source.chart == 0) {
        let Some(file) = source.file else { continue };
        let pipelines = source.syntax.actions().into_iter().filter_map(|action| action.pipeline);
        let commands = pipelines.flat_map(|pipeline| pipeline.all_commands());
        for operand in commands.flat_map(|command| &command.operands) {
            for pair in operand.fields.windows(2) {
                if *pair[0].text == *parent && *pair[1].text == *typo.meant {
                    spans.push(FileSpan::new(file, pair[1].span));
                }
            }
        }
    }
    spans
}

fn count(chart: &Chart, word: &str) -> usize {
    let files = chart.workspace.tree.files_under(&chart.project.folder);
    let texts = files.filter_map(|(_, file)| file.content.text());
    let prose = texts.filter(|text| text.len() <= MAX_PROSE_BYTES);
    let words = prose.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|&other| other == word).count()
}
