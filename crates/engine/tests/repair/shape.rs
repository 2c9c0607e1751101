use manifix_engine::FixOptions;

use crate::harness::*;

#[test]
fn a_missing_dash() {
    let mended = container("ports:\n- containerPort: 80\n  name: http");
    assert_sure(&container("ports:\n  containerPort: 80\n  name: http"), &mended);
    assert_sure(&container("ports:\ncontainerPort: 80\nname: http"), &mended);
}

#[test]
fn stray_dashes() {
    assert_sure(&pod("- tty: true"), &container("tty: true"));
    assert_sure(
        &pod("nodeSelector:\n  - disk: ssd\n  - zone: east"),
        &pod("nodeSelector:\n  disk: ssd\n  zone: east"),
    );
}

#[test]
fn a_stray_dash_before_a_no_break_space() {
    let named = |line: &str| pod("").replace("  name: app", line);
    assert_sure(&named("- \u{a0}name: app"), &named("   name: app"));
}

#[test]
fn a_second_container_without_an_image_keeps_its_dash() {
    assert_abstains(&pod("- name: proxy"));
}

#[test]
fn a_scalar_for_a_list() {
    assert_sure(
        &container("command: /serve # ours"),
        &container("command:\n- /serve # ours"),
    );
    assert_abstains(&container("command: sleep 30"));
}

#[test]
fn a_list_for_a_scalar() {
    assert_guess(&container("workingDir: [/srv]"), &container("workingDir: /srv"));
    assert_sure(&container("tty:\n- true"), &container("tty: true"));
    assert_abstains(&container("tty: [true, false]"));
    assert_abstains(&container("args: &one [/srv]\nworkingDir: *one"));
}

#[test]
fn a_bare_value_for_an_object() {
    assert_sure(
        &pod("imagePullSecrets:\n- registry"),
        &pod("imagePullSecrets:\n- name: registry"),
    );
    assert_sure(&container("ports:\n- 80"), &container("ports:\n- containerPort: 80"));
    assert_abstains(&container("livenessProbe: 5"));
}

#[test]
fn key_equals_value() {
    assert_guess(&pod("nodeSelector:\n  disk=ssd"), &pod("nodeSelector:\n  disk: ssd"));
    assert_guess(
        &container("env:\n- DEBUG=on"),
        &container("env:\n- name: DEBUG\n  value: \"on\""),
    );
    assert_sure(
        &container("args:\n- mode=fast\ntty: \"true\""),
        &container("args:\n- mode=fast\ntty: true"),
    );
}

#[test]
fn a_missing_bar() {
    assert_guess(
        &config_map("app.yaml: # ours\n  mail:\n    port: 25"),
        &config_map("app.yaml: | # ours\n  mail:\n    port: 25"),
    );
}

#[test]
fn a_needless_wrapper_and_a_missing_one() {
    assert_sure(
        &service("selector:\n  matchLabels:\n    app: api"),
        &service("selector:\n  app: api"),
    );
    let mended = deployment("", "");
    assert_sure(&mended.replace("    matchLabels:\n  ", ""), &mended);
    assert_abstains(&container("resources:\n  cpu: 1"));
}

#[test]
fn warnings_are_fixed_only_when_asked() {
    let doubled = container("env:\n- name: A\ntty: true\nenv:\n- name: B");
    assert_eq!(
        WORKSPACE.fix_text(&doubled, FixOptions::default().guess(true)).text,
        doubled
    );
    assert_fixed(
        &doubled,
        &container("env:\n- name: A\n- name: B\ntty: true"),
        FixOptions::default().warnings(true),
    );
}

#[test]
fn variables_written_as_a_map_become_names_and_values() {
    let mended = container("env:\n- name: PORT\n  value: \"80\"");
    assert_guess(&container("env:\n- PORT: 80"), &mended);
    assert_guess(
        &container("env:\n  A: b # why"),
        &container("env:\n  - name: A\n    value: b # why"),
    );
    assert_abstains(&container("env:\n  A: [c]\n  B: d\n  C: e"));
}

#[test]
fn a_list_is_made_for_the_fields_of_its_item() {
    assert_sure(
        &container("containerPort: 80"),
        &container("ports:\n- containerPort: 80"),
    );
    let probe = |exec: &str| container(&format!("livenessProbe:\n  exec:\n{exec}"));
    assert_sure(&probe("  - cat"), &probe("    command:\n    - cat"));
    assert_guess(&container("command: npm start"), &container("command:\n- npm\n- start"));
}

#[test]
fn empty_brackets_above_items_go() {
    assert_sure(
        &container("args: [] # none\n- serve"),
        &container("args: # none\n- serve"),
    );
}

#[test]
fn a_field_that_cannot_stay_may_be_removed_without_its_comments() {
    let strategy = |rest: &str| deployment(&format!("strategy:\n  type: Recreate\n{rest}"), "");
    assert_guess(
        &strategy("  rollingUpdate: # gentle\n    maxSurge: 1"),
        &strategy("  # gentle"),
    );
}

#[test]
fn a_name_in_a_list_becomes_a_reference() {
    let volume = |reference: &str| {
        pod(&format!(
            "volumes:\n- name: a\n  flexVolume:\n    driver: a/b\n    secretRef:\n{reference}"
        ))
    };
    assert_sure(&volume("    - login"), &volume("      name: login"));
}

#[test]
fn each_item_of_a_long_list_is_mended_and_none_is_buried() {
    let list = |port: &str| {
        let item = format!(
            "- {}\n",
            service("").replace("80", port).trim_end().replace('\n', "\n  ")
        );
        let items: String = (0..12)
            .map(|index| item.replacen("name: app", &format!("name: app{index}"), 1))
            .collect();
        format!("apiVersion: v1\nkind: List\nitems:\n{items}")
    };
    assert_sure(&list("\"80\""), &list("80"));
}

#[test]
fn a_subject_may_take_the_namespace_of_its_account() {
    let account = object("v1", "ServiceAccount", "").replace("  name: app\n", "  name: app\n  namespace: shop\n");
    let body = "roleRef: {kind: ClusterRole, name: view}\nsubjects:\n- kind: ServiceAccount\n  name: app # ours";
    let both = format!(
        "{account}---\n{}",
        object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", body)
    );
    assert_guess(&both, &format!("{both}  namespace: shop\n"));
}

#[test]
fn an_item_whose_first_key_comes_again_has_lost_a_dash() {
    let mended = container("env:\n- name: A\n  value: a\n- name: B\n  value: b");
    assert_fixed(
        &mended.replace("- name: B", "  name: B"),
        &mended,
        FixOptions::default().warnings(true),
    );
}

#[test]
fn a_value_does_not_surely_go_to_an_optional_field_just_because_no_other_takes_it() {
    let store = |auth: &str| {
        let spec = format!("spec:\n  provider:\n    vault:\n      server: https://vault\n      auth: {auth}");
        object("external-secrets.io/v1", "SecretStore", &spec)
    };
    assert_abstains(&store("kubernetes"));
    assert_abstains(&store("..."));
}
