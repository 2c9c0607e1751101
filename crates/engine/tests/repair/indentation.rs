use crate::harness::*;

#[test]
fn children_level_with_their_key_are_one_fault() {
    let broken =
        pod("volumes:\n- hostPath:\n  path: /srv\n  # made on demand\n  type: DirectoryOrCreate\n  name: data");
    assert_says(
        &broken,
        "`path` and `type` belong inside `hostPath`.",
        &["Indent them under `hostPath`"],
    );
    assert_sure(
        &broken,
        &pod("volumes:\n- hostPath:\n    path: /srv\n    # made on demand\n    type: DirectoryOrCreate\n  name: data"),
    );
    let found = &WORKSPACE.check_text(&broken)[0];
    assert!(found.span.of(&broken).starts_with("path: /srv") && found.span.of(&broken).ends_with("DirectoryOrCreate"));
}

#[test]
fn one_line_between_two_levels() {
    assert_sure(
        &container("tty: true\n stdin: true"),
        &container("tty: true\nstdin: true"),
    );
    assert_sure(&pod(" hostNetwork: true"), &pod("hostNetwork: true"));
}

#[test]
fn a_first_child_is_brought_to_its_siblings() {
    assert_sure(&config_map("   a: x\nb: y2\nc: z"), &config_map("a: x\nb: y2\nc: z"));
}

#[test]
fn a_key_without_its_children() {
    assert_sure(
        &pod("  volumes:\n- name: tmp\n  emptyDir: {}"),
        &pod("volumes:\n- name: tmp\n  emptyDir: {}"),
    );
}

#[test]
fn a_list_item_and_a_dash_alone() {
    let mended = pod("- name: proxy\n  image: proxy:2");
    assert_sure(&pod("  - name: proxy\n    image: proxy:2"), &mended);
    assert_sure(&pod(" - name: proxy\n  image: proxy:2"), &mended);
}

#[test]
fn the_rest_of_the_file() {
    let mended = service("type: NodePort");
    let (head, rest) = mended.split_at(mended.find("spec:").unwrap());
    assert_sure(
        &format!("{head} {}", rest.trim_end().replace('\n', "\n ")),
        mended.trim_end(),
    );
}

#[test]
fn a_text_moves_with_its_key_and_keeps_its_inner_shape() {
    let text = "args:\n- |\n  if true; then\n    # note\n  \techo a: b\n  fi";
    assert_sure(&pod(text), &container(text));
}

#[test]
fn a_text_level_with_its_key_might_go_on_past_the_next_key() {
    assert_guess(
        &config_map("run.sh: |\nif true; then\n  ls\nfi\nmode: fast"),
        &config_map("run.sh: |\n  if true; then\n    ls\n  fi\nmode: fast"),
    );
}

#[test]
fn the_indentation_inside_a_text_is_only_guessed() {
    assert_guess(
        &(config_map("app.yaml: |\n  a: 1") + "retry:\n  times: 2\n"),
        &config_map("app.yaml: |\n  a: 1\n  retry:\n    times: 2"),
    );
}

#[test]
fn four_spaces_and_indented_lists_are_kept() {
    let head = "apiVersion: v1\nkind: Pod\nmetadata:\n    name: app\nspec:\n    containers:\n        - name: api\n          image: api:1\n";
    assert_sure(
        &format!("{head}          resources:\n          limits: {{cpu: 1}}\n"),
        &format!("{head}          resources:\n              limits: {{cpu: 1}}\n"),
    );
}

#[test]
fn tabs_of_any_width() {
    let mended = container("ports:\n- containerPort: 80");
    assert_sure(&mended.replace("  ", "\t"), &mended);
    assert_sure(&mended.replace("    ", "\t"), &mended);
}

#[test]
fn a_flattened_paste_is_rebuilt() {
    let mended = deployment("replicas: 2", "# no token\nautomountServiceAccountToken: false")
        + "        env:\n        - name: MODE\n          value: fast\n      - name: proxy\n        image: proxy:2\n      restartPolicy: Always\n";
    let flat: String = mended.lines().map(|line| line.trim_start().to_owned() + "\n").collect();
    assert_says(
        &flat,
        "This document has lost its indentation.",
        &["Rebuild the indentation from the schema"],
    );
    assert_sure(&flat, &mended);
}

#[test]
fn flattened_text_that_fits_two_ways_is_not_sure() {
    assert_abstains(&pod("securityContext:\n  runAsUser: 1").replace("  ", ""));
}

#[test]
fn a_missing_name_is_not_surely_the_ports() {
    assert_abstains(&object(
        "v1",
        "Pod",
        "spec:\n  containers:\n  - image: api:1\n    ports:\n    - containerPort: 80\n      name: http",
    ));
}

#[test]
fn faults_behind_a_syntax_error_are_reported_with_it() {
    let broken = container(" tty: true\nenv:\n- name: PORT\n  value: 8080\nimagePulPolicy: Never");
    let codes: Vec<_> = WORKSPACE
        .check_text(&broken)
        .iter()
        .map(|found| found.code.as_str())
        .collect();
    assert_eq!(codes, ["over-indented", "wrong-type", "unknown-field"]);
    assert_sure(
        &broken,
        &container("tty: true\nenv:\n- name: PORT\n  value: \"8080\"\nimagePullPolicy: Never"),
    );
}

#[test]
fn each_document_and_each_item_of_a_list_is_mended_by_its_own_kind() {
    let both = |pod_line: &str, data: &str| format!("{}---\n{}", pod(pod_line), config_map(data));
    assert_sure(&both(" hostPID: true", "a: 1"), &both("hostPID: true", "a: \"1\""));
    let list = |rest: &str| {
        format!(
            "apiVersion: v1\nkind: List\nitems:\n- {}\n",
            pod(rest).trim_end().replace('\n', "\n  ")
        )
    };
    assert_sure(&list("  hostPID: true"), &list("hostPID: true"));
}

#[test]
fn a_whole_text_of_yaml_comes_back_with_its_own_nesting() {
    let text = "admin:\n  logs:\n  - name: file\n    path: /tmp/log\n  port: 9901\nlisteners:\n- name: web";
    let nested = text.replace('\n', "\n  ");
    let options = manifix_engine::FixOptions::default().guess(true);
    assert_fixed(
        &config_map(&format!("envoy.yaml: |\n{text}")),
        &config_map(&format!("envoy.yaml: |\n  {nested}")),
        options,
    );
}

#[test]
fn a_flattened_text_may_parse_as_the_last_kind_that_it_names() {
    let body = "roleRef:\n  kind: Role\n  name: reader\nsubjects:\n- kind: User\n  name: ada";
    let binding = object("rbac.authorization.k8s.io/v1", "RoleBinding", body);
    assert_sure(&binding.replace("\n  ", "\n"), &binding);
}

#[test]
fn half_a_key_is_not_pulled_into_the_value_above() {
    assert_abstains(&pod("restartP"));
}
