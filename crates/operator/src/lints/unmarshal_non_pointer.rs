use super::prelude::*;
use crate::analysis::PackageRef;
use crate::syntax::is_basic_type;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::UnmarshalNonPointer,
    severity: Severity::Warning,
    explanation: "`json.Unmarshal` is given a value, and not a pointer to one. It compiles, because the parameter \
        takes anything, and then always returns an error.",
    bad: r#"func savedSpec(app *examplev1.App) (examplev1.AppSpec, error) {
	spec := examplev1.AppSpec{}
	err := json.Unmarshal([]byte(app.Annotations["spec"]), spec)
	return spec, err
}
"#,
    good: r#"func savedSpec(app *examplev1.App) (examplev1.AppSpec, error) {
	spec := examplev1.AppSpec{}
	err := json.Unmarshal([]byte(app.Annotations["spec"]), &spec)
	return spec, err
}
"#,
};

enum Fault<'a> {
    NotAPointer { function: &'a str, target: &'a str },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::NotAPointer { function, target } => format!(
                "`{function}` cannot fill {}, which is not a pointer, so it always fails.",
                backticked(target)
            ),
        }
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (body, call) in analysis.calls() {
        if let Some(target) = decoding_target(analysis, body, call)
            && cannot_be_pointer(analysis, body, target)
        {
            findings.push(report(analysis, body, call, target));
        }
    }
    findings
}

/// The `x` of `json.Unmarshal(data, x)` and of `json.NewDecoder(reader).Decode(x)`.
fn decoding_target<'a>(analysis: &Analysis<'a>, body: &Body<'a>, call: &'a ast::Call) -> Option<&'a Expression> {
    let is_from_json_package = |call| match analysis.called_package(body, call) {
        Some(PackageRef::Path(name) | PackageRef::Qualifier(name)) => name.ends_with("json"),
        Some(PackageRef::Local(_)) | None => false,
    };
    match (callee(call), call.args.as_slice()) {
        ("Unmarshal", [_, target]) if is_from_json_package(call) => Some(target),
        ("Decode", [target]) => {
            let decoder = receiver(call)?;
            let constructor = as_call(body.latest_value(decoder).unwrap_or(decoder))?;
            let is_json_decoder = callee(constructor) == "NewDecoder" && is_from_json_package(constructor);
            is_json_decoder.then_some(target)
        }
        _ => None,
    }
}

fn cannot_be_pointer<'a>(analysis: &Analysis<'a>, body: &Body<'a>, value: &'a Expression) -> bool {
    match analysis.type_of(body, value) {
        None | Some(Type::Pointer(_)) => false,
        Some(Type::Slice(_) | Type::Map(_)) => true,
        // Any other name may be that of an interface, which can hold a pointer.
        Some(Type::Named(name)) => analysis.is_struct(name) || is_basic_type(name.name) || body.is_literal(value),
    }
}

fn report(analysis: &Analysis, body: &Body, call: &ast::Call, target: &Expression) -> Finding {
    let file = analysis.file(body.file);
    let span = file.span(target);
    let fault = Fault::NotAPointer {
        function: callee(call),
        target: span.of(file.text()),
    };
    let mut finding = Finding::new(body.file, RULE.diagnostic(span, fault.message()));
    if matches!(target, Expression::Ident(_) | Expression::Selector(_)) {
        finding.add_fix(
            "Pass its address",
            Applicability::Sure,
            vec![Edit::insert(span.start, "&")],
        );
    }
    finding
}
