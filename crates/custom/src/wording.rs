//! The words for a [`FieldError`], which several rules and the sample generator share.

use manifix_cel::Failure;
use manifix_diagnostic::wording::{backticked, list};

use crate::error::{BrokenRule, Constraint, FieldError, NotChecked, PathSegment, Problem, RuleMessage, SkipReason};
use crate::formats;

impl FieldError {
    /// A sentence that names the value by its path, such as "`spec.size` must be at most 5."
    pub fn message(&self) -> String {
        self.message_under("")
    }

    /// The same, with the path starting at a field called `root`.
    pub(crate) fn message_under(&self, root: &str) -> String {
        let path = dotted_path(root, &self.path);
        let subject = if path.is_empty() {
            "The object".into()
        } else {
            backticked(&path)
        };
        match &self.problem {
            Problem::UnknownField => format!("{subject} is not in the schema."),
            Problem::MissingField(name) => format!("{subject} needs {}.", backticked(name)),
            Problem::Constraint(constraint) => format!("{subject} {}.", requirement(constraint)),
            Problem::Duplicate(_) => format!("{subject} repeats an earlier item."),
            Problem::Rule(rule) => format!("{subject} breaks a rule: {}", broken_rule(rule)),
            Problem::NotChecked(cause) => format!("{subject} was not checked: {}.", why_not_checked(cause)),
        }
    }
}

fn dotted_path(root: &str, segments: &[PathSegment]) -> String {
    let mut path = root.to_owned();
    for segment in segments {
        match segment {
            PathSegment::Key(key) if path.is_empty() => path += key,
            PathSegment::Key(key) => path += &format!(".{key}"),
            PathSegment::Index(index) => path += &format!("[{index}]"),
        }
    }
    path
}

/// A phrase that follows the name of the value, such as "must be at most 5".
pub(crate) fn requirement(constraint: &Constraint) -> String {
    match constraint {
        Constraint::Type(name) => format!("must be of type {}", backticked(name)),
        Constraint::IntOrString => "must be a whole number or a string".into(),
        Constraint::Enum(choices) => format!("must be {}", list(choices.iter().map(String::as_str), "or")),
        Constraint::Format(name) => format!("must be {}", formats::describe(name)),
        Constraint::Pattern(pattern) => format!("must match the pattern {}", backticked(pattern)),
        Constraint::Minimum(limit) => format!("must be at least {limit}"),
        Constraint::Maximum(limit) => format!("must be at most {limit}"),
        Constraint::ExclusiveMinimum(limit) => format!("must be more than {limit}"),
        Constraint::ExclusiveMaximum(limit) => format!("must be less than {limit}"),
        Constraint::MultipleOf(factor) => format!("must be a multiple of {factor}"),
        Constraint::MinLength(1) | Constraint::MinItems(1) => "must not be empty".into(),
        Constraint::MinLength(limit) => format!("must have at least {}", counted(*limit, "character")),
        Constraint::MaxLength(limit) => format!("must have at most {}", counted(*limit, "character")),
        Constraint::MinItems(limit) => format!("must have at least {}", counted(*limit, "item")),
        Constraint::MaxItems(limit) => format!("must have at most {}", counted(*limit, "item")),
        Constraint::MinProperties(limit) => format!("must have at least {}", counted(*limit, "key")),
        Constraint::MaxProperties(limit) => format!("must have at most {}", counted(*limit, "key")),
        Constraint::Required(name) => format!("needs {}", backticked(name)),
        Constraint::AnyOf(alternatives) => alternatives
            .iter()
            .map(requirement)
            .reduce(join_with_or)
            .unwrap_or_default(),
        Constraint::ExclusiveFields(names) => {
            format!("may have only one of {}", list(names.iter().map(String::as_str), "and"))
        }
        Constraint::SeveralBranches => "fits several of the CRD's `oneOf` forms, and may fit only one".into(),
        Constraint::Keyword(keyword) => format!("is ruled out by the CRD's {}", backticked(keyword)),
        Constraint::EmbeddedApiVersion => "must be a version, or a group and a version".into(),
        Constraint::EmbeddedKind => "must be a letter and then letters, digits and `-`".into(),
        Constraint::Replicas => format!("counts replicas, so it must be a whole number from 0 to {}", i32::MAX),
    }
}

fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Says a shared verb once: "needs `a` or `b`".
fn join_with_or(first: String, second: String) -> String {
    for verb in ["must be ", "needs "] {
        if first.starts_with(verb)
            && let Some(rest) = second.strip_prefix(verb)
        {
            return format!("{first} or {rest}");
        }
    }
    format!("{first} or {second}")
}

/// Whole sentences: the rule's own message, and why it failed if it was not simply false.
pub(crate) fn broken_rule(rule: &BrokenRule) -> String {
    let mut message = match &rule.message {
        RuleMessage::Given(message) => message.clone(),
        RuleMessage::QuotedSource(source) => format!("It must hold that {source}"),
    };
    if !message.ends_with(['.', '!', '?', '。']) {
        message.push('.');
    }
    let reason = match &rule.failure {
        None | Some(Failure::OverBudget | Failure::Unsupported) => return message,
        Some(Failure::MissingKey(key)) => format!("The rule needs {}", backticked(key)),
        Some(Failure::IndexOutOfBounds) => "The rule reads past the end of a list or a string".into(),
        Some(Failure::DivisionByZero) => "The rule divides by zero".into(),
        Some(Failure::Overflow) => "A number in the rule overflows".into(),
        Some(Failure::NoValue) => "The rule needs a value that is not set".into(),
        Some(Failure::NoOverload(_)) => "An operation in the rule does not apply to the value that it gets".into(),
        Some(Failure::BadArgument(function)) => format!("The rule's `{function}()` cannot read the value"),
    };
    format!("{message} {reason}.")
}

/// A clause that follows "Not checked:".
pub(crate) fn why_not_checked(cause: &NotChecked) -> String {
    match cause {
        NotChecked::MalformedLimits => "the CRD's limits are malformed".into(),
        NotChecked::PatternTooLarge => "the CRD's pattern is too large to compile".into(),
        NotChecked::Rule { source, reason } => {
            let rule = format!("the CRD's rule {}", backticked(source));
            match reason {
                SkipReason::Invalid => format!("{rule} does not compile"),
                SkipReason::TooComplex => format!("{rule} is too deeply nested, or builds a message"),
                SkipReason::OverBudget => format!("{rule} costs about as much on this value as the server allows"),
                SkipReason::Unsupported => format!("{rule} needs something that manifix lacks, such as a time zone"),
            }
        }
    }
}
