use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Edit, Fix, Rule, RuleCode, Severity};
use manifix_go::{File, ast, tag_value};

pub(crate) static RULE: Rule = Rule {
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

pub(crate) fn diagnostic(file: &File, field: &ast::Field) -> Diagnostic {
    let span = file.field_span(field);
    let value = match (field.name.as_slice(), file.span(&field.typ).of(file.text())) {
        ([], embedded) if embedded.ends_with(".ObjectMeta") => Some("metadata,omitempty".into()),
        ([], _) => Some(",inline".into()),
        ([name], _) if name.name.starts_with(char::is_uppercase) => Some(camel_case(&name.name)),
        ([_], _) => Some("-".into()),
        _ => None,
    };
    let Some(tag) = field.tag.as_ref().map(|tag| file.token_span(tag.pos)) else {
        let mut diagnostic = RULE.diagnostic(span, "This field has no `json` tag.");
        diagnostic
            .fixes
            .extend(value.map(|value| add(&value, true, Edit::insert(span.end, format!(" `json:\"{value}\"`")))));
        return diagnostic;
    };
    let written = tag.of(file.text());
    if !written.to_lowercase().contains("json") || written.contains("protobuf:") && !written.contains("json:") {
        let mut diagnostic = RULE.diagnostic(tag, "This tag has no `json` key.");
        let value = value.filter(|_| written.starts_with('`'));
        diagnostic
            .fixes
            .extend(value.map(|value| add(&value, false, Edit::insert(tag.start + 1, format!("json:\"{value}\" ")))));
        return diagnostic;
    }
    let mut diagnostic = RULE.diagnostic(
        tag,
        "Go cannot read this tag. Write `json:\"name\"`, with no space around the colon.",
    );
    let mended = written
        .replace(": \"", ":\"")
        .replace(" :", ":")
        .replace("JSON:", "json:")
        .replace('\'', "\"");
    if tag_value(&mended, "json").is_some() {
        diagnostic
            .fixes
            .push(Fix::new("Mend the tag".into(), true, vec![Edit::replace(tag, mended)]));
    }
    diagnostic
}

fn add(value: &str, is_sure: bool, edit: Edit) -> Fix {
    Fix::new(
        format!("Add {}", backticked(&format!("json:\"{value}\""))),
        is_sure,
        vec![edit],
    )
}

/// `URLPath` gives `urlPath`, and `IPs` gives `ips`.
fn camel_case(name: &str) -> String {
    let capitals = name.find(|c: char| !c.is_uppercase()).unwrap_or(name.len());
    let last_capital = name[..capitals].char_indices().next_back().map_or(0, |(at, _)| at);
    let starts_word = last_capital > 0 && name[capitals..].starts_with(char::is_lowercase) && &name[capitals..] != "s";
    let (first, rest) = name.split_at(if starts_word { last_capital } else { capitals });
    first.to_lowercase() + rest
}
