//! Documents with so many faults that they are repaired part by part.

use manifix_engine::{FixOptions, RuleCode};
use serde_json::json;

use crate::harness::{WORKSPACE, assert_sure, config_map, container, object, offers};

/// More faults than are searched at once.
const MANY: usize = 40;

fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    let as_item = |item: String| format!("- {}\n", item.trim_end().replace('\n', "\n  "));
    let items: String = items.into_iter().map(as_item).collect();
    format!("apiVersion: v1\nkind: List\nitems:\n{items}")
}

/// A Pod with `count` containers, each of which goes on with `rest`.
fn containers(count: usize, rest: impl Fn(usize) -> String) -> String {
    let container = |number| format!("  - name: c{number}\n    image: api:1\n{}", rest(number));
    object(
        "v1",
        "Pod",
        &format!("spec:\n  containers:\n{}", repeated(count, container)),
    )
}

fn named_service(number: usize, spec: &str) -> String {
    object("v1", "Service", &format!("spec:\n{spec}")).replace("name: app", &format!("name: s{number}"))
}

/// Every fix is sure at once, and not only after others have been applied.
#[track_caller]
fn assert_all_sure(broken: &str, mended: &str) {
    for diagnostic in WORKSPACE.check_text(broken) {
        assert!(diagnostic.fixes.first().is_some_and(|fix| fix.sure), "{diagnostic:?}");
    }
    assert_sure(broken, mended);
}

#[test]
fn each_container_gets_the_sure_fix_that_one_alone_would() {
    for (broken, mended) in [
        (
            "    privileged: true\n",
            "    securityContext:\n      privileged: true\n",
        ),
        ("    comand: [a] # why\n", "    command: [a] # why\n"),
        ("     tty: true\n", "    tty: true\n"),
        ("    imagePullPolicy: always\n", "    imagePullPolicy: Always\n"),
        (
            "    env:\n      name: A\n      value: b\n",
            "    env:\n    - name: A\n      value: b\n",
        ),
    ] {
        for count in [10, MANY] {
            let broken = containers(count, |_| broken.into());
            let mended = containers(count, |_| mended.into());
            assert_all_sure(&broken, &mended);
            assert_all_sure(&broken.replace('\n', "\r\n"), &mended.replace('\n', "\r\n"));
        }
    }
}

#[test]
fn every_entry_of_a_long_map_or_list_is_mended() {
    let env = |key: &str| {
        let variables = repeated(300, |number| format!("- name: V{number}\n  {key}: a\n"));
        container(&format!("env:\n{variables}"))
    };
    assert_all_sure(&env("valeu"), &env("value"));

    let data = |quote: &str| config_map(&repeated(300, |number| format!("k{number}: {quote}{number}{quote}\n")));
    assert_all_sure(&data(""), &data("\""));

    let args = |item: &str| container(&format!("args: [{}]", vec![item; 300].join(", ")));
    assert_all_sure(&args("7"), &args("\"7\""));
}

#[test]
fn the_items_of_nested_lists_are_migrated() {
    let budgets = |version: &str| {
        let spec = "spec:\n  minAvailable: 1\n  selector:\n    matchLabels:\n      app: a";
        let budget = |number: usize| {
            object(version, "PodDisruptionBudget", spec).replace("name: app", &format!("name: b{number}"))
        };
        list((0..8).map(|outer| list((0..8).map(|inner| budget(outer * 8 + inner)))))
    };
    assert_all_sure(&budgets("policy/v1beta1"), &budgets("policy/v1"));
}

#[test]
fn the_items_of_a_json_list_are_mended() {
    let services = |key: &str| {
        let service = |number: usize| {
            let metadata = json!({ "name": format!("s{number}") });
            json!({ "apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": { key: [{ "port": 80 }] } })
        };
        json!({ "apiVersion": "v1", "items": Vec::from_iter((0..MANY).map(service)), "kind": "List" })
    };
    assert_all_sure(&services("porst").to_string(), &services("ports").to_string());
    assert_all_sure(&format!("{:#}", services("porst")), &format!("{:#}", services("ports")));
}

#[test]
fn the_items_of_a_list_that_does_not_parse_are_mended() {
    let services = |spec: &str| list((0..MANY).map(|number| named_service(number, spec)));
    assert_all_sure(
        &services("  type: NodePort\n   ports:\n  - port: 80"),
        &services("  type: NodePort\n  ports:\n  - port: 80"),
    );
}

#[test]
fn an_item_that_may_be_a_patch_is_left_alone_and_the_others_are_mended() {
    let patch = object("apps/v1", "Deployment", "spec:\n  replcias: 2");
    let services = |spec: &str| {
        let service = |number| named_service(number, spec);
        list([service(0), service(1), patch.clone(), service(2)])
    };
    let fixed = WORKSPACE.fix_text(&services("  porst:\n  - port: 80"), FixOptions::default());
    assert_eq!(fixed.text, services("  ports:\n  - port: 80"));
}

#[test]
fn a_field_that_fits_any_container_stays_a_guess_however_many_are_left_out() {
    let with_stray_field = |key: &str| {
        let pod = containers(MANY, |number| {
            if number == 3 {
                String::new()
            } else {
                format!("    {key}: [a]\n")
            }
        });
        let strays =
            "spec:\n  workingDir: /a\n  hostname: a\n  securityContext:\n    privileged: true\n  subdomain: a\n";
        pod.replace("spec:\n", strays)
    };
    let fixed = WORKSPACE.fix_text(&with_stray_field("comand"), FixOptions::default());
    assert_eq!(fixed.text, with_stray_field("command"));
    assert_eq!(fixed.diagnostics.len(), 2);
}

#[test]
fn what_an_excerpt_leaves_out_is_neither_missed_nor_hidden() {
    let mount =
        |number| format!("    volumeMounts:\n    - name: volume{number}\n      mountPath: /a\n    comand: [a]\n");
    let volumes = repeated(MANY, |number| format!("  - name: volume{number}\n    emptyDir: {{}}\n"));
    let pod = containers(MANY, mount).replace("name: c30\n", "name: c2\n") + "  volumes:\n" + &volumes;

    let mut diagnostics = WORKSPACE.check_text(&pod);
    assert_eq!(diagnostics.len(), MANY + 1);
    diagnostics.retain(|diagnostic| diagnostic.code != RuleCode::UnknownField);
    assert_eq!(diagnostics[0].span.start, pod.rfind("c2\n").unwrap());
}

#[test]
fn an_alias_finds_its_anchor_in_another_part() {
    let pod = |key: &str| {
        containers(MANY, |number| match number {
            0 => "    args: &args [a]\n".into(),
            _ => format!("    {key}: *args\n"),
        })
    };
    assert_all_sure(&pod("comand"), &pod("command"));
}

#[test]
fn a_fault_under_an_aliased_anchor_stays_a_guess() {
    let pod = containers(MANY, |number| {
        format!("    args: &a{number} [1]\n    command: *a{number}\n")
    });
    let caution = Some("It edits an anchor, so its aliases change too.");
    assert_eq!(offers(&pod), vec![("Put it in quotes".to_owned(), caution); MANY]);
}

#[test]
fn only_so_many_duplicate_keys_are_shown() {
    let diagnostics = WORKSPACE.check_text(&config_map(&"key: a\n".repeat(10_004)));
    assert_eq!(diagnostics.len(), 10_000);
    assert!(diagnostics[9_999].message.ends_with("not shown: 3."));
}

#[test]
fn every_lost_dash_is_put_back_however_many_there_are() {
    for count in [17, MANY] {
        let variables = |dash| repeated(count, |number| format!("    {dash} name: V{number}\n      value: a\n"));
        let pod = |dash| containers(1, |_| format!("    env:\n{}", variables(dash)));
        assert_sure(&pod(' '), &pod('-'));
    }
}

#[test]
fn a_list_that_does_not_parse_is_mended_item_by_item() {
    let mended = "  selector:\n    app: a\n  ports:\n  - name: web\n    port: 80\n";
    let faults = [
        ("selector", "selectr"),
        ("    port:", "      port:"),
        ("  ports", " ports"),
    ];
    let broken = faults
        .iter()
        .enumerate()
        .map(|(number, (old, new))| named_service(number, &mended.replace(old, new)));
    let meant = |number| named_service(number, mended);
    assert_all_sure(&list(broken), &list((0..faults.len()).map(meant)));
}

#[test]
fn no_container_is_removed_to_be_rid_of_its_faults() {
    let pod = |indent: &str| {
        let amounts = format!("{indent}limits:\n{indent}  cpu: 1\n{indent}requests:\n{indent}  cpu: 2\n");
        containers(3, |_| format!("    resources:\n{amounts}"))
    };
    assert_eq!(
        WORKSPACE.fix_text(&pod("    "), FixOptions::default()).text,
        pod("      ")
    );
}

#[test]
fn a_field_joins_a_misspelt_parent_and_gets_no_second_one() {
    let broken = containers(1, |_| {
        "    securityContxt:\n      runAsUser: 1\n    tty: true\n    privileged: true\n".into()
    });
    let mended = containers(1, |_| {
        "    securityContext:\n      runAsUser: 1\n      privileged: true\n    tty: true\n".into()
    });
    assert_eq!(
        WORKSPACE.fix_text(&broken, FixOptions::default().guess(true)).text,
        mended
    );
}

#[test]
fn a_field_surely_stays_in_its_own_container_between_brackets_too() {
    let pod = |field: &str| {
        let items = format!("[{{name: a, image: i, {field}}}, {{name: b, image: i, {field}}}]");
        object("v1", "Pod", &format!("spec:\n  containers: {items}\n"))
    };
    assert_sure(
        &pod("privileged: true"),
        &pod("\"securityContext\": {privileged: true}"),
    );
}

#[test]
fn a_wrong_value_on_the_last_line_is_not_blamed_on_its_indentation() {
    let diagnostics = WORKSPACE.check_text(&containers(1, |_| "    ports: none\n".into()));
    assert_eq!(
        Vec::from_iter(diagnostics.iter().map(|found| found.code)),
        [RuleCode::WrongType]
    );
}

#[test]
fn a_line_that_slides_out_of_an_item_is_put_back_though_each_item_parses_by_itself() {
    let class = |at: usize| {
        format!(
            "apiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata:\n  name: class{at}\nvalue: {at}\n\
            description: Class {at}\n"
        )
    };
    let whole = list((0..3).map(class));
    for at in 0..2 {
        let line = format!("description: Class {at}");
        let broken = whole.replace(&format!("  {line}"), &line);
        assert_all_sure(&broken, &whole);
    }
}
