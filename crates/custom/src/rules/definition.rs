//! Runs the rules on a CRD.

use manifix_check::Finding;
use manifix_crd::CustomResourceDefinition;
use manifix_schema::Version;
use manifix_yaml::Node;

use super::{conversion_missing, crd_too_large, invalid_cel, invalid_default, invalid_pattern, nodes};
use crate::cel;

/// `is_error_free` says that the CRD has no other error. If it has one, the checks that might only repeat it are
/// skipped.
pub(crate) fn check(crd: Node, release: Version, is_error_free: bool) -> Vec<Finding> {
    let json = crd.to_json();
    let model = CustomResourceDefinition::from_json(&json);
    let schemas = nodes::all_schemas(crd, &model);

    let mut findings = Vec::new();
    for &schema in &schemas {
        let count_before = findings.len();
        findings.extend(invalid_pattern::check(schema.node));
        if release >= cel::ENABLED_SINCE {
            findings.extend(invalid_cel::check(schema, is_error_free));
        }
        if is_error_free && findings.len() == count_before {
            findings.extend(invalid_default::check(schema, release));
        }
    }
    findings.extend(crd_too_large::check(crd, &json, &schemas));
    if is_error_free {
        findings.extend(conversion_missing::check(crd, &model));
    }
    findings
}
