use super::VOLUME;
use super::spec::is_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidVolume,
    severity: Severity::Error,
    explanation: "Each volume has a name of its own, of up to 63 lower-case letters, digits and `-`, and one source. \
        With no source it is an `emptyDir`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: settings
    configMap: {name: settings}
    secret: {secretName: keys}
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: settings
    configMap: {name: settings}
  - name: keys
    secret: {secretName: keys}
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
enum Fault {
    BadEphemeralClaimName { flaw: formats::Flaw },
    NamesEphemeralClaim,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::BadEphemeralClaimName { flaw } => {
                format!("{subject} is joined to the Pod's name to name a claim, which then {flaw}.")
            }
            Self::NamesEphemeralClaim => {
                format!("{subject} names the claim that is made for an ephemeral volume of this Pod.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Volume.name", |cx, name| _ = cx.format(name, formats::dns_label)),
    on("PodSpec.volumes", check_volumes),
    on("PodSpec.volumes[] ProjectedVolumeSource.sources[]", check_single_source),
    on("EphemeralVolumeSource", |cx, source| {
        _ = cx.require(source, "volumeClaimTemplate", &[])
    }),
];

fn check_volumes<'a>(cx: &mut Context<'a>, volumes: Node<'a>) {
    cx.unique_in(volumes, "name", "volume name");
    if !is_pod(cx) {
        return;
    }
    for volume in volumes.items() {
        if volume.get("ephemeral").is_some()
            && let Some(name) = volume.get("name")
        {
            check_ephemeral_claim_name(cx, volumes, name);
        }
    }
}

/// An ephemeral volume's claim is named after the Pod and the volume.
fn check_ephemeral_claim_name<'a>(cx: &mut Context<'a>, volumes: Node<'a>, volume_name: Node<'a>) {
    let pod_name = string_at(cx.root, "metadata.name");
    let claim_name = format!("{pod_name}-{}", volume_name.as_str().unwrap_or_default());
    if let Err(flaw) = formats::at_most(&claim_name, 253) {
        cx.report(volume_name, Fault::BadEphemeralClaimName { flaw });
    }
    for volume in volumes.items() {
        if let Some(reference) = volume.at("persistentVolumeClaim.claimName")
            && reference.as_str() == Some(&claim_name)
        {
            cx.report(reference, Fault::NamesEphemeralClaim);
        }
    }
}

fn check_single_source<'a>(cx: &mut Context<'a>, volume: Node<'a>) {
    // Every field but the name is a source, and is a map.
    let sources = volume
        .entries()
        .filter(|entry| entry.value.value() == Value::Map && is_source_enabled(cx, entry.name()));
    if sources.clone().count() < 2 {
        return;
    }
    // An unknown field has been reported already, and is not counted as a source.
    let known_sources = sources.filter(|entry| cx.is_error_free(entry.key));
    let fields: Vec<&str> = known_sources.map(|entry| entry.name()).collect();
    cx.at_most_one(volume, &fields);
}

/// The server drops a source whose feature gate is off.
fn is_source_enabled(cx: &Context, source: &str) -> bool {
    match source {
        "image" => cx.since(35),
        "clusterTrustBundle" | "podCertificate" => cx.since(37),
        _ => true,
    }
}

pub(super) static CASES: &[Case] = &[
    good(VOLUME, "emptyDir: null"),
    bad(VOLUME, "name: app.conf"),
    bad(POD, "volumes: [{name: v}, {name: v}]"),
    bad(
        VOLUME,
        "projected: {sources: [{secret: {name: a}, configMap: {name: b}}]}",
    ),
    bad(VOLUME, "emptyDir: {}, zzz: {}").reported_as(RuleCode::UnknownField),
    lacks(VOLUME, "ephemeral: {}"),
    bad(VOLUME, "emptyDir: {}, image: {reference: i}")
        .reported_as(RuleCode::DisabledField)
        .since(31)
        .until(34),
];
