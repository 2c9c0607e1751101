use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity, Span};
use manifix_go::{File, ast, tag_value};

use crate::syntax::is_exported;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::MissingJsonTag,
    severity: Severity::Error,
    explanation: "Each field of an API type needs a `json` tag, which gives its name in manifests. `json:\"-\"` leaves \
        a field out.",
    bad: r#"type WidgetSpec struct {
	Size int32
}
"#,
    good: r#"type WidgetSpec struct {
	Size int32 `json:"size"`
}
"#,
};

enum Fault {
    NoTag,
    NoJsonKey,
    Malformed,
}

impl Fault {
    fn message(&self) -> &'static str {
        match self {
            Self::NoTag => "This field has no `json` tag.",
            Self::NoJsonKey => "This tag has no `json` key.",
            Self::Malformed => "Go cannot read this tag. Write `json:\"name\"`, with no space around the colon.",
        }
    }

    fn at(&self, span: Span, fix: Option<Fix>) -> Diagnostic {
        let mut diagnostic = RULE.diagnostic(span, self.message());
        diagnostic.fixes.extend(fix);
        diagnostic
    }
}

/// For a field from which Go reads no `json` tag.
pub(crate) fn diagnostic(file: &File, field: &ast::Field) -> Diagnostic {
    let Some(tag) = &field.tag else {
        return Fault::NoTag.at(file.field_span(field), add_tag(file, field));
    };
    let span = file.token_span(tag.pos);
    let written = span.of(file.text());
    // A `protobuf` key has the word too, as in `json=name`.
    let is_only_protobuf = written.contains("protobuf:") && !written.contains("json:");
    if !written.to_lowercase().contains("json") || is_only_protobuf {
        return Fault::NoJsonKey.at(span, add_key(file, field, span));
    }
    Fault::Malformed.at(span, mend_tag(written, span))
}

fn add_tag(file: &File, field: &ast::Field) -> Option<Fix> {
    let key = conventional_key(file, field)?;
    let edit = Edit::insert(file.field_span(field).end, format!(" `{key}`"));
    Some(Fix::new(format!("Add {}", backticked(&key)), true, vec![edit]))
}

fn add_key(file: &File, field: &ast::Field, tag: Span) -> Option<Fix> {
    // In a tag between double quotes, those of the key would need escapes.
    if !tag.of(file.text()).starts_with('`') {
        return None;
    }
    let key = conventional_key(file, field)?;
    let edit = Edit::insert(tag.start + 1, format!("{key} "));
    Some(Fix::new(format!("Add {}", backticked(&key)), false, vec![edit]))
}

fn mend_tag(written: &str, span: Span) -> Option<Fix> {
    let mended = written
        .replace(": \"", ":\"")
        .replace(" :", ":")
        .replace("JSON:", "json:")
        .replace('\'', "\"");
    let is_readable = tag_value(&mended, "json").is_some();
    is_readable.then(|| Fix::new("Mend the tag".into(), true, vec![Edit::replace(span, mended)]))
}

/// Such as `json:"size"`. `None` for a field with several names, which cannot share one.
fn conventional_key(file: &File, field: &ast::Field) -> Option<String> {
    let type_text = file.span(&field.typ).of(file.text());
    let value = match field.name.as_slice() {
        [] if type_text.ends_with(".ObjectMeta") => "metadata,omitempty".into(),
        [] => ",inline".into(),
        [name] if is_exported(name) => camel_case(&name.name),
        [_] => "-".into(),
        _ => return None,
    };
    Some(format!("json:\"{value}\""))
}

/// `URLPath` gives `urlPath`, and `IPs` gives `ips`.
fn camel_case(name: &str) -> String {
    let after_capitals = name.trim_start_matches(char::is_uppercase);
    let capitals = &name[..name.len() - after_capitals.len()];
    let last_capital = capitals.char_indices().next_back().map_or(0, |(offset, _)| offset);
    let last_capital_starts_word =
        last_capital > 0 && after_capitals.starts_with(char::is_lowercase) && after_capitals != "s";
    let first_word_end = if last_capital_starts_word {
        last_capital
    } else {
        capitals.len()
    };
    let (first_word, rest) = name.split_at(first_word_end);
    first_word.to_lowercase() + rest
}
