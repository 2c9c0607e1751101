//! `manifix scaffold`.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use manifix_engine::{File, OperatorProject, ScaffoldError, SourceFile, Version, Workspace};

use crate::args::ScaffoldArgs;
use crate::outcome::Outcome;
use crate::source::Source;
use crate::terminal;

pub(crate) fn run(args: &ScaffoldArgs) -> Result<Outcome> {
    let folder = &args.folder;
    ensure_free(folder)?;
    let types: Vec<Source> = args
        .types
        .iter()
        .map(|path| Source::read(path))
        .collect::<Result<_>>()?;

    let mut project = OperatorProject::default();
    project.group = args.group.clone();
    project.versions = args.versions.clone();
    project.kind = args.kind.clone();
    project.owns = args.owns.clone();
    project.types = types.iter().map(|source| source.text.to_string()).collect();

    let mut workspace = Workspace::bundled(Version::NEWEST).with_bundled_descriptions();
    let scaffold = match workspace.scaffold(&project) {
        Err(ScaffoldError::Types { index, diagnostic }) if index < types.len() => {
            let file = workspace.add(File::new(&types[index].name, &types[index].text));
            terminal::note_diagnostics(&workspace, &[diagnostic.in_file(file)])?;
            return Ok(Outcome::Errors);
        }
        result => result?,
    };

    for file in &scaffold.files {
        write(folder, file).with_context(|| format!("cannot write {}", folder.join(&file.path).display()))?;
    }
    let count = scaffold.files.len();
    terminal::note(&format!(
        "Wrote {count} files to {}. Its README.md says how to go on.",
        folder.display()
    ))?;
    for note in &scaffold.notes {
        terminal::note(note)?;
    }
    Ok(Outcome::Clean)
}

/// `folder` must be new or empty, so that nothing is overwritten.
fn ensure_free(folder: &Path) -> Result<()> {
    // `new/..` does not exist either, until `new` is made, and is then the working folder.
    let mut missing = folder.ancestors().take_while(|path| !path.exists());
    let leaves_missing_folder = missing.any(|path| path.ends_with(".."));
    ensure!(
        !leaves_missing_folder,
        "{} has `..` after a folder that does not exist",
        folder.display()
    );

    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        !folder.exists() || is_empty,
        "{} is not an empty folder",
        folder.display()
    );
    Ok(())
}

fn write(folder: &Path, file: &SourceFile) -> std::io::Result<()> {
    let path = folder.join(&file.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    fs::File::create_new(path)?.write_all(file.text.as_bytes())
}
