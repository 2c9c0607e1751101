//! `./dev score`: damages valid manifests, repairs them, and compares the figures with a committed baseline.

mod cases;
mod damage;
mod figures;
mod layout;
mod oracle;
mod scorecard;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use manifix_engine::{Version, Workspace};
use rayon::prelude::*;

use crate::in_repository;
use cases::Case;
use figures::Outcome;
use scorecard::Scorecard;

const MANIFESTS: &str = "tests/score/manifests";
const BASELINE: &str = "tests/score/baseline.json";

/// A real server of this version accepts the manifests. It is fixed, so that a new pack does not move the figures.
const VERSION: Version = Version::v1(34);

const DEFAULT_SEED: u64 = 1;
const DEFAULT_CASES: usize = 100;

const LEGEND: &str = "\
cases          Damaged manifests that do not parse or do not fit the schema. No server is asked.
caught         `check` reports an error, of any kind and on any line.
restored       After `fix --guess`, the data is that of the manifest before the damage.
restored-sure  The same after plain `fix`.
wrong-sure     Plain `fix` changes the text and leaves no error, but the data is not what was meant.
`all` leaves out `flattened`, where all indentation is lost and there is one case for each manifest.";

#[derive(Args)]
pub(crate) struct Options {
    /// Another seed gives other cases. The baseline holds only for the default
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// The most cases of each kind of damage. The baseline holds only for the default
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CASES)]
    cases: usize,
    /// Write each case that is not caught, or not restored by both kinds of `fix`, into this new or empty folder
    #[arg(long, value_name = "DIR")]
    misses: Option<PathBuf>,
    /// Make these figures the baseline
    #[arg(long, conflicts_with_all = ["seed", "cases"])]
    write: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    if let Some(folder) = &options.misses {
        create_empty_folder(folder)?;
    }
    let manifests = cases::read_manifests(&in_repository(MANIFESTS))?;
    let workspace = Workspace::bundled(VERSION);
    for manifest in &manifests {
        if let Some(diagnostic) = workspace.check_text(&manifest.text).first() {
            bail!(
                "{MANIFESTS}/{}.yaml does not check clean: {}",
                manifest.name,
                diagnostic.message
            );
        }
    }

    let cases = cases::generate(&manifests, options.seed, options.cases)?;
    let outcomes: Vec<Outcome> = cases
        .par_iter()
        .map(|case| Outcome::of(&workspace, &case.damaged, &case.manifest.text))
        .collect();
    if let Some(folder) = &options.misses {
        write_misses(folder, &cases, &outcomes)?;
    }
    report(&Scorecard::new(&cases, &outcomes), options)
}

/// Prints the figures, and fails if the baseline holds for them and one is worse.
fn report(scorecard: &Scorecard, options: &Options) -> Result<()> {
    if options.seed != DEFAULT_SEED || options.cases != DEFAULT_CASES {
        println!("{}\n{LEGEND}\n", scorecard.table(None));
        println!("Not compared: the baseline holds only for --seed {DEFAULT_SEED} --cases {DEFAULT_CASES}.");
        return Ok(());
    }

    let path = in_repository(BASELINE);
    let baseline = match Scorecard::read(&path) {
        Ok(baseline) => Some(baseline).filter(|baseline| baseline.has_same_cases(scorecard)),
        Err(_) if options.write => None,
        Err(error) => return Err(error.context(format!("cannot read {BASELINE}; `./dev score --write` makes it"))),
    };
    println!("{}\n{LEGEND}\n", scorecard.table(baseline.as_ref()));
    if options.write {
        scorecard.write(&path)?;
        println!("Wrote {BASELINE}.");
        return Ok(());
    }

    let baseline = baseline.context(
        "the manifests or the damage have changed, so the baseline is of other cases. \
         Run `./dev score --write`, in a commit that does not change the repairs",
    )?;
    println!("In brackets: the baseline, which holds only for this seed ({DEFAULT_SEED}), and any difference.");
    let regressions = scorecard.regressions(&baseline);
    ensure!(
        regressions.is_empty(),
        "worse than the baseline: {}.\nSee the cases with --misses DIR, or accept the figures with --write.",
        regressions.join(", ")
    );
    println!("No figure is worse than the baseline.");
    Ok(())
}

/// The misses of an earlier run would pass for those of this one.
fn create_empty_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let is_empty = fs::read_dir(folder)?.next().is_none();
    ensure!(
        is_empty,
        "{} is not empty; remove it or name another folder",
        folder.display()
    );
    Ok(())
}

/// Writes each miss into a folder such as `not-restored/lost-dash-007-job`, so that `diff -r` compares two runs.
fn write_misses(folder: &Path, cases: &[Case], outcomes: &[Outcome]) -> Result<()> {
    for (case, outcome) in cases.iter().zip(outcomes) {
        let Some(miss) = outcome.worst_miss() else {
            continue;
        };
        let case_folder = folder.join(miss).join(case.name());
        fs::create_dir_all(&case_folder)?;
        fs::write(case_folder.join("damaged.yaml"), &case.damaged)?;
        fs::write(case_folder.join("intended.yaml"), &case.manifest.text)?;
        fs::write(case_folder.join("fixed.yaml"), &outcome.fixed)?;
        fs::write(case_folder.join("guessed.yaml"), &outcome.guessed)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manifests_check_clean() {
        let workspace = Workspace::bundled(VERSION);
        for manifest in cases::read_manifests(&in_repository(MANIFESTS)).unwrap() {
            let diagnostics = workspace.check_text(&manifest.text);
            assert!(diagnostics.is_empty(), "{}: {diagnostics:?}", manifest.name);
        }
    }
}
