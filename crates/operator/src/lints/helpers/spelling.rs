//! Checks the groups, resources and verbs of an RBAC marker against those that exist, and corrects them.

use std::collections::{BTreeMap, BTreeSet};

use manifix_check::spelling::{similar_names, typo_distance};
use manifix_crdgen::plural;
use manifix_diagnostic::Span;

use crate::analysis::Analysis;
use crate::api_names::{regular_plural, without_subresource};
use crate::markers::{Grant, Item, VERBS, quote_if_empty};

/// How far apart two names may be for one to count as a typo of the other. Names that are further apart, such as `pods`
/// and `podtemplates`, may both be meant.
const MAX_TYPO_DISTANCE: usize = 2;

/// The verbs that the server checks for a few resources, beside the usual ones.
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
/// The subresources that a misspelt one is compared with.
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
/// Subresources of Namespaces and Nodes, which would otherwise look like typos of commoner ones.
const RARE_SUBRESOURCES: &[&str] = &["finalize", "stats", "statusz"];
/// The group and the name of each resource that a role can name though it has no kind.
const RESOURCES_WITHOUT_KIND: &[(&str, &str)] = &[
    ("", "users"),
    ("", "groups"),
    ("authentication.k8s.io", "userextras"),
    ("authentication.k8s.io", "uids"),
    ("certificates.k8s.io", "signers"),
];
/// Short names, which kubectl takes and roles do not, and the resources that they stand for.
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

/// What is wrong with a marker. The lint `rbac_unknown_resource` words it.
pub(crate) enum Fault {
    /// Such as `verbs="get;list"`, which is one verb.
    QuotedList {
        argument: Argument,
        text: String,
    },
    NoGroup,
    UnknownGroup {
        group: String,
    },
    /// All of the marker's resources are in another group.
    WrongGroup {
        group: String,
        resources: Vec<String>,
    },
    ResourceNotInGroup {
        group: String,
        resource: String,
        actual_group: Option<String>,
    },
    /// It resembles a resource that the code declares or uses.
    UnknownCustomResource {
        resource: String,
    },
    CapitalsInResource,
    UnknownSubresource {
        subresource: String,
    },
    UnknownVerb {
        verb: String,
    },
}

#[derive(Clone, Copy)]
pub(crate) enum Argument {
    Groups,
    Resources,
    Verbs,
}

pub(crate) struct Mistake {
    pub(crate) fault: Fault,
    /// The item at fault, if it can be found in the marker.
    pub(crate) span: Option<Span>,
    /// What was meant, if that is clear.
    pub(crate) correction: Option<String>,
}

impl Mistake {
    fn new(fault: Fault, item: &Item, correction: Option<&str>) -> Self {
        Self {
            fault,
            span: item.span,
            correction: correction.map(String::from),
        }
    }

    fn apply_to(&self, item: &mut Item) {
        if let Some(correction) = &self.correction {
            item.text.clone_from(correction);
        }
    }
}

pub(crate) struct SpellChecker<'a> {
    /// All resources of each built-in group.
    built_in: BTreeMap<&'a str, BTreeSet<String>>,
    /// The custom resources that the code declares or uses. Their groups may have others.
    custom: BTreeSet<CustomResource<'a>>,
    /// Every resource that a marker names.
    named_in_markers: BTreeSet<&'a str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CustomResource<'a> {
    /// `None` if the given files do not tell.
    group: Option<&'a str>,
    plural: &'a str,
}

impl<'a> SpellChecker<'a> {
    pub(crate) fn new(analysis: &'a Analysis) -> Self {
        let mut built_in: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for kind in analysis.built_in_kinds() {
            built_in
                .entry(kind.group())
                .or_default()
                .insert(regular_plural(&kind.name));
        }
        for &(group, resource) in RESOURCES_WITHOUT_KIND {
            built_in.entry(group).or_default().insert(resource.to_owned());
        }

        let mut custom = BTreeSet::new();
        let mut add_if_custom = |group: Option<&'a str>, plural: &'a str| {
            if group.is_none_or(|group| !built_in.contains_key(group)) {
                custom.insert(CustomResource { group, plural });
            }
        };
        for kind in &analysis.kinds {
            add_if_custom(kind.group.as_deref(), &kind.plural);
        }
        for request in &analysis.requests {
            add_if_custom(request.resource.group.as_deref(), &request.resource.plural);
        }

        let marker_resources = analysis.grants().flat_map(|grant| &grant.resources);
        Self {
            built_in,
            custom,
            named_in_markers: marker_resources.map(|item| item.text.as_str()).collect(),
        }
    }

    /// Corrects each item whose meaning is clear, and returns all mistakes, corrected or not.
    ///
    /// Groups come first, because resources and verbs are checked against the corrected groups.
    pub(crate) fn correct(&self, grant: &mut Grant) -> Vec<Mistake> {
        let mut mistakes = split_quoted_lists(&mut grant.groups, Argument::Groups);
        mistakes.extend(split_quoted_lists(&mut grant.resources, Argument::Resources));
        mistakes.extend(split_quoted_lists(&mut grant.verbs, Argument::Verbs));

        for index in 0..grant.groups.len() {
            if let Some(mistake) = self.check_group(&grant.groups[index], grant) {
                mistake.apply_to(&mut grant.groups[index]);
                mistakes.push(mistake);
            }
        }

        let groups: Vec<&str> = grant.groups.iter().map(Item::as_api_group).collect();
        for item in &mut grant.resources {
            if let Some(mistake) = self.check_resource(item, &groups) {
                mistake.apply_to(item);
                mistakes.push(mistake);
            }
        }

        // A URL takes the verbs of HTTP.
        if grant.urls.is_empty() {
            for item in &mut grant.verbs {
                if let Some(mistake) = self.check_verb(item, &groups) {
                    mistake.apply_to(item);
                    mistakes.push(mistake);
                }
            }
        }

        if groups.is_empty() && !grant.resources.is_empty() {
            mistakes.push(Mistake {
                fault: Fault::NoGroup,
                span: None,
                correction: None,
            });
            // Any group may have been meant.
            grant.groups.push(Item::without_span("*"));
        }
        mistakes
    }

    fn are_all_built_in(&self, groups: &[&str]) -> bool {
        groups.iter().all(|group| self.built_in.contains_key(group))
    }

    fn group_has(&self, group: &str, resource: &str) -> bool {
        let as_custom = CustomResource {
            group: Some(group),
            plural: resource,
        };
        self.built_in
            .get(group)
            .is_some_and(|resources| resources.contains(resource))
            || self.custom.contains(&as_custom)
    }

    /// The groups that are known to have every one of `resources`, in alphabetical order.
    fn groups_with(&self, resources: &[&str]) -> Vec<&'a str> {
        if resources.is_empty() {
            return Vec::new();
        }
        let mut groups: BTreeSet<&str> = self.built_in.keys().copied().collect();
        groups.extend(self.custom.iter().filter_map(|custom| custom.group));
        // It is long gone, so it is never the one to suggest.
        groups.remove("extensions");
        groups.retain(|group| resources.iter().all(|resource| self.group_has(group, resource)));
        groups.into_iter().collect()
    }

    fn check_group(&self, item: &Item, grant: &Grant) -> Option<Mistake> {
        let group = item.as_api_group();
        if group == "*" || self.custom.iter().any(|custom| custom.group == Some(group)) {
            return None;
        }
        let resources: Vec<&str> = grant
            .resources
            .iter()
            .map(|item| without_subresource(&item.text))
            .collect();
        let candidates = self.groups_with(&resources);

        if self.built_in.contains_key(group) {
            let is_only_group = grant.groups.len() == 1;
            if !is_only_group || resources.iter().any(|resource| self.group_has(group, resource)) {
                return None;
            }
            let actual_group = candidates.first()?;
            let fault = Fault::WrongGroup {
                group: group.to_owned(),
                resources: resources.into_iter().map(String::from).collect(),
            };
            return Some(Mistake::new(fault, item, Some(actual_group)));
        }

        let fault = Fault::UnknownGroup {
            group: group.to_owned(),
        };
        // `apps` for `Apps/v1`.
        let normalized = group.split('/').next().unwrap_or_default().to_lowercase();
        let is_domain = normalized.contains('.');
        if is_domain && normalized == group {
            // It may be anybody's group, unless it nearly is one that has these resources.
            let is_similar =
                |candidate: &&str| is_typo(group, candidate) || group.strip_suffix(".k8s.io") == Some(candidate);
            let similar = candidates.into_iter().find(is_similar)?;
            return Some(Mistake::new(fault, item, Some(similar)));
        }

        let built_in_groups = self.built_in.keys().copied().chain(["core"]);
        let most_similar = most_similar(&normalized, built_in_groups);
        let correction = match most_similar {
            Some(similar) if candidates.contains(&similar) => Some(similar),
            _ if is_domain => Some(normalized.as_str()),
            _ => candidates.first().copied().or(most_similar),
        };
        Some(Mistake::new(fault, item, correction))
    }

    fn check_resource(&self, item: &Item, groups: &[&str]) -> Option<Mistake> {
        if let Some(mistake) = self.check_resource_name(item, groups) {
            return Some(mistake);
        }
        let (name, subresource) = item.text.split_once('/')?;
        let meant = correct_subresource(subresource)?;
        let fault = Fault::UnknownSubresource {
            subresource: subresource.to_owned(),
        };
        Some(Mistake::new(fault, item, Some(&format!("{name}/{meant}"))))
    }

    /// Checks the `pods` of `pods/log`.
    fn check_resource_name(&self, item: &Item, groups: &[&str]) -> Option<Mistake> {
        let name = without_subresource(&item.text);
        let knows_all_resources = !groups.is_empty() && self.are_all_built_in(groups);
        let mut known = self.built_in_resources(groups);
        if !knows_all_resources {
            known.extend(self.custom_resources(groups));
        }
        if name == "*" || known.contains(&name) {
            return None;
        }
        let correction = resource_meant_by(name, &known).map(|meant| with_resource_name(&item.text, meant));

        if knows_all_resources {
            let actual_group = self.groups_with(&[name]).first().copied();
            // If the resource exists in another group, it is not misspelt.
            let correction = if actual_group.is_some() { None } else { correction };
            let fault = Fault::ResourceNotInGroup {
                group: groups[0].to_owned(),
                resource: name.to_owned(),
                actual_group: actual_group.map(String::from),
            };
            return Some(Mistake::new(fault, item, correction.as_deref()));
        }

        // It may belong to an external kind. It is a typo only if no marker names the resource that it resembles.
        if let Some(correction) = correction
            && !self.named_in_markers.contains(correction.as_str())
        {
            let fault = Fault::UnknownCustomResource {
                resource: name.to_owned(),
            };
            return Some(Mistake::new(fault, item, Some(&correction)));
        }

        let lowercase = name.to_lowercase();
        if lowercase == name {
            return None;
        }
        let correction = with_resource_name(&item.text, &plural(&lowercase));
        Some(Mistake::new(Fault::CapitalsInResource, item, Some(&correction)))
    }

    fn built_in_resources(&self, groups: &[&str]) -> Vec<&str> {
        let resources_by_group = groups.iter().filter_map(|&group| self.built_in.get(group));
        resources_by_group.flatten().map(String::as_str).collect()
    }

    /// The custom resources that are in one of `groups`, or whose group is unknown.
    fn custom_resources(&self, groups: &[&str]) -> Vec<&'a str> {
        self.custom
            .iter()
            .filter(|custom| custom.group.is_none_or(|group| groups.contains(&group)))
            .map(|custom| custom.plural)
            .collect()
    }

    fn check_verb(&self, item: &Item, groups: &[&str]) -> Option<Mistake> {
        let verb = item.text.as_str();
        // A colon is part of verbs such as `impersonate:user-info`.
        if verb == "*" || verb.contains(':') || VERBS.contains(&verb) || SPECIAL_VERBS.contains(&verb) {
            return None;
        }
        let correction = match verb.to_lowercase().as_str() {
            "read" => Some("get"),
            "post" => Some("create"),
            "put" => Some("update"),
            "apply" => Some("patch"),
            "remove" => Some("delete"),
            "deleteallof" => Some("deletecollection"),
            _ => correct_typo(verb, VERBS.iter().chain(SPECIAL_VERBS).copied()),
        };
        // The server of another group may check verbs of its own.
        if correction.is_none() && !self.are_all_built_in(groups) {
            return None;
        }
        let fault = Fault::UnknownVerb { verb: verb.to_owned() };
        Some(Mistake::new(fault, item, correction))
    }
}

/// Replaces each item that is a whole list between quotes, such as `"get;list"`, with the items of that list.
fn split_quoted_lists(items: &mut Vec<Item>, argument: Argument) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for item in std::mem::take(items) {
        if !item.text.contains([';', ',']) {
            items.push(item);
            continue;
        }
        let mut unquoted = Vec::new();
        for text in item.text.split_terminator([';', ',']).map(str::trim) {
            items.push(Item::without_span(text));
            unquoted.push(quote_if_empty(text));
        }
        let fault = Fault::QuotedList {
            argument,
            text: item.text.clone(),
        };
        mistakes.push(Mistake::new(fault, &item, Some(&unquoted.join(";"))));
    }
    mistakes
}

/// The one of `known` that `name` is the singular, the short name or a typo of.
fn resource_meant_by<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let lowercase = name.to_lowercase();
    let pluralized = plural(&lowercase);
    let is_meant = |resource: &&str| *resource == pluralized || SHORT_NAMES.contains(&(&lowercase, resource));
    let exact = known.iter().copied().find(is_meant);
    exact.or_else(|| correct_typo(name, known.iter().copied()))
}

/// `resource` with another name before its slash. A typo in its subresource is corrected too.
fn with_resource_name(resource: &str, name: &str) -> String {
    let Some((_, subresource)) = resource.split_once('/') else {
        return name.to_owned();
    };
    let subresource = correct_subresource(subresource).unwrap_or(subresource);
    format!("{name}/{subresource}")
}

/// `None` unless it is a typo.
fn correct_subresource(subresource: &str) -> Option<&'static str> {
    if SUBRESOURCES.contains(&subresource) || RARE_SUBRESOURCES.contains(&subresource) {
        return None;
    }
    correct_typo(subresource, SUBRESOURCES.iter().copied())
}

fn correct_typo<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    most_similar(written, choices).filter(|choice| is_typo(written, choice))
}

pub(crate) fn most_similar<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (_, choice) = *similar_names(written, choices).first()?;
    Some(choice)
}

pub(crate) fn is_typo(written: &str, meant: &str) -> bool {
    typo_distance(written, meant).is_some_and(|distance| distance <= MAX_TYPO_DISTANCE)
}
