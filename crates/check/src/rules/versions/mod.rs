//! What depends on the chosen Kubernetes version: deprecated API versions, and fields behind a feature gate.

mod deprecated_version;
pub(super) mod disabled_field;

family![deprecated_version, disabled_field];
