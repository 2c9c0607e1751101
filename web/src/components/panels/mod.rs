//! The panels that can be shown in place of the list of problems.

mod compare;
mod explain;
mod kubectl;

pub(super) use compare::compare;
pub(super) use explain::Explain;
pub(super) use kubectl::Kubectl;
