//! The panels that can be shown in place of the list of problems.

mod explain;
mod kubectl;

pub(super) use explain::Explain;
pub(super) use kubectl::Kubectl;
