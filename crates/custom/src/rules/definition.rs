//! Runs the rules on a CRD.

use manifix_check::Finding;
use manifix_crd::CustomResourceDefinition;
use manifix_schema::Version;
use manifix_yaml::Node;

use super::{conversion_missing, crd_too_large, invalid_default, invalid_pattern, nodes};
use crate::{cel, expressions};

/// `is_error_free` says that the CRD has no other error. If it has one, the checks that might only repeat it are
/// skipped.
pub(crate) fn check(crd: Node, release: Version, is_error_free: bool) -> Vec<Finding> {
    let json = crd.to_json();
    let model = CustomResourceDefinition::from_json(&json);
    let schemas = nodes::all_schemas(crd, &model);

    let mut findings = Vec::new();
    if release >= cel::ENABLED_SINCE {
        findings.extend(expressions::check_definition(crd, &model, release, is_error_free));
    }
    // A default is judged by the rules, so those must be right first.
    let are_rules_valid = !findings.iter().any(Finding::is_error);
    for &schema in &schemas {
        match invalid_pattern::check(schema.node) {
            Some(finding) => findings.push(finding),
            None if is_error_free && are_rules_valid => findings.extend(invalid_default::check(schema, release)),
            None => {}
        }
    }
    findings.extend(crd_too_large::check(crd, &json, &schemas));
    if is_error_free {
        findings.extend(conversion_missing::check(crd, &model));
    }
    findings
}
