//! Each condition of the gate, with fixes that rank first and are not sure all the same.

use manifix_engine::{FixOptions, Stop};

use crate::harness::*;

/// Plain "Fix all" leaves each text alone, because the gate has said something with `caution` in it.
#[track_caller]
fn assert_refused(caution: &str, texts: &[String]) {
    for text in texts {
        assert_abstains(text);
        let offers = offers(text);
        assert!(
            offers
                .iter()
                .any(|(_, said)| said.is_some_and(|said| said.contains(caution))),
            "{text}{offers:?}"
        );
    }
}

#[test]
fn the_document_names_a_known_kind_of_its_own() {
    assert_refused(
        "does not name a kind",
        &[
            object("shop.example.com/v1", "Basket", "spec:\n\tsize: 1"),
            "kind: Deployment\nmetadata:\n\tname: a\n".into(),
            format!("- {}", config_map("a: b").replace('\n', "\n  ")),
        ],
    );
    // A typo of a kind counts only if the body fits that kind.
    assert_abstains(&object("v1", "Secrets", "entries:\n- a\nstore: b\nowner: c"));
}

#[test]
fn an_incomplete_object_may_be_a_patch() {
    let patch = object("apps/v1", "Deployment", "spec:\n  strategy:\n    type: recreate");
    let with_typo = object(
        "apps/v1",
        "Deployment",
        "spec:\n  template:\n    spec:\n      containers:\n      - name: a\n        ttY: true",
    );
    let header = object(
        "admissionregistration.k8s.io/v1beta1",
        "MutatingWebhookConfiguration",
        "",
    );
    assert_refused("may be a patch", &[patch, with_typo, header]);
}

#[test]
fn a_placeholder_keeps_its_shape() {
    assert_untouched(&container("args: ${ARGS}"));
    assert_abstains(&container("args:\n- {{inputs.name}}"));
    assert_sure(&container("workingdir: ${DIR}"), &container("workingDir: ${DIR}"));
}

#[test]
fn no_value_changes_by_more_than_its_case_or_its_quotes() {
    assert_refused(
        "text that you wrote",
        &[
            container("imagePullPolicy: Newer"),
            container("ports:\n- containerPort: 1\n  protocol: UDT"),
            container("resources:\n  limits:\n    cpu: 250mi"),
            container("workingDir: \"C:\\new\\dir\""),
            container("workingDir: *home"),
            config_map("a: b\nsome words\nc: d"),
            format!("```\n{}```\n", config_map("a: b")),
        ],
    );
}

#[test]
fn a_key_changes_by_one_typo_at_most() {
    let budget = |key: &str| object("policy/v1", "PodDisruptionBudget", &format!("spec:\n  {key}: 1"));
    assert_refused(
        "by more than a typo",
        &[
            container("_args: [a]"),
            container("xtty: true"),
            container("args2: [a]"),
            container("ports:\n- port: 80"),
        ],
    );
    assert_abstains(&budget("minUnavailable"));
    assert_sure(&budget("max_unavailabel"), &budget("maxUnavailable"));
    assert_guess(&container("// args: [a]"), &container("# args: [a]"));
}

#[test]
fn an_unknown_parent_is_not_dropped() {
    assert_abstains(&container("switchedOff:\n  tty: true"));
}

#[test]
fn an_edit_does_not_spread_through_an_alias() {
    let two = |first: &str| pod(&format!("{first}\n- name: b\n  image: b\n  securityContext: *same"));
    assert_refused(
        "aliases",
        &[two("  securityContext: &same\n    runAsUser: 1\n  runAsGroup: 0")],
    );
    assert_sure(
        &two("  securityContext: &same {}\n  ttY: true"),
        &two("  securityContext: &same {}\n  tty: true"),
    );
}

#[test]
fn an_unknown_field_is_not_hidden_in_a_map_that_takes_anything() {
    assert_refused("takes any key", &[config_map("a: b") + "owner: me\n"]);
    assert_abstains(&pod("nodeSelector:\n  disk: ssd\nstrategy: spread"));
    // A map that is waiting for entries, and a name that no field could have, are evidence enough.
    assert_sure(&pod("nodeSelector:\ndisk: ssd"), &pod("nodeSelector:\n  disk: ssd"));
    assert_sure(
        &(config_map("a: b") + "app.conf: c\n"),
        &config_map("a: b\napp.conf: c"),
    );
}

#[test]
fn nothing_becomes_an_item_that_would_mean_more_as_one() {
    let policy = |rules: &str| {
        object(
            "networking.k8s.io/v1",
            "NetworkPolicy",
            &format!("spec:\n  podSelector: {{}}\n  {rules}"),
        )
    };
    let ports_out_of_line = "ingress:\n  - from:\n    - podSelector: {}\n      - ports:\n        - port: 80";
    assert_refused(
        "list item",
        &[
            policy("ingress: {}"),
            policy("egress: { }"),
            policy(ports_out_of_line),
            container("args: \"\""),
        ],
    );
}

#[test]
fn a_field_is_not_handed_to_an_owner_that_merely_has_one_of_its_name() {
    assert_refused(
        "meant for where it stands",
        &[
            container("envFrom:\n- secretRef:\n    name: a\n    namespace: other"),
            container("livenessProbe:\n  exec:\n    command: [check]\n    args: [--all]"),
            service("selector:\n  labels:\n    app: web"),
            config_map("a: b\nimmutable: true"),
        ],
    );
}

#[test]
fn what_reads_in_two_ways_is_left_to_its_author() {
    assert_abstains(&container("env:\n- NAME: prod"));
    assert_abstains(&container("args:\n- --port: 80"));
    assert_abstains(&container("resources:\n  limits:\n    memory: 1 5Gi"));
    assert_abstains(&pod(
        "volumes:\n- name: a\n  secret: {secretName: a, defaultMode: \"400\"}",
    ));
    assert_abstains(&pod("priority: @priority@"));
    assert_abstains(&container("env:\n- name: A\n  values: [a]"));
    for file in ["app.yaml: |", "app.yaml:", "app.yaml: |\n  host: db"] {
        assert_abstains(&config_map(&format!("{file}\nretries: 3")));
    }
}

#[test]
fn a_refused_fix_does_not_hold_up_its_neighbours() {
    let fixed = WORKSPACE.fix_text(
        &container("tty: \"true\"\nimagePullPolicy: Newer\nstdni: true"),
        FixOptions::default(),
    );
    assert_eq!(fixed.text, container("tty: true\nimagePullPolicy: Newer\nstdin: true"));
    assert_eq!(fixed.stop, Some(Stop::NeedsReview));
}

#[test]
fn each_fix_is_logged_at_its_place_in_the_first_text() {
    // The second fault shows only once the first fix has put a line above it.
    let broken = container("runAsUser: 1\nPorts:\n- containerPort: \"80\"");
    let fixed = WORKSPACE.fix_text(&broken, FixOptions::default());
    let lines: Vec<_> = fixed
        .applied
        .iter()
        .map(|it| broken[..it.offset].matches('\n').count() + 1)
        .collect();
    assert_eq!((lines, fixed.stop), (vec![9, 10, 11], None));
}

#[test]
fn more_faults_than_one_round_has_time_for_are_all_mended_in_one_run() {
    let variables = |key: &str| {
        let items = (0..400).map(|index| format!("- name: V{index}\n  {key}: a\n"));
        container(&format!("env:\n{}", items.collect::<String>()))
    };
    assert_sure(&variables("vlaue"), &variables("value"));
}

#[test]
fn a_value_is_not_retyped_for_a_place_that_is_only_a_guess() {
    let unknown = |value: &str| service(&format!("selector:\n  app: a\npublishNotReadyEndpoints: {value}"));
    assert_refused("still at fault", &[unknown("true"), unknown("1")]);
}

#[test]
fn a_key_that_may_have_lost_its_own_map_does_not_surely_join_the_one_above() {
    let namespace = |metadata: &str| object("v1", "Namespace", metadata);
    assert_abstains(&namespace("  labels:\n    team: a\n  prometheus.io/scrape: \"true\""));
    assert_abstains(&namespace("  annotations:\n    note: a\n  app.kubernetes.io/name: web"));
    assert_sure(
        &namespace("  labels:\n    team: a\n  app.kubernetes.io/name: web"),
        &namespace("  labels:\n    team: a\n    app.kubernetes.io/name: web"),
    );
}

#[test]
fn the_items_of_a_list_that_has_lost_its_key_do_not_become_labels_for_sure() {
    let head = "apiVersion: v1\nkind: Service\nmetadata:\n  name: db\nspec:\n  clusterIP: None\n  selector:\n";
    let lost_ports = format!("{head}    app: db\n    - name: postgres\n      port: 5432\n");
    assert_eq!(WORKSPACE.fix_text(&lost_ports, FixOptions::default()).text, lost_ports);
    assert_sure(
        &format!("{head}    - app: db\n    - tier: data\n"),
        &format!("{head}    app: db\n    tier: data\n"),
    );
}

#[test]
fn a_key_in_a_crds_schema_does_not_leave_for_another_level_for_sure() {
    let crd = |properties: &str| {
        format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: carts.example.com\n\
            spec:\n  group: example.com\n  scope: Cluster\n  names: {{kind: Cart, plural: carts}}\n  versions:\n  \
            - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        \
            properties:\n          {}\n",
            properties.replace('\n', "\n          ")
        )
    };
    for properties in [
        "spec:\n  type: object\n  hours:\n    type: integer",
        "minimum: 1\nhours:\n  type: integer",
    ] {
        let broken = crd(properties);
        assert_eq!(WORKSPACE.fix_text(&broken, FixOptions::default()).text, broken);
    }
    assert_sure(
        &crd("name:\n  type: string\n  hours:\n    type: integer"),
        &crd("name:\n  type: string\nhours:\n  type: integer"),
    );
}

#[test]
fn an_item_that_lacks_its_space_gets_no_second_dash_for_sure() {
    let role = " apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: a\nrules:\n\
        - nonResourceURLs: [/a]\n  verbs:\n  - get\n  -post\n";
    let fixed = WORKSPACE.fix_text(role, FixOptions::default()).text;
    assert!(!fixed.contains("- -post"), "{fixed}");
}

#[test]
fn a_syntax_error_elsewhere_makes_no_fix_sure() {
    let with_stray_key = |text: String| text.replace("spec:", "  labels:\n    app: a\n  example.com/owner: me\nspec:");
    let env = |value_indent: &str| container(&format!("env:\n- name: A\n{value_indent}value: b"));
    assert_abstains(&with_stray_key(env("  ")));

    let broken = with_stray_key(env("    "));
    let cautions = Vec::from_iter(offers(&broken).into_iter().filter_map(|(_, caution)| caution));
    assert!(cautions.contains(&"It can be verified only once the text parses."));
    let fixed = WORKSPACE.fix_text(&broken, FixOptions::default());
    assert_eq!(fixed.text, with_stray_key(env("  ")));
}

#[test]
fn a_fix_that_would_be_sure_by_itself_is_sure_beside_a_syntax_error() {
    let broken = container("workingdir: /a\ntty: \"true\"\nenv:\n- name: A\n    value: b");
    let diagnostics = WORKSPACE.check_text(&broken);
    let are_sure = Vec::from_iter(diagnostics.iter().map(|found| found.fixes[0].sure));
    assert_eq!(are_sure, [true; 3]);
}

#[test]
fn a_fault_that_is_no_error_once_the_text_parses_is_mended_with_the_syntax() {
    let mended = service("type: ClusterIP\nsessionAffinity: None\npublishNotReadyAddresses: true");
    let mended = mended.replace("spec:", "  labels:\n    name: app\nspec:");
    // By itself, the label that has slipped is only a duplicate key.
    let broken = mended
        .replace("    name: app", "  name: app")
        .replace("  sessionAffinity", "sessionAffinity");
    assert_sure(&broken, &mended);
}

#[test]
fn an_outdented_block_takes_along_no_field_of_the_map_that_it_leaves() {
    // Outdenting `owner` would make `description` its own. The stray dash keeps the search from seeing a rival fix.
    let spec = "spec:
  group: example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
      - type: object
        properties:
          size:
            type: integer
            owner:
              type: string
            description: How many it holds";
    let crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", spec);
    let crd = crd.replace("name: app", "name: queues.example.com");
    let fixed = WORKSPACE.fix_text(&crd, FixOptions::default());
    assert_eq!(fixed.text, crd.replace("- type: object", "  type: object"));
    assert_refused("meant for where it stands", &[fixed.text]);
}
