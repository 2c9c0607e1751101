//! Tests of explain and search.

use manifix_assist::answer::Hit;

use crate::assistant;

fn paths(hits: Vec<Hit>) -> Vec<String> {
    hits.into_iter().map(|hit| hit.path).collect()
}

#[test]
fn explain_gives_type_descriptions_and_fields() {
    let explanation = assistant().explain("Pod.spec.containers").unwrap();
    assert_eq!(explanation.field.description.as_deref(), Some("What runs."));
    assert_eq!(explanation.type_description.as_deref(), Some("One program."));
    assert!(
        explanation
            .fields
            .iter()
            .any(|field| field.name == "name" && field.required)
    );
}

#[test]
fn explain_forgives_how_a_path_is_written() {
    for (written, meant) in [
        ("pods.SPEC.container[0].env[].name", "Pod.spec.containers.env.name"),
        (" networkpolicies.spec. ", "NetworkPolicy.spec"),
        ("ingresses", "Ingress"),
        ("deploy.spec.replicas", "Deployment.spec.replicas"),
        ("apps/v1/Deployment", "Deployment"),
        ("events.k8s.io/v1 Event.note", "events.k8s.io/v1 Event.note"),
        ("hpa.spec.metrics", "HorizontalPodAutoscaler.spec.metrics"),
    ] {
        assert_eq!(assistant().explain(written).unwrap().path, meant);
    }
}

#[test]
fn a_wrong_path_gets_suggestions() {
    for (written, meant) in [
        ("Pod.spec.contianers", "Pod.spec.containers"),
        (
            "Deployment.spec.topologySpreadConstraints",
            "Deployment.spec.template.spec.topologySpreadConstraints",
        ),
        ("Deploymnet.spec", "Deployment"),
        ("batch/v9 Job", "Job"),
        ("tolerations", "Pod.spec.tolerations"),
    ] {
        assert_eq!(assistant().explain(written).unwrap_err().suggestions[0], meant);
    }
    assert_eq!(
        assistant().explain("Pod.kind.x").unwrap_err().message,
        "`Pod.kind` has no field `x`."
    );
}

#[test]
fn search_ranks_names_above_descriptions() {
    assert_eq!(
        paths(assistant().search("image pull policy"))[0],
        "Pod.spec.containers.imagePullPolicy"
    );
    assert_eq!(paths(assistant().search("cronjob"))[0], "CronJob");
    assert_eq!(
        paths(assistant().search("registry again")),
        ["Pod.spec.containers.imagePullPolicy"]
    );
    assert_eq!(assistant().search(" "), []);
}

#[test]
fn homes_are_every_path_to_a_field() {
    let homes = paths(assistant().homes("tolerations", Some("cronjobs")));
    assert_eq!(homes, ["CronJob.spec.jobTemplate.spec.template.spec.tolerations"]);
    assert!(paths(assistant().homes("tolerations", None)).contains(&"RuntimeClass.scheduling.tolerations".into()));
    // The schema of a schema holds itself.
    assert_eq!(assistant().homes("maxLength", Some("crd")).len(), 1);
}

#[test]
fn a_path_without_a_kind_gets_the_likeliest() {
    let job = "apiVersion: batch/v1\nkind: Job\n";
    let explained = |path, text, preferred| {
        assistant()
            .explain(&assistant().whole_path(path, text, preferred))
            .map(|explanation| explanation.path)
    };
    assert_eq!(explained("spec.volumes", "", None).unwrap(), "Pod.spec.volumes");
    assert_eq!(
        explained(".spec.template.spec.containers[0].image", job, None).unwrap(),
        "Job.spec.template.spec.containers.image"
    );
    assert_eq!(
        explained("spec.template", job, Some("DaemonSet")).unwrap(),
        "DaemonSet.spec.template"
    );
    assert_eq!(explained("Service.spec", job, None).unwrap(), "Service.spec");
    assert!(
        explained("spec.volumse", job, None)
            .unwrap_err()
            .message
            .contains("`Job.spec` has no field")
    );
}

#[test]
fn a_misplaced_field_is_explained_by_where_it_may_go() {
    let text = "apiVersion: batch/v1\nkind: Job\nspec:\n  volumes:\n  - name: a\n";
    for word in ["volumes", "name"] {
        let path = assistant().path_at(text, text.find(word).unwrap() + 1).unwrap();
        assert_eq!(
            assistant().explain(&path).unwrap_err().suggestions,
            ["Job.spec.template.spec.volumes"]
        );
    }
}
