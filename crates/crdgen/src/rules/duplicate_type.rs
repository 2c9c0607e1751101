use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::Generated;
use crate::fields::JsonTag;
use crate::index::{Declared, Index};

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

/// Only types with JSON tags count: any other may be declared once for each operating system.
pub(crate) fn check(index: &Index, out: &mut Generated) {
    let is_api = |declared: &Declared| declared.decl.fields().iter().any(|field| JsonTag::of(field).is_some());
    for (number, declared) in index.types.iter().enumerate() {
        let (name, package) = (declared.decl.name(), &index.packages[declared.source.package]);
        if package.types[name] != number && !package.is_vendored && is_api(declared) {
            let message = format!(
                "{} is declared again in this package, and that one is taken.",
                backticked(name)
            );
            out.report(declared.source.index, RULE.diagnostic(declared.origin().span, message));
        }
    }
}
