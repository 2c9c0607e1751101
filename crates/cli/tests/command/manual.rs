//! Runs the terminal examples of the README and of `docs/`, and compares their output with what the page shows.
//!
//! Each page has a temporary folder of its own. In a `console` block:
//!
//! - `$ cat FILE` makes the file from the lines below it. If the file exists already, they are compared with it.
//! - `$ manifix ARGS` is followed by what it prints, on both streams. A line `...` stands for any number of lines.
//! - `$ echo $?` is followed by the exit status of the last `manifix`.
//!
//! A `yaml` or `go` block makes a file too, if its first line is a comment with just the file's name. Unlike `cat`,
//! such a block is a live playground in the published manual.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

#[test]
fn the_examples_show_what_the_command_prints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "md") {
            pages.push(path);
        }
    }

    let commands_run: usize = pages.iter().map(|page| run_page(page)).sum();
    assert!(commands_run > 0, "found no example");
}

/// Returns the number of commands on the page.
fn run_page(page: &Path) -> usize {
    let folder = TempDir::new().unwrap();
    let text = fs::read_to_string(page).unwrap();
    let mut lines = text.lines();
    let mut commands_run = 0;
    while let Some(line) = lines.next() {
        let Some(language) = line.strip_prefix("```") else {
            continue;
        };
        // A longer fence is closed only by one as long.
        let fence = line.trim_end_matches(char::is_alphanumeric);
        let block: Vec<&str> = lines.by_ref().take_while(|&line| line != fence).collect();
        if language == "console" {
            commands_run += run_console_block(page, folder.path(), &block);
        } else if let Some(name) = file_name_in_comment(&block) {
            write_file(&folder.path().join(name), &block);
        }
    }
    commands_run
}

/// Returns the number of commands in the block.
fn run_console_block(page: &Path, folder: &Path, block: &[&str]) -> usize {
    let mut commands_run = 0;
    let mut last_status = None;
    for example in block.chunk_by(|_, next| !next.starts_with("$ ")) {
        let (command, shown) = (example[0], &example[1..]);
        let words: Vec<&str> = command.split_whitespace().collect();
        let printed = match words[..] {
            ["$", "cat", name] => {
                let path = folder.join(name);
                if !path.exists() {
                    write_file(&path, shown);
                }
                fs::read_to_string(path).unwrap()
            }
            ["$", "manifix", ref args @ ..] => {
                let (output, status) = run_manifix(folder, args);
                last_status = Some(status);
                output
            }
            ["$", "echo", "$?"] => last_status.expect("`echo $?` follows `manifix`").to_string(),
            _ => panic!("{}: cannot run `{command}`; use an `sh` block", page.display()),
        };
        let printed_lines: Vec<&str> = printed.lines().collect();
        assert!(
            lines_match(shown, &printed_lines),
            "{}: `{command}` does not print what the page shows, but:\n{printed}",
            page.display()
        );
        commands_run += 1;
    }
    commands_run
}

/// Returns both streams, mixed as in a terminal, and the exit status.
fn run_manifix(folder: &Path, args: &[&str]) -> (String, i32) {
    let (mut reader, writer) = io::pipe().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_manifix"))
        .args(args)
        .current_dir(folder)
        .env("NO_COLOR", "1")
        .stdin(Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let mut output = String::new();
    reader.read_to_string(&mut output).unwrap();
    (output, child.wait().unwrap().code().unwrap())
}

fn file_name_in_comment<'a>(block: &[&'a str]) -> Option<&'a str> {
    let words: Vec<&str> = block.first()?.split(' ').collect();
    match words[..] {
        ["#" | "//", name] if name.ends_with(".yaml") || name.ends_with(".go") => Some(name),
        _ => None,
    }
}

fn write_file(path: &Path, lines: &[&str]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, lines.join("\n") + "\n").unwrap();
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([], _) => printed.is_empty(),
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skipped| lines_match(rest, &printed[skipped..])),
        ([line, rest @ ..], [printed_line, printed_rest @ ..]) => {
            line.trim_end() == printed_line.trim_end() && lines_match(rest, printed_rest)
        }
        (_, []) => false,
    }
}
