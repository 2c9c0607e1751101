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

pub(super) static HOOKS: &[Hook] = &[
    on("Volume.name", |cx, name| _ = cx.format(name, formats::dns_label)),
    on("PodSpec.volumes", |cx, volumes| {
        cx.unique_in(volumes, "name", "volume name");
        volumes.items().for_each(|volume| check_claim_name(cx, volumes, volume));
    }),
    on("PodSpec.volumes[] ProjectedVolumeSource.sources[]", |cx, volume| {
        // Every field but the name is a source, unless its gate is off.
        let is_dropped = |name| match name {
            "image" => !cx.since(35),
            "clusterTrustBundle" | "podCertificate" => !cx.since(37),
            _ => false,
        };
        let sources = volume
            .entries()
            .filter(|entry| entry.value.value() == Value::Map && !is_dropped(entry.name()));
        if sources.clone().nth(1).is_some() {
            let known: Vec<_> = sources
                .filter(|entry| cx.is_error_free(entry.key))
                .map(|entry| entry.name())
                .collect();
            cx.at_most_one(volume, &known);
        }
    }),
    on("EphemeralVolumeSource", |cx, source| {
        _ = cx.require(source, "volumeClaimTemplate", &[])
    }),
];

/// An ephemeral volume's claim is named after the Pod and the volume.
fn check_claim_name<'a>(cx: &mut Context<'a>, volumes: Node<'a>, volume: Node<'a>) {
    let pod_name = string_at(cx.root, "metadata.name");
    let Some(name) = volume
        .get("name")
        .filter(|_| is_pod(cx) && volume.get("ephemeral").is_some())
    else {
        return;
    };
    let claim = format!("{pod_name}-{}", string_at(volume, "name"));
    if let Err(flaw) = formats::at_most(&claim, 253) {
        cx.refuse(
            name,
            &format!("is joined to the Pod's name to name a claim, which then {flaw}"),
        );
    }
    for other in volumes
        .items()
        .filter_map(|other| other.at("persistentVolumeClaim.claimName"))
    {
        if other.as_str() == Some(&claim) {
            cx.refuse(
                other,
                "names the claim that is made for an ephemeral volume of this Pod",
            );
        }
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
