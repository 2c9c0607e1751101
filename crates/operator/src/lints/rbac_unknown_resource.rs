use super::helpers::spelling::{Argument, Fault, Mistake, SpellChecker};
use super::prelude::*;
use crate::markers::{RbacMarker, quote_if_empty};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::RbacUnknownResource,
    severity: Severity::Warning,
    explanation: "An RBAC marker names a group, resource or verb that does not exist. Neither controller-gen nor \
        the cluster checks the spelling: the rule is accepted and allows nothing, and the operator then \
        logs `cannot list resource`. Resources are lower-case plurals, and groups have no version.",
    bad: r#"// +kubebuilder:rbac:groups="",resources=service,verbs=get;list;watch

func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	err := r.Get(ctx, req.NamespacedName, service)
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
"#,
    good: r#"// +kubebuilder:rbac:groups="",resources=services,verbs=get;list;watch

func (r *AppReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	service := &corev1.Service{}
	err := r.Get(ctx, req.NamespacedName, service)
	return ctrl.Result{}, client.IgnoreNotFound(err)
}
"#,
};

impl Fault {
    fn message(&self, correction: Option<&str>) -> String {
        let group_subject = |group: &str| match group {
            "" => "The core group".to_owned(),
            _ => format!("The group {}", backticked(group)),
        };
        let cause = match self {
            Self::NoGroup => {
                return "This names no group, so the cluster refuses the role. The core group is `groups=\"\"`.".into();
            }
            Self::QuotedList { argument, text } => {
                let noun = match argument {
                    Argument::Groups => "group",
                    Argument::Resources => "resource",
                    Argument::Verbs => "verb",
                };
                format!("Quotes make one {noun} of {}", backticked(text))
            }
            Self::UnknownGroup { group } => format!("There is no API group {}", backticked(group)),
            Self::WrongGroup { group, resources } => {
                let resources = list(resources.iter().map(String::as_str), "or");
                format!("{} has no {resources}", group_subject(group))
            }
            Self::ResourceNotInGroup {
                group,
                resource,
                actual_group,
            } => {
                let hint = match actual_group {
                    Some(actual_group) => format!(" (it is in {})", backticked(actual_group)),
                    None => String::new(),
                };
                format!(
                    "{} has no resource {}{hint}",
                    group_subject(group),
                    backticked(resource)
                )
            }
            Self::UnknownCustomResource { resource } => {
                format!("No kind in this code has the resource {}", backticked(resource))
            }
            Self::CapitalsInResource => "The name of a resource has no capitals".into(),
            Self::UnknownSubresource { subresource } => format!("There is no subresource {}", backticked(subresource)),
            Self::UnknownVerb { verb } => format!("There is no verb {}", backticked(verb)),
        };
        match correction {
            Some(correction) => format!("{cause}, so this allows nothing. Write {}.", backticked(correction)),
            None => format!("{cause}, so this allows nothing."),
        }
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    let spell_checker = SpellChecker::new(analysis);
    let mut findings = Vec::new();
    for marker in &analysis.markers {
        let Ok(mut grant) = marker.grant.clone() else { continue };
        for mistake in spell_checker.correct(&mut grant) {
            findings.push(report(marker, &mistake));
        }
    }
    findings
}

fn report(marker: &RbacMarker, mistake: &Mistake) -> Finding {
    let correction = mistake.correction.as_deref().map(quote_if_empty);
    let span = mistake.span.unwrap_or(marker.syntax.span);
    let mut finding = Finding::new(marker.file, RULE.diagnostic(span, mistake.fault.message(correction)));

    let (Some(item_span), Some(correction)) = (mistake.span, correction) else {
        return finding;
    };
    // Between braces, semicolons do not separate items.
    let may_be_list_in_braces = correction.contains(';') && marker.syntax.text.contains('{');
    if !may_be_list_in_braces {
        let title = format!("Write {}", backticked(correction));
        finding.add_fix(&title, Applicability::Sure, vec![Edit::replace(item_span, correction)]);
    }
    finding
}
