use super::not_checked;
use super::prelude::*;
use crate::analysis::Name;
use crate::analysis::syntax::{keyed, receiver};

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

/// `For(&Owner{}).Owns(&Child{})`.
struct Ownership<'a> {
    file: usize,
    span: Span,
    owner: Option<Name<'a>>,
    child: Name<'a>,
}

/// A call that gives a child an owner.
struct Reference<'a> {
    body: usize,
    call: &'a ast::Call,
    owners: Vec<Option<Name<'a>>>,
    children: Vec<Option<Name<'a>>>,
}

impl Reference<'_> {
    fn may_be_by(&self, ownership: &Ownership) -> bool {
        ownership.owner.is_none()
            || self
                .owners
                .iter()
                .any(|owner| owner.is_none() || *owner == ownership.owner)
    }
}

pub(super) fn check(code: &Code) -> Vec<Finding> {
    let owned = ownerships(code);
    let (plain, controlling) = (
        references(code, "SetOwnerReference"),
        references(code, "SetControllerReference"),
    );
    let mut found: Vec<_> = plain
        .iter()
        .filter_map(|it| plain_reference(code, &owned, it, &controlling))
        .collect();
    let is_referenced = |ownership: &&Ownership| {
        let mut children = plain.iter().chain(&controlling).flat_map(|it| &it.children);
        children.any(|child| child.is_none_or(|it| it == ownership.child))
    };
    found.extend(
        owned
            .iter()
            .filter(|it| !is_referenced(it))
            .filter_map(|it| no_reference(code, it)),
    );
    found
}

fn ownerships<'a>(code: &Code<'a>) -> Vec<Ownership<'a>> {
    let kind = |body: &Body<'a>, call: &'a ast::Call| code.type_of(body, call.args.first()?)?.name();
    let ownership = |(_, body, call): (usize, &Body<'a>, &'a ast::Call)| {
        let method = last_name(&call.func).filter(|it| it.name == "Owns")?;
        let mut chain = std::iter::successors(Some(call), |call| as_call(receiver(call)?));
        let owner = chain
            .find(|call| callee(call) == "For")
            .and_then(|call| kind(body, call));
        let hears_all = call.args.iter().any(|option| is_named(option, "MatchEveryOwner"));
        let span = code.file(body.file).token_span(method.pos);
        Some(Ownership {
            file: body.file,
            span,
            owner,
            child: kind(body, call).filter(|_| !hears_all)?,
        })
    };
    code.calls().filter_map(ownership).collect()
}

fn references<'a>(code: &Code<'a>, function: &str) -> Vec<Reference<'a>> {
    let calls = code
        .calls()
        .filter(|(_, _, call)| callee(call) == function && call.args.len() >= 3);
    let reference = |(body, _, call): (usize, &Body, &'a ast::Call)| {
        let [owners, children] = [0, 1].map(|nth| code.objects(body, &call.args[nth]));
        Reference {
            body,
            call,
            owners,
            children,
        }
    };
    calls.map(reference).collect()
}

fn plain_reference(code: &Code, owned: &[Ownership], plain: &Reference, controlling: &[Reference]) -> Option<Finding> {
    let body = &code.bodies[plain.body];
    let variable = |it: &Reference| body.variable(&it.call.args[1]).map(|variable| variable.id);
    // A second owner, beside the one that controls.
    if controlling
        .iter()
        .any(|other| other.body == plain.body && variable(other) == variable(plain))
    {
        return None;
    }
    let span = code.file(body.file).token_span(last_name(&plain.call.func)?.pos);
    let mut candidates = owned.iter().filter(|it| plain.may_be_by(it));
    let is_controlled = |child| controlling.iter().any(|it| it.children.contains(&Some(child)));
    let (diagnostic, sure) = match candidates.clone().find(|it| plain.children.contains(&Some(it.child))) {
        Some(ownership) => {
            let message = format!(
                "`Owns` will never hear of this {}, because `SetOwnerReference` does not make its owner the controller. \
                 Use `SetControllerReference`.",
                ownership.child.name
            );
            let owns = Some(ownership.span).filter(|_| ownership.file == body.file);
            (
                RULE.diagnostic(span, message)
                    .label(owns, "this follows only controller references"),
                true,
            )
        }
        None => {
            let ownership = candidates.find(|it| plain.children.contains(&None) && !is_controlled(it.child))?;
            let message = format!(
                "The kind of this child is not shown. If it is one that the controller `Owns`, such as {}, its events \
                 arrive only with `SetControllerReference`.",
                backticked(ownership.child.name)
            );
            // With no controller reference anywhere, `Owns` is idle whatever this child is.
            (
                if controlling.is_empty() {
                    RULE.diagnostic(span, message)
                } else {
                    not_checked(span, message)
                },
                false,
            )
        }
    };
    let rename = Edit::replace(span, "SetControllerReference");
    Some((
        body.file,
        diagnostic.fix("Use `SetControllerReference`", sure, [rename]),
    ))
}

/// A child that is built in plain sight and created, while nothing in the code makes any other reference.
fn no_reference<'a>(code: &Code<'a>, ownership: &Ownership<'a>) -> Option<Finding> {
    let resource = code.resource(ownership.child)?;
    let creation = code
        .requests
        .iter()
        .find(|it| it.resource == resource && it.verbs.contains(&"create"))?;
    let is_child = |body: &Body<'a>, value| code.type_of(body, value).and_then(|it| it.name()) == Some(ownership.child);
    let is_built_here = code.bodies.iter().any(|body| {
        let children = body
            .literals
            .iter()
            .filter(|it| code.spelt(body.file, &it.typ) == Some(Type::Named(ownership.child)));
        children
            .filter_map(|child| keyed(&child.val, "ObjectMeta"))
            .any(|meta| as_literal(meta).is_some())
    });
    let leaves_sight = code.calls().any(|(_, body, call)| {
        call.args.iter().any(|argument| is_child(body, argument))
            && !matches!(callee(call), "Owns" | "Info" | "Error")
            && !code.is_client_call(body, call)
            && code.called(body, call).is_none()
    });
    if !is_built_here || leaves_sight || code.bodies.iter().any(may_control_by_hand) || code.has_unread_files() {
        return None;
    }
    let message = format!(
        "`Owns` will never hear of this {}, because nothing here gives it a controller reference. Call \
         `controllerutil.SetControllerReference` on it first.",
        resource.kind
    );
    Some((code.bodies[creation.body].file, RULE.diagnostic(creation.span, message)))
}

/// Whether a function handles owner references, other than by writing out some that have no `Controller`.
fn may_control_by_hand(body: &Body) -> bool {
    let is_written_out = |literal: &&ast::CompositeLit| {
        matches!(&*literal.typ, Expression::TypeSlice(list) if is_named(&list.typ, "OwnerReference"))
            && literal
                .val
                .values
                .iter()
                .all(|item| matches!(item.val, ast::Element::LitValue(_)))
    };
    let is_in_sight = body.literals.iter().any(is_written_out) && !body.members.contains(&"Controller");
    body.members.iter().any(|member| member.ends_with("OwnerReferences")) && !is_in_sight
}
