//! Changes what a file holds, and nothing else about it: its owner, its permissions and its other names stay.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// Makes the file hold `new`, provided that it still holds `old`.
pub(crate) fn contents(path: &Path, old: &[u8], new: &[u8]) -> Result<()> {
    // Through any symbolic link, which a rename would otherwise replace.
    let target = fs::canonicalize(path)?;
    let metadata = fs::metadata(&target)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    // A rename needs no right to the file itself, so opening it is what asks the system for that right.
    let mut file = File::options().write(true).open(&target)?;

    let _held = platform::hold_signals()?;
    let replacement = platform::replacement_for(&target, &metadata);
    let replacement = replacement
        .map(|mut copy| copy.write_all(new).map(|()| copy))
        .transpose()?;
    // As late as can be, to leave an editor the least time to save in between.
    let current = fs::read(&target)?;
    // A file that the run reached under two names has already been written under the first.
    if current == new {
        return Ok(());
    }
    ensure!(
        current == old,
        "it has changed since it was read; run the command again"
    );
    match replacement {
        Some(copy) => copy.commit()?,
        None => overwrite(&mut file, old, new)?,
    }
    Ok(())
}

/// For a file that a new one cannot stand in for.
fn overwrite(file: &mut File, old: &[u8], new: &[u8]) -> io::Result<()> {
    let mut write = |bytes: &[u8]| {
        file.seek(SeekFrom::Start(0))?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    let written = write(new);
    // The old text fits where it was, even on a full disk.
    if written.is_err() {
        write(old)?;
    }
    written
}

#[cfg(unix)]
mod platform {
    use std::os::unix::fs::MetadataExt;

    use nix::sys::signal::{SigSet, SigmaskHow};
    use nix::unistd::{getegid, geteuid};

    use super::*;

    /// A new file that takes the target's place in one step. There is none if that would part the target from its
    /// other names or from its owner, or if the folder cannot be written.
    pub(super) fn replacement_for(target: &Path, metadata: &fs::Metadata) -> Option<AtomicWriteFile> {
        let is_ours = (metadata.uid(), metadata.gid()) == (geteuid().as_raw(), getegid().as_raw());
        if metadata.nlink() > 1 || !is_ours {
            return None;
        }
        AtomicWriteFile::open(target).ok()
    }

    /// The signal mask to go back to.
    pub(super) struct HeldSignals(SigSet);

    /// Makes Ctrl+C and its like wait until the file is whole, and any temporary one is gone.
    pub(super) fn hold_signals() -> io::Result<HeldSignals> {
        Ok(HeldSignals(SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK)?))
    }

    impl Drop for HeldSignals {
        fn drop(&mut self) {
            self.0.thread_set_mask().ok();
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use super::*;

    pub(super) struct HeldSignals;

    /// Other names and owners cannot be asked for here, so every file is written where it is.
    pub(super) fn replacement_for(_: &Path, _: &fs::Metadata) -> Option<AtomicWriteFile> {
        None
    }

    pub(super) fn hold_signals() -> io::Result<HeldSignals> {
        Ok(HeldSignals)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_was_saved_meanwhile_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.yaml");
        fs::write(&path, "saved meanwhile").unwrap();
        let error = contents(&path, b"as it was read", b"mended").unwrap_err();
        assert!(error.to_string().contains("changed since it was read"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "saved meanwhile");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
