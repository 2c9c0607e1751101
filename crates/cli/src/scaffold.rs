//! `manifix scaffold`.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use manifix_engine::{Project, ScaffoldError, SourceFile, scaffold};

use crate::args::ScaffoldArgs;
use crate::generate::descriptions;
use crate::outcome::Outcome;
use crate::source::Source;
use crate::{excerpt, terminal};

pub(crate) fn run(args: &ScaffoldArgs) -> Result<Outcome> {
    let folder = &args.folder;
    // `new/..` does not exist either, until `new` is made, and is then the working folder.
    let mut missing = folder.ancestors().take_while(|path| !path.exists());
    ensure!(
        !missing.any(|path| path.ends_with("..")),
        "{} has `..` after a folder that does not exist",
        folder.display()
    );
    let is_free = !folder.exists() || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_free, "{} is not an empty folder", folder.display());
    let types = args
        .types
        .iter()
        .map(|path| Ok(Source::read(path)?.file))
        .collect::<Result<Vec<_>>>()?;

    let mut project = Project::default();
    project.group = args.group.clone();
    project.versions = args.versions.clone();
    project.kind = args.kind.clone();
    project.owns = args.owns.clone();
    project.types = types.iter().map(|file| file.text.clone()).collect();
    let scaffolded = match scaffold(&project, Some(&descriptions()?)) {
        Err(ScaffoldError::Types { index, diagnostic }) if index < types.len() => {
            excerpt::print(
                &mut anstream::stderr(),
                &types[index].path,
                &types[index].text,
                &[*diagnostic],
            )?;
            return Ok(Outcome::Errors);
        }
        scaffolded => scaffolded?,
    };
    let files = scaffolded.files;
    for file in &files {
        write(folder, file).with_context(|| format!("cannot write {}", folder.join(&file.path).display()))?;
    }
    terminal::note(&format!(
        "Wrote {} files to {}. Its README.md says how to go on.",
        files.len(),
        folder.display()
    ))?;
    for note in &scaffolded.notes {
        terminal::note(note)?;
    }
    Ok(Outcome::Clean)
}

fn write(folder: &Path, file: &SourceFile) -> std::io::Result<()> {
    let path = folder.join(&file.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    fs::File::create_new(path)?.write_all(file.text.as_bytes())
}
