//! Describes the functions and the keywords of templates.

use manifix_assist::answer::Summary;
use manifix_helm::library;
use manifix_helm::template::{Function, Parameter};

use super::summary;

/// The common functions, the commonest first. Each line is a signature, ` | ` and a description.
const DESCRIBED: &str = include_str!("functions.txt");

const KEYWORDS: &str = "\
if CONDITION | Prints what follows, up to `else` or `end`, unless the condition is empty.
end | Closes an `if`, a `with`, a `range` or a `define`.
with VALUE | As `if`, and makes the value the dot. `$` stays the outer context.
range COLLECTION | Repeats what follows, with each item as the dot. `$` stays the outer context.
else | Starts what is printed otherwise.
define NAME | Starts a helper, which `include` runs.
template NAME CONTEXT | Prints a helper. Unlike `include`, it cannot be piped on.
block NAME CONTEXT | Defines a helper and prints it.
break | Leaves a `range`.
continue | Goes on with the next item of a `range`.";

pub(super) fn keywords() -> impl Iterator<Item = Summary> {
    KEYWORDS.lines().filter_map(read_line)
}

/// Those with a description come first.
pub(super) fn all() -> Vec<Summary> {
    let mut all: Vec<Summary> = DESCRIBED.lines().filter_map(read_line).collect();
    for function in library().names().iter().filter_map(|name| library().get(name)) {
        if !all.iter().any(|described| described.name == function.name) {
            all.push(summary(function.name, &signature(function), None));
        }
    }
    all
}

fn read_line(line: &str) -> Option<Summary> {
    let (signature, description) = line.split_once(" | ")?;
    let (name, parameters) = signature.split_once(' ').unwrap_or((signature, ""));
    Some(summary(name, parameters, Some(description.to_owned())))
}

fn signature(function: &Function) -> String {
    let fixed = function
        .parameters
        .iter()
        .map(|&parameter| name_of(parameter).to_owned());
    let further = function.variadic.map(|parameter| format!("{}…", name_of(parameter)));
    Vec::from_iter(fixed.chain(further)).join(" ")
}

fn name_of(parameter: Parameter) -> &'static str {
    match parameter {
        Parameter::Any | Parameter::Named(_) => "VALUE",
        Parameter::Bool => "BOOLEAN",
        Parameter::Int | Parameter::Uint32 | Parameter::Float => "NUMBER",
        Parameter::Str => "TEXT",
        Parameter::Map => "MAP",
        Parameter::List => "LIST",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_of_the_library_is_listed_once_and_no_other() {
        let mut names = Vec::from_iter(all().into_iter().map(|function| function.name));
        names.sort();
        assert_eq!(names, library().names());
    }
}
