//! Tests of hover and the breadcrumb.

use manifix_assist::answer::Hover;

use crate::{POD, assistant, at_caret, under};

fn hover(marked: &str) -> Option<Hover> {
    let (text, offset) = at_caret(marked);
    assistant().hover(&text, offset)
}

fn breadcrumb(marked: &str) -> String {
    let (text, offset) = at_caret(marked);
    assistant()
        .breadcrumb(&text, offset)
        .into_iter()
        .map(|crumb| crumb.label)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn hover_gives_type_description_and_values() {
    let (text, offset) = at_caret(&format!(
        "{POD}  containers:\n  - name: \"open\n    imagePull‸Policy: Never\n"
    ));
    let Hover { range, path, field } = assistant().hover(&text, offset).unwrap();
    assert_eq!(
        (under(&text, range), path.as_str()),
        ("imagePullPolicy", "Pod.spec.containers.imagePullPolicy")
    );
    assert_eq!(field.values, ["Always", "IfNotPresent", "Never"]);
    assert_eq!(field.description.as_deref(), Some("When to ask the registry again."));

    let field = hover(&format!("{POD}  ‸containers: []")).unwrap().field;
    assert_eq!((field.type_name.as_str(), field.required), ("[]Container", true));
}

#[test]
fn hover_knows_kinds_lists_json_and_map_entries() {
    let path = |marked: &str| hover(marked).unwrap().path;
    assert_eq!(
        hover("kind: Po‸d").unwrap().field.description.as_deref(),
        Some("Containers that share a node.")
    );
    assert_eq!(
        path("kind: List\nitems:\n- kind: Service\n  spec:\n    ty‸pe: x"),
        "Service.spec.type"
    );
    assert_eq!(
        path(r#"{"kind":"Pod","spec":{"containers":[{"ima‸ge":"#),
        "Pod.spec.containers.image"
    );
    assert_eq!(
        path("\u{feff}kind: Pod\r\nmetadata:\r\n  labels:\r\n    a‸pp: x\r\n"),
        "Pod.metadata.labels"
    );
    let older = "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nsp‸ec:";
    assert_eq!(path(older), "autoscaling/v1 HorizontalPodAutoscaler.spec");
}

#[test]
fn any_unknown_kind_that_ends_in_list_is_a_list() {
    for kind in ["ServiceList", "FooList"] {
        let marked = format!("kind: {kind}\nitems:\n- kind: Service\n  spec:\n    ty‸pe: x");
        assert_eq!(hover(&marked).unwrap().path, "Service.spec.type");
    }
}

#[test]
fn hover_is_silent_on_what_the_schema_lacks() {
    assert_eq!(hover(&format!("{POD}  bo‸gus: 1")), None);
    assert_eq!(hover(&format!("{POD}  # contai‸ners: 1")), None);
    assert_eq!(hover("kind: ConfigMap\ndata:\n  a: |\n    ki‸nd: Pod\n"), None);
    assert_eq!(
        hover("apiVersion: serving.knative.dev/v1\nkind: Service\nspec:\n  ty‸pe: x"),
        None
    );
}

#[test]
fn the_breadcrumb_follows_the_cursor() {
    let containers = format!("kind: Service\n---\n{POD}  containers:\n  - name: a\n  - name: b\n");
    assert_eq!(
        breadcrumb(&format!("{containers}    image: ‸x\n")),
        "Pod spec containers [1] image"
    );
    assert_eq!(
        breadcrumb(&format!("{containers}‸    image: x\n")),
        "Pod spec containers [1] image"
    );
    assert_eq!(breadcrumb(&format!("{containers}    ‸\n")), "Pod spec containers [1]");
    assert_eq!(breadcrumb(&format!("{containers}  ‸\n")), "Pod spec");
    assert_eq!(
        breadcrumb(&format!("{containers}    args: [a, ‸b]\n")),
        "Pod spec containers [1] args [1]"
    );
    assert_eq!(
        breadcrumb("kind: ConfigMap\ndata:\n  a: |\n    b: ‸1\n"),
        "ConfigMap data a"
    );
}
