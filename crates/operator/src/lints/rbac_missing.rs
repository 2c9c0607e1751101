use std::collections::BTreeMap;

use super::helpers::placement::insert_above_declaration;
use super::helpers::spelling::SpellChecker;
use super::prelude::*;
use crate::analysis::{Request, Resource};
use crate::api_names::without_subresource;
use crate::markers::{Grant, Item, RbacMarker, VERBS, quote_if_empty};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::RbacMissing,
    severity: Severity::Warning,
    explanation: "The code makes a request that no RBAC marker allows. It works under your own kubeconfig, and \
        fails once deployed. The manager's client reads from a cache, which it fills by listing and \
        watching, so a `Get` needs `list` and `watch` too; so do `For`, `Owns` and `Watches`. Code with \
        no RBAC marker at all is not checked.",
    bad: r#"// +kubebuilder:rbac:groups="",resources=services,verbs=get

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

enum Fault<'a> {
    NoMarkers,
    NotAllowed {
        verbs: &'a [&'a str],
        target: &'a str,
        group: Option<&'a str>,
        /// The call itself neither lists nor watches, but the cache that it reads from does.
        is_due_to_cache: bool,
    },
}

impl Fault<'_> {
    fn message(&self) -> String {
        match *self {
            Self::NoMarkers => {
                "Permissions are not checked, because this code has no `+kubebuilder:rbac` marker.".into()
            }
            Self::NotAllowed {
                verbs,
                target,
                group,
                is_due_to_cache,
            } => {
                let verbs = list(verbs.iter().copied(), "or");
                let in_group = match group {
                    Some(group) => format!(" in the group {}", backticked(group)),
                    None => String::new(),
                };
                let mut message = format!(
                    "No RBAC marker here allows {verbs} on {}{in_group}.",
                    backticked(target)
                );
                if is_due_to_cache {
                    message += " The manager's client reads from a cache, which lists and watches.";
                }
                message
            }
        }
    }
}

/// A marker, and what it would allow if it were spelt and placed correctly. Other lints report those mistakes.
struct CorrectedMarker<'a> {
    original: &'a RbacMarker<'a>,
    grant: Grant,
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    if analysis.has_syntax_errors() || analysis.markers.iter().any(|marker| marker.grant.is_err()) {
        return Vec::new();
    }
    let requests = requests_under_role(analysis);
    if analysis.markers.is_empty() {
        return match requests.first() {
            Some(first) => vec![Finding::not_checked(first.file, first.span, Fault::NoMarkers.message())],
            None => Vec::new(),
        };
    }

    let mut requests_by_target: BTreeMap<_, Vec<&Request>> = BTreeMap::new();
    for request in requests {
        if !request.has_unknown_subresource() {
            let key = (&request.resource.group, request.target());
            requests_by_target.entry(key).or_default().push(request);
        }
    }
    let markers = corrected_markers(analysis);
    requests_by_target
        .values()
        .filter_map(|requests| check_target(analysis, &markers, requests))
        .collect()
}

/// The role is for the operator as controller-gen loads it. A marker that was added to another file would not count.
fn requests_under_role<'a>(analysis: &'a Analysis) -> Vec<&'a Request<'a>> {
    let packages = analysis.operator_packages();
    let is_under_role = |file| packages.contains(&analysis.package_of(file)) && analysis.file(file).is_loaded();
    analysis
        .requests
        .iter()
        .filter(|request| is_under_role(request.file))
        .collect()
}

fn corrected_markers<'a>(analysis: &'a Analysis) -> Vec<CorrectedMarker<'a>> {
    let spell_checker = SpellChecker::new(analysis);
    let mut markers = Vec::new();
    for original in &analysis.markers {
        let Ok(mut grant) = original.grant.clone() else {
            continue;
        };
        spell_checker.correct(&mut grant);
        markers.push(CorrectedMarker { original, grant });
    }
    markers
}

/// Makes one finding for all the requests to one resource or subresource.
fn check_target(analysis: &Analysis, markers: &[CorrectedMarker], requests: &[&Request]) -> Option<Finding> {
    let resource = &requests[0].resource;
    let target = requests[0].target();
    let is_its_group = |group: &str| match &resource.group {
        Some(own) => own == group,
        // A custom kind whose group is unknown may be in any custom group.
        None => !analysis.is_built_in_group(group),
    };
    let group_markers: Vec<&CorrectedMarker> = markers
        .iter()
        .filter(|marker| {
            marker
                .grant
                .api_groups()
                .any(|group| group == "*" || is_its_group(group))
        })
        .collect();
    let mut target_markers = group_markers.clone();
    target_markers.retain(|marker| marker.grant.covers(&target));

    let missing_verbs = missing_verbs(requests, &target_markers);
    let is_denied = |request: &&Request| request.verbs.iter().any(|verb| missing_verbs.contains(verb));
    let request = requests.iter().copied().find(is_denied)?;

    let resource_marker = group_markers
        .iter()
        .find(|marker| marker.grant.covers(&resource.plural));
    if resource_marker.is_none() && may_be_granted_under_other_plural(analysis, resource, &group_markers) {
        return None;
    }
    let mut group = resource.group.as_deref();
    if group.is_none()
        && let Some(marker) = resource_marker
    {
        group = marker
            .grant
            .api_groups()
            .find(|&group| group != "*" && is_its_group(group));
    }

    let lacks_cache_verb = missing_verbs.contains(&"list") || missing_verbs.contains(&"watch");
    let fault = Fault::NotAllowed {
        verbs: &missing_verbs,
        target: &target,
        group,
        is_due_to_cache: request.is_cached && callee(request.call) != "List" && lacks_cache_verb,
    };
    let mut finding = Finding::new(request.file, RULE.diagnostic(request.span, fault.message()));

    let edit = extend_marker(request.file, &target_markers, &missing_verbs)
        .or_else(|| add_marker(analysis, request, group?, &missing_verbs));
    if let Some(edit) = edit {
        let title = format!("Allow {} on {}", list(missing_verbs, "and"), backticked(&target));
        finding.add_fix(&title, Applicability::Sure, vec![edit]);
    }
    Some(finding)
}

/// The verbs that one of `requests` needs and none of `markers` allows, in their usual order.
fn missing_verbs(requests: &[&Request], markers: &[&CorrectedMarker]) -> Vec<&'static str> {
    let is_missing = |verb: &&str| {
        let is_needed = requests.iter().any(|request| request.verbs.contains(verb));
        is_needed && !markers.iter().any(|marker| marker.grant.allows(verb))
    };
    VERBS.into_iter().filter(is_missing).collect()
}

/// The plural of an external custom kind is only a guess, because its declaration can choose any. So a marker may be
/// for that kind if its resource resembles the kind, and is not that of any request.
fn may_be_granted_under_other_plural(analysis: &Analysis, resource: &Resource, markers: &[&CorrectedMarker]) -> bool {
    let is_plural_guessed = resource.group.is_none() && resource.local_kind.is_none();
    if !is_plural_guessed {
        return false;
    }
    let kind = resource.kind.to_lowercase();
    let mut granted = markers.iter().flat_map(|marker| &marker.grant.resources);
    granted.any(|item| {
        let plural = without_subresource(&item.text);
        let resembles_kind = plural.contains(&kind) || kind.contains(plural.trim_end_matches('s'));
        resembles_kind
            && !analysis
                .requests
                .iter()
                .any(|request| request.resource.plural == plural)
    })
}

/// Adds `verbs` to a marker in `file` that is about this one target alone.
fn extend_marker(file: usize, target_markers: &[&CorrectedMarker], verbs: &[&str]) -> Option<Edit> {
    let is_single_name = |items: &[Item]| matches!(items, [only] if !only.text.contains('*'));
    for CorrectedMarker { original, grant } in target_markers {
        let is_for_target_alone =
            is_single_name(&grant.groups) && is_single_name(&grant.resources) && grant.resource_names.is_empty();
        // Between braces, semicolons do not separate items.
        let has_braces = original.syntax.text.contains('{');
        if original.file != file || !is_for_target_alone || has_braces {
            continue;
        }
        if let Some(last_verb) = grant.verbs.last().and_then(|verb| verb.span) {
            return Some(Edit::insert(last_verb.end, format!(";{}", verbs.join(";"))));
        }
    }
    None
}

/// Adds a marker below the last one of the request's file, or else above the function that makes the request.
fn add_marker(analysis: &Analysis, request: &Request, group: &str, verbs: &[&str]) -> Option<Edit> {
    let target = request.target();
    if needs_escaping(group) || needs_escaping(&target) {
        return None;
    }
    let group = quote_if_empty(group);
    let verbs = verbs.join(";");
    let comment = format!("// +kubebuilder:rbac:groups={group},resources={target},verbs={verbs}");

    let file = analysis.file(request.file);
    let last_marker = analysis
        .markers
        .iter()
        .rfind(|marker| marker.file == request.file && marker.takes_effect());
    match last_marker {
        Some(last_marker) => {
            let line_break = lines::ending(file.text());
            Some(Edit::insert(
                last_marker.syntax.comment.end,
                format!("{line_break}{comment}"),
            ))
        }
        None => insert_above_declaration(file, request.span.start, &[&comment]),
    }
}

/// Whether a name, which may come from a string in the user's code, cannot go into a marker as it is.
fn needs_escaping(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'/');
    !name.bytes().all(is_plain)
}
