use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::index::Index;
use crate::report::Report;
use crate::syntax::has_json_tags;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DuplicateType,
    severity: Severity::Warning,
    explanation: "One package declares an API type twice. Go refuses that, and the CRD takes only one of the two. \
        Each version of an API needs a package of its own.",
    bad: r#"type WidgetSpec struct {
	Size int32 `json:"size"`
}

type WidgetSpec struct {
	Name string `json:"name"`
}
"#,
    good: r#"type WidgetSpec struct {
	Size int32 `json:"size"`
	Name string `json:"name"`
}
"#,
};

struct Fault<'a> {
    name: &'a str,
}

impl Fault<'_> {
    fn message(&self) -> String {
        format!(
            "{} is declared again in this package, and that one is taken.",
            backticked(self.name)
        )
    }
}

/// Only types with JSON tags count: any other may be declared once for each operating system.
pub(crate) fn check(index: &Index, report: &mut Report) {
    for (type_index, declared) in index.types.iter().enumerate() {
        let name = declared.decl.name();
        let package = index.package_of(type_index);
        let is_shadowed = package.types[name] != type_index;
        if is_shadowed && !package.is_vendored && has_json_tags(declared.decl) {
            let origin = declared.origin();
            report.push(origin.file, RULE.diagnostic(origin.span, Fault { name }.message()));
        }
    }
}
