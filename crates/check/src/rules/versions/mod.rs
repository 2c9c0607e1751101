//! What the chosen version still takes but should not be given, or knows but does not act on.

mod deprecated_version;
pub(super) mod disabled_field;

family![deprecated_version, disabled_field];
