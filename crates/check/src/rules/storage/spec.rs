//! Checks of the fields that the specs of a PersistentVolume and of a claim have in common.

use crate::rules::prelude::*;

#[derive(Hash)]
struct SinglePodModeNotAlone;

impl Violation for SinglePodModeNotAlone {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} cannot have another mode beside `ReadWriteOncePod`.")
    }
}

pub(super) fn check_access_modes<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let Some(modes) = cx.require(spec, "accessModes", &[]) else {
        return;
    };
    let is_single_pod = |mode: Node| mode.as_str() == Some("ReadWriteOncePod");
    if modes.items().any(is_single_pod) && !modes.items().all(is_single_pod) {
        cx.report(modes, SinglePodModeNotAlone);
    }
    // From 1.22 to 1.26 `ReadWriteOncePod` is in the API, but its feature gate is off.
    if cx.since(22) && !cx.since(27) {
        for mode in modes.items() {
            cx.one_of(mode, &["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce"]);
        }
    }
}

pub(super) fn check_class_names<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    cx.format(non_zero_at(spec, "storageClassName"), formats::dns_subdomain);
    if cx.since(34) {
        cx.format(non_zero_at(spec, "volumeAttributesClassName"), formats::dns_subdomain);
    }
}
