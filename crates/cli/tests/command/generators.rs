//! `manifix crd` and `sample`, and `--crd`, which takes what they print.

use crate::{Run, folder, manifix};

const SPEC: &str = "type QueueSpec struct {
\t// How many messages are handled at once.
\t// +kubebuilder:validation:Minimum=2
\tWorkers int32 `json:\"workers\"`
}
";
const QUEUE: &str = "apiVersion: shop.example.com/v1\nkind: Queue\nmetadata:\n  name: a\nspec:\n  workers: 1\n";

#[test]
fn a_pasted_spec_gives_a_crd_that_checks_explains_and_samples_its_kind() {
    let crd = manifix(".", "crd --group shop.example.com --version v1 -", SPEC);
    assert!(
        crd.status == 0 && crd.stderr.contains("assumed: The kind is `Queue`"),
        "{}",
        crd.stderr
    );
    let folder = folder(&[("crds/queue.yaml", crd.stdout.as_bytes())]);

    let refused = manifix(&folder, "check --crd crds -", QUEUE);
    assert!(
        refused.status == 1 && refused.stdout.contains("`workers` must be at least 2."),
        "{}",
        refused.stdout
    );
    let explained = manifix(&folder, "explain --crd crds queue.spec", "");
    assert!(
        explained
            .stdout
            .contains("workers  <integer>, required\n    How many messages"),
        "{}",
        explained.stdout
    );
    let sample = manifix(&folder, "sample crds/queue.yaml", "");
    assert!(
        sample
            .stdout
            .ends_with("  # How many messages are handled at once.\n  # Required.\n  workers: 2\n")
    );
    assert_eq!(manifix(&folder, "check --crd crds -", &sample.stdout).status, 0);
}

#[test]
fn samples_give_a_crd_that_takes_them() {
    let crd = manifix(".", "crd -", QUEUE);
    let checked = manifix(".", "check -", &format!("{}---\n{QUEUE}", crd.stdout));
    assert_eq!(checked.stdout, "Kubernetes 1.37: no errors in 1 file.\n");
}

#[test]
fn a_generator_prints_nothing_once_there_is_an_error() {
    for (args, input, status, complaint) in [
        ("crd -", SPEC.replace("int32", "float64").as_str(), 1, "float"),
        (
            "crd -",
            SPEC.replace("validation:Minimum=2", "default=many").as_str(),
            1,
            "error[invalid-default]",
        ),
        ("crd -", "a: [", 1, "error[syntax]"),
        ("crd -", "", 2, "found no kind"),
        (
            "sample -",
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n",
            2,
            "found no CRD",
        ),
    ] {
        let run = manifix(".", args, input);
        assert!(
            (run.status, run.stdout.as_str()) == (status, "") && run.stderr.contains(complaint),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_crd_file_that_holds_none_or_does_not_parse_stops_the_run() {
    let folder = folder(&[
        ("none.yaml", QUEUE.as_bytes()),
        ("broken.yaml", b"kind: CustomResourceDefinition\n a: b\n"),
    ]);
    for (file, complaint) in [
        ("none.yaml", "holds no CRD"),
        ("broken.yaml", "line 2"),
        ("absent.yaml", "cannot read"),
    ] {
        let run = manifix(&folder, &format!("check --crd {file} none.yaml"), "");
        assert!(run.status == 2 && run.stderr.contains(complaint), "{}", run.stderr);
    }
}

#[test]
fn a_name_that_the_server_would_refuse_makes_no_crd() {
    for (flag, name) in [
        ("--group", "a/b"),
        ("--group", "shop"),
        ("--version", "V1"),
        ("--kind", "My_Queue"),
    ] {
        let run = manifix(".", &format!("crd {flag} {name} -"), "");
        let is_named = run.stderr.contains(flag) && run.stderr.contains(&format!("`{name}`"));
        assert!(run.status == 2 && is_named, "{}", run.stderr);
    }
    assert_eq!(
        manifix(".", "crd --group gateway.networking.k8s.io --kind Relay -", SPEC).status,
        0
    );
}

fn check_queue_by(crds: &str, flags: &str) -> Run {
    let folder = folder(&[("crds.yaml", crds.as_bytes()), ("queue.yaml", QUEUE.as_bytes())]);
    manifix(&folder, &format!("check --crd crds.yaml {flags}queue.yaml"), "")
}

#[test]
fn a_broken_crd_is_named_as_the_cause() {
    let crd = manifix(".", "crd -", QUEUE).stdout;
    for (broken, status, complaint) in [
        (
            crd.replacen("properties:", "propertes:", 1).as_str(),
            1,
            "`propertes` is not a field",
        ),
        (crd.split("  versions:").next().unwrap(), 0, "needs `versions`"),
        (
            &crd.replace("k8s.io/v1", "k8s.io/v1beta1"),
            2,
            "not of apiextensions.k8s.io/v1",
        ),
    ] {
        let run = check_queue_by(broken, "");
        assert!(
            run.status == status && run.stderr.contains(complaint),
            "{}: {}",
            run.status,
            run.stderr
        );
    }
}

#[test]
fn faults_that_leave_the_kind_well_defined_are_passed_over() {
    let crd = manifix(".", "crd -", QUEUE).stdout;
    let patch = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec: {conversion: {}}\n";
    let rule = "type: integer\n                x-kubernetes-validations: [{rule: self > 0}]";
    for (crds, flags) in [
        (format!("{crd}---\n{patch}---\napiVersion: v1\nkind: Pod\n"), ""),
        (crd.replace("name: queues.", "name: Queues."), ""),
        (crd.replace("type: integer", rule), "--k8s 1.21 "),
    ] {
        let run = check_queue_by(&crds, flags);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{crds}");
    }
}
