use manifix_diagnostic::Diagnostic;
use manifix_go::File;
use manifix_go::ast::Statement;
use manifix_go::token::Operator;

use super::prelude::*;
use crate::analysis::Variable;
use crate::analysis::syntax::receiver;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::ErrorSwallowed,
    severity: Severity::Warning,
    explanation: "A request's error is checked, and then dropped. The controller tries again only if `Reconcile` \
        returns an error or asks for a requeue. If it returns `nil`, or carries on as if the request had \
        worked, the object stays as it is until something else changes it.",
    bad: r#"// +kubebuilder:rbac:groups="",resources=services,verbs=create

func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	service.Name, service.Namespace = req.Name, req.Namespace
	if err := r.Create(ctx, service); err != nil {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, nil
}
"#,
    good: r#"// +kubebuilder:rbac:groups="",resources=services,verbs=create

func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	service.Name, service.Namespace = req.Name, req.Namespace
	if err := r.Create(ctx, service); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}
"#,
};

/// Calls that only look at an error, or log it.
const ONLOOKERS: &[&str] = &[
    "Error", "ErrorS", "Errorf", "Info", "Infof", "Warn", "Warnf", "Warningf", "Print", "Printf", "Println",
];

pub(super) fn check(code: &Code) -> Vec<Finding> {
    let branches = code
        .bodies
        .iter()
        .flat_map(|body| body.branches.iter().map(move |branch| (body, branch)));
    let finding = |(body, &(branch, signature)): (&Body, &(&ast::IfStmt, &ast::FuncType))| {
        signature
            .result
            .list
            .last()
            .filter(|result| is_named(&result.typ, "error"))?;
        let check = Check::new(code, body, branch)?;
        Some((body.file, check.returned_as_nil().or_else(|| check.overlooked())?))
    };
    branches.filter_map(finding).collect()
}

/// An `if` on the error of a request.
struct Check<'a, 'b> {
    file: &'a File<'a>,
    body: &'b Body<'a>,
    branch: &'a ast::IfStmt,
    request: &'a ast::Call,
    /// The name of the variable.
    error: &'a str,
    /// Every place that reads this very error.
    reads: Vec<Span>,
}

impl<'a, 'b> Check<'a, 'b> {
    fn new(code: &Code<'a>, body: &'b Body<'a>, branch: &'a ast::IfStmt) -> Option<Self> {
        let file = code.file(body.file);
        let (variable, error) = tested(body, &branch.cond)?;
        let value = variable.latest?;
        let request = as_call(value).filter(|call| code.is_client_call(body, call))?;
        // client-go returns the object too, and the error last.
        let mut assignments = body.assignments.iter();
        let assignment = assignments.find(|it| matches!(it.right.as_slice(), [only] if std::ptr::eq(only, value)));
        if assignment
            .and_then(|it| it.left.last())
            .is_some_and(|last| !is_named(last, error))
        {
            return None;
        }
        let is_same = |it: &Variable| it.id == variable.id && it.latest.is_some_and(|it| std::ptr::eq(it, value));
        let reads = body
            .reads
            .iter()
            .filter(|(_, it)| is_same(it))
            .map(|(&position, _)| file.token_span(position));
        Some(Self {
            file,
            body,
            branch,
            request,
            error,
            reads: reads.collect(),
        })
    }

    /// `if err != nil { return ctrl.Result{}, nil }`
    fn returned_as_nil(&self) -> Option<Diagnostic> {
        let Some(Statement::Return(exit)) = self.branch.body.list.last() else {
            return None;
        };
        let (last, others) = exit.ret.split_last()?;
        let is_empty = |value| as_literal(value).is_some_and(|literal| literal.val.values.is_empty());
        let takes_all = terms(&self.branch.cond)
            .into_iter()
            .all(|term| !matches!(test(term), Test::NotFound | Test::Other));
        if !is_named(last, "nil") || !others.iter().all(is_empty) || !takes_all || self.is_handled() {
            return None;
        }
        let span = self.file.span(last);
        let message = format!(
            "This returns `nil` when `{}` has failed, so nothing tries again.",
            callee(self.request)
        );
        let diagnostic = RULE
            .diagnostic(span, message)
            .label(Some(self.file.span(&self.request.func)), "the request");
        let plain = Edit::replace(span, self.error);
        let tells_absence = self
            .body
            .calls
            .iter()
            .any(|call| callee(call).ends_with("NotFound") && self.is_given(call));
        if tells_absence || !matches!(callee(self.request), "Get" | "Delete") {
            return Some(diagnostic.fix("Return the error", true, [plain]));
        }
        // An object that is gone is no failure, and may be why this returns `nil`.
        let has_client = self.file.import("client").is_some() || self.file.imports().is_empty();
        let unless_gone = has_client.then(|| Edit::replace(span, format!("client.IgnoreNotFound({})", self.error)));
        let diagnostic = diagnostic.fix(
            "Return every error but not found",
            self.file.import("client").is_some(),
            unless_gone,
        );
        Some(diagnostic.fix("Return the error", false, [plain]))
    }

    /// `if err != nil && IsNotFound(err) {…}`, and no word of any other error.
    fn overlooked(&self) -> Option<Diagnostic> {
        let whole = self.file.span_between((self.branch.pos, self.branch.body.pos.1));
        let tests: Vec<_> = terms(&self.branch.cond).into_iter().map(test).collect();
        let is_absence_alone = tests.contains(&Test::NotFound) && !tests.contains(&Test::Other);
        let is_read_after = self.reads.iter().any(|read| !whole.contains(*read));
        // A bare `return` reads a named result.
        let is_named_result = self
            .body
            .function
            .typ
            .result
            .list
            .iter()
            .any(|result| !result.name.is_empty());
        let creates = self
            .body
            .calls
            .iter()
            .any(|it| callee(it) == "Create" && whole.contains(self.file.call_span(it)));
        if !is_absence_alone || !creates || is_read_after || is_named_result || self.branch.else_.is_some() {
            return None;
        }
        let message = format!(
            "When `{}` fails for any other reason than not found, the code carries on as if the object existed. \
             Return that error in an `else`.",
            callee(self.request)
        );
        Some(RULE.diagnostic(self.file.span(&self.branch.cond), message))
    }

    /// Whether anything is done with the error but to test it and log it.
    fn is_handled(&self) -> bool {
        let conditions = self
            .body
            .branches
            .iter()
            .map(|(branch, _)| self.file.span(&branch.cond));
        let logs = self.body.calls.iter().filter(|call| {
            let is_fmt = receiver(call).is_some_and(|it| is_named(it, "fmt"));
            ONLOOKERS.contains(&callee(call)) && !(is_fmt && callee(call) == "Errorf")
        });
        let arguments = logs.map(|call| self.file.span_between(call.pos));
        let harmless: Vec<_> = conditions.chain(arguments).collect();
        !self
            .reads
            .iter()
            .all(|read| harmless.iter().any(|span| span.contains(*read)))
    }

    fn is_given(&self, call: &ast::Call) -> bool {
        call.args
            .iter()
            .any(|argument| self.reads.contains(&self.file.span(argument)))
    }
}

/// One operand of the `&&`s of a condition.
#[derive(PartialEq)]
enum Test {
    /// `err != nil` or `IgnoreNotFound(err) != nil`.
    Failed,
    NotFound,
    /// `!IsNotFound(err)`, `!IsConflict(err)` and so on.
    Excepting,
    Other,
}

fn terms(condition: &Expression) -> Vec<&Expression> {
    match condition {
        Expression::Operation(ast::Operation {
            op: Operator::AndAnd,
            x,
            y: Some(y),
            ..
        }) => [terms(x), terms(y)].concat(),
        _ => vec![condition],
    }
}

fn test(term: &Expression) -> Test {
    match term {
        Expression::Call(call) if callee(call) == "IsNotFound" => Test::NotFound,
        Expression::Operation(it) => match (it.op, it.y.as_deref()) {
            (Operator::NotEqual, Some(other)) if is_named(other, "nil") => Test::Failed,
            (Operator::Not, None) if as_call(&it.x).is_some_and(|call| callee(call).starts_with("Is")) => {
                Test::Excepting
            }
            _ => Test::Other,
        },
        _ => Test::Other,
    }
}

/// The variable that a condition starts by testing, and its name.
fn tested<'a>(body: &Body<'a>, condition: &'a Expression) -> Option<(Variable<'a>, &'a str)> {
    match condition {
        Expression::Ident(name) => Some((body.variable(condition)?, &name.name)),
        Expression::Operation(it) => tested(body, &it.x),
        Expression::Call(call) => tested(body, call.args.first()?),
        _ => None,
    }
}
