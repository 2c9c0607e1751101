//! Persistent volumes, their claims, classes and drivers.

mod claim;
mod csi_driver;
mod persistent_volume;
mod storage_class;

use crate::rules::prelude::*;

family![claim, csi_driver, persistent_volume, storage_class];

/// What the specs of a volume and of a claim have in common.
fn check_access_and_class<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let modes = cx.require(spec, "accessModes", &[]);
    let is_shared = |mode: Node| mode.as_str() != Some("ReadWriteOncePod");
    if let Some(modes) =
        modes.filter(|modes| list_contains(spec, "accessModes", "ReadWriteOncePod") && modes.items().any(is_shared))
    {
        cx.refuse(modes, "cannot have another mode beside `ReadWriteOncePod`");
    }
    if cx.since(22) && !cx.since(27) {
        items_at(spec, "accessModes")
            .for_each(|mode| cx.one_of(mode, &["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce"]));
    }
    cx.format(non_zero_at(spec, "storageClassName"), formats::dns_subdomain);
    if cx.since(34) {
        cx.format(non_zero_at(spec, "volumeAttributesClassName"), formats::dns_subdomain);
    }
}
