//! The Pod spec, wherever it stands: in a Pod, or in the template of a workload.

mod duplicate_container;

family![duplicate_container];
