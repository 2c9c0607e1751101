use manifix_crd::JsonSchemaProps;

use super::*;

/// The schema at a dotted `path`, which passes through lists.
fn schema_at(api_version: &str, kind: &str, path: &str) -> JsonSchemaProps {
    let (group, version) = api_version.split_once('/').unwrap();
    let crd = Catalogue::bundled().crd(group, kind).unwrap();
    let version = crd.spec.versions.iter().find(|found| found.name == version).unwrap();
    let mut schema = version.root_schema();
    for name in path.split_terminator('.') {
        schema = schema.items().unwrap_or(schema).property(name).unwrap();
    }
    schema.clone()
}

fn bundled_file(name: &str) -> &'static [u8] {
    BUNDLED_FILES.iter().find(|(found, _)| *found == name).unwrap().1
}

#[test]
fn every_group_unpacks_and_lists_the_kinds_that_it_has_types_for() {
    let catalogue = Catalogue::bundled();
    for group in catalogue.groups() {
        let schemas = catalogue.packs[&group.name].schemas().unwrap();
        for resource in &schemas.resources {
            let is_listed = |kind: &Kind| kind.name == resource.kind && kind.versions.contains(&resource.version);
            assert!(group.kinds.iter().any(is_listed), "{} {}", group.name, resource.kind);
        }
    }
}

#[test]
fn fields_keep_their_names_types_and_descriptions() {
    let spec = schema_at("cert-manager.io/v1", "Certificate", "spec");
    assert_eq!(spec.required, ["issuerRef", "secretName"]);
    assert_eq!(spec.property("isCA").unwrap().type_name(), "boolean");
    assert_eq!(spec.property("revisionHistoryLimit").unwrap().type_name(), "integer");
    let names = spec.property("dnsNames").unwrap();
    assert_eq!(names.items().unwrap().type_name(), "string");
    assert_eq!(names.description, "Requested DNS subject alternative names.");
}

#[test]
fn keywords_and_renamed_values_are_written_as_in_json() {
    let path = "spec.rules.matches.path.type";
    let path_type = schema_at("gateway.networking.k8s.io/v1", "HTTPRoute", path);
    assert_eq!(path_type.enum_values(), ["Exact", "PathPrefix", "RegularExpression"]);
    let path = "spec.route.matchers.matchType";
    let operator = schema_at("monitoring.coreos.com/v1alpha1", "AlertmanagerConfig", path);
    assert_eq!(operator.enum_values(), ["!=", "=", "=~", "!~"]);
}

#[test]
fn what_the_generated_types_leave_unclear_is_allowed() {
    let values = schema_at("helm.toolkit.fluxcd.io/v2", "HelmRelease", "spec.values");
    assert!(values.x_preserve_unknown_fields && values.r#type.is_none());
    let port = schema_at(
        "monitoring.coreos.com/v1",
        "ServiceMonitor",
        "spec.endpoints.targetPort",
    );
    assert!(port.x_int_or_string);
    // These stand beside `spec`, where the package keeps only their types.
    assert!(schema_at("cilium.io/v2", "CiliumNetworkPolicy", "specs").x_preserve_unknown_fields);
    assert!(schema_at("argoproj.io/v1alpha1", "Application", "operation").x_preserve_unknown_fields);
    // Two types have this field's name.
    let strategy = schema_at("keda.sh/v1alpha1", "ScaledJob", "spec.rolloutStrategy");
    assert_eq!(strategy.r#type, None);
    // `length` is required, and has a default.
    let password = schema_at("generators.external-secrets.io/v1alpha1", "Password", "spec");
    assert!(password.property("length").is_some() && !password.requires("length"));
}

#[test]
fn a_kind_without_a_spec_is_listed_with_an_empty_schema() {
    let root = schema_at("snapshot.storage.k8s.io/v1", "VolumeSnapshotClass", "");
    assert_eq!(root, JsonSchemaProps::default());
}

#[test]
fn scope_and_the_newest_version_are_known() {
    let catalogue = Catalogue::bundled();
    assert!(catalogue.crd("cert-manager.io", "Issuer").unwrap().spec.is_namespaced());
    assert!(
        !catalogue
            .crd("cert-manager.io", "ClusterIssuer")
            .unwrap()
            .spec
            .is_namespaced()
    );
    let release = catalogue.crd("helm.toolkit.fluxcd.io", "HelmRelease").unwrap();
    let stored = release.spec.versions.iter().filter(|version| version.storage);
    assert_eq!(Vec::from_iter(stored.map(|version| &version.name)), ["v2"]);
}

#[test]
fn the_successor_of_a_former_group_is_in_the_catalogue() {
    for former in &former_groups::FORMER_GROUPS {
        assert!(
            Catalogue::bundled().group(former.successor).is_some(),
            "{}",
            former.name
        );
    }
}

#[test]
fn a_host_hands_over_the_index_and_then_groups() {
    let name = group_file("keda.sh");
    let bytes = bundled_file(&name);
    let mut catalogue = Catalogue::default();
    assert_eq!(catalogue.add_file(&name, bytes), Err(FileError::Unknown(name.clone())));
    assert!(matches!(
        catalogue.add_file(INDEX_FILE, b"<html>"),
        Err(FileError::Damaged(_))
    ));

    catalogue.add_file(INDEX_FILE, bundled_file(INDEX_FILE)).unwrap();
    let cut_short = &bytes[..bytes.len() / 2];
    assert_eq!(
        catalogue.add_file(&name, cut_short),
        Err(FileError::Damaged(name.clone()))
    );
    assert_eq!(catalogue.crd("keda.sh", "ScaledObject"), None);

    catalogue.add_file(&name, bytes).unwrap();
    let bundled = Catalogue::bundled().crd("keda.sh", "ScaledObject");
    assert!(bundled.is_some());
    assert_eq!(catalogue.crd("keda.sh", "ScaledObject"), bundled);
}
