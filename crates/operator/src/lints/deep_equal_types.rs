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

enum Fault<'a> {
    WholeAndPart,
    DifferentStructs { left: &'a str, right: &'a str },
    PointerAndValue,
}

impl Fault<'_> {
    fn message(&self) -> String {
        let reason = match self {
            Self::WholeAndPart => "one is a whole object, and the other a part of one".into(),
            Self::DifferentStructs { left, right } => {
                format!("one is {}, and the other {}", backticked(left), backticked(right))
            }
            Self::PointerAndValue => "only one of them is a pointer".into(),
        };
        format!("These two are never equal: {reason}.")
    }
}

/// The type of a value that is certain to be a struct, or a pointer to one.
struct StructType<'a> {
    name: TypeName<'a>,
    is_pointer: bool,
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (body, call) in analysis.calls() {
        let file = analysis.file(body.file);
        if let [left, right] = call.args.as_slice()
            && is_deep_equal(file, call)
            && let Some(fault) = compare(analysis, body, left, right)
        {
            let diagnostic = RULE.diagnostic(file.call_span(call), fault.message());
            findings.push(Finding::new(body.file, diagnostic));
        }
    }
    findings
}

/// Whether it calls `reflect.DeepEqual` or `equality.Semantic.DeepEqual`.
fn is_deep_equal(file: &File, call: &ast::Call) -> bool {
    if callee(call) != "DeepEqual" {
        return false;
    }
    let function = file.span(&call.func).of(file.text());
    function.split('.').any(|name| matches!(name, "reflect" | "Semantic"))
}

fn compare<'a>(
    analysis: &Analysis<'a>,
    body: &Body<'a>,
    left: &'a Expression,
    right: &'a Expression,
) -> Option<Fault<'a>> {
    if is_part_of(analysis, body, left, right) || is_part_of(analysis, body, right, left) {
        return Some(Fault::WholeAndPart);
    }
    let left = struct_type(analysis, body, left)?;
    let right = struct_type(analysis, body, right)?;
    if left.name.name != right.name.name {
        return Some(Fault::DifferentStructs {
            left: left.name.name,
            right: right.name.name,
        });
    }
    (left.is_pointer != right.is_pointer).then_some(Fault::PointerAndValue)
}

fn struct_type<'a>(analysis: &Analysis<'a>, body: &Body<'a>, value: &'a Expression) -> Option<StructType<'a>> {
    let value_type = analysis.type_of(body, value)?;
    let name = value_type.name()?;
    if !analysis.is_struct(name) && !body.is_literal(value) {
        return None;
    }
    let is_pointer = matches!(value_type, Type::Pointer(_));
    Some(StructType { name, is_pointer })
}

/// Whether `part` is the `Spec` or the `Status` of an object that has the type of `whole`.
///
/// No object is its own spec, so the two differ even if the type is external and its fields are unknown.
fn is_part_of<'a>(analysis: &Analysis<'a>, body: &Body<'a>, part: &'a Expression, whole: &'a Expression) -> bool {
    let Expression::Selector(field) = part else {
        return false;
    };
    if !matches!(field.sel.name.as_str(), "Spec" | "Status") {
        return false;
    }
    let owner = analysis.type_name_of(body, &field.x);
    struct_type(analysis, body, whole).is_some_and(|whole| Some(whole.name) == owner)
}
