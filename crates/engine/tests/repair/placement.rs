use manifix_engine::FixOptions;

use crate::harness::*;

#[test]
fn a_pod_field_moves_down_with_its_comments() {
    let spread = "# one to a zone\ntopologySpreadConstraints: # soft\n- maxSkew: 1\n  topologyKey: zone\n  whenUnsatisfiable: ScheduleAnyway\n  labelSelector: {}";
    assert_says(
        &deployment(spread, ""),
        "`topologySpreadConstraints` is a field of the Pod, not of the Deployment.",
        &["Move it to `spec.template.spec`"],
    );
    assert_sure(&deployment(spread, ""), &deployment("", spread));
}

#[test]
fn neighbours_move_up_together() {
    let broken = deployment("", "replicas: 2\npaused: true");
    assert_says(
        &broken,
        "`replicas` and `paused` are fields of the Deployment, not of the Pod.",
        &["Move them to `spec`"],
    );
    assert_sure(&broken, &(deployment("", "") + "  replicas: 2\n  paused: true\n"));
}

#[test]
fn a_field_that_splits_a_block_leaves_it_whole() {
    assert_sure(
        &container("hostNetwork: true\ntty: true"),
        &pod("  tty: true\nhostNetwork: true"),
    );
}

#[test]
fn the_dash_stays_when_an_items_first_field_leaves() {
    assert_sure(
        &pod("- hostPID: true\n  # sidecar\n  name: proxy\n  image: proxy:2"),
        &pod("  # sidecar\n- name: proxy\n  image: proxy:2\nhostPID: true"),
    );
}

#[test]
fn a_parent_is_created() {
    assert_sure(
        &container("securityContext:\n  fsGroup: 7\n  privileged: false"),
        &pod("  securityContext:\n    privileged: false\nsecurityContext:\n  fsGroup: 7"),
    );
    assert_sure(
        &pod("securityContext:\n  privileged: true"),
        &container("securityContext:\n  privileged: true"),
    );
}

#[test]
fn it_merges_with_a_field_that_is_there() {
    assert_sure(
        &deployment(
            "tolerations: # more\n- {key: b, operator: Exists}",
            "tolerations:\n- {key: a, operator: Exists}",
        ),
        &deployment(
            "",
            "tolerations:\n- {key: a, operator: Exists}\n# more\n- {key: b, operator: Exists}",
        ),
    );
}

#[test]
fn it_never_overwrites_a_value() {
    assert_abstains(&deployment("hostname: a", "hostname: b"));
}

#[test]
fn out_of_a_free_form_map() {
    assert_sure(
        &container("resources:\n  limits:\n    workingDir: /srv\n    cpu: 1"),
        &container("resources:\n  limits:\n    cpu: 1\nworkingDir: /srv"),
    );
}

#[test]
fn several_homes_are_offered_by_name() {
    let broken = deployment("", "tty: true") + "      - name: proxy\n        image: proxy:2\n";
    assert_says(
        &broken,
        "`tty` is a field of the Container, not of the Pod.",
        &["Move it into container `api`", "Move it into container `proxy`"],
    );
    assert_abstains(&broken);
}

#[test]
fn a_field_with_no_home_stays() {
    assert_says(
        &pod("reclaimPolicy: Retain"),
        "`reclaimPolicy` is not a field of the Pod.",
        &[],
    );
}

#[test]
fn json_is_mended_as_json() {
    let json = |container: &str, spec: &str| {
        let head = r#"{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {"containers": [{"#;
        format!(r#"{head}{container}"name": "a", "image": "a"}}]{spec}}}}}"#)
    };
    assert_sure(&json(r#""hostPID": true, "#, ""), &json("", r#", "hostPID": true"#));
    assert_sure(&json(r#""Tty": true, "#, ""), &json(r#""tty": true, "#, ""));
}

#[test]
fn strangers_are_named_however_many_there_are() {
    let broken = container("links: db\ndepends_on: db\nexpose: web\nnetworks: front\ncpus: two\ncap_add: all");
    assert_eq!(
        Vec::from_iter(WORKSPACE.check_text(&broken).iter().map(|found| found.code.as_str())),
        ["unknown-field"; 6]
    );
    assert_abstains(&broken);
}

#[test]
fn a_field_moves_to_where_a_rule_misses_it() {
    let claim = |rest: &str| {
        object(
            "v1",
            "PersistentVolumeClaim",
            &format!("spec:\n  accessModes: [ReadWriteOnce]\n{rest}"),
        )
    };
    assert_sure(
        &claim("  storage: 1Gi"),
        &claim("  resources:\n    requests:\n      storage: 1Gi"),
    );
}

#[test]
fn what_a_merge_key_brings_in_does_not_move_with_its_neighbour() {
    let anchored = |own: &str, pod: &str| {
        deployment(own, pod).replace(
            "  name: app\n",
            "  name: app\n  annotations: &shared\n    paused: \"true\"\n",
        )
    };
    let fixed = WORKSPACE.fix_text(&anchored("", "replicas: 2\n<<: *shared"), FixOptions::default());
    assert!(
        fixed.text.contains("\n  replicas: 2\n") && fixed.text.contains("\n      <<: *shared\n"),
        "{}",
        fixed.text
    );
}

#[test]
fn a_merge_key_is_not_cut_out_with_its_neighbour() {
    assert_abstains(&pod(
        "- &base {name: a, image: a, tty: true}\n- {hostPID: true, <<: *base, image: b, name: b}",
    ));
}
