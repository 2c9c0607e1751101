//! Reads the files of one commit, by running `git`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use manifix_engine::MAX_TEXT_BYTES;

/// One commit of a repository. Its paths start at the root of the disk, as if it were checked out.
pub(super) struct Commit {
    /// The real path of the working tree.
    pub(super) root: PathBuf,
    id: String,
    /// The id of each ordinary file.
    blobs: BTreeMap<PathBuf, String>,
    /// The symbolic links and the submodules, whose content the commit does not have.
    pub(super) links: Vec<PathBuf>,
    /// A `git cat-file`, which answers each id on its input with the content.
    reader: Child,
    answers: BufReader<ChildStdout>,
}

impl Commit {
    /// The commit that `name` stands for, in the repository around `folder`.
    pub(super) fn open(folder: &Path, name: &str) -> Result<Self> {
        // Git would take it for an option, and no branch or tag has such a name.
        ensure!(
            !name.starts_with('-'),
            "--since needs a branch, a tag or a commit, and `{name}` is none"
        );
        let root = output(folder, &["rev-parse", "--show-toplevel"])?.map_err(|complaint| {
            anyhow::anyhow!(
                "--since needs a Git repository around {}: {complaint}",
                folder.display()
            )
        })?;
        let root = fs::canonicalize(root.trim_end_matches(['\r', '\n']))?;
        let Ok(id) = output(
            &root,
            &["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")],
        )?
        else {
            bail!("the repository has no commit `{name}`. A shallow clone, as in CI, has to fetch it first");
        };
        let id = id.trim().to_owned();
        // A range or an excluded commit, such as `^main`, comes out with a sign.
        ensure!(
            id.chars().all(|c| c.is_ascii_hexdigit()),
            "--since needs one commit, and `{name}` is not one"
        );

        let listing = output(&root, &["ls-tree", "-r", "-z", &id])?.map_err(anyhow::Error::msg)?;
        let mut blobs = BTreeMap::new();
        let mut links = Vec::new();
        for (details, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            match details.split(' ').collect::<Vec<_>>()[..] {
                [mode, "blob", blob] if mode.starts_with("100") => _ = blobs.insert(root.join(path), blob.to_owned()),
                _ => links.push(root.join(path)),
            }
        }

        let mut command = git(&root);
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut reader = command.spawn().context("cannot run `git`")?;
        let answers = BufReader::new(reader.stdout.take().context("`git cat-file` has no output")?);
        Ok(Self {
            root,
            id,
            blobs,
            links,
            reader,
            answers,
        })
    }

    pub(super) fn has_file(&self, path: &Path) -> bool {
        self.blobs.contains_key(path)
    }

    /// The file at `path`, or all in the folder there.
    pub(super) fn files_under(&self, path: &Path) -> Vec<PathBuf> {
        let from_path = self.blobs.range(path.to_owned()..).map(|(file, _)| file);
        from_path.take_while(|file| file.starts_with(path)).cloned().collect()
    }

    /// The files that it has and the working tree lacks.
    pub(super) fn deleted_files(&self) -> Result<Vec<PathBuf>> {
        let arguments = ["diff-index", "--name-only", "--diff-filter=D", "-z", &self.id, "--"];
        let names = output(&self.root, &arguments)?.map_err(anyhow::Error::msg)?;
        Ok(names.split_terminator('\0').map(|name| self.root.join(name)).collect())
    }

    /// `None` if it has no such file. Stops one byte past the limit, as reading from the disk does.
    pub(super) fn read(&mut self, path: &Path) -> Result<Option<Vec<u8>>> {
        let (Some(blob), Some(questions)) = (self.blobs.get(path), &mut self.reader.stdin) else {
            return Ok(None);
        };
        let mut header = String::new();
        // A broken pipe must not pass for that of our own output, which is not reported.
        if writeln!(questions, "{blob}").is_ok() {
            self.answers.read_line(&mut header)?;
        }
        let size = header
            .trim_end()
            .rsplit(' ')
            .next()
            .and_then(|size| size.parse::<u64>().ok());
        let size = size.with_context(|| format!("Git cannot give the earlier version of {}", path.display()))?;

        let mut bytes = Vec::new();
        let kept = size.min(MAX_TEXT_BYTES as u64 + 1);
        self.answers.by_ref().take(kept).read_to_end(&mut bytes)?;
        // A line break follows the content.
        io::copy(&mut self.answers.by_ref().take(size - kept + 1), &mut io::sink())?;
        Ok(Some(bytes))
    }
}

impl Drop for Commit {
    /// Waiting closes the reader's input first, which ends it.
    fn drop(&mut self) {
        self.reader.wait().ok();
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // In a hook these are set, and count from another folder.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    command.current_dir(folder).stdin(Stdio::null());
    command
}

/// What Git prints or, if it fails, its complaint. The outer error is that it could not be run.
fn output(folder: &Path, arguments: &[&str]) -> Result<Result<String, String>> {
    let output = git(folder)
        .args(arguments)
        .output()
        .context("--since cannot run `git`")?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ok(if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(text(&output.stderr).trim().trim_start_matches("fatal: ").to_owned())
    })
}
