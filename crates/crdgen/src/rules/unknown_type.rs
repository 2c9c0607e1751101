use manifix_check::spelling::{shortlist, similar_names};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Fix, Rule, RuleCode, Severity, Span};
use manifix_go::File;

use super::fixes::change_to;
use crate::imported::{self, ImportedType, conventional_import};
use crate::index::Package;
use crate::resolve::PREDECLARED;

pub(super) static RULE: Rule = Rule {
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
const FOREIGN_NAMES: &[(&str, &str)] = &[
    ("boolean", "bool"),
    ("integer", "int32"),
    ("long", "int64"),
    ("str", "string"),
];

/// How many names are offered as fixes. The nearest are kept.
const MAX_SUGGESTIONS: usize = 3;

/// The greatest distance at which a name is offered.
const MAX_DISTANCE: usize = 2;

/// The same for Go's predeclared types, whose names are short and close to one another.
const MAX_PREDECLARED_DISTANCE: usize = 1;

enum Fault<'a> {
    Undeclared {
        name: &'a str,
    },
    NotImported {
        alias: &'a str,
        usual_path: Option<String>,
    },
    NotInPackage {
        path: &'a str,
        name: &'a str,
        similar: &'a str,
    },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::Undeclared { name } => format!("{} is not declared in these files.", backticked(name)),
            Self::NotImported { alias, usual_path } => {
                let mut message = format!("No package is imported as {}.", backticked(alias));
                if let Some(path) = usual_path {
                    message += &format!(" It usually stands for {}.", backticked(path));
                }
                message
            }
            Self::NotInPackage { path, name, similar } => {
                format!(
                    "{} has no type {}. Did you mean {}?",
                    backticked(path),
                    backticked(name),
                    backticked(similar)
                )
            }
        }
    }

    fn at(&self, span: Span, fixes: Vec<Fix>) -> Diagnostic {
        let mut diagnostic = RULE.diagnostic(span, self.message());
        diagnostic.fixes = fixes;
        diagnostic
    }
}

/// For a bare name that `package` does not declare.
pub(crate) fn undeclared(file: &File, span: Span, package: &Package) -> Diagnostic {
    let name = span.of(file.text());
    let mut suggestions = Vec::new();
    if let Some(&(_, go_name)) = FOREIGN_NAMES.iter().find(|(foreign, _)| *foreign == name) {
        suggestions.push(go_name);
    }
    suggestions.extend(near_names(name, PREDECLARED.iter().copied(), MAX_PREDECLARED_DISTANCE));
    let likely = shortlist(name, &package.type_names, |name| name);
    let declared = near_names(name, likely.into_iter().copied(), MAX_DISTANCE);
    // A name that is exported, or near a declared one, may be that of another type in a file that was not given.
    let is_sure = suggestions.len() == 1 && declared.is_empty() && !name.starts_with(char::is_uppercase);
    suggestions.extend(declared);
    Fault::Undeclared { name }.at(span, change_to_each(&suggestions, span, is_sure))
}

/// For `alias.Name`, where the file imports nothing as `alias`.
pub(crate) fn not_imported(file: &File, span: Span, alias: &str) -> Diagnostic {
    let imported = file.imports().iter().map(|import| import.name());
    let mut suggestions = near_names(alias, imported.chain(["corev1", "metav1", "appsv1"]), MAX_DISTANCE);
    suggestions.retain(|suggestion| *suggestion != alias);
    let alias_span = Span::new(span.start, span.start + alias.len());
    let fault = Fault::NotImported {
        alias,
        usual_path: conventional_import(alias),
    };
    fault.at(span, change_to_each(&suggestions, alias_span, false))
}

/// For a typo in the name of a type of a built-in package. Any other name may be from another release of that package.
pub(crate) fn misspelt_imported_type(file: &File, span: Span, path: &str) -> Option<Diagnostic> {
    let name = span.of(file.text()).rsplit('.').next()?;
    let suggestions = near_names(name, imported::types_of(path).map(ImportedType::name), MAX_DISTANCE);
    let fault = Fault::NotInPackage {
        path,
        name,
        similar: suggestions.first()?,
    };
    let name_span = Span::new(span.end - name.len(), span.end);
    Some(fault.at(span, change_to_each(&suggestions, name_span, suggestions.len() == 1)))
}

/// Nearest first.
fn near_names<'a>(written: &str, names: impl Iterator<Item = &'a str>, max_distance: usize) -> Vec<&'a str> {
    let mut similar = similar_names(written, names);
    similar.retain(|&(distance, _)| distance <= max_distance);
    similar.into_iter().map(|(_, name)| name).collect()
}

fn change_to_each(suggestions: &[&str], span: Span, is_sure: bool) -> Vec<Fix> {
    let nearest = suggestions.iter().take(MAX_SUGGESTIONS);
    nearest.map(|name| change_to(name, span, is_sure)).collect()
}
