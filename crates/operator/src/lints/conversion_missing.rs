use std::collections::BTreeMap;

use manifix_go::is_version;

use super::prelude::*;
use crate::analysis::CustomKind;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::ConversionMissing,
    severity: Severity::Warning,
    explanation: "A kind is served in versions whose schemas differ, and the code cannot convert between them. One \
        version needs a `Hub` method, and every other `ConvertTo` and `ConvertFrom`. Without them a \
        request for another version than the stored one loses fields or, once the CRD names a webhook, \
        fails.",
    bad: r#"// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:storageversion
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Image string `json:"image"`
}

// +groupName=example.com
package v2

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Images []string `json:"images"`
}
"#,
    good: r#"// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:storageversion
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Image string `json:"image"`
}

func (*App) Hub() {}

// +groupName=example.com
package v2

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Images []string `json:"images"`
}

func (src *App) ConvertTo(hub conversion.Hub) error {
	dst := hub.(*v1.App)
	dst.ObjectMeta, dst.Image = src.ObjectMeta, strings.Join(src.Images, ",")
	return nil
}

func (dst *App) ConvertFrom(hub conversion.Hub) error {
	src := hub.(*v1.App)
	dst.ObjectMeta, dst.Images = src.ObjectMeta, strings.Split(src.Image, ",")
	return nil
}
"#,
};

/// What every version but the hub needs. controller-runtime calls those versions spokes.
const SPOKE_METHODS: [&str; 2] = ["ConvertTo", "ConvertFrom"];

enum Fault<'a> {
    NoHub,
    IncompleteSpoke {
        spoke: &'a str,
        missing_methods: Vec<&'a str>,
        hub: &'a str,
    },
    SeveralHubs {
        hubs: Vec<&'a str>,
    },
}

impl Fault<'_> {
    fn message(&self, kind: &str, versions: &[&str]) -> String {
        let problem = match self {
            Self::NoHub => {
                "no version has a `Hub` method. Give it to one, and `ConvertTo` and `ConvertFrom` to the others".into()
            }
            Self::IncompleteSpoke {
                spoke,
                missing_methods,
                hub,
            } => format!(
                "{} has no {} to reach the hub, {}",
                backticked(spoke),
                list(missing_methods.iter().copied(), "or"),
                backticked(hub)
            ),
            Self::SeveralHubs { hubs } => {
                format!(
                    "{} each have a `Hub` method. Only one may",
                    list(hubs.iter().copied(), "and")
                )
            }
        };
        let versions = list(versions.iter().copied(), "and");
        format!(
            "{} differs between {versions}, but in these files {problem}.",
            backticked(kind)
        )
    }
}

pub(super) fn check(analysis: &Analysis) -> Vec<Finding> {
    // controller-runtime also takes a converter that is not a method of the types.
    let has_converter = analysis.bodies.iter().any(|body| body.mentions("WithConverter"));
    if has_converter || analysis.has_syntax_errors() {
        return Vec::new();
    }
    let mut versions_by_kind: BTreeMap<_, Vec<&CustomKind>> = BTreeMap::new();
    for kind in &analysis.kinds {
        let is_in_crd = is_version(kind.version) && !kind.has_marker("kubebuilder:skipversion");
        if is_in_crd {
            versions_by_kind
                .entry((&kind.group, kind.name()))
                .or_default()
                .push(kind);
        }
    }
    let mut findings = Vec::new();
    for versions in versions_by_kind.values() {
        if need_conversion(analysis, versions) {
            findings.extend(check_versions(analysis, versions));
        }
    }
    findings
}

fn is_stored(kind: &CustomKind) -> bool {
    kind.has_marker("kubebuilder:storageversion")
}

/// Whether the versions that are served or stored differ in their JSON.
fn need_conversion<'a>(analysis: &Analysis<'a>, versions: &[&CustomKind<'a>]) -> bool {
    let mut in_use = versions.to_vec();
    in_use.retain(|kind| is_stored(kind) || !kind.has_marker("kubebuilder:unservedversion"));
    in_use
        .windows(2)
        .any(|pair| pair[0].version != pair[1].version && analysis.differ_as_json(pair[0].type_name, pair[1].type_name))
}

fn check_versions<'a>(analysis: &Analysis<'a>, versions: &[&CustomKind<'a>]) -> Vec<Finding> {
    let report = |kind: &CustomKind, fault: Fault| {
        let message = fault.message(kind.name(), &version_names(versions));
        Finding::new(kind.file, RULE.diagnostic(kind.name_span, message))
    };
    let mut hubs = versions.to_vec();
    hubs.retain(|kind| analysis.has_method(kind.type_name, "Hub"));

    match hubs[..] {
        [] => {
            let hub = likeliest_hub(analysis, versions);
            let mut finding = report(hub, Fault::NoHub);
            let title = format!("Make {} the hub", backticked(hub.version));
            finding.add_fix(&title, Applicability::Maybe, vec![append_hub_method(analysis, hub)]);
            vec![finding]
        }
        [hub] => {
            let mut findings = Vec::new();
            for spoke in versions.iter().filter(|kind| kind.type_name != hub.type_name) {
                let missing_methods = missing_spoke_methods(analysis, spoke);
                if !missing_methods.is_empty() {
                    let fault = Fault::IncompleteSpoke {
                        spoke: spoke.version,
                        missing_methods,
                        hub: hub.version,
                    };
                    findings.push(report(spoke, fault));
                }
            }
            findings
        }
        [.., last_hub] => {
            let hubs = version_names(&hubs);
            vec![report(last_hub, Fault::SeveralHubs { hubs })]
        }
    }
}

fn version_names<'a>(versions: &[&CustomKind<'a>]) -> Vec<&'a str> {
    versions.iter().map(|kind| kind.version).collect()
}

fn missing_spoke_methods<'a>(analysis: &Analysis<'a>, kind: &CustomKind<'a>) -> Vec<&'static str> {
    SPOKE_METHODS
        .into_iter()
        .filter(|method| !analysis.has_method(kind.type_name, method))
        .collect()
}

/// Prefers a version that is not already a spoke, and then the stored one.
fn likeliest_hub<'a, 'k>(analysis: &Analysis<'a>, versions: &[&'k CustomKind<'a>]) -> &'k CustomKind<'a> {
    let best = versions.iter().min_by_key(|kind| {
        let is_spoke = missing_spoke_methods(analysis, kind).is_empty();
        (is_spoke, !is_stored(kind))
    });
    best.expect("a kind has at least one version")
}

fn append_hub_method(analysis: &Analysis, hub: &CustomKind) -> Edit {
    let text = analysis.file(hub.file).text();
    let blank_line = if text.ends_with('\n') { "\n" } else { "\n\n" };
    let method = format!(
        "{blank_line}// Hub makes this the version that every other converts to and from.\nfunc (*{}) Hub() {{}}\n",
        hub.name()
    );
    Edit::insert(text.len(), method.replace('\n', lines::ending(text)))
}
