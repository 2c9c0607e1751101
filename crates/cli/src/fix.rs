//! `manifix fix`. Standard output carries only data (a diff, or the mended standard input); the rest is on stderr.

use std::io::Write;

use anyhow::{Context, Result};
use manifix_diagnostic::LineIndex;
use manifix_engine::{Content, CrdOptions, FixOptions, Fixed, Stop};
use similar::TextDiff;

use crate::args::FixArgs;
use crate::batch::{self, Item};
use crate::outcome::{Outcome, Tally, counted};
use crate::source::Source;
use crate::{excerpt, terminal};

pub(crate) fn run(args: &FixArgs) -> Result<Outcome> {
    let engine = args.input.cluster.engine()?;
    let options = FixOptions::default().guess(args.guess).warnings(args.warnings);
    let mut tally = Tally::default();
    let mut applied = 0;
    let fix_go = |files: &[_]| engine.fix_go(files, &CrdOptions::default(), options, |_| true);
    let report = |item: Item<Fixed>| {
        match item {
            Item::Unreadable(error) => tally.fail(&error),
            Item::Skipped(_, content) => tally.skip(content),
            Item::Judged(source, fixed) => {
                if args.diff {
                    terminal::print_data(&diff(&source, &fixed.text))?;
                } else if let Err(error) = write(&source, &fixed.text) {
                    tally.fail(&error);
                    return Ok(());
                }
                applied += fixed.applied.len();
                tally.add(&fixed.diagnostics);
                log(&source, &fixed)?;
            }
        }
        Ok(())
    };
    batch::judge(
        &engine,
        &args.input,
        |text, known| engine.fix_file(text, known, options),
        fix_go,
        report,
    )?;
    let verb = if args.diff { "would apply" } else { "applied" };
    let fixes = counted(applied, "fix", "fixes");
    terminal::note(&format!(
        "Kubernetes {}: {verb} {fixes}, leaving {}.",
        engine.version(),
        tally.summary()
    ))?;
    Ok(tally.outcome)
}

fn write(source: &Source, mended: &str) -> Result<()> {
    if mended == source.file.text && source.path.is_some() {
        return Ok(());
    }
    source
        .write(mended)
        .with_context(|| format!("cannot write {}", source.file.path))
}

/// What was changed, what is left, and why.
fn log(source: &Source, fixed: &Fixed) -> Result<()> {
    let path = &source.file.path;
    let lines = LineIndex::new(&source.file.text);
    for applied in &fixed.applied {
        terminal::note(&format!(
            "{path}:{}: {}",
            lines.position(applied.offset).line,
            applied.title
        ))?;
    }
    let mut out = anstream::stderr();
    excerpt::print(&mut out, path, &fixed.text, &fixed.diagnostics)?;
    out.flush()?;
    let reason = match (fixed.stop, fixed.content) {
        (None, _) => return Ok(()),
        (Some(Stop::NoFix), _) => "there is no fix for the errors that are left",
        (Some(Stop::NeedsReview), _) => "the fixes that are left are not sure. Review them with --guess --diff",
        (Some(Stop::NoProgress), _) => "further fixes led nowhere, and were taken back",
        (Some(Stop::Protected), Content::Encrypted) => "an encrypted file is never written",
        (Some(Stop::Protected), Content::Conflict) => "a file with a merge conflict is never written",
        (Some(Stop::Protected), Content::Template) => "a template is never written",
        (Some(Stop::Protected), Content::Patch) => "a patch is never written",
        (Some(Stop::Protected), _) => "what is not a Kubernetes manifest is never written",
    };
    Ok(terminal::note(&format!("{path}: stopped, because {reason}."))?)
}

fn diff(source: &Source, mended: &str) -> String {
    let name = name_for_patch(&source.file.path);
    TextDiff::from_lines(source.file.text.as_str(), mended)
        .unified_diff()
        .header(&name, &name)
        .to_string()
}

/// As Git writes it. `patch` reads a name up to the first space, unless a tab ends it or it is quoted as in C.
fn name_for_patch(path: &str) -> String {
    let needs_escape = |c: char| c.is_control() || c == '"' || c == '\\';
    if !path.contains(needs_escape) && path.trim() == path {
        return if path.contains(' ') {
            format!("{path}\t")
        } else {
            path.to_owned()
        };
    }
    let mut quoted = String::from('"');
    for c in path.chars() {
        if needs_escape(c) {
            quoted.extend(c.to_string().bytes().map(|byte| format!("\\{byte:03o}")));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}
