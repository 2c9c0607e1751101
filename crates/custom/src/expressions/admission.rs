//! Compiles the expressions of admission policies, and the match conditions of webhooks.

use manifix_cel::{Environment, Type};
use manifix_check::Finding;
use manifix_schema::Version;
use manifix_yaml::Node;

use super::{Fault, Problem, compile, source_of};

const MAX_AUDIT_EXPRESSION_BYTES: usize = 5 << 10;

pub(super) fn check<'a>(object: Node, kind: &str, release: Version) -> Vec<Finding<'a>> {
    let mut compiler = Compiler::default();
    let environment = Environment::of_admission(release);
    match kind {
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" => {
            for webhook in items(object, "webhooks") {
                compiler.match_conditions(webhook, &environment);
            }
        }
        "ValidatingAdmissionPolicy" | "MutatingAdmissionPolicy" if let Some(spec) = object.get("spec") => {
            compiler.policy(spec, environment);
        }
        _ => {}
    }
    compiler.findings
}

fn items<'a>(parent: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    parent.get(key).into_iter().flat_map(Node::items)
}

#[derive(Default)]
struct Compiler<'a> {
    findings: Vec<Finding<'a>>,
}

impl Compiler<'_> {
    /// The type of the result, if there is such an expression and it compiles.
    fn compile(&mut self, node: Option<Node>, environment: &Environment, allowed: &[Type]) -> Option<Type> {
        match compile(source_of(node?)?, environment, allowed) {
            Ok(program) => Some(program.result_type().clone()),
            Err(fault) => {
                self.findings.push(fault.finding_in(node?));
                None
            }
        }
    }

    /// They are evaluated before a policy's variables are.
    fn match_conditions(&mut self, owner: Node, environment: &Environment) {
        let environment = environment.clone().with_authorizer();
        for condition in items(owner, "matchConditions") {
            self.compile(condition.get("expression"), &environment, &[Type::Bool]);
        }
    }

    fn policy(&mut self, spec: Node, mut environment: Environment) {
        if spec.get("paramKind").is_some_and(|param_kind| !param_kind.is_null()) {
            environment = environment.with_params();
        }
        self.match_conditions(spec, &environment);

        let variables = self.variables(spec, &environment.clone().with_authorizer());
        let for_messages = environment.with_variables(&variables);
        let environment = for_messages.clone().with_authorizer();

        for validation in items(spec, "validations") {
            self.compile(validation.get("expression"), &environment, &[Type::Bool]);
            self.compile(validation.get("messageExpression"), &for_messages, &[Type::String]);
        }
        for annotation in items(spec, "auditAnnotations") {
            self.audit_annotation(annotation, &environment);
        }
        let environment = environment.with_mutations();
        for mutation in items(spec, "mutations") {
            let object = Type::apply_configuration("Object");
            self.compile(mutation.at("applyConfiguration.expression"), &environment, &[object]);
            self.compile(
                mutation.at("jsonPatch.expression"),
                &environment,
                &[Type::json_patches()],
            );
        }
    }

    /// The name and the type of each variable. Each can read those before it.
    fn variables<'n>(&mut self, spec: Node<'n>, environment: &Environment) -> Vec<(&'n str, Type)> {
        let mut variables = Vec::new();
        for variable in items(spec, "variables") {
            let environment = environment.clone().with_variables(&variables);
            let result = self.compile(variable.get("expression"), &environment, &[]);
            if let Some(name) = variable.get("name").and_then(Node::as_str) {
                variables.push((name, result.unwrap_or(Type::Dyn)));
            }
        }
        variables
    }

    fn audit_annotation(&mut self, annotation: Node, environment: &Environment) {
        let Some(node) = annotation.get("valueExpression") else {
            return;
        };
        let max_bytes = MAX_AUDIT_EXPRESSION_BYTES;
        if source_of(node).is_some_and(|source| source.trim().len() > max_bytes) {
            self.findings
                .push(Fault::whole(Problem::TooLong { max_bytes }).finding_in(node));
        } else {
            self.compile(Some(node), environment, &[Type::String, Type::Null]);
        }
    }
}
