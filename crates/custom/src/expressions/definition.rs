//! Compiles and prices the rules of a CRD.

use manifix_cel::{Declaration, ErrorKind, Step, Type};
use manifix_check::Finding;
use manifix_crd::{CustomResourceDefinition, JsonSchemaProps, ValidationRule};
use manifix_diagnostic::{Diagnostic, Span};
use manifix_schema::Version;
use manifix_yaml::Node;

use super::cost::{MAX_COST_OF_EXPRESSION, MAX_COST_OF_SCHEMA, Priced, Scope};
use super::place::{self, Place, Turn};
use super::{Fault, Problem, Written, compile};
use crate::cel::{ENABLED_SINCE, environment_of};

/// A fault in one expression of a CRD.
pub struct RuleFault<'m> {
    pub rule: &'m ValidationRule,
    /// The expression is the rule's `messageExpression`.
    pub is_in_message: bool,
    /// The schema that has the rule.
    pub schema: &'m JsonSchemaProps,
    path: Vec<Turn>,
    /// Among the rules of that schema.
    index: usize,
    fault: Fault,
}

impl RuleFault<'_> {
    /// Whether it is a fault whatever the schema says.
    pub fn is_of_text_alone(&self) -> bool {
        let Problem::Compile { kind, .. } = &self.fault.problem else {
            return false;
        };
        matches!(
            kind,
            ErrorKind::Syntax(_)
                | ErrorKind::UnknownVariable { .. }
                | ErrorKind::UnknownFunction { .. }
                | ErrorKind::BadConstant { .. }
                | ErrorKind::BadPattern(_)
        )
    }

    /// The diagnostic for an expression that is `written` in a Go marker.
    pub fn in_marker(&self, written: Written) -> Diagnostic {
        let mut fault = self.fault.clone();
        if let Problem::TooCostly(excess) = &mut fault.problem {
            excess.bounds.iter_mut().for_each(|bound| bound.use_marker());
        }
        let source = if self.is_in_message {
            &self.rule.message_expression
        } else {
            &self.rule.rule
        };
        fault.finding(source, written).to_diagnostic()
    }

    /// `root` is the node of the version's whole schema.
    fn finding<'a>(&self, root: Node) -> Option<Finding<'a>> {
        let rules = place::follow(root, &self.path)?.get(JsonSchemaProps::VALIDATIONS_KEYWORD)?;
        let key = if self.is_in_message {
            "messageExpression"
        } else {
            "rule"
        };
        let mut finding = self.fault.finding_in(rules.items().nth(self.index)?.get(key)?);
        if let Problem::TooCostly(excess) = &self.fault.problem {
            for bound in &excess.bounds {
                if let Some(key) = place::follow(root, &bound.path).and_then(Node::key) {
                    let article = if bound.is_set { "a lower" } else { "a" };
                    finding = finding.label(key.span(), format!("needs {article} `{}`", bound.keyword));
                }
            }
        }
        Some(finding)
    }
}

/// `model` was read from `crd`. Unless that `is_error_free`, a schema may not be what was meant, and so is not trusted.
pub(crate) fn check_definition<'a>(
    crd: Node,
    model: &CustomResourceDefinition,
    release: Version,
    is_error_free: bool,
) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let version_nodes = crd.at("spec.versions").into_iter().flat_map(Node::items);
    for (version_node, version) in version_nodes.zip(&model.spec.versions) {
        let Some(root) = version_node.at("schema.openAPIV3Schema") else {
            continue;
        };
        let mut faults = faults_of_rules(version.root_schema(), release);
        faults.retain(|fault| is_error_free || fault.is_of_text_alone());
        findings.extend(faults.iter().filter_map(|fault| fault.finding(root)));
    }
    findings
}

/// What the server of `release` refuses in the rules of one version of a CRD, whose schema is `root`.
pub fn faults_of_rules(root: &JsonSchemaProps, release: Version) -> Vec<RuleFault<'_>> {
    if release < ENABLED_SINCE {
        return Vec::new();
    }
    let places = Place::all_with_rules(root);
    let mut faults = Vec::new();
    let mut affordable = Vec::new();
    for place in &places {
        let this = Declaration::of_schema(place.schema, place.path.is_empty(), release);
        for expression in Expression::all_at(place) {
            match expression.check(this.as_ref(), release) {
                Ok((priced, cost)) => affordable.push((expression, priced, cost)),
                Err(fault) => faults.push(expression.with_fault(*fault)),
            }
        }
    }
    let total = affordable.iter().map(|(.., cost)| cost).sum();
    if total > MAX_COST_OF_SCHEMA
        && let Some((expression, priced, cost)) = affordable.iter().max_by_key(|(.., cost)| cost)
    {
        let fault = priced.fault(Scope::Schema, total, MAX_COST_OF_SCHEMA, cost / 2);
        faults.push(expression.with_fault(fault));
    }
    faults
}

/// The `rule` or the `messageExpression` of one rule.
#[derive(Clone, Copy)]
struct Expression<'p, 'm> {
    place: &'p Place<'m>,
    index: usize,
    is_message: bool,
}

impl<'p, 'm> Expression<'p, 'm> {
    /// A blank one is another rule's to report.
    fn all_at(place: &'p Place<'m>) -> impl Iterator<Item = Self> {
        let both = move |index| {
            [false, true].map(|is_message| Self {
                place,
                index,
                is_message,
            })
        };
        let all = (0..place.schema.x_validations.len()).flat_map(both);
        all.filter(|expression| !expression.source().trim().is_empty())
    }

    fn rule(self) -> &'m ValidationRule {
        &self.place.schema.x_validations[self.index]
    }

    fn source(self) -> &'m str {
        if self.is_message {
            &self.rule().message_expression
        } else {
            &self.rule().rule
        }
    }

    fn with_fault(self, fault: Fault) -> RuleFault<'m> {
        RuleFault {
            rule: self.rule(),
            is_in_message: self.is_message,
            schema: self.place.schema,
            path: self.place.path.clone(),
            index: self.index,
            fault,
        }
    }

    /// The compiled expression and its cost, unless the server refuses it by itself.
    fn check(self, this: Option<&Declaration>, release: Version) -> Result<(Priced<'p>, u64), Box<Fault>> {
        let this = this.ok_or_else(|| Fault::whole(Problem::Untyped))?;
        let result_type = if self.is_message { Type::String } else { Type::Bool };
        let environment = environment_of(self.rule(), this, release);
        let program = compile(self.source(), &environment, &[result_type]).map_err(|fault| self.explain(*fault))?;

        // A message is made at most once, wherever it stands.
        let collections = if self.is_message {
            Vec::new()
        } else {
            self.place.collections()
        };
        let has_no_keys = |place: &&Place| place.schema.items.is_some() && place.schema.x_list_type != "map";
        if let Some(span) = program.first_use_of("oldSelf")
            && let Some(list) = collections.iter().find(has_no_keys)
        {
            let problem = Problem::Uncorrelated(list.name());
            return Err(Box::new(Fault {
                span: Some(span),
                problem,
            }));
        }
        let priced = Priced {
            source: self.source(),
            program,
            this: this.clone(),
            place: Some(self.place),
            collections,
        };
        let cost = priced.cost();
        if cost > MAX_COST_OF_EXPRESSION {
            let fault = priced.fault(Scope::Expression, cost, MAX_COST_OF_EXPRESSION, MAX_COST_OF_EXPRESSION);
            return Err(Box::new(fault));
        }
        Ok((priced, cost))
    }

    /// A field that rules do not know may well be in the schema, without a type.
    fn explain(self, fault: Fault) -> Fault {
        let Problem::Compile {
            kind: ErrorKind::UnknownField { owner, .. },
            token,
            ..
        } = &fault.problem
        else {
            return fault;
        };
        let read = Span::cover(*owner, fault.span.unwrap_or(*owner)).of(self.source());
        let mut names = read.split('.').map(|name| name.trim_start_matches('?'));
        let starts_at_self = matches!(names.next(), Some("self" | "oldSelf"));
        let steps: Vec<_> = names.map(|name| Step::Field(name.to_owned())).collect();
        let is_untyped = |place: Place| Declaration::of_schema(place.schema, false, Version::NEWEST).is_none();
        if starts_at_self && self.place.after(&steps).is_some_and(is_untyped) {
            let problem = Problem::UntypedField(token.clone());
            return Fault { problem, ..fault };
        }
        fault
    }
}
