//! `manifix fix`. Standard output carries only data (a diff, or the mended standard input); the rest is on stderr.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use manifix_engine::FixOptions;
use similar::TextDiff;

use crate::args::FixArgs;
use crate::excerpt::{self, printable};
use crate::outcome::{Outcome, Tally, counted};
use crate::source::{self, Source};

pub(crate) fn run(args: &FixArgs) -> Result<Outcome> {
    let engine = args.input.cluster.engine()?;
    let options = FixOptions::default().guess(args.guess).warnings(args.warnings);
    let mut log = anstream::stderr();
    let mut tally = Tally::default();
    let mut applied = 0;
    for source in source::read_all(&args.input.paths) {
        let Ok(source) = source.inspect_err(|error| tally.fail(error)) else { continue };
        let fixed = engine.fix(&source.text, options);
        if args.diff {
            print_diff(&source, &fixed.text)?;
        } else if fixed.text != source.text || source.path.is_none() {
            let written = source.write(&fixed.text).with_context(|| format!("cannot write {}", source.name));
            if written.inspect_err(|error| tally.fail(error)).is_err() {
                continue;
            }
        }
        for title in &fixed.applied {
            writeln!(log, "{}: {title}", printable(&source.name))?;
        }
        applied += fixed.applied.len();
        tally.add(&fixed.diagnostics);
        excerpt::print(&mut log, &source.name, &fixed.text, &fixed.diagnostics)?;
    }
    let verb = if args.diff { "would apply" } else { "applied" };
    let fixes = counted(applied, "fix", "fixes");
    writeln!(log, "Kubernetes {}: {verb} {fixes}, leaving {}.", engine.version(), tally.summary())?;
    Ok(tally.outcome)
}

fn print_diff(source: &Source, mended: &str) -> io::Result<()> {
    let diff = TextDiff::from_lines(source.text.as_str(), mended);
    let patch = diff.unified_diff().header(&source.name, &source.name).to_string();
    let mut out = io::stdout();
    // A pipe gets the exact bytes, so that `patch` can apply them.
    let shown = if out.is_terminal() { printable(&patch.replace("\r\n", "\n")) } else { patch };
    out.write_all(shown.as_bytes())
}
