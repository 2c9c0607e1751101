use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DeepEqualTypes,
    severity: Severity::Warning,
    explanation: "`DeepEqual` is given values of two different types, so it is always false. A controller that \
        compares a spec with a whole object, or a value with a pointer, sees a change on every pass.",
    bad: r#"func hasChanged(app *examplev1.App) (bool, error) {
	saved := examplev1.App{}
	err := json.Unmarshal([]byte(app.Annotations["spec"]), &saved)
	return !reflect.DeepEqual(app.Spec, saved), err
}
"#,
    good: r#"func hasChanged(app *examplev1.App) (bool, error) {
	saved := examplev1.AppSpec{}
	err := json.Unmarshal([]byte(app.Annotations["spec"]), &saved)
	return !reflect.DeepEqual(app.Spec, saved), err
}
"#,
};

pub(super) fn check(code: &Code) -> Vec<Finding> {
    code.calls()
        .filter_map(|(_, body, call)| finding(code, body, call))
        .collect()
}

fn finding<'a>(code: &Code<'a>, body: &Body<'a>, call: &'a ast::Call) -> Option<Finding> {
    let ("DeepEqual", [left, right]) = (callee(call), call.args.as_slice()) else {
        return None;
    };
    let file = code.file(body.file);
    if !file
        .span(&call.func)
        .of(file.text())
        .split('.')
        .any(|it| matches!(it, "reflect" | "Semantic"))
    {
        return None;
    }
    // The type of a value that is sure to be a struct, and whether it comes as a pointer.
    let shape = |value| {
        let found = code.type_of(body, value)?;
        let name = found
            .name()
            .filter(|&name| code.is_struct(name) || body.is_literal(value))?;
        Some((name, matches!(found, Type::Pointer(_))))
    };
    // No object is its own spec, so this holds even where the types are not shown.
    let is_part_of = |part: &'a Expression, whole| {
        let Expression::Selector(field) = part else {
            return false;
        };
        let owner = code.type_of(body, &field.x).and_then(|it| it.name());
        matches!(field.sel.name.as_str(), "Spec" | "Status")
            && shape(whole).is_some_and(|(name, _)| Some(name) == owner)
    };
    let reason = match (shape(left), shape(right)) {
        _ if is_part_of(left, right) || is_part_of(right, left) => {
            "one is a whole object, and the other a part of one".into()
        }
        (Some((a, _)), Some((b, _))) if a.name != b.name => {
            format!("one is {}, and the other {}", backticked(a.name), backticked(b.name))
        }
        (Some((_, a)), Some((_, b))) if a != b => "only one of them is a pointer".into(),
        _ => return None,
    };
    Some((
        body.file,
        RULE.diagnostic(file.call_span(call), format!("These two are never equal: {reason}.")),
    ))
}
