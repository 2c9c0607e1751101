//! Writes to standard output and error. A failed write is an error, and no user's text can command a terminal.

use std::io::{self, IsTerminal, Write};

use manifix_engine::terminal::print;
pub(crate) use manifix_engine::terminal::printable;
use manifix_engine::{FileDiagnostic, Workspace};

/// One line on standard error.
pub(crate) fn note(line: &str) -> io::Result<()> {
    writeln!(io::stderr(), "{}", printable(line))
}

/// The diagnostics of one file, on standard error.
pub(crate) fn note_diagnostics(workspace: &Workspace, diagnostics: &[FileDiagnostic]) -> io::Result<()> {
    print(&mut anstream::stderr(), workspace, diagnostics)
}

/// The diagnostics of one file, on standard output.
pub(crate) fn print_diagnostics(workspace: &Workspace, diagnostics: &[FileDiagnostic]) -> io::Result<()> {
    print(&mut anstream::stdout(), workspace, diagnostics)
}

/// Text for a file or another program, which gets it byte for byte unless a terminal shows it.
pub(crate) fn print_data(text: &str) -> io::Result<()> {
    let mut out = io::stdout();
    if out.is_terminal() {
        return out.write_all(printable(&text.replace("\r\n", "\n")).as_bytes());
    }
    out.write_all(text.as_bytes())
}

/// One JSON value. JSON may hold the control characters from U+007F on as they are, so these are escaped here.
pub(crate) fn print_json(json: &str) -> io::Result<()> {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            '\u{7f}'..='\u{9f}' => escaped += &format!("\\u{:04x}", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    writeln!(io::stdout(), "{escaped}")
}
