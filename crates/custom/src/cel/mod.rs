//! `x-kubernetes-validations`: runs each CEL rule on the values that it is about.

mod data;
mod library;
mod program;
mod rewrite;

pub(crate) use program::{Flaw, Program};

use kube_cel::cel::{ExecutionError, Value};
use manifix_diagnostic::wording::backticked;
use serde_json::Value as Json;

use crate::Props;
use crate::violation::{Problem, Step, Violation};

pub(crate) const RULES_KEYWORD: &str = "x-kubernetes-validations";

/// When one of these fails, the fault is the value's, and the server refuses it too.
const CONVERSIONS: [&str; 9] = [
    "cidr",
    "double",
    "duration",
    "int",
    "ip",
    "quantity",
    "timestamp",
    "uint",
    "url",
];

/// A rule runs only on a value that fits its schema, or one fault would be reported many times. A rule that fails does
/// not stop the others.
pub(crate) fn check(value: &Json, props: Props, found: &mut Vec<Violation>) {
    library::refuel();
    visit(value, props, &mut Vec::new(), found);
}

fn visit(value: &Json, props: Props, path: &mut Vec<Step>, found: &mut Vec<Violation>) {
    let mut below = |step, value, props: Option<Props>| {
        if let Some(props) = props {
            path.push(step);
            visit(value, props, path, found);
            path.pop();
        }
    };
    match value {
        Json::Object(entries) => entries
            .iter()
            .for_each(|(key, at)| below(Step::Key(key.clone()), at, props.member(key))),
        Json::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(at, item)| below(Step::Index(at), item, props.items())),
        Json::Null => return,
        _ => {}
    }
    let rules = props.list(RULES_KEYWORD);
    let breaks_schema = |known: &Violation| known.is_refusal() && !matches!(known.problem, Problem::Rule(_));
    if rules.is_empty()
        || found
            .iter()
            .any(|known| breaks_schema(known) && known.path.starts_with(path))
    {
        return;
    }
    let this = data::convert(value, props);
    for rule in rules.iter().map(Props) {
        if let Some(problem) = run(rule, &this) {
            let below = field_path(rule.text("fieldPath"));
            found.push(Violation {
                path: path.iter().cloned().chain(below).collect(),
                problem,
            });
        }
    }
}

fn run(rule: Props, this: &Value) -> Option<Problem> {
    let source = backticked(&one_line(rule.text("rule")));
    let not_checked = |reason: &str| Some(Problem::NotChecked(format!("the CRD's rule {source} {reason}")));
    let program = Program::cached(rule.text("rule"));
    let program = match &*program {
        Ok(program) => program,
        Err(Flaw::Syntax(_)) => return not_checked("does not parse"),
        Err(Flaw::Unsupported(reason)) => return not_checked(reason),
    };
    // A new object has no old value to be compared with.
    if program.reads_old_value() && !rule.flag("optionalOldSelf") {
        return None;
    }
    let cause = match program.run(this) {
        _ if library::is_out_of_fuel() => return not_checked("takes too long on this value"),
        Ok(Value::Bool(true)) => return None,
        Ok(Value::Bool(false)) => String::new(),
        Err(ExecutionError::NoSuchKey(key)) => format!(" The rule needs {}.", backticked(&key)),
        Err(ExecutionError::IndexOutOfBounds(_)) => " The rule reads past the end of a list.".into(),
        Err(ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_)) => {
            " The rule divides by zero.".into()
        }
        Err(ExecutionError::FunctionError { function, .. }) if CONVERSIONS.contains(&function.as_str()) => {
            format!(
                " The rule's {} cannot read the value.",
                backticked(&format!("{function}()"))
            )
        }
        Err(ExecutionError::UndeclaredReference(name)) => {
            return not_checked(&format!("uses {}, which manifix lacks", backticked(&name)));
        }
        _ => return not_checked("could not be evaluated"),
    };
    let message = message(rule, this).unwrap_or_else(|| format!("It must hold that {source}"));
    let stop = if message.ends_with(['.', '!', '?', '。']) {
        ""
    } else {
        "."
    };
    Some(Problem::Rule(format!("{message}{stop}{cause}")))
}

fn message(rule: Props, this: &Value) -> Option<String> {
    let computed = rule.0["messageExpression"].as_str().and_then(|source| {
        match Program::cached(source).as_ref().as_ref().ok()?.run(this) {
            Ok(Value::String(text)) => Some(one_line(&text)),
            _ => None,
        }
    });
    computed
        .into_iter()
        .chain([one_line(rule.text("message"))])
        .find(|message| !message.is_empty())
}

fn one_line(text: &str) -> String {
    let words = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Reads `.a.b` and `['a.b']`.
fn field_path(written: &str) -> impl Iterator<Item = Step> {
    let keys = written
        .split('\'')
        .enumerate()
        .flat_map(|(index, part)| match index % 2 {
            0 => part.split(['.', '[', ']']).collect(),
            _ => vec![part],
        });
    keys.filter(|key| !key.is_empty()).map(|key| Step::Key(key.to_owned()))
}

#[cfg(test)]
mod tests;
