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

const SPOKE_METHODS: [&str; 2] = ["ConvertTo", "ConvertFrom"];

pub(super) fn check(code: &Code) -> Vec<Finding> {
    // controller-runtime also takes a converter that is no method of the types.
    if code.has_unread_files() || code.bodies.iter().any(|body| body.members.contains(&"WithConverter")) {
        return Vec::new();
    }
    let mut by_kind: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let is_in_crd = |kind: &&CustomKind| is_version(kind.version) && !kind.has_marker("kubebuilder:skipversion");
    for kind in code.kinds.iter().filter(is_in_crd) {
        by_kind.entry((&kind.group, kind.name.name)).or_default().push(kind);
    }
    by_kind
        .values()
        .filter(|versions| need_conversion(code, versions))
        .flat_map(|it| judge(code, it))
        .collect()
}

fn is_stored(kind: &CustomKind) -> bool {
    kind.has_marker("kubebuilder:storageversion")
}

fn need_conversion<'a>(code: &Code<'a>, versions: &[&CustomKind<'a>]) -> bool {
    let in_use = versions
        .iter()
        .filter(|kind| is_stored(kind) || !kind.has_marker("kubebuilder:unservedversion"));
    let in_use: Vec<_> = in_use.collect();
    in_use
        .windows(2)
        .any(|pair| pair[0].version != pair[1].version && code.differ_as_json(pair[0].name, pair[1].name))
}

fn judge<'a>(code: &Code<'a>, versions: &[&CustomKind<'a>]) -> Vec<Finding> {
    let lacking = |kind: &CustomKind<'a>| {
        SPOKE_METHODS
            .into_iter()
            .filter(|method| code.method(kind.name, method).is_none())
            .collect::<Vec<_>>()
    };
    let finding = |kind: &CustomKind, fault: String| {
        let names = list(versions.iter().map(|kind| kind.version), "and");
        let message = format!(
            "{} differs between {names}, but in these files {fault}.",
            backticked(kind.name.name)
        );
        RULE.diagnostic(code.file(kind.file).token_span(kind.declared.spec.name.pos), message)
    };
    let hubs: Vec<_> = versions
        .iter()
        .filter(|kind| code.method(kind.name, "Hub").is_some())
        .collect();
    match hubs.as_slice() {
        [] => {
            let likeliest = versions
                .iter()
                .min_by_key(|kind| (lacking(kind).is_empty(), !is_stored(kind)));
            let hub = likeliest.unwrap_or(&versions[0]);
            let fault =
                "no version has a `Hub` method. Give it to one, and `ConvertTo` and `ConvertFrom` to the others";
            let text = code.file(hub.file).text();
            let method = format!(
                "\n// Hub makes this the version that every other converts to and from.\nfunc (*{}) Hub() {{}}\n",
                hub.name.name
            );
            let gap = if text.ends_with('\n') { "" } else { "\n" };
            let edit = Edit::insert(text.len(), [gap, &method].concat().replace('\n', lines::ending(text)));
            vec![(
                hub.file,
                finding(hub, fault.into()).fix(format!("Make {} the hub", backticked(hub.version)), false, [edit]),
            )]
        }
        [hub] => {
            let spokes = versions
                .iter()
                .filter(|kind| kind.name != hub.name && !lacking(kind).is_empty());
            let fault = |kind: &CustomKind<'a>| {
                format!(
                    "{} has no {} to reach the hub, {}",
                    backticked(kind.version),
                    list(lacking(kind), "or"),
                    backticked(hub.version)
                )
            };
            spokes.map(|kind| (kind.file, finding(kind, fault(kind)))).collect()
        }
        [.., last] => {
            let fault = format!(
                "{} each have a `Hub` method. Only one may",
                list(hubs.iter().map(|it| it.version), "and")
            );
            vec![(last.file, finding(last, fault))]
        }
    }
}
