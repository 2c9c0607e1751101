//! Reads the complaints out of what kubectl prints.

use manifix_schema::{Format, Type};

/// How the server's validation names what is wrong with a field.
const CAUSES: [&str; 9] = [
    ": Required value",
    ": Invalid value",
    ": Unsupported value",
    ": Duplicate value",
    ": Not found",
    ": Forbidden",
    ": Too long",
    ": Too many",
    ": Too few",
];

pub(super) struct Complaint<'a> {
    /// Empty where the error does not say.
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
    pub(super) target: Target<'a>,
    pub(super) message: &'a str,
}

pub(super) enum Target<'a> {
    /// A key that should not be there.
    Key(String),
    /// A value, which the error may quote.
    Value {
        path: &'a str,
        quoted: Option<&'a str>,
    },
    /// A field that should be there.
    Missing(String),
    /// A value of the wrong JSON type. The path has neither indexes nor the keys of maps.
    Mistyped {
        path: &'a str,
        found: &'a str,
    },
    /// A value of the wrong type, of which the error gives the exact path.
    Misfit(&'a str),
    /// A value of this type that does not parse, of which the error says nothing more.
    Malformed(Type),
    ApiVersion(&'a str),
    /// Counted from the start of a document, which the error does not name.
    Syntax {
        line: Option<usize>,
    },
}

pub(super) fn read(error: &str) -> Vec<Complaint<'_>> {
    let (mut complaints, mut subject) = (Vec::new(), ("", ""));
    for line in error.lines().map(str::trim) {
        // The causes of one object may follow it, a line each.
        subject = subject_of(line).unwrap_or(if line.starts_with(['*', '.']) {
            subject
        } else {
            ("", "")
        });
        let (kind, name) = subject;
        let about = |(target, message)| Complaint {
            kind,
            name,
            target,
            message,
        };
        if line.contains("ValidationError(") {
            complaints.extend(clauses(line, starts(line, "ValidationError(")).filter_map(client_side));
        } else if let Some(applied) = server_side_apply(line) {
            complaints.push(about(applied));
        } else if let Some(target) = whole_line(line) {
            complaints.push(about((target, line)));
        } else {
            complaints.extend(strict_fields(line).chain(causes(line)).map(about));
        }
    }
    complaints
}

/// The kind and the name of the object that a line is about.
fn subject_of(line: &str) -> Option<(&str, &str)> {
    if let Some((before, _)) = line.split_once("\" is invalid") {
        // Both `The Deployment "x"` and `Deployment.apps "x"`.
        let (before, name) = before.rsplit_once(" \"")?;
        return Some((last_word(before).split('.').next()?, name));
    }
    if let Some((_, rest)) = line.split_once("typed patch object (") {
        // `(default/web; apps/v1, Kind=Deployment)`.
        let name = rest.split_once(';').and_then(|(place, _)| place.rsplit('/').next());
        return Some((rest.split_once("Kind=")?.1.split(')').next()?, name.unwrap_or_default()));
    }
    if let Some(kind) = quoted_after(line, "no matches for kind ") {
        return Some((kind, quoted_after(line, "for name: ").unwrap_or_default()));
    }
    Some((last_word(line.split_once(" in version \"")?.0), ""))
}

/// The forms that stop at the first fault.
fn whole_line(line: &str) -> Option<Target<'_>> {
    let after = |marker| line.split_once(marker).map(|(_, rest)| rest);
    if line.contains("yaml: ") && !line.contains(".yaml: ") || line.contains("converting YAML to JSON") {
        let number = after("yaml: line ").and_then(|rest| rest.split(':').next()?.parse().ok());
        return Some(Target::Syntax { line: number });
    }
    if let Some(rest) = after("cannot unmarshal ") {
        // The path starts with the name of a Go type.
        let path = after("Go struct field ").and_then(|rest| first_word(rest).split_once('.'));
        return Some(Target::Mistyped {
            path: path.map_or("", |(_, path)| path),
            found: first_word(rest),
        });
    }
    if line.contains("no matches for kind ") {
        return quoted_after(line, "in version ").map(Target::ApiVersion);
    }
    let namespace = quoted_after(line, "invalid namespace ").or_else(|| quoted_after(line, ": namespaces "));
    let value = |path, quoted: Option<_>| quoted.is_some().then_some(Target::Value { path, quoted });
    let unset = |key: &str| {
        line.contains(&format!("{key} not set"))
            .then(|| Target::Missing(key.to_owned()))
    };
    value("metadata.namespace", namespace)
        .or_else(|| value("", quoted_after(line, "parsing time ")))
        .or_else(|| {
            (line.contains("quantities must match") || line.contains("quantity's"))
                .then_some(Target::Malformed(Type::Quantity))
        })
        .or_else(|| {
            line.contains("illegal base64 data")
                .then_some(Target::Malformed(Type::Formatted(Format::Base64)))
        })
        .or_else(|| unset("apiVersion").or_else(|| unset("kind")))
}

/// `ValidationError(Job.spec): unknown field "x" in io.k8s.api.batch.v1.JobSpec`, from before 1.25.
fn client_side(clause: &str) -> Option<Complaint<'_>> {
    let message = clause.split("; if you choose").next()?.trim_end_matches(']');
    let (place, fault) = message.strip_prefix("ValidationError(")?.split_once("): ")?;
    let (kind, path) = place.split_once('.').unwrap_or((place, ""));
    let field = |marker| quoted_after(fault, marker).map(|name| format!("{path}.{name}"));
    let target = (field("unknown field ").map(Target::Key))
        .or_else(|| field("missing required field ").map(Target::Missing))
        .unwrap_or(Target::Misfit(path));
    Some(Complaint {
        kind,
        name: "",
        target,
        message,
    })
}

/// `.spec.containers[name="web"].x: field not declared in schema`, and its like.
fn server_side_apply(line: &str) -> Option<(Target<'_>, &str)> {
    let clause = &line[if line.starts_with('.') {
        0
    } else {
        line.find(": .")? + 2
    }..];
    let (path, fault) = clause.split_once(": ")?;
    let target = match fault {
        _ if fault.starts_with("field not declared in schema") => Target::Key(path.to_owned()),
        _ if fault.starts_with("expected ") => Target::Misfit(path),
        _ if fault.starts_with("duplicate entries") || fault.starts_with("element ") => Target::Key(path.to_owned()),
        _ => return None,
    };
    Some((target, clause))
}

/// `unknown field "spec.x[0].y"`.
fn strict_fields(line: &str) -> impl Iterator<Item = (Target<'_>, &str)> {
    let starts = [starts(line, "unknown field \""), starts(line, "duplicate field \"")].concat();
    clauses(line, starts).filter_map(|clause| Some((Target::Key(quoted_after(clause, "field ")?.to_owned()), clause)))
}

/// `spec.ports[0].port: Invalid value: 0: must be …`.
fn causes(line: &str) -> impl Iterator<Item = (Target<'_>, &str)> {
    let path_start = |colon: usize| colon - last_word(&line[..colon]).trim_start_matches('[').len();
    let starts = CAUSES
        .iter()
        .flat_map(|cause| starts(line, cause))
        .map(path_start)
        .collect();
    clauses(line, starts).filter_map(|clause| {
        let (path, fault) = clause.split_once(": ").filter(|&(path, _)| path != "<nil>")?;
        let value = fault
            .split_once(": ")
            .filter(|(cause, _)| cause.ends_with("value") || *cause == "Not found");
        let quoted = value.and_then(|(_, value)| quoted_after(value, "").or(value.split(':').next()));
        // The server cannot tell a zero value from none.
        let is_missing = fault.starts_with("Required") || matches!(quoted, Some("" | "0" | "null"));
        Some((
            if is_missing {
                Target::Missing(path.to_owned())
            } else {
                Target::Value { path, quoted }
            },
            clause,
        ))
    })
}

fn starts(line: &str, marker: &str) -> Vec<usize> {
    line.match_indices(marker).map(|(at, _)| at).collect()
}

/// The text from each start to the next.
fn clauses(line: &str, mut starts: Vec<usize>) -> impl Iterator<Item = &str> {
    starts.sort_by_key(|&it| it);
    starts.push(line.len());
    (1..starts.len()).map(move |next| line[starts[next - 1]..starts[next]].trim_end_matches([',', ' ']))
}

fn quoted_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.split_once(marker)?.1.strip_prefix('"')?.split('"').next()
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or_default()
}
