//! Overlays: each fault is reported on the line to edit, once, and only if Kustomize or the server refuses it.

use manifix_engine::{File, FileDiagnostic, Files, FixOptions, Severity, Version, Workspace};

use crate::harness::Folder;

const KUSTOMIZATION: &str = "prod/kustomization.yaml";
const PATCH: &str = "prod/memory.yaml";
const BASE: &str = "base/deployment.yaml";

const SHOP: &str = r#"
-- base/kustomization.yaml --
resources:
- deployment.yaml
-- base/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
    rollingUpdate: {maxSurge: 1}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
      - name: server
        image: registry.example/shop:1.0
-- prod/kustomization.yaml --
resources:
- ../base
images:
- name: registry.example/shop
  newTag: "2.6"
patches:
- path: memory.yaml
- target:
    kind: Deployment
    name: shop
  patch: |-
    - op: add
      path: /spec/template/spec/securityContext
      value:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
- target:
    kind: Deployment
  patch: |-
    apiVersion: v1
    kind: NotImportant
    metadata:
      name: any
    spec:
      minReadySeconds: 5
      replicas: 3
-- prod/memory.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  template:
    spec:
      containers:
      - name: server
        resources:
          limits:
            memory: 512Mi
"#;

const NONE: [&str; 0] = [];

fn shop() -> Folder {
    Folder::new(SHOP)
}

fn only_diagnostic(folder: &Folder, file: &str) -> FileDiagnostic {
    let mut diagnostics = folder.workspace.check(folder.id(file));
    assert_eq!(diagnostics.len(), 1, "{diagnostics:?}");
    diagnostics.remove(0)
}

/// Makes the mistake, and expects one `problem` whose fix is sure and undoes it.
#[track_caller]
fn assert_mended(file: &str, right: &str, wrong: &str, problem: &str) {
    let broken = shop().edit(file, right, wrong);
    assert_eq!(broken.problems(), [format!("{file}:{problem}")]);
    assert_eq!(broken.fixed(FixOptions::default()).text(file), shop().text(file));
}

/// As [`assert_mended`], for a fix that is only offered.
#[track_caller]
fn assert_offered(file: &str, right: &str, wrong: &str, problem: &str) {
    let broken = shop().edit(file, right, wrong);
    assert_eq!(broken.problems(), [format!("{file}:{problem}")]);
    let all = FixOptions::default().warnings(true);
    assert_eq!(broken.clone().fixed(all).text(file), broken.text(file));
    assert_eq!(broken.fixed(all.guess(true)).text(file), shop().text(file));
}

#[test]
fn valid_patches_are_no_errors_for_what_they_leave_out() {
    assert_eq!(shop().problems(), NONE);
}

#[test]
fn what_kustomize_and_the_server_accept_is_not_reported() {
    let any_case = shop().edit(KUSTOMIZATION, "newTag", "newtag");
    assert_eq!(any_case.problems(), NONE);
    let removal = shop().edit(PATCH, "spec:\n", "spec:\n  unheardOf: null\n");
    assert_eq!(removal.problems(), NONE);

    let with_real_fault = any_case.edit(KUSTOMIZATION, "resources", "resorces");
    assert_eq!(with_real_fault.problems(), ["prod/kustomization.yaml:1 unknown-field"]);
}

#[test]
fn a_kustomization_is_mended() {
    assert_mended(KUSTOMIZATION, "newTag", "newTg", "5 unknown-field");
    assert_mended(KUSTOMIZATION, "\"2.6\"", "2.6", "5 wrong-type");
    assert_mended(KUSTOMIZATION, "  newTag", "newTag", "5 under-indented");
    assert_mended(KUSTOMIZATION, "  newTag", "   newTag", "5 over-indented");
    assert_mended(KUSTOMIZATION, "path: memory", "memory", "7 wrong-type");
}

#[test]
fn a_patch_is_mended_by_the_schema_of_its_target() {
    assert_mended(PATCH, "resources", "resorces", "10 unknown-field");
    assert_mended(PATCH, "          limits", "        limits", "11 under-indented");
    assert_mended(PATCH, "  template", "template", "6 under-indented");
}

#[test]
fn an_inline_patch_is_mended_where_it_stands() {
    assert_mended(KUSTOMIZATION, "runAsNonRoot", "runAsNonroot", "15 unknown-field");
    assert_mended(KUSTOMIZATION, "          type", "        type", "17 under-indented");
    assert_mended(KUSTOMIZATION, "      replicas", "    replicas", "27 under-indented");
    assert_offered(KUSTOMIZATION, "    metadata", "  metadata", "23 under-indented");
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_survive() {
    let with_other_ends = |mut folder: Folder| {
        let text = format!("\u{feff}{}", folder.text(KUSTOMIZATION).replace('\n', "\r\n"));
        folder.workspace.change(folder.id(KUSTOMIZATION), text);
        folder
    };
    let broken = with_other_ends(shop().edit(KUSTOMIZATION, "      replicas", "    replicas"));
    assert_eq!(broken.problems(), ["prod/kustomization.yaml:27 under-indented"]);
    let mended = broken.fixed(FixOptions::default());
    assert_eq!(mended.text(KUSTOMIZATION), with_other_ends(shop()).text(KUSTOMIZATION));
}

#[test]
fn a_near_name_is_offered() {
    assert_offered(KUSTOMIZATION, "memory.yaml", "memory.yml", "7 missing-file");
    assert_offered(KUSTOMIZATION, "../base", "../bases", "2 missing-file");
    assert_offered(
        KUSTOMIZATION,
        "- ../base\n",
        "- ../base\n- ../base\n",
        "3 duplicate-object",
    );
    assert_offered(KUSTOMIZATION, "/template/", "/templat/", "13 invalid-patch");
    assert_offered(KUSTOMIZATION, "/securityContext", "/securityContxt", "13 unknown-field");
    assert_offered(KUSTOMIZATION, "name: shop", "name: shp", "10 unmatched-entry");
    assert_offered(KUSTOMIZATION, "example/shop", "example/shp", "4 unmatched-entry");
    assert_offered(PATCH, "name: shop", "name: store", "4 invalid-patch");
}

#[test]
fn a_patch_that_adds_a_container_by_mistake_says_so() {
    assert_offered(PATCH, "name: server", "name: web", "9 patch-adds-item");

    let complete = shop().edit(PATCH, "name: server", "name: sever\n        image: a");
    assert_eq!(only_diagnostic(&complete, PATCH).severity, Severity::Warning);
    let sidecar = shop().edit(PATCH, "name: server", "name: proxy\n        image: a");
    assert_eq!(sidecar.problems(), NONE);
}

#[test]
fn a_value_is_reported_where_it_was_written() {
    let namespace = shop().edit(KUSTOMIZATION, "images:", "namespace: Prod\nimages:");
    assert_eq!(namespace.problems(), ["prod/kustomization.yaml:3 invalid-namespace"]);
    let replicas = shop().edit(KUSTOMIZATION, "replicas: 3", "replicas: -3");
    assert_eq!(replicas.problems(), ["prod/kustomization.yaml:27 out-of-range"]);
}

#[test]
fn a_patch_that_spoils_what_the_base_has_is_blamed_for_it() {
    let conflict = shop().edit(PATCH, "spec:\n", "spec:\n  strategy:\n    type: Recreate\n");
    assert_eq!(conflict.problems(), ["prod/memory.yaml:7 invalid-rollout"]);
    let removal = shop().edit(PATCH, "        resources:", "        image: null\n        resources:");
    assert!(
        removal
            .problems()
            .contains(&"prod/memory.yaml:10 missing-field".to_owned())
    );
}

#[test]
fn a_base_is_no_error_for_what_its_overlays_complete() {
    let partial = shop().edit(BASE, "        image: registry.example/shop:1.0\n", "");
    let completed = partial.edit(PATCH, "server\n", "server\n        image: registry.example/shop\n");
    assert_eq!(completed.problems(), NONE);

    let with_typo = completed.clone().edit(BASE, "strategy", "stratgy");
    assert_eq!(with_typo.problems(), ["base/deployment.yaml:8 unknown-field"]);
    let with_bare_overlay = completed.with("-- dev/kustomization.yaml --\nresources: [../base]");
    assert_eq!(with_bare_overlay.problems(), ["base/deployment.yaml:15 missing-field"]);
}

#[test]
fn a_patch_is_not_blamed_for_a_base_that_is_wrongly_indented() {
    let right = "      containers:\n      - name: server\n        image";
    let broken = shop().edit(BASE, right, "    containers:\n    - name: server\n      image");
    assert_eq!(broken.problems(), ["base/deployment.yaml:14 under-indented"]);
    assert_eq!(broken.fixed(FixOptions::default()).text(BASE), shop().text(BASE));
}

#[test]
fn a_fix_to_a_base_is_not_sure_if_another_overlay_rests_on_the_mistake() {
    let broken = shop().edit(BASE, "strategy", "stratgy").with(
        "
-- dev/kustomization.yaml --
resources: [../base]
patches:
- target: {kind: Deployment}
  patch: '- {op: remove, path: /spec/stratgy}'",
    );
    let diagnostic = only_diagnostic(&broken, BASE);
    assert!(!diagnostic.fixes[0].sure && diagnostic.fixes[0].caution.is_some());
}

#[test]
fn what_is_remote_is_not_checked_and_the_rest_is() {
    let remote = shop().edit(KUSTOMIZATION, "../base", "https://example.com/shop.yaml");
    assert_eq!(remote.problems(), ["prod/kustomization.yaml:2 not-checked"]);
    let with_typo = remote.edit(PATCH, "resources", "resorces");
    assert_eq!(with_typo.problems()[1..], ["prod/memory.yaml:10 unknown-field"]);
    assert_eq!(with_typo.fixed(FixOptions::default()).text(PATCH), shop().text(PATCH));
}

#[test]
fn a_component_is_judged_by_the_overlays_that_take_it_in() {
    let component = "
-- extra/kustomization.yaml --
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, spec: {replicas: 2}}'
- target: {kind: Deployment, name: shops}
  patch: '- {op: add, path: /spec/paused, value: true}'
- target: {kind: CronJob}
  patch: '- {op: add, path: /spec/suspend, value: true}'";
    let lone = shop().with(component);
    assert_eq!(lone.problems(), NONE);

    let used = lone.edit(KUSTOMIZATION, "images:", "components: [../extra]\nimages:");
    assert_eq!(used.problems(), ["extra/kustomization.yaml:5 unmatched-entry"]);
    let matched = used.with("-- dev/kustomization.yaml --\nresources: [../plural]\ncomponents: [../extra]");
    let matched = matched.with("-- plural/kustomization.yaml --\nresources: [../base]\nnameSuffix: s");
    assert_eq!(matched.problems(), NONE);
}

const BINDING_WITHOUT_NAMESPACE: &str = "
-- access/binding.yaml --
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- {kind: ServiceAccount, name: shop}
-- access/kustomization.yaml --
resources: [binding.yaml]";

#[test]
fn a_component_that_nothing_takes_in_has_yet_to_get_its_namespace() {
    let base = Folder::new(BINDING_WITHOUT_NAMESPACE);
    assert_eq!(base.problems(), ["access/binding.yaml:6 missing-field"]);

    let header = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources:";
    let component = base.edit("access/kustomization.yaml", "resources:", header);
    assert_eq!(component.problems(), NONE);
}

#[test]
fn a_deleted_object_has_no_faults_even_beside_a_remote_resource() {
    let overlay = "
-- prod/kustomization.yaml --
resources:
- ../access
- https://example.com/crds.yaml
patches:
- patch: '{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: shop}, $patch: delete}'";
    let folder = Folder::new(BINDING_WITHOUT_NAMESPACE).with(overlay);
    assert_eq!(folder.problems(), ["prod/kustomization.yaml:3 not-checked"]);
}

#[test]
fn a_file_outside_the_folder_is_an_error_unless_flux_builds_it() {
    let outside = shop().edit(KUSTOMIZATION, "../base", "../base/deployment.yaml");
    assert_eq!(outside.problems(), ["prod/kustomization.yaml:2 outside-root"]);
    let with_flux = outside.with(
        "
-- cluster/kustomization.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop}
spec: {interval: 1h, prune: true, path: ./prod, sourceRef: {kind: GitRepository, name: shop}}",
    );
    assert_eq!(with_flux.problems(), NONE);
}

#[test]
fn a_cycle_is_reported_on_the_entry_that_closes_it() {
    let cycle = shop().edit(
        "base/kustomization.yaml",
        "- deployment.yaml",
        "- deployment.yaml\n- ../prod",
    );
    let problems = cycle.problems();
    assert_eq!(problems, ["prod/kustomization.yaml:2 invalid-kustomization"]);
}

#[test]
fn what_has_yet_to_be_filled_in_is_only_noted() {
    for (right, unfilled) in [
        ("images:", "namespace: ${NAMESPACE}\nimages:"),
        ("images:", "namespace: {{ namespace }}\nimages:"),
        ("memory.yaml", "${SIZE}.yaml"),
        ("replicas: 3", "replicas: ${REPLICAS}"),
    ] {
        let folder = shop().edit(KUSTOMIZATION, right, unfilled);
        assert_eq!(
            only_diagnostic(&folder, KUSTOMIZATION).severity,
            Severity::Info,
            "{unfilled}"
        );
    }
}

#[test]
fn an_encrypted_patch_is_never_edited() {
    let encrypted = shop().edit(PATCH, "512Mi", "ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]");
    let broken = encrypted.edit(PATCH, "spec:\n", "spec:\n  replcas: 2\n");
    let text = broken.text(PATCH).to_owned();
    assert_eq!(broken.fixed(FixOptions::default().guess(true)).text(PATCH), text);
}

#[test]
fn a_duplicate_key_is_an_error_since_kustomize_refuses_it() {
    let twice = shop().edit(BASE, "  name: shop\n", "  name: shop\n  labels: {a: b, a: c}\n");
    assert_eq!(twice.problems(), ["base/deployment.yaml:5 duplicate-key"]);
    assert!(only_diagnostic(&twice, BASE).is_error());
}

#[test]
fn a_patch_that_argo_cd_applies_is_not_judged_as_an_object() {
    let unlisted = shop().edit(KUSTOMIZATION, "- path: memory.yaml\n", "");
    assert_ne!(unlisted.problems(), NONE);
    let applied = unlisted.with(
        "
-- apps/shop.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  project: default
  destination: {name: in-cluster}
  source:
    repoURL: https://example.com/shop.git
    path: prod
    kustomize:
      patches:
      - path: memory.yaml",
    );
    assert!(applied.workspace.check(applied.id(PATCH)).is_empty());
}

#[test]
fn a_chart_on_disk_is_rendered_with_the_values_of_its_entry() {
    let folder = Folder::new(
        "
-- kustomization.yaml --
helmCharts:
- name: shop
  releaseName: till
  valuesInline:
    suffix: web
-- charts/shop/Chart.yaml --
{apiVersion: v2, name: shop, version: 1.0.0}
-- charts/shop/values.yaml --
suffix: none
-- charts/shop/templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}-{{ .Values.suffix }}
  namespace: {{ .Values.suffix }}",
    );
    let output = |folder: &Folder| {
        let project = folder.workspace.project_in("".as_ref()).unwrap();
        folder.workspace.render(project).text.clone()
    };
    assert!(output(&folder).contains("name: till-web\n"));
    let edited = folder.clone().edit("charts/shop/templates/account.yaml", "}}-", "}}.");
    assert!(output(&edited).contains("name: till.web\n"));
    let broken = folder.edit("kustomization.yaml", "web", "a.b");
    assert_eq!(broken.problems(), ["kustomization.yaml:5 invalid-namespace"]);
}

#[test]
fn a_pasted_kustomization_is_checked_without_its_files() {
    let workspace = Workspace::bundled(Version::NEWEST);
    let whole = shop().text(KUSTOMIZATION).to_owned();
    assert_eq!(
        Vec::from_iter(workspace.check_text(&whole).iter().map(|found| found.severity)),
        [Severity::Info]
    );
    let broken = whole.replace("newTag", "newTg").replace("runAsNonRoot", "runAsNonroot");
    assert_eq!(workspace.fix_text(&broken, FixOptions::default()).text, whole);
}

#[test]
fn a_kustomization_and_its_patches_have_hover_and_completion() {
    let mut folder = shop().edit(
        KUSTOMIZATION,
        "- path: memory.yaml",
        "- path: memory.yaml\n  target: {kind: Deployment}",
    );
    folder = folder.edit(PATCH, "kind: Deployment", "kind: NotImportant");
    let pasted = File::new("manifest.yaml", folder.text(KUSTOMIZATION));
    let pasted = folder.workspace.add(pasted);
    let hover = |file, word| {
        let text = folder.workspace.text(file);
        let hover = folder
            .workspace
            .assist(Some(file), |assistant| assistant.hover(text, text.find(word).unwrap()));
        hover.unwrap()
    };
    for file in [folder.id(KUSTOMIZATION), pasted] {
        let tag = hover(file, "newTag");
        assert_eq!(tag.path, "Kustomization.images.newTag");
        assert!(tag.field.description.unwrap().contains("Quote"));
    }
    assert_eq!(
        hover(folder.id(PATCH), "limits").path,
        "Deployment.spec.template.spec.containers.resources.limits"
    );
}

#[test]
fn a_reference_that_a_patch_adds_is_compared_with_what_is_generated() {
    let generator = "configMapGenerator:\n- {name: settings, literals: [mode=fast]}\nimages:";
    let variable = "server\n        env:\n        - name: MODE\n          valueFrom:\n            \
        configMapKeyRef: {name: settings, key: mode}\n";
    let whole = shop()
        .edit(KUSTOMIZATION, "images:", generator)
        .edit(PATCH, "server\n", variable);
    assert_eq!(whole.problems(), NONE);
    let misspelt = whole.edit(PATCH, "key: mode", "key: mdoe");
    assert_eq!(misspelt.problems(), ["prod/memory.yaml:13 key-miss"]);
}

#[test]
fn a_file_that_no_kustomization_lists_is_no_error_of_the_overlay() {
    let patch = shop().text(PATCH).to_owned();
    let commented_out = shop().with(&format!("-- prod/webhook_patch.yaml --\n{patch}"));
    assert_eq!(commented_out.problems(), NONE);

    let severity_of = |name: &str| {
        let folder = shop().with(&format!("-- {name} --\n{patch}"));
        folder.workspace.check(folder.id(name))[0].severity
    };
    assert_eq!(severity_of("prod/old.yaml"), Severity::Warning);
    assert_eq!(severity_of("prod/samples/shop.yaml"), Severity::Error);
}

#[test]
fn keys_that_a_shifted_line_makes_duplicates_are_put_down_to_that_line() {
    let whole = shop().edit(
        PATCH,
        "512Mi\n",
        "512Mi\n          requests:\n            memory: 64Mi\n",
    );
    let broken = whole.clone().edit(PATCH, "requests", "  requests");
    assert_eq!(broken.problems(), ["prod/memory.yaml:13 over-indented"]);
    assert_eq!(
        broken.fixed(FixOptions::default().guess(true)).text(PATCH),
        whole.text(PATCH)
    );
}

#[test]
fn a_target_that_has_slipped_into_the_patch_above_it_is_taken_out() {
    for patch in [
        "- op: add\n      path: /spec/paused\n      value: true",
        "kind: Deployment\n    metadata: {name: any}\n    spec: {paused: true}",
    ] {
        let entry = format!("patches:\n- patch: |-\n    {patch}\n  target:\n    name: shop\n");
        let whole = shop().edit(KUSTOMIZATION, "patches:\n", &entry);
        let broken = whole.clone().edit(KUSTOMIZATION, "  target:", "    target:");
        assert_eq!(broken.problems(), ["prod/kustomization.yaml:11 over-indented"]);
        let mended = broken.fixed(FixOptions::default().guess(true));
        assert_eq!(mended.text(KUSTOMIZATION), whole.text(KUSTOMIZATION));
    }
}

#[test]
fn more_patches_have_sure_fixes_than_builds_are_tried() {
    const COUNT: usize = 60;
    let config_map = |index| format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c{index}\n");
    let mut files = String::from("-- kustomization.yaml --\nresources: [all.yaml]\npatches:\n");
    files.extend((0..COUNT).map(|index| format!("- path: p{index}.yaml\n")));
    files += "-- all.yaml --\n";
    files.extend((0..COUNT).map(|index| format!("---\n{}", config_map(index))));
    files.extend((0..COUNT).map(|index| format!("-- p{index}.yaml --\n{}immutalbe: true\n", config_map(index))));

    let folder = Folder::new(&files);
    for index in 0..COUNT {
        let found = folder.workspace.check(folder.id(&format!("p{index}.yaml")));
        assert!(found.len() == 1 && found[0].fixes[0].sure, "{found:?}");
    }
    assert_eq!(folder.fixed(FixOptions::default()).problems(), NONE);
}

#[test]
fn a_fault_of_an_inflated_chart_is_reported_once() {
    let folder = Folder::new(
        "
-- kustomization.yaml --
helmCharts:
- {name: app, releaseName: shop}
-- charts/app/Chart.yaml --
{apiVersion: v2, name: app, version: 1.0.0}
-- charts/app/values.yaml --
probe:
  exec: {command: [ls]}
-- charts/app/templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata: {name: app}
spec:
  containers:
  - name: app
    image: app
    livenessProbe:
      {{- toYaml .Values.probe | nindent 4 }}
",
    );
    assert_eq!(folder.problems(), ["charts/app/templates/pod.yaml:9 under-indented"]);
}

#[test]
fn an_unlisted_file_is_skipped_only_if_it_is_named_as_a_patch() {
    let with_file = |name| {
        shop().with(&format!(
            "-- prod/{name} --\napiVersion: v1\nkind: Service\nmetadata: {{}}\n"
        ))
    };
    assert_eq!(with_file("servicePatch.yaml").problems(), NONE);
    assert_ne!(with_file("dispatcher.yaml").problems(), NONE);
}
