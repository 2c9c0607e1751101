use manifix_schema::{Field, Object, Type, TypeId};

use super::*;

/// The bundled pack of the group of `api_version`.
fn pack(api_version: &str) -> Pack {
    bundled::pack(api_version.split('/').next().unwrap())
}

/// The object at a dotted `path`, which passes through lists.
fn object_at<'a>(schema: &'a Schema, api_version: &str, kind: &str, path: &str) -> &'a Object {
    let mut ty = schema.kind(api_version, kind).unwrap().root.unwrap();
    for name in path.split_terminator('.') {
        ty = schema.object(ty).unwrap().field(name).unwrap().ty;
        if let Type::List(item) = schema[ty] {
            ty = item;
        }
    }
    schema.object(ty).unwrap()
}

fn field_at(api_version: &str, kind: &str, path: &str) -> (Field, Type) {
    let schema = pack(api_version).schema;
    let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
    let field = object_at(&schema, api_version, kind, parent).field(name).unwrap();
    (field.clone(), schema[field.ty].clone())
}

fn choices(values: &[&str]) -> Type {
    Type::Enum(values.iter().map(|&value| value.to_owned()).collect())
}

#[test]
fn every_group_unpacks_and_has_the_kinds_that_the_index_lists() {
    for group in Catalogue::bundled().groups() {
        let pack = pack(&group.name);
        let mut names: Vec<String> = pack.schema.kinds.into_iter().map(|kind| kind.name).collect();
        names.dedup();
        assert_eq!(names, group.kinds);
        Descriptions::from_table(pack.descriptions.as_bytes()).unwrap();
    }
}

#[test]
fn fields_keep_their_names_types_and_descriptions() {
    let Pack { schema, descriptions } = pack("cert-manager.io");
    let spec = object_at(&schema, "cert-manager.io/v1", "Certificate", "spec");
    assert_eq!(spec.name(), "CertificateSpec");
    let required = spec.fields.iter().filter(|field| field.required);
    assert_eq!(
        Vec::from_iter(required.map(|field| &field.name)),
        ["issuerRef", "secretName"]
    );
    let type_of = |name| &schema[spec.field(name).unwrap().ty];
    assert_eq!(type_of("isCA"), &Type::Boolean);
    assert_eq!(type_of("revisionHistoryLimit"), &Type::Int64);
    assert!(matches!(type_of("dnsNames"), Type::List(item) if schema[*item] == Type::String));
    let descriptions = Descriptions::from_table(descriptions.as_bytes()).unwrap();
    let text = descriptions.of_field(&spec.id, "dnsNames");
    assert_eq!(text, Some("Requested DNS subject alternative names."));
}

#[test]
fn keywords_and_renamed_values_are_written_as_in_json() {
    let (_, path_type) = field_at(
        "gateway.networking.k8s.io/v1",
        "HTTPRoute",
        "spec.rules.matches.path.type",
    );
    assert_eq!(path_type, choices(&["Exact", "PathPrefix", "RegularExpression"]));
    let path = "spec.route.matchers.matchType";
    let (_, operator) = field_at("monitoring.coreos.com/v1alpha1", "AlertmanagerConfig", path);
    assert_eq!(operator, choices(&["!=", "=", "=~", "!~"]));
}

#[test]
fn what_the_generated_types_leave_unclear_is_allowed() {
    for (api_version, kind, path) in [
        ("helm.toolkit.fluxcd.io/v2", "HelmRelease", "spec.values"),
        // These two stand beside `spec`, where the package keeps only their types.
        ("cilium.io/v2", "CiliumNetworkPolicy", "specs"),
        ("argoproj.io/v1alpha1", "Application", "operation"),
        // Two types have this field's name.
        ("keda.sh/v1alpha1", "ScaledJob", "spec.rolloutStrategy"),
    ] {
        assert_eq!(field_at(api_version, kind, path).0.ty, TypeId::ANY, "{path}");
    }
    let (_, port) = field_at(
        "monitoring.coreos.com/v1",
        "ServiceMonitor",
        "spec.endpoints.targetPort",
    );
    assert!(matches!(port, Type::Either(..)));
    // `length` is required, and has a default.
    let (length, _) = field_at("generators.external-secrets.io/v1alpha1", "Password", "spec.length");
    assert!(!length.required);
}

#[test]
fn a_status_that_the_server_drops_has_only_the_names_of_its_fields() {
    let (revision, ty) = field_at("cert-manager.io/v1", "Certificate", "status.revision");
    assert!(revision.unvalidated);
    assert_eq!(ty, Type::Any);
}

#[test]
fn a_kind_without_a_spec_is_listed_without_a_type() {
    let api_version = "snapshot.storage.k8s.io/v1";
    let schema = pack(api_version).schema;
    assert_eq!(schema.kind(api_version, "VolumeSnapshotClass").unwrap().root, None);
}

#[test]
fn scope_and_the_newest_version_are_known() {
    let schema = pack("cert-manager.io").schema;
    assert!(schema.kind("cert-manager.io/v1", "Issuer").unwrap().namespaced);
    assert!(!schema.kind("cert-manager.io/v1", "ClusterIssuer").unwrap().namespaced);
    let mut releases = pack("helm.toolkit.fluxcd.io").schema.kinds;
    releases.retain(|kind| kind.replacement.is_none());
    let newest = releases.iter().map(|kind| &kind.api_version);
    assert_eq!(Vec::from_iter(newest), ["helm.toolkit.fluxcd.io/v2"]);
}

#[test]
fn a_host_hands_over_the_index_and_then_groups() {
    let name = group_file("keda.sh");
    let bytes = unpacked_file(&name).unwrap();
    let catalogue = Catalogue::default();
    assert_eq!(catalogue.add_file(&name, &bytes), Err(FileError(name.clone())));
    assert!(catalogue.add_file(INDEX_FILE, b"<html>").is_err());

    catalogue
        .add_file(INDEX_FILE, &unpacked_file(INDEX_FILE).unwrap())
        .unwrap();
    let group = catalogue.groups().iter().find(|group| group.name == "keda.sh").unwrap();
    assert_eq!(catalogue.add_file(&name, &bytes[..100]), Err(FileError(name.clone())));
    assert!(!catalogue.has_file_of(group));

    catalogue.add_file(&name, &bytes).unwrap();
    assert!(catalogue.has_file_of(group));
}
