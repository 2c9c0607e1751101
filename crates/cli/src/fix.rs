//! `manifix fix`. Standard output carries only data (a diff, or the mended standard input); the rest is on stderr.

use anyhow::{Context, Result};
use manifix_engine::{Content, FileId, Files, FixOptions, Fixed, LineIndex, Stop, Workspace};
use similar::TextDiff;

use crate::args::FixArgs;
use crate::outcome::{Outcome, Tally, counted};
use crate::source::Source;
use crate::terminal;

pub(crate) fn run(args: &FixArgs) -> Result<Outcome> {
    let mut workspace = args.input.cluster.workspace()?;
    let mut tally = Tally::default();
    let mut ids: Vec<FileId> = Vec::new();
    let mut sources = Vec::new();
    for input in args.input.load(&mut workspace, &mut tally) {
        if let Some(content) = input.skipped {
            tally.skip(content);
        } else {
            ids.push(input.id);
            sources.push(input.source);
        }
    }

    let options = FixOptions::default().guess(args.guess).warnings(args.warnings);
    let results = workspace.fix(&ids, options);

    let mut applied = 0;
    for (source, fixed) in sources.iter().zip(results) {
        let mended = workspace.text(fixed.file);
        if args.diff {
            terminal::print_data(&diff(source, mended))?;
        } else if let Err(error) = write(source, mended) {
            tally.fail(&error);
            continue;
        }
        applied += fixed.applied.len();
        tally.add(&fixed.diagnostics);
        log(&workspace, source, &fixed)?;
    }

    let version = workspace.version();
    let verb = if args.diff { "would apply" } else { "applied" };
    let fixes = counted(applied, "fix", "fixes");
    terminal::note(&format!(
        "Kubernetes {version}: {verb} {fixes}, leaving {}.",
        tally.summary()
    ))?;
    Ok(tally.outcome)
}

/// Standard input is printed even if it is unchanged, since the next program in the pipe needs it.
fn write(source: &Source, mended: &str) -> Result<()> {
    if mended == source.text && source.path.is_some() {
        return Ok(());
    }
    source
        .write(mended)
        .with_context(|| format!("cannot write {}", source.name))
}

/// Says what was changed, what is left, and why.
fn log(workspace: &Workspace, source: &Source, fixed: &Fixed) -> Result<()> {
    let name = &source.name;
    let lines = LineIndex::new(&source.text);
    for applied in &fixed.applied {
        let line = lines.position(applied.offset).line;
        terminal::note(&format!("{name}:{line}: {}", applied.title))?;
    }
    terminal::note_diagnostics(workspace, &fixed.diagnostics)?;
    if let Some(stop) = fixed.stop {
        terminal::note(&format!("{name}: stopped, because {}.", reason(stop)))?;
    }
    Ok(())
}

fn reason(stop: Stop) -> &'static str {
    match stop {
        Stop::NoFix => "there is no fix for the errors that are left",
        Stop::NeedsReview => "the fixes that are left are not sure. Review them with --guess --diff",
        Stop::NoProgress => "further fixes led nowhere, and were taken back",
        Stop::Protected(Content::Encrypted) => "an encrypted file is never written",
        Stop::Protected(Content::Conflict) => "a file with a merge conflict is never written",
        Stop::Protected(Content::Template) => "a template is never written",
        Stop::Protected(Content::Patch) => "a patch is never written",
        Stop::Protected(_) => "what is not a Kubernetes manifest is never written",
    }
}

fn diff(source: &Source, mended: &str) -> String {
    let name = name_for_patch(&source.name);
    let diff = TextDiff::from_lines(source.text.as_str(), mended);
    diff.unified_diff().header(&name, &name).to_string()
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
