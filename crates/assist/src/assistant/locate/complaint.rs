//! Parses what kubectl prints into complaints, one for each fault.
//!
//! Every string that is matched here is kubectl's or the API server's.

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

/// One fault that an error reports.
pub(super) struct Complaint<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) target: Target<'a>,
    /// The part of the error that reports it.
    pub(super) message: &'a str,
}

/// The object that a complaint is about. Each field is empty where the error does not say.
#[derive(Clone, Copy, Default)]
pub(super) struct Subject<'a> {
    pub(super) kind: &'a str,
    pub(super) name: &'a str,
}

/// What a complaint is about, within its object.
pub(super) enum Target<'a> {
    /// The path of a key that should not be there.
    Key(String),
    /// The path of a field that should be there.
    MissingField(String),
    /// A value that fails validation, which the error may quote.
    InvalidValue { path: &'a str, value: Option<&'a str> },
    /// The exact path of a value of the wrong type.
    WrongType(&'a str),
    /// A value of this JSON type that Go could not decode. The path has neither indexes nor the keys of maps.
    Undecodable { path: &'a str, json_type: &'a str },
    /// A value of this type that does not parse, of which the error says nothing more.
    Malformed(Type),
    /// The server does not have the subject's kind in this API version.
    UnservedKind { api_version: &'a str },
    /// The line counts from the start of a document, which the error does not name.
    Syntax { line: Option<usize> },
}

pub(super) fn parse(error: &str) -> Vec<Complaint<'_>> {
    let mut complaints = Vec::new();
    let mut subject = Subject::default();
    for line in error.lines().map(str::trim) {
        // The faults of one object may follow it as a list, a line each.
        let continues_list = line.starts_with(['*', '.']);
        match parse_subject(line) {
            Some(named) => subject = named,
            None if continues_list => {}
            None => subject = Subject::default(),
        }
        parse_line(line, subject, &mut complaints);
    }
    complaints
}

fn parse_line<'a>(line: &'a str, subject: Subject<'a>, complaints: &mut Vec<Complaint<'a>>) {
    if line.contains("ValidationError(") {
        let clauses = split_clauses(line, offsets_of(line, &["ValidationError("]));
        complaints.extend(clauses.into_iter().filter_map(parse_client_side_validation));
        return;
    }
    if let Some(complaint) = parse_server_side_apply(line, subject) {
        complaints.push(complaint);
        return;
    }
    if let Some(target) = parse_single_fault(line) {
        complaints.push(Complaint {
            subject,
            target,
            message: line,
        });
        return;
    }
    for message in strict_decoding_clauses(line) {
        if let Some(path) = quoted_after(message, "field ") {
            complaints.push(Complaint {
                subject,
                target: Target::Key(path.to_owned()),
                message,
            });
        }
    }
    for message in validation_clauses(line) {
        if let Some(target) = parse_validation_clause(message) {
            complaints.push(Complaint {
                subject,
                target,
                message,
            });
        }
    }
}

fn parse_subject(line: &str) -> Option<Subject<'_>> {
    // `The Deployment "web" is invalid` or `Deployment.apps "web" is invalid`.
    if let Some((before, _)) = line.split_once("\" is invalid") {
        let (before_name, name) = before.rsplit_once(" \"")?;
        let kind = text_before(last_word(before_name), ".");
        return Some(Subject { kind, name });
    }
    // `failed to create typed patch object (default/web; apps/v1, Kind=Deployment)`.
    if let Some(object) = text_after(line, "typed patch object (") {
        let kind = text_before(text_after(object, "Kind=")?, ")");
        let namespaced_name = object.split_once(';').map_or("", |(before, _)| before);
        let name = namespaced_name.rsplit('/').next().unwrap_or_default();
        return Some(Subject { kind, name });
    }
    // `resource mapping not found for name: "web" …: no matches for kind "Deployment"`.
    if let Some(kind) = quoted_after(line, "no matches for kind ") {
        let name = quoted_after(line, "for name: ").unwrap_or_default();
        return Some(Subject { kind, name });
    }
    // `Service in version "v1" cannot be handled`.
    let (before, _) = line.split_once(" in version \"")?;
    Some(Subject {
        kind: last_word(before),
        name: "",
    })
}

/// The errors that stop at the first fault, so that the whole line is one complaint.
fn parse_single_fault(line: &str) -> Option<Target<'_>> {
    // `.yaml: ` is only the end of a file's name.
    let is_from_yaml_parser = line.contains("yaml: ") && !line.contains(".yaml: ");
    if is_from_yaml_parser || line.contains("converting YAML to JSON") {
        let number = text_after(line, "yaml: line ").and_then(|rest| text_before(rest, ":").parse().ok());
        return Some(Target::Syntax { line: number });
    }
    // `cannot unmarshal string into Go struct field ServicePort.spec.ports.port of type int32`.
    if let Some(rest) = text_after(line, "cannot unmarshal ") {
        let go_field = first_word(text_after(line, "Go struct field ").unwrap_or_default());
        // The path follows the name of a Go type.
        let path = text_after(go_field, ".").unwrap_or_default();
        return Some(Target::Undecodable {
            path,
            json_type: first_word(rest),
        });
    }
    if line.contains("no matches for kind ") {
        let api_version = quoted_after(line, "in version ")?;
        return Some(Target::UnservedKind { api_version });
    }
    if let Some(namespace) = quoted_after(line, "invalid namespace ").or_else(|| quoted_after(line, ": namespaces ")) {
        return Some(Target::InvalidValue {
            path: "metadata.namespace",
            value: Some(namespace),
        });
    }
    if let Some(time) = quoted_after(line, "parsing time ") {
        return Some(Target::InvalidValue {
            path: "",
            value: Some(time),
        });
    }
    if line.contains("quantities must match") || line.contains("quantity's") {
        return Some(Target::Malformed(Type::Quantity));
    }
    if line.contains("illegal base64 data") {
        return Some(Target::Malformed(Type::Formatted(Format::Base64)));
    }
    if line.contains("apiVersion not set") {
        return Some(Target::MissingField("apiVersion".to_owned()));
    }
    if line.contains("kind not set") {
        return Some(Target::MissingField("kind".to_owned()));
    }
    None
}

/// `ValidationError(Job.spec): unknown field "x" in io.k8s.api.batch.v1.JobSpec`, from kubectl before 1.25.
fn parse_client_side_validation(clause: &str) -> Option<Complaint<'_>> {
    let message = text_before(clause, "; if you choose").trim_end_matches(']');
    let (place, fault) = message.strip_prefix("ValidationError(")?.split_once("): ")?;
    let (kind, path) = place.split_once('.').unwrap_or((place, ""));
    let target = if let Some(field) = quoted_after(fault, "unknown field ") {
        Target::Key(format!("{path}.{field}"))
    } else if let Some(field) = quoted_after(fault, "missing required field ") {
        Target::MissingField(format!("{path}.{field}"))
    } else {
        Target::WrongType(path)
    };
    Some(Complaint {
        subject: Subject { kind, name: "" },
        target,
        message,
    })
}

/// `.spec.containers[name="web"].x: field not declared in schema`, alone on its line or after a colon.
fn parse_server_side_apply<'a>(line: &'a str, subject: Subject<'a>) -> Option<Complaint<'a>> {
    let path_start = if line.starts_with('.') {
        0
    } else {
        line.find(": .")? + ": ".len()
    };
    let message = &line[path_start..];
    let (path, fault) = message.split_once(": ")?;
    let key_faults = ["field not declared in schema", "duplicate entries", "element "];
    let target = if key_faults.iter().any(|start| fault.starts_with(start)) {
        Target::Key(path.to_owned())
    } else if fault.starts_with("expected ") {
        Target::WrongType(path)
    } else {
        return None;
    };
    Some(Complaint {
        subject,
        target,
        message,
    })
}

/// The clauses like `unknown field "spec.x[0].y"`.
fn strict_decoding_clauses(line: &str) -> Vec<&str> {
    split_clauses(line, offsets_of(line, &["unknown field \"", "duplicate field \""]))
}

/// The clauses like `spec.ports[0].port: Invalid value: 0: must be …`.
fn validation_clauses(line: &str) -> Vec<&str> {
    let mut starts = Vec::new();
    for cause_start in offsets_of(line, &CAUSES) {
        // Several clauses come as a list in brackets.
        let path = last_word(&line[..cause_start]).trim_start_matches('[');
        starts.push(cause_start - path.len());
    }
    split_clauses(line, starts)
}

fn parse_validation_clause(clause: &str) -> Option<Target<'_>> {
    let (path, fault) = clause.split_once(": ")?;
    if path == "<nil>" {
        return None;
    }
    let value = value_in_fault(fault);
    // The server cannot tell a zero value from none.
    let is_missing = fault.starts_with("Required") || matches!(value, Some("" | "0" | "null"));
    if is_missing {
        Some(Target::MissingField(path.to_owned()))
    } else {
        Some(Target::InvalidValue { path, value })
    }
}

/// `web` for `Duplicate value: "web"`, and `0` for `Invalid value: 0: must be …`.
fn value_in_fault(fault: &str) -> Option<&str> {
    let (cause, rest) = fault.split_once(": ")?;
    if !cause.ends_with("value") && cause != "Not found" {
        return None;
    }
    match rest.strip_prefix('"') {
        Some(quoted) => Some(text_before(quoted, "\"")),
        None => Some(text_before(rest, ":")),
    }
}

/// Where each of `markers` occurs, in no particular order.
fn offsets_of(line: &str, markers: &[&str]) -> Vec<usize> {
    let mut offsets = Vec::new();
    for marker in markers {
        offsets.extend(line.match_indices(marker).map(|(offset, _)| offset));
    }
    offsets
}

/// The text from each start to the next, without the comma between them.
fn split_clauses(line: &str, mut starts: Vec<usize>) -> Vec<&str> {
    starts.sort();
    starts.push(line.len());
    let clauses = starts.array_windows().map(|&[start, end]| &line[start..end]);
    clauses.map(|clause| clause.trim_end_matches([',', ' '])).collect()
}

/// What follows the first `marker`.
fn text_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    text.split_once(marker).map(|(_, after)| after)
}

/// What comes before the first `marker`, or all of `text` if it has none.
fn text_before<'a>(text: &'a str, marker: &str) -> &'a str {
    text.split_once(marker).map_or(text, |(before, _)| before)
}

/// What is between the double quotes that directly follow the first `marker`.
fn quoted_after<'a>(text: &'a str, marker: &str) -> Option<&'a str> {
    let quoted = text_after(text, marker)?.strip_prefix('"')?;
    Some(text_before(quoted, "\""))
}

fn first_word(text: &str) -> &str {
    text_before(text, " ")
}

fn last_word(text: &str) -> &str {
    text.rsplit(' ').next().unwrap_or_default()
}
