//! Writing to files and streams, where Unix has more ways to go wrong.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::{folder, manifix};

const CLEAN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\n";
const BROKEN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\nname: app\n";

fn command() -> Command {
    Command::new(env!("CARGO_BIN_EXE_manifix"))
}

#[test]
fn hard_links_stay_one_file() {
    let files = folder(&[("a.yaml", BROKEN.as_bytes())]);
    fs::hard_link(files.path().join("a.yaml"), files.path().join("b.yaml")).unwrap();
    assert_eq!(manifix(&files, "fix a.yaml", "").status, 0);
    assert_eq!(fs::read_to_string(files.path().join("b.yaml")).unwrap(), CLEAN);
}

#[test]
fn another_users_file_is_written_only_by_right_and_stays_theirs() {
    let files = folder(&[("a.yaml", BROKEN.as_bytes())]);
    let path = files.path().join("a.yaml");
    // Only root can act as a second user.
    if fs::metadata(&path).unwrap().uid() != 0 {
        return;
    }
    // That user may have no way into the build folder.
    let program = files.path().join("manifix");
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_manifix"))
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(&files, fs::Permissions::from_mode(0o777)).unwrap();
    for (mode, status, text) in [(0o644, 2, BROKEN), (0o666, 0, CLEAN)] {
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        let run = Command::new(&program)
            .args(["fix", "a.yaml"])
            .current_dir(&files)
            .uid(65534)
            .output()
            .unwrap();
        assert_eq!(
            (run.status.code(), fs::read_to_string(&path).unwrap().as_str()),
            (Some(status), text)
        );
        assert_eq!(
            (
                fs::metadata(&path).unwrap().uid(),
                fs::read_dir(&files).unwrap().count()
            ),
            (0, 2)
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_to_either_stream_is_status_2() {
    let files = folder(&[("a.yaml", CLEAN.as_bytes())]);
    let full = || Stdio::from(File::create("/dev/full").unwrap());
    let status = |args: &str, stdout, stderr| {
        let stdin = File::open(files.path().join("a.yaml")).unwrap();
        let mut command = command();
        command
            .args(args.split(' '))
            .current_dir(&files)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr);
        command.status().unwrap().code()
    };
    for args in [
        "check a.yaml",
        "check --format json a.yaml",
        "fix -",
        "explain Pod",
        "--version",
    ] {
        assert_eq!(status(args, full(), Stdio::null()), Some(2), "{args}");
    }
    for args in ["fix a.yaml", "check gone.yaml", "explain pod", "--no-such-flag"] {
        assert_eq!(status(args, Stdio::null(), full()), Some(2), "{args}");
    }
}

#[test]
fn a_fifo_in_a_folder_is_not_read() {
    let files = folder(&[("a.yaml", CLEAN.as_bytes())]);
    assert!(
        Command::new("mkfifo")
            .arg(files.path().join("pipe.yaml"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(
        manifix(&files, "check .", "").stdout,
        "Objects: 1 checked.\nKubernetes 1.37: no errors in 1 file.\n"
    );
}

#[test]
fn a_scaffold_does_not_climb_back_into_a_full_folder() {
    let files = folder(&[("README.md", b"mine")]);
    let run = manifix(&files, "scaffold --group a.example --version v1 --kind Cart new/..", "");
    assert_eq!(
        (run.status, fs::read_dir(&files).unwrap().count()),
        (2, 1),
        "{}",
        run.stderr
    );
    assert_eq!(fs::read_to_string(files.path().join("README.md")).unwrap(), "mine");
}

#[test]
fn a_diff_names_each_file_as_patch_reads_it() {
    let files = folder(&[("my app.yaml", BROKEN.as_bytes()), ("x\n\"y.yaml", BROKEN.as_bytes())]);
    let diff = manifix(&files, "fix --diff .", "").stdout;
    let headers: Vec<_> = diff.lines().filter(|line| line.starts_with("+++")).collect();
    assert_eq!(headers, ["+++ ./my app.yaml\t", "+++ \"./x\\012\\042y.yaml\""]);
}

#[test]
fn no_format_prints_a_control_character_of_latin_1() {
    let text = format!("{CLEAN}data:\n  a\u{9b}2J: b\n");
    let files = folder(&[("a\u{9b}.yaml", text.as_bytes())]);
    for args in [
        "check .",
        "check --format json .",
        "check --format sarif .",
        "fix .",
        "check --\u{9b}",
    ] {
        let run = manifix(&files, args, "");
        assert!(
            run.status > 0 && !(run.stdout + &run.stderr).contains('\u{9b}'),
            "{args}"
        );
    }
}
