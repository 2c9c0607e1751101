//! `manifix fix`. Standard output carries only data (a diff, or the mended standard input); the rest is on stderr.

use std::collections::HashMap;

use anyhow::{Context, Result};
use manifix_engine::{Content, FileDiagnostic, FileId, Files, FixOptions, Fixed, LineIndex, Stop};
use similar::TextDiff;

use crate::args::FixArgs;
use crate::config::Config;
use crate::outcome::{Outcome, Tally, counted, skip_note, update_summary};
use crate::source::Source;
use crate::{other_overlays, terminal};

pub(crate) fn run(mut args: FixArgs) -> Result<Outcome> {
    let mut tally = Tally::new(false, args.input.verbose);
    let config = Config::find()?;
    let (mut workspace, mut inputs, mut used) = args.input.load(&config, &mut tally)?;
    let mendable = inputs.iter().filter(|input| input.may_be_mended);
    let ids: Vec<FileId> = mendable.map(|input| input.id).collect();
    let options = FixOptions::default().guess(args.guess).warnings(args.warnings);
    let results = match other_overlays::add_to(&workspace, &inputs)? {
        None => workspace.fix(&ids, options),
        // The other overlays have a say in the fixes, but their own faults are not reported.
        Some(mut wider) => {
            let results = wider.fix(&ids, options);
            for &id in &ids {
                workspace.change(id, wider.text(id).to_owned());
            }
            results
        }
    };

    // A mended path may lead to a base whose files have not been read.
    if results.iter().any(|fixed| !fixed.applied.is_empty()) {
        inputs.extend(args.input.load_newly_used(&config, &mut workspace, &mut used)?);
    }
    let results: HashMap<FileId, Fixed> = results.into_iter().map(|fixed| (fixed.file, fixed)).collect();

    let mut applied = 0;
    let mut has_mendable_warnings = false;
    for input in &inputs {
        let Some(fixed) = results.get(&input.id) else {
            let report = workspace.report(input.id);
            tally.add(input, &report);
            terminal::note_diagnostics(&workspace, &tally.worth_showing(input, &report))?;
            if report.diagnostics.iter().any(has_sure_fix) {
                let name = &input.source.name;
                terminal::note(&format!("{name}: not changed. Name it to have it mended."))?;
            }
            continue;
        };
        let source = &input.source;
        let mended = workspace.text(fixed.file);
        if args.diff {
            terminal::print_data(&diff(source, mended))?;
        } else if let Err(error) = write(source, mended) {
            tally.fail(&error);
            continue;
        }
        applied += fixed.applied.len();
        let report = workspace.report(fixed.file);
        tally.add(input, &report);

        let mut warnings = report.diagnostics.iter().filter(|found| !found.is_error());
        has_mendable_warnings |= warnings.any(has_sure_fix);

        log_changes(source, fixed)?;
        terminal::note_diagnostics(&workspace, &tally.worth_showing(input, &report))?;
        let has_errors = report.diagnostics.iter().any(|found| found.is_error());
        if let Some(stop) = fixed.stop.filter(|_| has_errors) {
            terminal::note(&format!("{}: stopped, because {}.", source.name, reason(stop)))?;
        }
        if let Some(content) = report.skipped
            && args.input.verbose
        {
            terminal::note(&skip_note(&source.name, content))?;
        }
    }

    if has_mendable_warnings && !args.warnings {
        terminal::note("Add --warnings to apply the sure fixes of warnings too.")?;
    }
    if let Some(coverage) = tally.coverage() {
        terminal::note(&coverage)?;
    }
    if let Some(counts) = workspace.update_counts() {
        terminal::note(&update_summary(counts))?;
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

fn has_sure_fix(diagnostic: &FileDiagnostic) -> bool {
    diagnostic.fixes.first().is_some_and(|fix| fix.sure)
}

/// Standard input is printed even if it is unchanged, since the next program in the pipe needs it.
fn write(source: &Source, mended: &str) -> Result<()> {
    if mended == &*source.text && source.path.is_some() {
        return Ok(());
    }
    source
        .write(mended)
        .with_context(|| format!("cannot write {}", source.name))
}

fn log_changes(source: &Source, fixed: &Fixed) -> Result<()> {
    let lines = LineIndex::new(&source.text);
    for applied in &fixed.applied {
        let line = lines.position(applied.offset).line;
        terminal::note(&format!("{}:{line}: {}", source.name, applied.title))?;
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
    let diff = TextDiff::from_lines(&*source.text, mended);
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
