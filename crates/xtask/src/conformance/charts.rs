//! Holds the renderer against the real Helm, on the charts in `tests/charts`.
//!
//! Each chart is rendered as it is, packaged, with each `ci/*-values.yaml`, with each line of `ci/set.txt` as `--set`,
//! and with `--set refused=N` for each line of `refused.txt`. Both must print the same bytes, or both must fail.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use manifix_diagnostic::FileId;
use manifix_filetree::{FileContent, FileTree};
use manifix_helm::{Cache, Options};
use manifix_schema::Version;
use rayon::prelude::*;

use super::binaries;

struct Case {
    chart: PathBuf,
    options: Options,
    must_fail: bool,
}

/// Counts the disagreements.
pub(super) fn compare(version: Version) -> Result<usize> {
    let helm = binaries::helm()?;
    let packages = tempfile::tempdir()?;
    let options = Options {
        kube_version: format!("{version}.0"),
        api_versions: ["v1".into(), "apps/v1".into()].into(),
        ..Options::default()
    };
    let mut cases = Vec::new();
    let mut files = Vec::new();
    for chart in entries(&crate::in_repository("tests/charts").canonicalize()?) {
        let mut package = Command::new(&helm);
        package
            .arg("package")
            .arg(&chart)
            .arg("--destination")
            .arg(packages.path());
        ensure!(
            package.output()?.status.success(),
            "could not package {}",
            chart.display()
        );
        cases.extend(cases_of(&chart, &options));
        add_files(&chart, &mut files);
    }
    for package in entries(packages.path()) {
        cases.extend(cases_of(&package, &options));
        files.push(package);
    }
    let tree = tree_of(&files)?;
    let cache = Cache::default();
    let outcomes = cases.par_iter().map(|case| disagreement(case, &helm, &tree, &cache));
    let disagreements = Vec::from_iter(outcomes.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    disagreements.iter().for_each(|disagreement| println!("{disagreement}"));
    println!("Compared {} renderings with Helm.", cases.len());
    Ok(disagreements.len())
}

/// Nothing if it is not a folder.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

fn add_files(path: &Path, files: &mut Vec<PathBuf>) {
    if path.is_file() {
        files.push(path.into());
    }
    entries(path).iter().for_each(|entry| add_files(entry, files));
}

fn tree_of(files: &[PathBuf]) -> Result<FileTree> {
    let mut tree = FileTree::default();
    for (id, path) in (0..).zip(files) {
        let content = match String::from_utf8(fs::read(path)?) {
            Ok(text) => FileContent::Text(text.into()),
            Err(error) => FileContent::Binary(error.into_bytes().into()),
        };
        tree.insert(path, FileId(id), content);
    }
    Ok(tree)
}

fn cases_of(chart: &Path, options: &Options) -> Vec<Case> {
    let case = |values_file: Option<PathBuf>, set: Option<String>| Case {
        chart: chart.into(),
        options: Options {
            values_files: Vec::from_iter(values_file),
            set: Vec::from_iter(set),
            ..options.clone()
        },
        must_fail: false,
    };
    let read = |name: &str| fs::read_to_string(chart.join(name)).unwrap_or_default();
    let mut cases = vec![case(None, None)];
    for path in entries(&chart.join("ci")) {
        if path.to_string_lossy().ends_with("-values.yaml") {
            cases.push(case(Some(path), None));
        }
    }
    cases.extend(read("ci/set.txt").lines().map(|set| case(None, Some(set.into()))));
    cases.extend((0..read("refused.txt").lines().count()).map(|index| Case {
        must_fail: true,
        ..case(None, Some(format!("refused={index}")))
    }));
    cases
}

fn disagreement(case: &Case, helm: &Path, tree: &FileTree, cache: &Cache) -> Result<Option<String>> {
    let options = &case.options;
    let mut command = Command::new(helm);
    command.arg("template").arg(&case.chart).env("TZ", "UTC");
    command.args([
        "--kube-version",
        &options.kube_version,
        "--namespace",
        &options.namespace,
    ]);
    for path in &options.values_files {
        command.arg("--values").arg(path);
    }
    for set in &options.set {
        command.arg("--set").arg(set);
    }
    let theirs = command.output()?;
    let ours = manifix_helm::render(tree, &case.chart, options, cache);
    let has_settings = !options.set.is_empty();
    let complaint = match (theirs.status.success(), ours.faults.first()) {
        (true, _) if case.must_fail => "Helm accepts it".into(),
        (true, Some(fault)) => format!("only we fail: {}", fault.message()),
        (false, Some(_)) if has_settings => return Ok(None),
        (false, _) => format!("Helm fails: {}", String::from_utf8_lossy(&theirs.stderr)),
        (true, None) => differences(&String::from_utf8_lossy(&theirs.stdout), &ours.to_yaml()),
    };
    Ok((!complaint.is_empty()).then(|| format!("{command:?}\n{complaint}")))
}

/// Empty if there are none.
fn differences(theirs: &str, ours: &str) -> String {
    let pairs = theirs
        .split_inclusive('\n')
        .chain([""])
        .zip(ours.split_inclusive('\n').chain([""]));
    let differing = pairs.filter(|(theirs, ours)| theirs != ours);
    differing
        .map(|(theirs, ours)| format!("  Helm: {theirs:?}\n  ours: {ours:?}\n"))
        .collect()
}
