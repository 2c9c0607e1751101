use std::collections::{BTreeMap, BTreeSet};

use manifix_check::spelling::{similar_names, typo_distance};
use manifix_crdgen::plural;

use super::prelude::*;
use crate::analysis::regular_plural;
use crate::rbac::{Grant, VERBS, Word, written};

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

/// Those that the server checks for a few resources, beside the usual ones.
const SPECIAL_VERBS: &[&str] = &[
    "use",
    "bind",
    "escalate",
    "impersonate",
    "approve",
    "sign",
    "attest",
    "proxy",
];
const SUBRESOURCES: &[&str] = &[
    "status",
    "finalizers",
    "scale",
    "log",
    "exec",
    "attach",
    "portforward",
    "proxy",
    "eviction",
    "binding",
    "resize",
    "ephemeralcontainers",
    "token",
    "approval",
];
/// Those of Namespaces and Nodes, which resemble commoner ones.
const RARE_SUBRESOURCES: &[&str] = &["finalize", "stats", "statusz"];
/// What roles name, though no kind has that plural.
const KINDLESS: &[(&str, &str)] = &[
    ("", "users"),
    ("", "groups"),
    ("authentication.k8s.io", "userextras"),
    ("authentication.k8s.io", "uids"),
    ("certificates.k8s.io", "signers"),
];
/// kubectl takes these, and roles do not.
const SHORT_NAMES: &[(&str, &str)] = &[
    ("cm", "configmaps"),
    ("deploy", "deployments"),
    ("ds", "daemonsets"),
    ("hpa", "horizontalpodautoscalers"),
    ("ns", "namespaces"),
    ("pdb", "poddisruptionbudgets"),
    ("pv", "persistentvolumes"),
    ("pvc", "persistentvolumeclaims"),
    ("sa", "serviceaccounts"),
    ("sts", "statefulsets"),
    ("svc", "services"),
];

pub(super) fn check(code: &Code) -> Vec<Finding> {
    let speller = Speller::new(code);
    let mut found = Vec::new();
    for marker in &code.markers {
        let Ok(grant) = &marker.grant else { continue };
        for Slip { span, message, meant } in speller.mend(&mut grant.clone()) {
            let diagnostic = RULE.diagnostic(span.unwrap_or(marker.marker.span), message);
            let title = format!("Write {}", backticked(meant.as_deref().unwrap_or_default()));
            // Between braces, semicolons do not separate.
            let meant = meant.filter(|it| !(it.contains(';') && marker.marker.text.contains('{')));
            let edit = span.zip(meant).map(|(at, it)| Edit::replace(at, it));
            found.push((marker.file, diagnostic.fix(title, true, edit)));
        }
    }
    found
}

pub(super) struct Slip {
    span: Option<Span>,
    message: String,
    /// As it is written in a marker.
    meant: Option<String>,
}

/// Of a wrong word, the fault and what was meant, if that is clear.
type Verdict = Option<(String, Option<String>)>;

pub(super) struct Speller<'a> {
    /// The resources of each built-in group.
    built_in: BTreeMap<&'a str, BTreeSet<String>>,
    /// The custom resources that the code declares or uses. Their groups may have more.
    custom: BTreeSet<(Option<&'a str>, &'a str)>,
    /// Every resource that a marker names.
    named: BTreeSet<&'a str>,
}

impl<'a> Speller<'a> {
    pub(super) fn new(code: &'a Code) -> Self {
        let mut built_in: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        let kinds = code
            .built_in_kinds()
            .map(|kind| (kind.group(), regular_plural(&kind.name)));
        for (group, resource) in kinds.chain(KINDLESS.iter().map(|&(group, resource)| (group, resource.into()))) {
            built_in.entry(group).or_default().insert(resource);
        }
        let declared = code
            .kinds
            .iter()
            .map(|kind| (kind.group.as_deref(), kind.plural.as_str()));
        let used = code
            .requests
            .iter()
            .map(|it| (it.resource.group.as_deref(), it.resource.plural.as_str()));
        let custom = declared
            .chain(used)
            .filter(|(group, _)| group.is_none_or(|it| !built_in.contains_key(it)))
            .collect();
        let grants = code.markers.iter().filter_map(|marker| marker.grant.as_ref().ok());
        let named = grants
            .flat_map(|grant| &grant.resources)
            .map(|word| word.text.as_str())
            .collect();
        Self {
            built_in,
            custom,
            named,
        }
    }

    /// Puts right each word whose meaning is clear, and lists all that were wrong.
    pub(super) fn mend(&self, grant: &mut Grant) -> Vec<Slip> {
        let lists = [
            (&mut grant.groups, "group"),
            (&mut grant.resources, "resource"),
            (&mut grant.verbs, "verb"),
        ];
        let mut slips: Vec<_> = lists
            .into_iter()
            .flat_map(|(words, noun)| separate(words, noun))
            .collect();
        let mut judge = |word: &mut Word, verdict: Verdict| {
            let Some((fault, meant)) = verdict else { return };
            let advice = meant
                .as_deref()
                .map(|it| format!(" Write {}.", backticked(it)))
                .unwrap_or_default();
            let message = format!("{fault}, so this allows nothing.{advice}");
            slips.push(Slip {
                span: word.span,
                message,
                meant: meant.as_deref().map(|it| written(it).into()),
            });
            word.text = meant.unwrap_or(word.text.clone());
        };
        let is_alone = grant.groups.len() == 1;
        for word in &mut grant.groups {
            judge(word, self.group(word.as_group(), &grant.resources, is_alone));
        }
        let groups: Vec<_> = grant.groups.iter().map(Word::as_group).collect();
        for word in &mut grant.resources {
            judge(word, self.resource(&word.text, &groups));
        }
        // A URL takes the verbs of HTTP, and another group's server may check verbs of its own.
        let is_closed = groups.iter().all(|group| self.built_in.contains_key(group));
        for word in grant.verbs.iter_mut().filter(|_| grant.urls.is_empty()) {
            judge(word, verb(&word.text, is_closed));
        }
        if groups.is_empty() && !grant.resources.is_empty() {
            let message = "This names no group, so the cluster refuses the role. The core group is `groups=\"\"`.";
            slips.push(Slip {
                span: None,
                message: message.into(),
                meant: None,
            });
            grant.groups.push(Word {
                text: "*".into(),
                span: None,
            });
        }
        slips
    }

    /// The groups that are known to have every one of the resources.
    fn homes(&self, resources: &[&str]) -> Vec<&'a str> {
        let has = |group: &str, resource: &str| {
            self.built_in.get(group).is_some_and(|all| all.contains(resource))
                || self.custom.contains(&(Some(group), resource))
        };
        let groups = self
            .built_in
            .keys()
            .copied()
            .chain(self.custom.iter().filter_map(|(group, _)| *group));
        let live: BTreeSet<_> = groups
            .filter(|group| *group != "extensions" && !resources.is_empty())
            .collect();
        live.into_iter()
            .filter(|group| resources.iter().all(|resource| has(group, resource)))
            .collect()
    }

    fn group(&self, group: &str, resources: &[Word], is_alone: bool) -> Verdict {
        let bases: Vec<_> = resources.iter().map(|word| base(&word.text)).collect();
        let homes = self.homes(&bases);
        let unknown = |meant: Option<&str>| {
            Some((
                format!("There is no API group {}", backticked(group)),
                meant.map(String::from),
            ))
        };
        if group == "*" || self.custom.iter().any(|(known, _)| *known == Some(group)) {
            return None;
        }
        if let Some(own) = self.built_in.get(group) {
            let is_elsewhere = is_alone && !bases.iter().any(|it| own.contains(*it));
            let home = homes.first().filter(|_| is_elsewhere)?;
            return Some((
                format!("{} has no {}", group_name(group), list(bases, "or")),
                Some(home.to_string()),
            ));
        }
        let bare = group.split('/').next().unwrap_or_default().to_lowercase();
        if bare == group && group.contains('.') {
            // It may be anybody's, unless it is nearly the group that has these resources.
            let is_like = |home: &&str| is_typo(group, home) || group.strip_suffix(".k8s.io") == Some(home);
            return unknown(Some(homes.into_iter().find(is_like)?));
        }
        let spelt = similar_names(&bare, self.built_in.keys().copied().chain(["core"]))
            .first()
            .map(|(_, it)| *it);
        let preferred = homes.iter().copied().find(|home| Some(*home) == spelt);
        let custom = Some(bare.as_str()).filter(|it| it.contains('.'));
        unknown(preferred.or(custom).or(homes.first().copied()).or(spelt))
    }

    fn resource(&self, text: &str, groups: &[&str]) -> Verdict {
        let (name, subresource) = text.split_at(base(text).len());
        let subresource = subresource.strip_prefix('/');
        let respelt = subresource
            .filter(|it| !SUBRESOURCES.contains(it) && !RARE_SUBRESOURCES.contains(it))
            .and_then(|it| typo_of(it, SUBRESOURCES.iter().copied()));
        let whole = |name: &str| Vec::from_iter([Some(name), respelt.or(subresource)].into_iter().flatten()).join("/");

        let own = groups
            .iter()
            .filter_map(|group| self.built_in.get(group))
            .flatten()
            .map(String::as_str);
        let is_closed = !groups.is_empty() && groups.iter().all(|group| self.built_in.contains_key(group));
        let custom = self
            .custom
            .iter()
            .filter(|(group, _)| !is_closed && group.is_none_or(|it| groups.contains(&it)));
        let known: Vec<_> = own.chain(custom.map(|(_, resource)| *resource)).collect();
        if name != "*" && !known.contains(&name) {
            let lower = name.to_lowercase();
            let short = SHORT_NAMES
                .iter()
                .find(|(short, _)| *short == lower)
                .map(|(_, long)| *long);
            let pluralized = plural(&lower);
            let meant = known.iter().copied().find(|it| *it == pluralized || Some(*it) == short);
            let meant = meant.or_else(|| typo_of(name, known.iter().copied())).map(whole);
            if is_closed {
                let elsewhere = self
                    .homes(&[name])
                    .first()
                    .map(|home| format!(" (it is in {})", backticked(home)));
                let fault = format!("{} has no resource {}", group_name(groups[0]), backticked(name));
                return Some((
                    fault + elsewhere.as_deref().unwrap_or_default(),
                    meant.filter(|_| elsewhere.is_none()),
                ));
            }
            // It may be a kind that is not shown, unless the one that it resembles goes without.
            if let Some(meant) = meant.filter(|it| !self.named.contains(it.as_str())) {
                return Some((
                    format!("No kind in this code has the resource {}", backticked(name)),
                    Some(meant),
                ));
            }
            if lower != name {
                return Some((
                    "The name of a resource has no capitals".into(),
                    Some(whole(&pluralized)),
                ));
            }
        }
        respelt.map(|_| {
            (
                format!(
                    "There is no subresource {}",
                    backticked(subresource.unwrap_or_default())
                ),
                Some(whole(name)),
            )
        })
    }
}

/// Makes several words of each one that is a list in quotes.
fn separate(words: &mut Vec<Word>, noun: &str) -> Vec<Slip> {
    let mut slips = Vec::new();
    for word in std::mem::take(words) {
        if !word.text.contains([';', ',']) {
            words.push(word);
            continue;
        }
        let items = word.text.split_terminator([';', ',']).map(str::trim);
        let meant = Vec::from_iter(items.clone().map(written)).join(";");
        let message = format!(
            "Quotes make one {noun} of {}, so this allows nothing. Write {}.",
            backticked(&word.text),
            backticked(&meant)
        );
        slips.push(Slip {
            span: word.span,
            message,
            meant: Some(meant),
        });
        words.extend(items.map(|item| Word {
            text: item.into(),
            span: None,
        }));
    }
    slips
}

fn verb(text: &str, is_closed: bool) -> Verdict {
    let known = || VERBS.iter().chain(SPECIAL_VERBS).copied();
    // Such as `impersonate:user-info`.
    if text == "*" || text.contains(':') || known().any(|verb| verb == text) {
        return None;
    }
    let meant = match text.to_lowercase().as_str() {
        "read" => Some("get"),
        "post" => Some("create"),
        "put" => Some("update"),
        "apply" => Some("patch"),
        "remove" => Some("delete"),
        "deleteallof" => Some("deletecollection"),
        _ => typo_of(text, known()),
    };
    (is_closed || meant.is_some()).then(|| {
        (
            format!("There is no verb {}", backticked(text)),
            meant.map(String::from),
        )
    })
}

/// `pods` for `pods/log`.
fn base(resource: &str) -> &str {
    resource.split('/').next().unwrap_or_default()
}

fn group_name(group: &str) -> String {
    if group.is_empty() {
        "The core group".into()
    } else {
        format!("The group {}", backticked(group))
    }
}

/// Stricter than `slip`, to which `pods` is near `podtemplates`.
pub(super) fn is_typo(written: &str, meant: &str) -> bool {
    typo_distance(written, meant).is_some_and(|distance| distance <= 2)
}

fn typo_of<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    similar_names(written, choices)
        .first()
        .map(|(_, choice)| *choice)
        .filter(|choice| is_typo(written, choice))
}
