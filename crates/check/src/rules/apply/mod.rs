//! What `kubectl create` takes, but `kubectl apply` does not. Each message says which kind of apply refuses it.

pub(super) mod duplicate_item;
mod exported_object;
mod nameless_object;
mod too_large_to_apply;

use crate::cases::Fixture;

family![duplicate_item, exported_object, nameless_object, too_large_to_apply];

const METADATA: Fixture = Fixture("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", "/metadata");
