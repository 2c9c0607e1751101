//! The built-in catalogue: what it may call an error, where it ranks among CRDs, and how a host hands it over.

use manifix_catalogue::{Catalogue, unpacked_file};
use manifix_check::catalogued::FORMER_GROUPS;
use manifix_engine::{File, FileId, Files, FixOptions, Role, Version, Workspace};

const ISSUER: &str = "\
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: public
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef:
      name: acme-account
    solvers:
    - http01:
        ingress:
          ingressClassName: nginx
";

const SECRET: &str = "\
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: login
spec:
  secretStoreRef:
    name: vault
  target:
    creationPolicy: Owner
";

const KUSTOMIZATION: &str = "\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
spec:
  interval: 10m
  prune: true
  sourceRef: {kind: GitRepository, name: cluster}
";

const ISSUER_CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: issuers.cert-manager.io}
spec:
  group: cert-manager.io
  names: {kind: Issuer, plural: issuers}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}
";

fn bundled() -> Workspace {
    Workspace::bundled(Version::NEWEST)
}

/// The severity and the code of each diagnostic.
fn verdicts(workspace: &Workspace, file: FileId) -> Vec<String> {
    let diagnostics = workspace.check(file).into_iter();
    diagnostics
        .map(|found| format!("{:?} {}", found.severity, found.code.as_str()))
        .collect()
}

/// The verdicts on `text`, and what the sure fixes of its errors and warnings make of it.
fn check_and_fix(text: &str) -> (Vec<String>, String) {
    let mut workspace = bundled();
    let file = workspace.add(File::new("a.yaml", text));
    let verdicts = verdicts(&workspace, file);
    workspace.fix(&[file], FixOptions::default().warnings(true));
    (verdicts, workspace.text(file).to_owned())
}

/// `original`, with `from` replaced by `to`, has one error under `code`. Its sure fix restores it.
#[track_caller]
fn assert_mended(original: &str, from: &str, to: &str, code: &str) {
    let damaged = original.replace(from, to);
    assert_eq!(
        check_and_fix(&damaged),
        (vec![format!("Error {code}")], original.to_owned())
    );
}

#[track_caller]
fn assert_left_alone(text: &str, verdict: &str) {
    assert_eq!(check_and_fix(text), (vec![verdict.to_owned()], text.to_owned()));
}

#[test]
fn a_valid_resource_needs_no_crd_and_gets_no_note() {
    assert_eq!(check_and_fix(ISSUER).0, [""; 0]);
}

#[test]
fn clear_typos_are_errors_with_sure_fixes() {
    assert_mended(ISSUER, "spec:", "spce:", "unknown-field");
    assert_mended(ISSUER, "solvers:", "solver:", "unknown-field");
    assert_mended(SECRET, "Owner", "owner", "invalid-enum");
    assert_mended(ISSUER, "kind: Issuer", "kind: Isuer", "unknown-kind");
    assert_mended(ISSUER, "cert-manager.io", "certmanager.io", "unknown-kind");
}

#[test]
fn two_edits_are_a_typo_only_of_a_field_that_is_required() {
    assert_left_alone(&KUSTOMIZATION.replace("interval", "intreavl"), "Error unknown-field");
    assert_left_alone(&format!("{KUSTOMIZATION}  tiemuot: 5m\n"), "Warning unknown-field");
}

#[test]
fn a_field_that_is_a_level_off_is_an_error_with_a_sure_fix() {
    let nested = "        ingress:\n          ingressClassName";
    assert_mended(
        ISSUER,
        nested,
        "      ingress:\n        ingressClassName",
        "under-indented",
    );
    let issuer = &ISSUER[..ISSUER.find("    solvers").unwrap()];
    let acme = &issuer[issuer.find("  acme:").unwrap()..];
    let without_acme = "  server: https://acme.example.com/directory\n  privateKeySecretRef:\n    name: acme-account\n";
    assert_mended(issuer, acme, without_acme, "missing-parent");
    let solvers = &ISSUER[ISSUER.find("    solvers").unwrap()..];
    let outdented = "  solvers:\n  - http01:\n      ingress:\n        ingressClassName: nginx\n";
    assert_mended(ISSUER, solvers, outdented, "under-indented");
}

#[test]
fn a_field_that_a_newer_release_may_have_here_is_not_carried_off_for_sure() {
    let outside_acme = ISSUER.replace("  acme:\n", "  email: ops@example.com\n  acme:\n");
    assert_left_alone(&outside_acme, "Error misplaced-field");

    // `acme` cannot do without this one.
    let server = "  server: https://acme.example.com/directory\n";
    let moved = ISSUER.replace(&format!("  acme:\n  {server}"), &format!("{server}  acme:\n"));
    let (_, fixed) = check_and_fix(&moved);
    assert_eq!(check_and_fix(&fixed).0, [""; 0]);
}

#[test]
fn what_a_newer_release_may_have_added_is_a_warning_and_stays() {
    assert_left_alone(&format!("{ISSUER}    renewalWindow: 3\n"), "Warning unknown-field");
    // `metadata` has this field, and lacks it here.
    assert_left_alone(&format!("{ISSUER}          namespace: edge\n"), "Warning unknown-field");
    // These are a letter away from `ingressClassName` and `http01`.
    assert_left_alone(&ISSUER.replace("Name: nginx", "Names: nginx"), "Warning unknown-field");
    assert_left_alone(&ISSUER.replace("http01", "http02"), "Warning unknown-field");
    assert_left_alone(&SECRET.replace("Owner", "Owners"), "Warning invalid-enum");
    assert_left_alone(&ISSUER.replace("io/v1", "io/v2"), "Warning unknown-kind");
    assert_left_alone(&ISSUER.replace("Issuer", "IssuerPolicy"), "Info not-checked");
}

#[test]
fn a_newer_field_stays_while_an_error_beside_it_is_mended() {
    let newer = format!("{ISSUER}          namespace: edge\n");
    let (verdicts, fixed) = check_and_fix(&newer.replace("server:", "sevrer:"));
    assert_eq!(verdicts, ["Error unknown-field", "Warning unknown-field"]);
    assert_eq!(fixed, newer);
}

#[test]
fn knative_and_argo_rollouts_are_checked_against_their_own_release() {
    let service = "\
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop}
spec:
  template:
    spec:
      hostUsers: false
      containers:
      - image: shop:1.0
  traffic:
  - {latestRevision: true, percent: 100}
";
    assert_mended(service, "percent", "precent", "unknown-field");
    let rollout = "\
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  strategy:
    canary:
      steps:
      - setWeight: 20
";
    assert_mended(rollout, "setWeight", "setWieght", "unknown-field");
    let core = "apiVersion: v1\nkind: Service\nmetadata: {name: shop}\nspec:\n  ports:\n  - port: 80\n";
    assert_eq!(check_and_fix(&format!("{service}---\n{core}")).0, [""; 0]);

    let diagnostics = bundled().check_text(&format!("{rollout}  warmUp: 3\n---\n{ISSUER}"));
    assert!(diagnostics[0].message.contains("catalogue of 2023-06."));
}

#[test]
fn a_warning_names_the_release() {
    let diagnostics = bundled().check_text(&format!("{ISSUER}    renewalWindow: 3\n"));
    let (_, release) = diagnostics[0].message.split_once("catalogue of ").unwrap();
    let form = release.replace(|c: char| c.is_ascii_digit(), "0");
    assert!(form.starts_with("0000-00."), "{release}");
}

#[test]
fn a_required_field_may_have_a_default_or_be_patched_in() {
    assert_left_alone(&ISSUER.replace("    server:", "    email:"), "Warning missing-field");

    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec: {}\n";
    assert_left_alone(release, "Warning missing-field");
    let mut workspace = bundled();
    let file = workspace.add(File::new("apps/a.yaml", release).with_role(Role::Found));
    assert_eq!(verdicts(&workspace, file), [""; 0]);
}

#[test]
fn metadata_and_types_are_as_strict_as_ever() {
    assert_left_alone(
        &ISSUER.replace("name: public", "name: a\n  team: [a]"),
        "Error unknown-field",
    );
    let monitor = "apiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\nmetadata: {name: a}\n\
        spec:\n  selector: {}\n  endpoints:\n  - port: 9102\n";
    // In quotes it would check clean, and match no port.
    assert_left_alone(monitor, "Error wrong-type");
}

#[test]
fn a_former_group_is_named() {
    let former = ISSUER.replace("cert-manager.io/v1", "certmanager.k8s.io/v1alpha1");
    assert_left_alone(&former, "Error unknown-kind");
    let route = "apiVersion: traefik.containo.us/v1alpha1\nkind: Middleware\nmetadata: {name: a}\nspec: {}\n";
    assert_left_alone(route, "Warning unknown-kind");
}

#[test]
fn the_successor_of_a_former_group_is_in_the_catalogue() {
    let catalogue = Catalogue::bundled();
    for former in &FORMER_GROUPS {
        let mut groups = catalogue.groups().iter();
        assert!(groups.any(|group| group.name == former.successor), "{}", former.name);
    }
}

#[test]
fn a_kind_of_which_only_the_name_is_known_is_not_checked() {
    let class = "apiVersion: snapshot.storage.k8s.io/v1\nkind: VolumeSnapshotClass\nmetadata: {name: a}\ndriver: b\n";
    assert_left_alone(class, "Info not-checked");
}

#[test]
fn a_users_own_crd_wins_wherever_it_is() {
    for role in [Role::Context, Role::Found] {
        let mut workspace = bundled();
        workspace.add(File::new("crd.yaml", ISSUER_CRD).with_role(role));
        let file = workspace.add(File::new("a.yaml", ISSUER));
        assert_eq!(verdicts(&workspace, file), ["Error unknown-field"]);
    }
}

#[test]
fn help_knows_the_kinds_of_a_mentioned_group_and_the_kind_of_a_path() {
    let mut workspace = bundled();
    let file = workspace.add(File::new("a.yaml", ISSUER));
    workspace.assist(Some(file), |assistant| {
        let hover = assistant.hover(ISSUER, ISSUER.find("server").unwrap()).unwrap();
        assert!(hover.field.description.unwrap().contains("ACME server"));
        let kind = assistant.explain("Certificate").unwrap();
        assert!(kind.field.description.unwrap().contains("CEL rules"));
    });
    for (path, api_version) in [
        ("issuers.spec.acme", "cert-manager.io/v1"),
        ("Gateway", "gateway.networking.k8s.io/v1"),
        (
            "networking.istio.io/v1beta1 Gateway.spec",
            "networking.istio.io/v1beta1",
        ),
        ("Node", "v1"),
    ] {
        let explanation = workspace.assist_with_path(path, |assistant| assistant.explain(path));
        assert_eq!(explanation.unwrap().api_version, api_version);
    }
}

#[test]
fn a_host_is_asked_for_the_index_and_then_for_the_groups_of_a_text() {
    let mut workspace = Workspace::new(manifix_schema::bundled_pack(Version::NEWEST)).unwrap();
    for plain in ["networking.k8s.io/v1", "kustomize.config.k8s.io/v1beta1", "apps/v1"] {
        let file = workspace.add(File::new("plain.yaml", format!("apiVersion: {plain}\n")));
        assert_eq!(workspace.missing_catalogue_files(file), [""; 0]);
    }

    let file = workspace.add(File::new("a.yaml", ISSUER));
    assert!(!workspace.needs_full_build(ISSUER));
    for expected in ["index.bin", "cert-manager.io.bin"] {
        assert_eq!(verdicts(&workspace, file), ["Info not-checked"]);
        assert_eq!(workspace.missing_catalogue_files(file), [expected]);
        let bytes = unpacked_file(expected).unwrap();
        workspace.add_catalogue_file(expected, &bytes).unwrap();
    }
    assert_eq!(verdicts(&workspace, file), [""; 0]);
    assert_eq!(workspace.missing_catalogue_files(file), [""; 0]);
    let unknown = workspace.add(File::new("b.yaml", "apiVersion: example.com/v1\n"));
    assert_eq!(workspace.missing_catalogue_files(unknown), [""; 0]);
}
