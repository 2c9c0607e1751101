//! `manifix fix`. Standard output carries only data (a diff, or the mended standard input); the rest is on stderr.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use manifix_engine::{CrdOptions, FixOptions};
use similar::TextDiff;

use crate::args::FixArgs;
use crate::batch;
use crate::excerpt::{self, printable};
use crate::outcome::{Outcome, Tally, counted};
use crate::source::Source;

pub(crate) fn run(args: &FixArgs) -> Result<Outcome> {
    let engine = args.input.cluster.engine()?;
    let options = FixOptions::default().guess(args.guess).warnings(args.warnings);
    let mut log = anstream::stderr();
    let mut tally = Tally::default();
    let mut applied = 0;
    let fix_go = |files: &[_]| engine.fix_go(files, &CrdOptions::default(), options, |_| true);
    batch::judge(
        &args.input,
        |text| engine.fix(text, options),
        fix_go,
        |judged| {
            let Ok((source, fixed)) = judged.inspect_err(|error| tally.fail(error)) else { return Ok(()) };
            if args.diff {
                print_diff(&source, &fixed.text)?;
            } else if fixed.text != source.file.text || source.path.is_none() {
                let written = source.write(&fixed.text).with_context(|| format!("cannot write {}", source.file.path));
                if written.inspect_err(|error| tally.fail(error)).is_err() {
                    return Ok(());
                }
            }
            for title in &fixed.applied {
                writeln!(log, "{}: {title}", printable(&source.file.path))?;
            }
            applied += fixed.applied.len();
            tally.add(&fixed.diagnostics);
            Ok(excerpt::print(&mut log, &source.file.path, &fixed.text, &fixed.diagnostics)?)
        },
    )?;
    let verb = if args.diff { "would apply" } else { "applied" };
    let fixes = counted(applied, "fix", "fixes");
    writeln!(log, "Kubernetes {}: {verb} {fixes}, leaving {}.", engine.version(), tally.summary())?;
    Ok(tally.outcome)
}

fn print_diff(source: &Source, mended: &str) -> io::Result<()> {
    let diff = TextDiff::from_lines(source.file.text.as_str(), mended);
    let patch = diff.unified_diff().header(&source.file.path, &source.file.path).to_string();
    let mut out = io::stdout();
    // A pipe gets the exact bytes, so that `patch` can apply them.
    let shown = if out.is_terminal() { printable(&patch.replace("\r\n", "\n")) } else { patch };
    out.write_all(shown.as_bytes())
}
