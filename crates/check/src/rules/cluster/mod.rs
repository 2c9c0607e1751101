//! Objects that set up the cluster itself.

mod api_service;
mod flow_schema;
mod lease;
pub(super) mod node;
mod priority_class;
mod priority_level;
mod runtime_class;

family![
    api_service,
    flow_schema,
    lease,
    node,
    priority_class,
    priority_level,
    runtime_class
];
