//! `manifix explain`.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anyhow::{Result, bail};
use manifix_engine::Assistant;
use manifix_engine::answer::{Explanation, Summary};

use crate::args::ExplainArgs;
use crate::config::Config;
use crate::outcome::Outcome;
use crate::terminal::{self, printable};

const WIDTH: usize = 100;

pub(crate) fn run(mut args: ExplainArgs) -> Result<Outcome> {
    Config::find()?.fill_in(&mut args.cluster)?;
    let workspace = args.cluster.workspace()?.with_bundled_descriptions();
    let text = workspace.assist_with_path(&args.path, |assistant| answer(assistant, &args.path))?;
    io::stdout().write_all(printable(&text).as_bytes())?;
    Ok(Outcome::Clean)
}

/// Describes the field at `path`. For a bare field name, lists where it may go.
fn answer(assistant: Assistant, path: &str) -> Result<String> {
    let unknown = match assistant.explain(path) {
        Ok(explanation) => {
            note_if_respelt(path, &explanation.path)?;
            return Ok(page(&explanation));
        }
        Err(unknown) => unknown,
    };
    let homes = if path.contains('.') {
        Vec::new()
    } else {
        assistant.homes(path, None)
    };
    if homes.is_empty() {
        let hint = if unknown.suggestions.is_empty() { "" } else { " Try:" };
        bail!("{}{hint}{}", unknown.message, as_lines(&unknown.suggestions));
    }
    let names: BTreeSet<&String> = homes.iter().map(|home| &home.field.name).collect();
    for name in names {
        note_if_respelt(path, name)?;
    }
    let paths: Vec<String> = homes.into_iter().map(|home| home.path).collect();
    Ok(format!("`{path}` may go here:{}\n", as_lines(&paths)))
}

fn as_lines(paths: &[String]) -> String {
    paths.iter().map(|path| format!("\n  {path}")).collect()
}

/// The assistant forgives case, plurals and short names, which a manifest may not have. An API version may go before.
fn note_if_respelt(asked: &str, taken: &str) -> io::Result<()> {
    if asked.ends_with(taken) {
        return Ok(());
    }
    terminal::note(&format!("Took `{asked}` to mean `{taken}`."))
}

fn page(explanation: &Explanation) -> String {
    let Explanation {
        api_version,
        path,
        field,
        type_description,
        fields,
    } = explanation;
    let mut page = format!("{path}  {}\napiVersion: {api_version}\n", signature(field));
    for text in [&field.description, type_description].into_iter().flatten() {
        page += &format!("\n{}\n", wrapped(text, ""));
    }
    if !fields.is_empty() {
        page += "\nFields:\n";
    }
    for field in fields {
        page += &format!("\n  {}  {}\n", field.name, signature(field));
        if let Some(description) = &field.description {
            page += &format!("{}\n", wrapped(description, "    "));
        }
    }
    page
}

fn signature(field: &Summary) -> String {
    let required = if field.required { ", required" } else { "" };
    let values = if field.values.is_empty() {
        String::new()
    } else {
        format!(", one of {}", field.values.join(" | "))
    };
    format!("<{}>{required}{values}", field.type_name)
}

fn wrapped(text: &str, indent: &str) -> String {
    textwrap::fill(
        text.trim_end(),
        textwrap::Options::new(WIDTH)
            .initial_indent(indent)
            .subsequent_indent(indent),
    )
}
