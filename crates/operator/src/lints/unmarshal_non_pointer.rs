use super::prelude::*;
use crate::analysis::Home;
use crate::analysis::syntax::{is_basic, receiver};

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

pub(super) fn check(code: &Code) -> Vec<Finding> {
    code.calls()
        .filter_map(|(_, body, call)| finding(code, body, call))
        .collect()
}

fn finding<'a>(code: &Code<'a>, body: &Body<'a>, call: &'a ast::Call) -> Option<Finding> {
    let is_json = |call| matches!(code.package_called(body, call), Some(Home::Called(it) | Home::Imported(it)) if it.ends_with("json"));
    let target = match (callee(call), call.args.as_slice()) {
        ("Unmarshal", [_, target]) if is_json(call) => target,
        ("Decode", [target]) => {
            let decoder = receiver(call)?;
            let made = as_call(body.variable(decoder).and_then(|it| it.latest).unwrap_or(decoder))?;
            Some(target).filter(|_| callee(made) == "NewDecoder" && is_json(made))?
        }
        _ => return None,
    };
    let is_value = match code.type_of(body, target)? {
        Type::Pointer(_) => false,
        Type::Slice(_) | Type::Map(_) => true,
        // Any other name may be that of an interface, which can hold a pointer.
        Type::Named(name) => code.is_struct(name) || is_basic(name.name) || body.is_literal(target),
    };
    let file = code.file(body.file);
    let span = Some(target).filter(|_| is_value).map(|target| file.span(target))?;
    let message = format!(
        "`{}` cannot fill {}, which is not a pointer, so it always fails.",
        callee(call),
        backticked(span.of(file.text()))
    );
    let edit = match target {
        Expression::Ident(_) | Expression::Selector(_) => Some(Edit::insert(span.start, "&")),
        _ => None,
    };
    Some((
        body.file,
        RULE.diagnostic(span, message).fix("Pass its address", true, edit),
    ))
}
