use std::collections::BTreeMap;

use manifix_go::File;

use super::not_checked;
use super::prelude::*;
use super::rbac_marker_ignored::free_standing;
use super::rbac_unknown_resource::Speller;
use crate::analysis::Request;
use crate::rbac::{Grant, RbacMarker, VERBS, Word, written};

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

/// A marker, and what it allows once its spelling and place are mended: those are other rules' findings.
type Meant<'a> = (&'a RbacMarker<'a>, Grant);

pub(super) fn check(code: &Code) -> Vec<Finding> {
    if code.has_unread_files() || code.markers.iter().any(|marker| marker.grant.is_err()) {
        return Vec::new();
    }
    let speller = Speller::new(code);
    let mut grants: Vec<Meant> = code
        .markers
        .iter()
        .filter_map(|it| Some((it, it.grant.clone().ok()?)))
        .collect();
    for (_, grant) in &mut grants {
        speller.mend(grant);
    }

    let packages = code.operator_packages();
    let file_of = |request: &Request| code.bodies[request.body].file;
    // The role is for the build that controller-gen sees, and a marker added to another file would not count.
    let is_under_role = |file| packages.contains(&code.package(file)) && code.file(file).is_loaded();
    let requests = code.requests.iter().filter(|request| is_under_role(file_of(request)));
    if grants.is_empty() {
        let message = "Permissions are not checked, because this code has no `+kubebuilder:rbac` marker.";
        return requests
            .take(1)
            .map(|request| (file_of(request), not_checked(request.span, message)))
            .collect();
    }
    let mut by_target: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for request in requests.filter(|request| request.subresource.as_deref() != Some("*")) {
        by_target
            .entry((&request.resource.group, target(request)))
            .or_default()
            .push(request);
    }
    by_target
        .values()
        .filter_map(|requests| judge(code, &grants, requests))
        .collect()
}

/// Such as `deployments/status`.
fn target(request: &Request) -> String {
    let plural = &request.resource.plural;
    request
        .subresource
        .as_ref()
        .map_or(plural.clone(), |subresource| format!("{plural}/{subresource}"))
}

/// One finding for all the requests to one target.
fn judge(code: &Code, grants: &[Meant], requests: &[&Request]) -> Option<Finding> {
    let (resource, target) = (&requests[0].resource, target(requests[0]));
    let fits = |group: &str| {
        resource
            .group
            .as_ref()
            .map_or_else(|| !code.is_built_in_group(group), |it| it == group)
    };
    let in_group = || {
        grants
            .iter()
            .filter(|(_, grant)| grant.groups().any(|group| group == "*" || fits(group)))
    };
    let covering: Vec<_> = in_group().filter(|(_, grant)| grant.covers(&target)).collect();
    let is_denied = |verb: &&str| !covering.iter().any(|(_, grant)| grant.allows(verb));
    let first = requests.iter().find(|request| request.verbs.iter().any(is_denied))?;
    let is_needed = |verb: &&str| requests.iter().any(|request| request.verbs.contains(verb));
    let verbs: Vec<_> = VERBS.into_iter().filter(is_needed).filter(is_denied).collect();

    let naming = in_group().find(|(_, grant)| grant.covers(&resource.plural));
    let is_guess = resource.group.is_none() && resource.declared.is_none() && naming.is_none();
    if is_guess
        && in_group()
            .flat_map(|(_, grant)| &grant.resources)
            .any(|it| may_rename(code, &it.text, resource.kind))
    {
        return None;
    }
    let named_group = naming.and_then(|(_, grant)| grant.groups().find(|group| *group != "*" && fits(group)));
    let group = resource.group.as_deref().or(named_group);

    let place = group
        .map(|group| format!(" in the group {}", backticked(group)))
        .unwrap_or_default();
    let mut message = format!(
        "No RBAC marker here allows {} on {}{place}.",
        list(verbs.clone(), "or"),
        backticked(&target)
    );
    if first.is_cached && callee(first.call) != "List" && verbs.iter().any(|verb| matches!(*verb, "list" | "watch")) {
        message += " The manager's client reads from a cache, which lists and watches.";
    }
    let file = code.bodies[first.body].file;
    let edit = extension(file, &covering, &verbs).or_else(|| {
        let group = written(group.filter(|group| is_bare(group) && is_bare(&target))?);
        let marker = format!(
            "// +kubebuilder:rbac:groups={group},resources={target},verbs={}",
            verbs.join(";")
        );
        addition(
            code.file(file),
            code.markers.iter().rfind(|it| it.file == file && it.is_read()),
            first.span,
            &marker,
        )
    });
    let title = format!("Allow {} on {}", list(verbs, "and"), backticked(&target));
    Some((file, RULE.diagnostic(first.span, message).fix(title, true, edit)))
}

/// Whether a name that comes from the user's strings can go into a marker as it is.
fn is_bare(name: &str) -> bool {
    name.bytes()
        .all(|c| c.is_ascii_alphanumeric() || matches!(c, b'.' | b'-' | b'/'))
}

/// Whether a marker's resource may be that of a kind whose declaration, which can choose any plural, is not shown.
fn may_rename(code: &Code, resource: &str, kind: &str) -> bool {
    let (resource, kind) = (resource.split('/').next().unwrap_or_default(), kind.to_lowercase());
    let is_taken = code.requests.iter().any(|request| request.resource.plural == resource);
    !is_taken && (resource.contains(&kind) || kind.contains(resource.trim_end_matches('s')))
}

/// Adds the verbs to a marker of the file that is about this target alone.
fn extension(file: usize, covering: &[&Meant], verbs: &[&str]) -> Option<Edit> {
    let last_verb = covering
        .iter()
        .filter(|(it, _)| it.file == file)
        .find_map(|(it, grant)| {
            let is_one = |words: &[Word]| matches!(words, [only] if !only.text.contains('*'));
            let is_plain = grant.resource_names.is_empty() && !it.marker.text.contains('{');
            grant
                .verbs
                .last()?
                .span
                .filter(|_| is_one(&grant.groups) && is_one(&grant.resources) && is_plain)
        })?;
    Some(Edit::insert(last_verb.end, format!(";{}", verbs.join(";"))))
}

/// Adds a marker below the file's last, or else above the function that needs it.
fn addition(file: &File, last: Option<&RbacMarker>, request: Span, marker: &str) -> Option<Edit> {
    match last {
        Some(last) => Some(Edit::insert(
            last.marker.comment.end,
            [lines::ending(file.text()), marker].concat(),
        )),
        None => free_standing(file, request.start, [marker].into_iter()),
    }
}
