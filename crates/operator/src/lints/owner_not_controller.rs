use super::prelude::*;
use crate::syntax::{field_value, last_name};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::OwnerNotController,
    severity: Severity::Warning,
    explanation: "The controller `Owns` a kind, but its children get no controller reference, so their events \
        never arrive. `Owns` follows only the owner reference that says `controller: true`. \
        `SetControllerReference` writes that one, and `SetOwnerReference` does not: a child that is \
        changed or deleted then stays so.",
    bad: "\
// +kubebuilder:rbac:groups=example.com,resources=apps,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create

func (r *AppReconciler) createDeployment(ctx context.Context, app *examplev1.App) error {
	deployment := &appsv1.Deployment{Spec: deploymentSpec(app)}
	deployment.Name, deployment.Namespace = app.Name, app.Namespace
	if err := controllerutil.SetOwnerReference(app, deployment, r.Scheme); err != nil {
		return err
	}
	return r.Create(ctx, deployment)
}

func (r *AppReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&examplev1.App{}).
		Owns(&appsv1.Deployment{}).
		Complete(r)
}
",
    good: "\
// +kubebuilder:rbac:groups=example.com,resources=apps,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create

func (r *AppReconciler) createDeployment(ctx context.Context, app *examplev1.App) error {
	deployment := &appsv1.Deployment{Spec: deploymentSpec(app)}
	deployment.Name, deployment.Namespace = app.Name, app.Namespace
	if err := controllerutil.SetControllerReference(app, deployment, r.Scheme); err != nil {
		return err
	}
	return r.Create(ctx, deployment)
}

func (r *AppReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&examplev1.App{}).
		Owns(&appsv1.Deployment{}).
		Complete(r)
}
",
};

enum Fault<'a> {
    OwnerIsNotController {
        child: &'a str,
    },
    /// The same, if the child is of an owned kind, which cannot be told.
    OwnerOfUnknownChild {
        owned_kind: &'a str,
    },
    NoReference {
        child: &'a str,
    },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match self {
            Self::OwnerIsNotController { child } => format!(
                "`Owns` will never hear of this {child}, because `SetOwnerReference` does not make its owner the \
                 controller. Use `SetControllerReference`."
            ),
            Self::OwnerOfUnknownChild { owned_kind } => format!(
                "The kind of this child is not shown. If it is one that the controller `Owns`, such as {}, its events \
                 arrive only with `SetControllerReference`.",
                backticked(owned_kind)
            ),
            Self::NoReference { child } => format!(
                "`Owns` will never hear of this {child}, because nothing here gives it a controller reference. Call \
                 `controllerutil.SetControllerReference` on it first."
            ),
        }
    }
}

/// The `Owns` in `For(&Owner{}).Owns(&Child{})`.
struct OwnsCall<'a> {
    file: usize,
    span: Span,
    owner: Option<TypeName<'a>>,
    child: TypeName<'a>,
}

/// A call to `SetOwnerReference` or `SetControllerReference`.
struct Reference<'a> {
    body: &'a Body<'a>,
    /// The name of the called function.
    span: Span,
    /// The types that the owner may have, where `None` is an unknown one.
    owner_types: Vec<Option<TypeName<'a>>>,
    /// The same for the child.
    child_types: Vec<Option<TypeName<'a>>>,
    /// The id of the variable that holds the child.
    child_variable: Option<usize>,
}

impl<'a> Reference<'a> {
    fn may_have_owner(&self, owner: Option<TypeName<'a>>) -> bool {
        owner.is_none() || self.owner_types.contains(&None) || self.owner_types.contains(&owner)
    }

    fn has_child(&self, child: TypeName<'a>) -> bool {
        self.child_types.contains(&Some(child))
    }

    fn has_unknown_child(&self) -> bool {
        self.child_types.contains(&None)
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    let owns_calls: Vec<OwnsCall> = analysis
        .calls()
        .filter_map(|(body, call)| as_owns_call(analysis, body, call))
        .collect();
    let owner_references = references(analysis, "SetOwnerReference");
    let controller_references = references(analysis, "SetControllerReference");

    let mut findings = Vec::new();
    for reference in &owner_references {
        if let Some(finding) = check_owner_reference(reference, &owns_calls, &controller_references) {
            findings.push(finding);
        }
    }
    for owns in &owns_calls {
        let mut all_references = owner_references.iter().chain(&controller_references);
        let may_have_reference =
            all_references.any(|reference| reference.has_child(owns.child) || reference.has_unknown_child());
        if !may_have_reference && let Some(finding) = check_unreferenced_child(analysis, owns.child) {
            findings.push(finding);
        }
    }
    findings
}

fn as_owns_call<'a>(analysis: &Analysis<'a>, body: &Body<'a>, call: &'a ast::Call) -> Option<OwnsCall<'a>> {
    let method = last_name(&call.func)?;
    // With `MatchEveryOwner`, it follows plain owner references too.
    if method.name != "Owns" || call.args.iter().any(|option| is_named(option, "MatchEveryOwner")) {
        return None;
    }
    let first_argument_type = |call: &'a ast::Call| analysis.type_name_of(body, call.args.first()?);
    let mut chained_calls = std::iter::successors(Some(call), |call| as_call(receiver(call)?));
    let for_call = chained_calls.find(|call| callee(call) == "For");
    Some(OwnsCall {
        file: body.file,
        span: analysis.file(body.file).token_span(method.pos),
        owner: for_call.and_then(first_argument_type),
        child: first_argument_type(call)?,
    })
}

fn references<'a>(analysis: &'a Analysis<'a>, function_name: &str) -> Vec<Reference<'a>> {
    let mut references = Vec::new();
    for (body, call) in analysis.calls() {
        if let Some(function) = last_name(&call.func)
            && function.name == function_name
            && let [owner, child, _scheme, ..] = call.args.as_slice()
        {
            references.push(Reference {
                body,
                span: analysis.file(body.file).token_span(function.pos),
                owner_types: analysis.possible_types(body, owner),
                child_types: analysis.possible_types(body, child),
                child_variable: body.variable(child).map(|variable| variable.id),
            });
        }
    }
    references
}

/// Checks whether a call to `SetOwnerReference` should be one to `SetControllerReference`.
fn check_owner_reference<'a>(
    reference: &Reference<'a>,
    owns_calls: &[OwnsCall<'a>],
    controller_references: &[Reference<'a>],
) -> Option<Finding> {
    // A child may have further owners beside its controller.
    let is_further_owner = controller_references.iter().any(|controller| {
        controller.body.index == reference.body.index && controller.child_variable == reference.child_variable
    });
    if is_further_owner {
        return None;
    }
    let file = reference.body.file;
    let title = "Use `SetControllerReference`";
    let rename = vec![Edit::replace(reference.span, "SetControllerReference")];
    let candidates: Vec<&OwnsCall> = owns_calls
        .iter()
        .filter(|owns| reference.may_have_owner(owns.owner))
        .collect();

    if let Some(owns) = candidates.iter().find(|owns| reference.has_child(owns.child)) {
        let fault = Fault::OwnerIsNotController { child: owns.child.name };
        let mut finding = Finding::new(file, RULE.diagnostic(reference.span, fault.message()));
        if owns.file == file {
            finding.add_label(owns.span, "this follows only controller references");
        }
        finding.add_fix(title, Applicability::Sure, rename);
        return Some(finding);
    }

    if !reference.has_unknown_child() {
        return None;
    }
    let has_controller = |child| {
        controller_references
            .iter()
            .any(|controller| controller.has_child(child))
    };
    let owns = candidates.iter().find(|owns| !has_controller(owns.child))?;
    let message = Fault::OwnerOfUnknownChild {
        owned_kind: owns.child.name,
    }
    .message();
    // With no controller reference anywhere, `Owns` gets no events, whatever this child is.
    let mut finding = if controller_references.is_empty() {
        Finding::new(file, RULE.diagnostic(reference.span, message))
    } else {
        Finding::not_checked(file, reference.span, message)
    };
    finding.add_fix(title, Applicability::Maybe, rename);
    Some(finding)
}

/// Reports where an owned kind that gets no reference is created, unless it may get one in some other way.
fn check_unreferenced_child<'a>(analysis: &Analysis<'a>, child: TypeName<'a>) -> Option<Finding> {
    let resource = analysis.resource_of(child)?;
    let mut requests = analysis.requests.iter();
    let creation = requests.find(|request| request.resource == resource && request.verbs.contains(&"create"))?;
    if !is_built_from_literals(analysis, child)
        || is_passed_to_external_code(analysis, child)
        || analysis.bodies.iter().any(may_set_controller_by_hand)
        || analysis.has_syntax_errors()
    {
        return None;
    }
    let fault = Fault::NoReference { child: resource.kind };
    Some(Finding::new(
        creation.file,
        RULE.diagnostic(creation.span, fault.message()),
    ))
}

/// Whether the code has a `Child{ObjectMeta: ObjectMeta{…}}`, in which all of the metadata can be seen.
fn is_built_from_literals<'a>(analysis: &Analysis<'a>, child: TypeName<'a>) -> bool {
    analysis.bodies.iter().any(|body| {
        body.literals.iter().any(|literal| {
            let is_child = analysis.resolve_type(body.file, &literal.typ) == Some(Type::Named(child));
            is_child && field_value(literal, "ObjectMeta").and_then(as_literal).is_some()
        })
    })
}

/// Whether a child is passed to an external function that may give it a reference.
fn is_passed_to_external_code<'a>(analysis: &Analysis<'a>, child: TypeName<'a>) -> bool {
    analysis.calls().any(|(body, call)| {
        let is_child = |argument| analysis.type_name_of(body, argument) == Some(child);
        call.args.iter().any(is_child)
            && !matches!(callee(call), "Owns" | "Info" | "Error")
            && !analysis.is_client_call(body, call)
            && analysis.called_body(body, call).is_none()
    })
}

/// Whether a function handles owner references, other than by writing out some that have no `Controller`.
fn may_set_controller_by_hand(body: &Body) -> bool {
    let handles_references = body.members.iter().any(|member| member.ends_with("OwnerReferences"));
    let writes_them_out = body
        .literals
        .iter()
        .any(|literal| is_written_out_reference_list(literal));
    handles_references && (!writes_them_out || body.mentions("Controller"))
}

/// Whether it is `[]metav1.OwnerReference{{…}, {…}}`, with no item that comes from elsewhere.
fn is_written_out_reference_list(literal: &ast::CompositeLit) -> bool {
    let Expression::TypeSlice(slice) = &*literal.typ else {
        return false;
    };
    let mut items = literal.val.values.iter();
    is_named(&slice.typ, "OwnerReference") && items.all(|item| matches!(item.val, ast::Element::LitValue(_)))
}
