use manifix_check::spelling::similar_names;
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};
use manifix_go::File;

use super::change_to;
use crate::imported::{self, conventional_import};
use crate::index::Package;
use crate::resolve::PREDECLARED;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::UnknownType,
    severity: Severity::Error,
    explanation: "No such type is declared or imported. If it is in another file of the package, give that file too.",
    bad: r#"type WidgetSpec struct {
	Env []corev1.EnvVars `json:"env"`
}
"#,
    good: r#"type WidgetSpec struct {
	Env []corev1.EnvVar `json:"env"`
}
"#,
};

/// What other languages, and OpenAPI, call Go's types.
const BORROWED: &[(&str, &str)] = &[
    ("boolean", "bool"),
    ("integer", "int32"),
    ("long", "int64"),
    ("str", "string"),
];

pub(crate) fn undeclared(file: &File, span: Span, package: &Package) -> Diagnostic {
    let written = span.of(file.text());
    let mut diagnostic = RULE.diagnostic(span, format!("{} is not declared in these files.", backticked(written)));
    // A name that is near a declared one may still be that of another type, in a file that we were not given.
    let declared = similar_names(written, package.types.keys().copied())
        .into_iter()
        .filter(|(distance, _)| *distance < 3);
    let borrowed = BORROWED
        .iter()
        .filter(|(name, _)| *name == written)
        .map(|(_, name)| (0, *name));
    let mut choices: Vec<_> = borrowed
        .chain(
            similar_names(written, PREDECLARED.iter().copied())
                .into_iter()
                .filter(|it| it.0 < 2),
        )
        .collect();
    let is_sure = choices.len() == 1 && !written.starts_with(char::is_uppercase);
    choices.extend(declared);
    diagnostic.fixes = choices
        .iter()
        .take(3)
        .map(|(_, name)| change_to(name, span, is_sure && choices.len() == 1))
        .collect();
    diagnostic
}

pub(crate) fn not_imported(file: &File, span: Span, alias: &str) -> Diagnostic {
    let advice = conventional_import(alias).map(|path| format!(" It usually stands for {}.", backticked(&path)));
    let message = format!(
        "No package is imported as {}.{}",
        backticked(alias),
        advice.unwrap_or_default()
    );
    let mut diagnostic = RULE.diagnostic(span, message);
    let names = file
        .imports()
        .iter()
        .map(|import| import.name())
        .chain(["corev1", "metav1", "appsv1"]);
    let choices = similar_names(alias, names)
        .into_iter()
        .filter(|(distance, name)| *distance < 3 && *name != alias);
    diagnostic.fixes = choices
        .take(3)
        .map(|(_, name)| change_to(name, Span::new(span.start, span.start + alias.len()), false))
        .collect();
    diagnostic
}

/// A slip for a type of a built-in package. Any other name may be from another release of that package.
pub(crate) fn misspelt_import(file: &File, span: Span, path: &str) -> Option<Diagnostic> {
    let written = span.of(file.text()).rsplit('.').next()?;
    let mut choices = similar_names(written, imported::types_of(path).map(|imported| imported.name()));
    choices.retain(|(distance, _)| *distance < 3);
    let (_, best) = *choices.first()?;
    let message = format!(
        "{} has no type {}. Did you mean {}?",
        backticked(path),
        backticked(written),
        backticked(best)
    );
    let mut diagnostic = RULE.diagnostic(span, message);
    let name = Span::new(span.end - written.len(), span.end);
    diagnostic.fixes = choices
        .iter()
        .take(3)
        .map(|(_, choice)| change_to(choice, name, choices.len() == 1))
        .collect();
    Some(diagnostic)
}
