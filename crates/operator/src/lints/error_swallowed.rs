use manifix_go::ast::Statement;
use manifix_go::token::Operator;

use super::prelude::*;
use crate::analysis::Variable;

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

/// Functions and methods that only log or print an error.
const LOGGING_CALLS: &[&str] = &[
    "Error", "ErrorS", "Errorf", "Info", "Infof", "Warn", "Warnf", "Warningf", "Print", "Printf", "Println",
];

enum Fault {
    ReturnsNil,
    HandlesOnlyNotFound,
}

impl Fault {
    /// `method` is that of the request, such as `Get`.
    fn message(&self, method: &str) -> String {
        match self {
            Self::ReturnsNil => format!("This returns `nil` when `{method}` has failed, so nothing tries again."),
            Self::HandlesOnlyNotFound => format!(
                "When `{method}` fails for any other reason than not found, the code carries on as if the object \
                 existed. Return that error in an `else`."
            ),
        }
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = Vec::new();
    for body in &analysis.bodies {
        for branch in &body.branches {
            if returns_error(branch.enclosing_signature)
                && let Some(error_check) = ErrorCheck::new(analysis, body, branch.statement)
                && let Some(finding) = error_check.check()
            {
                findings.push(finding);
            }
        }
    }
    findings
}

fn returns_error(signature: &ast::FuncType) -> bool {
    let last_result = signature.result.list.last();
    last_result.is_some_and(|result| is_named(&result.typ, "error"))
}

/// An `if` that tests the error of a request.
struct ErrorCheck<'a> {
    file: &'a File<'a>,
    body: &'a Body<'a>,
    statement: &'a ast::IfStmt,
    request: &'a ast::Call,
    /// The name of the variable that holds the error.
    error_name: &'a str,
    /// Every place that reads the variable while it holds this request's error.
    error_reads: Vec<Span>,
}

impl<'a> ErrorCheck<'a> {
    fn new(analysis: &Analysis<'a>, body: &'a Body<'a>, statement: &'a ast::IfStmt) -> Option<Self> {
        let identifier = first_tested_identifier(&statement.cond)?;
        let variable = *body.reads.get(&identifier.pos)?;
        let value = variable.latest_value?;
        let request = as_call(value)?;
        if !analysis.is_client_call(body, request) {
            return None;
        }
        // client-go returns the object as well as the error, which is last.
        if last_target_of(body, value).is_some_and(|target| !is_named(target, &identifier.name)) {
            return None;
        }

        let file = analysis.file(body.file);
        let holds_this_error = |read: &Variable| {
            read.id == variable.id && read.latest_value.is_some_and(|latest| std::ptr::eq(latest, value))
        };
        let mut error_reads = Vec::new();
        for (&position, read) in &body.reads {
            if holds_this_error(read) {
                error_reads.push(file.token_span(position));
            }
        }
        Some(Self {
            file,
            body,
            statement,
            request,
            error_name: &identifier.name,
            error_reads,
        })
    }

    fn check(&self) -> Option<Finding> {
        let tests = tests(&self.statement.cond);
        if tests.contains(&Test::Other) {
            return None;
        }
        if tests.contains(&Test::NotFound) {
            self.check_only_not_found_is_handled()
        } else {
            self.check_nil_is_returned()
        }
    }

    fn report(&self, span: Span, fault: Fault) -> Finding {
        let message = fault.message(callee(self.request));
        Finding::new(self.body.file, RULE.diagnostic(span, message))
    }

    /// Finds `if err != nil { return ctrl.Result{}, nil }`.
    fn check_nil_is_returned(&self) -> Option<Finding> {
        let Some(Statement::Return(return_statement)) = self.statement.body.list.last() else {
            return None;
        };
        let (returned_error, other_results) = return_statement.ret.split_last()?;
        // Any other result may ask for a requeue.
        let is_empty_literal = |value| as_literal(value).is_some_and(|literal| literal.val.values.is_empty());
        if !is_named(returned_error, "nil") || !other_results.iter().all(is_empty_literal) || self.is_error_used() {
            return None;
        }
        let nil = self.file.span(returned_error);
        let mut finding = self.report(nil, Fault::ReturnsNil);
        finding.add_label(self.file.span(&self.request.func), "the request");
        self.add_return_fixes(&mut finding, nil);
        Some(finding)
    }

    fn add_return_fixes(&self, finding: &mut Finding, nil: Span) {
        let return_error = vec![Edit::replace(nil, self.error_name)];
        // An object that is gone is not a failure, and may be the reason why the code returns `nil`.
        let may_be_not_found = matches!(callee(self.request), "Get" | "Delete") && !self.is_tested_for_not_found();
        if !may_be_not_found {
            finding.add_fix("Return the error", Applicability::Sure, return_error);
            return;
        }

        let title = "Return every error but not found";
        let ignore_not_found = vec![Edit::replace(
            nil,
            format!("client.IgnoreNotFound({})", self.error_name),
        )];
        if self.file.import("client").is_some() {
            finding.add_fix(title, Applicability::Sure, ignore_not_found);
        } else if self.file.imports().is_empty() {
            // It was pasted without its imports, which may have included `client`.
            finding.add_fix(title, Applicability::Maybe, ignore_not_found);
        }
        finding.add_fix("Return the error", Applicability::Maybe, return_error);
    }

    /// Finds `if err != nil && IsNotFound(err) { …Create(…) }`, where nothing looks at any other error.
    fn check_only_not_found_is_handled(&self) -> Option<Finding> {
        let whole_if = self.file.span_between((self.statement.pos, self.statement.body.pos.1));
        let creates_object = self
            .body
            .calls
            .iter()
            .any(|call| callee(call) == "Create" && whole_if.contains(self.file.call_span(call)));
        let is_read_elsewhere = self.error_reads.iter().any(|&read| !whole_if.contains(read));
        // A bare `return` reads a named result.
        let results = &self.body.function.typ.result.list;
        let has_named_results = results.iter().any(|result| !result.name.is_empty());
        if !creates_object || is_read_elsewhere || has_named_results || self.statement.else_.is_some() {
            return None;
        }
        Some(self.report(self.file.span(&self.statement.cond), Fault::HandlesOnlyNotFound))
    }

    /// Whether anything is done with the error other than to test it and to log it.
    fn is_error_used(&self) -> bool {
        let mut tests_and_logs = Vec::new();
        for branch in &self.body.branches {
            tests_and_logs.push(self.file.span(&branch.statement.cond));
        }
        for call in self.body.calls.iter().filter(|call| is_logging(call)) {
            tests_and_logs.push(self.file.span_between(call.pos));
        }
        let is_test_or_log = |read: Span| tests_and_logs.iter().any(|span| span.contains(read));
        self.error_reads.iter().any(|&read| !is_test_or_log(read))
    }

    /// Whether the error is passed to `IsNotFound` or `IgnoreNotFound` anywhere.
    fn is_tested_for_not_found(&self) -> bool {
        let is_the_error = |argument| self.error_reads.contains(&self.file.span(argument));
        let mut calls = self.body.calls.iter();
        calls.any(|call| callee(call).ends_with("NotFound") && call.args.iter().any(is_the_error))
    }
}

/// The `err` of `err != nil && …` and of `IsNotFound(err)`.
fn first_tested_identifier(condition: &Expression) -> Option<&ast::Ident> {
    match condition {
        Expression::Ident(identifier) => Some(identifier),
        Expression::Operation(operation) => first_tested_identifier(&operation.x),
        Expression::Call(call) => first_tested_identifier(call.args.first()?),
        _ => None,
    }
}

/// The `b` of `a, b := value`.
fn last_target_of<'a>(body: &Body<'a>, value: &Expression) -> Option<&'a Expression> {
    let assigns_value = |right: &[Expression]| matches!(right, [only] if std::ptr::eq(only, value));
    let assignment = body
        .assignments
        .iter()
        .find(|assignment| assigns_value(&assignment.right))?;
    assignment.left.last()
}

fn is_logging(call: &ast::Call) -> bool {
    let wraps_error = callee(call) == "Errorf" && receiver(call).is_some_and(|package| is_named(package, "fmt"));
    LOGGING_CALLS.contains(&callee(call)) && !wraps_error
}

/// One operand of the `&&`s in a condition.
#[derive(PartialEq)]
enum Test {
    /// `err != nil` or `IgnoreNotFound(err) != nil`.
    Failed,
    /// `IsNotFound(err)`.
    NotFound,
    /// `!IsNotFound(err)`, `!IsConflict(err)` and so on.
    ExcludesReason,
    Other,
}

fn tests(condition: &Expression) -> Vec<Test> {
    if let Expression::Operation(operation) = condition
        && operation.op == Operator::AndAnd
        && let Some(right) = &operation.y
    {
        let mut all = tests(&operation.x);
        all.extend(tests(right));
        return all;
    }
    vec![classify(condition)]
}

fn classify(operand: &Expression) -> Test {
    let is_reason_test = |expression| as_call(expression).is_some_and(|call| callee(call).starts_with("Is"));
    match operand {
        Expression::Call(call) if callee(call) == "IsNotFound" => Test::NotFound,
        Expression::Operation(operation) => match (operation.op, &operation.y) {
            (Operator::NotEqual, Some(right)) if is_named(right, "nil") => Test::Failed,
            (Operator::Not, None) if is_reason_test(&operation.x) => Test::ExcludesReason,
            _ => Test::Other,
        },
        _ => Test::Other,
    }
}
