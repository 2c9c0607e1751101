//! Diagnostics as the workflow commands of GitHub Actions, which show as annotations on a pull request.

use std::io::{self, Write};

use manifix_engine::report::{Problem, problems};
use manifix_engine::{FileDiagnostic, Files, Severity, Workspace};

use crate::terminal::printable;

pub(crate) fn print(workspace: &Workspace, diagnostics: &[FileDiagnostic]) -> io::Result<()> {
    for (diagnostic, problem) in diagnostics.iter().zip(problems(workspace, diagnostics)) {
        writeln!(
            io::stdout(),
            "{}",
            annotation(workspace.name(diagnostic.span.file), &problem)
        )?;
    }
    Ok(())
}

fn annotation(file: &str, problem: &Problem) -> String {
    let command = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let path = escaped_property(path.trim_start_matches("./"));
    let range = problem.range;
    let mut place = format!("line={},endLine={}", range.line, range.end_line);
    // GitHub refuses columns on a range of several lines.
    if range.line == range.end_line {
        place += &format!(",col={},endColumn={}", range.column, range.end_column);
    }
    let mut message = problem.message.clone();
    if let Some(fix) = problem.fixes.first() {
        message += &format!("\n{}: {}", if fix.sure { "fix" } else { "maybe" }, fix.title);
    }
    format!(
        "::{command} file={path},{place},title={}::{}",
        problem.code,
        escaped(&message)
    )
}

/// A line break would end the command, and let the text after it be a command of its own.
fn escaped(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn escaped_property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}
