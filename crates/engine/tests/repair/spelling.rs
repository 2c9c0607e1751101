use crate::harness::*;

#[test]
fn a_misspelt_key_is_one_fault_even_if_it_is_required() {
    let broken = pod("- name: db\n  imgae: pg # pinned");
    assert_says(
        &broken,
        "`imgae` is not a field of the Container.",
        &["Rename it to `image`"],
    );
    assert_sure(&broken, &pod("- name: db\n  image: pg # pinned"));
    assert_abstains(&container("imgae: redis"));
}

#[test]
fn kinds_groups_and_their_keys() {
    let mended = deployment("", "");
    for (right, wrong) in [
        ("Deployment", "deploymnet"),
        ("apps/v1", "app/v1"),
        ("apps/v1", "v1"),
        ("kind", "Kind"),
        ("apiVersion", "apiversion"),
    ] {
        assert_sure(&mended.replacen(right, wrong, 1), &mended);
    }
    assert_abstains(&object("v1", "Basket", ""));
}

#[test]
fn enum_values() {
    assert_sure(&service("type: 'nodeport'"), &service("type: 'NodePort'"));
    assert_abstains(&service("type: Public"));
}

#[test]
fn references() {
    let mounting = |name: &str, volume: &str| {
        pod(&format!(
            "  volumeMounts:\n  - {{name: {name}, mountPath: /a}}\nvolumes:\n- name: {volume}"
        ))
    };
    assert_guess(&mounting("uplods", "uploads"), &mounting("uploads", "uploads"));
    assert_abstains(&mounting("disk1", "disk2"));
}

#[test]
fn quoting_keeps_the_text_as_written() {
    assert_sure(
        &config_map("a: 1.10\nb: on\nc: 0644"),
        &config_map("a: \"1.10\"\nb: \"on\"\nc: \"0644\""),
    );
    assert_guess(&config_map("d: {x: 1}"), &config_map("d: \"{x: 1}\""));
    assert_sure(
        &container("args:\n- --listen=::"),
        &container("args:\n- \"--listen=::\""),
    );
}

#[test]
fn unquoting() {
    assert_sure(
        &pod("activeDeadlineSeconds: \"10\"\nhostPID: 'true'"),
        &pod("activeDeadlineSeconds: 10\nhostPID: true"),
    );
    assert_abstains(&pod("activeDeadlineSeconds: \"010\""));
    assert_abstains(&pod("activeDeadlineSeconds: high"));
}

#[test]
fn units() {
    let memory = |amount: &str| container(&format!("resources:\n  limits:\n    memory: {amount}"));
    assert_sure(&memory("2GiB"), &memory("2Gi"));
    assert_sure(&memory("512 mi"), &memory("512Mi"));
    assert_guess(&memory("2GB"), &memory("2Gi"));
}

#[test]
fn a_leading_star() {
    assert_sure(
        &config_map("when: */5 * * * * # often"),
        &config_map("when: \"*/5 * * * *\" # often"),
    );
    assert_sure(&container("args: [*, b]"), &container("args: [\"*\", b]"));
    assert_sure(
        &config_map("a: &same x\nb: *same\nc: 1"),
        &config_map("a: &same x\nb: *same\nc: \"1\""),
    );
}

#[test]
fn plain_text_in_a_secret_is_the_authors_call() {
    let secret = |key: &str| {
        object(
            "v1",
            "Secret",
            &format!("{key}:\n  user: the-admin\n  password: not base64"),
        )
    };
    assert_guess(&secret("data"), &secret("stringData"));
    let file = |key: &str| object("v1", "Secret", &format!("{key}:\n  app.conf: |\n    a = 1\n    b = 2"));
    assert_guess(&file("data"), &file("stringData"));
}

#[test]
fn a_key_that_shares_a_word_with_a_field_is_a_guess() {
    assert_guess(
        &container("ports:\n- port: 80"),
        &container("ports:\n- containerPort: 80"),
    );
    assert_guess(&container("environment:\n- name: A"), &container("env:\n- name: A"));
}

#[test]
fn a_key_is_renamed_to_suit_what_is_under_it() {
    let variable = |key: &str| {
        container(&format!(
            "env:\n- name: A\n  {key}:\n    secretKeyRef:\n      name: a\n      key: b"
        ))
    };
    assert_guess(&variable("value"), &variable("valueFrom"));
}

#[test]
fn a_unit_or_a_remark_is_taken_off_a_number() {
    assert_guess(&pod("activeDeadlineSeconds: 10s"), &pod("activeDeadlineSeconds: 10"));
    assert_guess(
        &pod("activeDeadlineSeconds: 10 // short"),
        &pod("activeDeadlineSeconds: 10 # short"),
    );
    assert_abstains(&pod("activeDeadlineSeconds: 10m"));
}

#[test]
fn a_missing_kind_is_told_by_the_fields() {
    let (kind, rest) = ("kind: Service\n", service(""));
    let without = rest.replace(kind, "");
    assert_guess(&without, &(without.clone() + kind));
    assert_abstains("apiVersion: v1\nmetadata:\n  name: a\n");
}

#[test]
fn a_line_is_not_deleted_for_being_short() {
    let claim = "spec:\n  resources: {requests: {storage: 1Gi}}\n  accessModes:\n  - ReadWriteOnce\n    - ro";
    let fixed = WORKSPACE.fix_text(
        &object("v1", "PersistentVolumeClaim", claim),
        manifix_engine::FixOptions::default().guess(true),
    );
    assert!(fixed.text.contains("- ro"), "{}", fixed.text);
}

#[test]
fn dropping_a_word_of_a_value_is_never_sure() {
    assert_guess(&service("type: ClusterIP None"), &service("type: ClusterIP"));
    assert_sure(&service("type: Cluster IP"), &service("type: ClusterIP"));
    let joined = config_map("a: b").replace("\nmetadata:", " metadata:");
    assert!(
        WORKSPACE
            .fix_text(&joined, manifix_engine::FixOptions::default())
            .text
            .contains("metadata:")
    );
}

#[test]
fn a_stray_character_in_a_key_or_a_name_is_a_guess() {
    assert_guess(&config_map("MODE\": fast"), &config_map("MODE: fast"));
    let within = |namespace: &str| {
        config_map("a: b").replace("  name: app\n", &format!("  name: app\n  namespace: {namespace}\n"))
    };
    assert_guess(&within("My-Shop"), &within("my-shop"));
}

#[test]
fn a_key_may_be_both_misspelt_and_astray() {
    assert_guess(&deployment("HostPID: true", ""), &deployment("", "hostPID: true"));
}

#[test]
fn a_negated_field_is_not_offered_its_opposite() {
    assert_eq!(offers(&container("securityContext:\n  unprivileged: true")), []);
}
