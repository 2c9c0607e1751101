//! A process that cannot outlive this one.

use std::fs::File;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::Result;

/// A shell script that becomes the program, and leaves a watcher behind that kills it once its input closes.
/// The input closes even if this process is killed outright.
const RUN_UNTIL_INPUT_CLOSES: &str = r#"exec 3<&0; (read -r _ <&3; kill -9 $$) & exec "$0" "$@""#;

pub(super) struct Daemon(Child);

impl Daemon {
    /// Runs in the folder `home`, and writes to the file `log` in it.
    pub(super) fn spawn(program: &Path, flags: &str, home: &Path) -> Result<Self> {
        let log = File::options().create(true).append(true).open(home.join("log"))?;
        let child = Command::new("sh")
            .args(["-c", RUN_UNTIL_INPUT_CLOSES])
            .arg(program)
            .args(flags.split_whitespace())
            .current_dir(home)
            .stdin(Stdio::piped())
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()?;
        Ok(Self(child))
    }

    pub(super) fn is_running(&mut self) -> bool {
        matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // `wait` closes the input first.
        let _ = self.0.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_daemon_stops_when_its_owner_lets_go() {
        let home = tempfile::tempdir().unwrap();
        let mut daemon = Daemon::spawn(Path::new("sleep"), "60", home.path()).unwrap();
        assert!(daemon.is_running());
        assert!(!daemon.0.wait().unwrap().success());
    }
}
