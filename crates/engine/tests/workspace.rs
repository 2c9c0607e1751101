//! What holds between the files of a workspace, and as they are added, changed and removed.

use std::sync::LazyLock;

use manifix_engine::{Content, File, FileId, Files, FixOptions, ObjectCounts, Role, RuleCode, Version, Workspace};

static EMPTY: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::v1(34)));

const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: carts.shop.example
spec:
  group: shop.example
  names: {kind: Cart, plural: carts}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: {type: integer}
";
const CART: &str = "apiVersion: shop.example/v1\nkind: Cart\nmetadata:\n  name: a\nsize: many\n";
const MISSPELT: &str = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n  lables: {a: b}\n";

fn codes(workspace: &Workspace, file: FileId) -> Vec<RuleCode> {
    workspace.check(file).iter().map(|diagnostic| diagnostic.code).collect()
}

fn context(name: &str, text: &str) -> File {
    File::new(name, text).with_role(Role::Context)
}

#[test]
fn a_verdict_follows_the_crd_as_it_is_added_changed_and_removed() {
    let mut workspace = EMPTY.clone();
    let cart = workspace.add(File::new("cart.yaml", CART));
    assert_eq!(codes(&workspace, cart), [RuleCode::NotChecked]);
    let crd = workspace.add(context("crd.yaml", CRD));
    assert_eq!(codes(&workspace, cart), [RuleCode::WrongType]);
    workspace.change(crd, CRD.replace("integer", "string"));
    assert_eq!(codes(&workspace, cart), []);
    workspace.remove(crd);
    assert_eq!(codes(&workspace, cart), [RuleCode::NotChecked]);
}

#[test]
fn a_clone_does_not_see_what_the_original_learns_later() {
    let mut workspace = EMPTY.clone();
    let cart = workspace.add(File::new("cart.yaml", CART));
    let before = workspace.clone();
    workspace.add(context("crd.yaml", CRD));
    assert_eq!(codes(&workspace, cart), [RuleCode::WrongType]);
    assert_eq!(codes(&before, cart), [RuleCode::NotChecked]);
}

#[test]
fn a_crd_with_an_error_is_reported_and_still_used_except_in_its_own_text() {
    let broken = CRD.replace("Namespaced", "Everywhere");
    let mut workspace = EMPTY.clone();
    let together = workspace.add(File::new("both.yaml", format!("{broken}---\n{CART}")));
    assert_eq!(
        codes(&workspace, together),
        [RuleCode::InvalidEnum, RuleCode::NotChecked]
    );

    let crd = workspace.add(context("crd.yaml", &broken));
    let cart = workspace.add(File::new("cart.yaml", CART));
    let report = workspace.report_on_crds(crd);
    assert_eq!(
        (report.count, report.errors.len(), report.errors[0].span.file),
        (1, 1, crd)
    );
    assert_eq!(codes(&workspace, cart), [RuleCode::WrongType]);
}

#[test]
fn an_error_that_has_no_bearing_on_the_kind_does_not_make_a_crd_broken() {
    let misnamed = CRD.replace("name: carts.shop.example", "name: carts");
    let too_new = format!("{CRD}    selectableFields: [{{jsonPath: .size}}]\n");
    for (crd, version) in [(misnamed, 34), (too_new, 25)] {
        let mut workspace = Workspace::bundled(Version::v1(version));
        let together = workspace.add(File::new("both.yaml", format!("{crd}---\n{CART}")));
        assert_eq!(codes(&workspace, together)[1..], [RuleCode::WrongType], "{crd}");
        assert_eq!(workspace.report_on_crds(together).errors, [], "{crd}");
    }
}

#[test]
fn a_crd_that_does_not_parse_defines_nothing_and_its_neighbour_is_still_read() {
    let mut workspace = EMPTY.clone();
    let crds = workspace.add(context(
        "crds.yaml",
        &format!("kind: CustomResourceDefinition\na: [\n---\n{CRD}"),
    ));
    let cart = workspace.add(File::new("cart.yaml", CART));
    let report = workspace.report_on_crds(crds);
    assert!(report.syntax_error.is_some_and(|error| error.starts_with("line ")));
    assert_eq!((report.count, codes(&workspace, cart)), (1, vec![RuleCode::WrongType]));
}

#[test]
fn a_kustomization_makes_a_patch_of_the_file_that_it_names_and_of_no_other() {
    let mut workspace = EMPTY.clone();
    let patch = workspace.add(File::new("./prod/patches/a.yaml", MISSPELT));
    let namesake = workspace.add(File::new("test/patches/a.yaml", MISSPELT));
    assert_eq!(workspace.classify(patch), Some(Content::Manifest));

    let kustomization = "patches:\n- path: ./patches/../patches/a.yaml\n- path: ../test/patches/a.yaml\n";
    workspace.add(context("prod/kustomization.yaml", kustomization));
    assert_eq!(workspace.classify(patch), Some(Content::Patch));
    assert_eq!(workspace.classify(namesake), Some(Content::Manifest));
}

#[test]
fn a_chart_makes_templates_of_the_files_in_its_templates_folder() {
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  b: '{{ .Values.b }}'\n";
    let mut workspace = EMPTY.clone();
    workspace.add(File::new("app/Chart.yaml", "name: app\n"));
    let inside = workspace.add(File::new("app/templates/web/a.yaml", text));
    let outside = workspace.add(File::new("other/templates/a.yaml", text));
    assert_eq!(workspace.classify(inside), Some(Content::Template));
    assert_eq!(workspace.classify(outside), Some(Content::Manifest));
}

#[test]
fn go_files_are_judged_together_and_only_those_asked_for_are_mended() {
    let spec =
        "package v1\n\ntype CartSpec struct {\n\t// +kubebuilder:validation:minimum=1\n\tSize int `json:\"size\"`\n}\n";
    let kind = "package v1\n\ntype Cart struct {\n\tmetav1.TypeMeta `json:\",inline\"`\n\
        \tmetav1.ObjectMeta `json:\"metadata\"`\n\t// +kubebuilder:validation:required\n\tSpec CartSpec `json:\"spec\"`\n}\n";
    let mut workspace = EMPTY.clone();
    let kind_file = workspace.add(File::new("v1/kind.go", kind));
    assert_eq!(
        codes(&workspace, kind_file),
        [RuleCode::MisspeltMarker, RuleCode::UnknownType]
    );
    let spec_file = workspace.add(File::new("v1/spec.go", spec));
    assert_eq!(codes(&workspace, kind_file), [RuleCode::MisspeltMarker]);

    workspace.fix(&[spec_file], FixOptions::default().guess(true).warnings(true));
    assert_eq!(workspace.text(spec_file), spec.replace("minimum", "Minimum"));
    assert_eq!(workspace.text(kind_file), kind);
}

#[test]
fn a_manifest_under_a_slash_comment_is_not_taken_for_go() {
    let mut workspace = EMPTY.clone();
    let file = workspace.add(File::new(
        "-",
        format!("// namespace.yaml\n{}", MISSPELT.replace("lables", "labels")),
    ));
    workspace.fix(&[file], FixOptions::default().guess(true));
    assert_eq!(codes(&workspace, file), []);
    assert!(workspace.text(file).starts_with('#'), "{}", workspace.text(file));
}

fn found(name: &str, text: &str) -> File {
    File::new(name, text).with_role(Role::Found)
}

#[test]
fn a_crd_in_any_input_applies_to_all_for_as_long_as_it_has_no_errors() {
    let mut workspace = EMPTY.clone();
    let cart = workspace.add(found("apps/cart.yaml", CART));
    let crd = workspace.add(found("crds/cart.yaml", CRD));
    assert_eq!(codes(&workspace, cart), [RuleCode::WrongType]);
    workspace.change(crd, CRD.replace("Namespaced", "Everywhere"));
    assert_eq!(codes(&workspace, cart), [RuleCode::NotChecked]);
    workspace.change(crd, CRD.replace("integer", "string"));
    assert_eq!(codes(&workspace, cart), []);
    workspace.change(crd, String::new());
    assert_eq!(codes(&workspace, cart), [RuleCode::NotChecked]);
}

#[test]
fn of_two_crds_for_a_kind_the_one_with_the_version_wins_and_then_the_nearest() {
    let of_strings = CRD.replace("integer", "string");
    let mut workspace = EMPTY.clone();
    workspace.add(found("a/crds/cart.yaml", CRD));
    workspace.add(found("b/crds/cart.yaml", &of_strings));
    workspace.add(found("c/crds/cart.yaml", &of_strings.replace("name: v1", "name: v2")));
    let in_a = workspace.add(found("a/cart.yaml", CART));
    let in_b = workspace.add(found("b/cart.yaml", CART));
    let newer = workspace.add(found("a/newer.yaml", &CART.replace("/v1", "/v2")));
    assert_eq!(codes(&workspace, in_a), [RuleCode::WrongType]);
    assert_eq!([codes(&workspace, in_b), codes(&workspace, newer)], [[], []]);

    workspace.add(context("given.yaml", &of_strings));
    assert_eq!(codes(&workspace, in_a), []);
}

#[test]
fn mending_a_crd_lets_the_same_run_mend_its_resources() {
    let mut workspace = EMPTY.clone();
    let cart = workspace.add(found("cart.yaml", &CART.replace("size: many", "szie: 1")));
    let crd = workspace.add(found("crd.yaml", &CRD.replace("scope", "scpoe")));
    workspace.fix(&[cart, crd], FixOptions::default());
    assert_eq!(
        (workspace.text(crd), workspace.text(cart)),
        (CRD, CART.replace("many", "1").as_str())
    );
}

#[test]
fn a_json_schema_stands_in_for_a_crd_by_its_name() {
    let schema = r#"{"type": "object", "properties": {"spec": {"type": "object", "additionalProperties": false,
        "properties": {"port": {"oneOf": [{"type": "string"}, {"type": "integer"}]},
        "size": {"type": ["integer", "null"], "maximum": 9}}}}}"#;
    let cart = |spec: &str| CART.replace("size: many", &format!("spec: {spec}"));
    for name in ["shop.example/cart_v1.json", "schemas/cart_v1.json", "cart-shop-v1.json"] {
        let mut workspace = EMPTY.clone();
        let file = workspace.add(context(name, schema));
        assert_eq!(workspace.report_on_crds(file).count, 1);
        let codes = |spec| Vec::from_iter(workspace.check_text(&cart(spec)).iter().map(|found| found.code));
        assert_eq!(codes("{port: http, size: null}"), [], "{name}");
        assert_eq!(codes("{port: 80, szie: 1}"), [RuleCode::UnknownField], "{name}");
        assert_eq!(codes("{size: 10}"), [RuleCode::SchemaConstraint], "{name}");
    }
    for name in ["other.example/cart_v1.json", "cart-other-v1.json", "cart_v2.json"] {
        let mut workspace = EMPTY.clone();
        workspace.add(context(name, schema));
        assert_eq!(
            workspace.check_text(&cart("{szie: 1}"))[0].code,
            RuleCode::NotChecked,
            "{name}"
        );
    }
}

#[test]
fn in_a_folder_a_placeholder_is_a_note_and_the_rest_is_still_checked() {
    let text = MISSPELT.replace("name: a", "name: ${APP}");
    let severities = |file: File| {
        let mut workspace = EMPTY.clone();
        let file = workspace.add(file);
        Vec::from_iter(workspace.check(file).iter().map(|found| (found.code, found.is_error())))
    };
    let typo = (RuleCode::UnknownField, true);
    assert_eq!(
        severities(found("a.yaml", &text)),
        [(RuleCode::Placeholder, false), typo]
    );
    assert_eq!(
        severities(File::new("a.yaml", &text)),
        [(RuleCode::Placeholder, true), typo]
    );
}

#[test]
fn in_a_folder_another_tools_document_is_passed_over_and_the_objects_beside_it_are_counted() {
    let with_placeholder = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${APP}\n";
    let mut workspace = EMPTY.clone();
    let file = workspace.add(found(
        "a.yaml",
        &["replicas: 2\n", MISSPELT, CART, with_placeholder].join("---\n"),
    ));
    assert_eq!(
        codes(&workspace, file),
        [RuleCode::UnknownField, RuleCode::NotChecked, RuleCode::Placeholder]
    );
    assert_eq!(
        workspace.report(file).objects,
        ObjectCounts {
            checked: 1,
            partly_checked: 1,
            not_checked: 1
        }
    );
}

#[test]
fn a_comment_silences_the_codes_that_it_names_on_its_line_and_the_next() {
    let is_silenced = |from: &str, to: &str| EMPTY.check_text(&MISSPELT.replace(from, to)).is_empty();
    assert!(is_silenced(
        "{a: b}",
        "{a: b} # manifix: ignore wrong-type, unknown-field -- ours"
    ));
    assert!(is_silenced("  lables", "  #manifix: ignore unknown-field\r\n  lables"));
    assert!(!is_silenced("  lables", "  # manifix: ignore wrong-type\n  lables"));
    assert!(!is_silenced("metadata:", "metadata: # manifix: ignore unknown-field"));

    let ignored = MISSPELT.replace("{a: b}", "{a: b} # manifix: ignore unknown-field");
    assert_eq!(EMPTY.fix_text(&ignored, FixOptions::default()).text, ignored);
}

#[test]
fn in_a_folder_a_bare_action_makes_a_template_and_a_quoted_one_hides_no_fault() {
    let config_map = |data: &str| format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n{data}\n");
    let skipped = |text: &str| {
        let mut workspace = EMPTY.clone();
        let file = workspace.add(found("a.yaml", text));
        workspace.report(file).skipped
    };
    assert_eq!(skipped(&config_map("  cell: {{cell}}")), Some(Content::Template));
    assert_eq!(
        skipped(&config_map("  a: b").replace("name: a", "name: etcd-{{cell}}")),
        Some(Content::Template)
    );
    assert_eq!(
        skipped(&config_map("  a: |\n    b\n{{ if .C }}\n    c\n{{ end }}")),
        Some(Content::Template)
    );
    assert_eq!(skipped(&config_map("  a: b\n summary: \"{{ $labels.job }}\"")), None);
}

#[test]
fn an_openshift_name_need_not_be_a_dns_name() {
    let group = "apiVersion: user.openshift.io/v1\nkind: Group\nmetadata:\n  name: Team_A\n";
    assert!(!EMPTY.check_text(group).iter().any(|found| found.is_error()));
    assert!(
        EMPTY
            .check_text(&group.replace("user.openshift.io", "shop.example"))
            .iter()
            .any(|found| found.is_error())
    );
}

#[test]
fn in_a_folder_a_placeholder_that_breaks_the_syntax_is_no_error_and_is_never_rewritten() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  args: [${A}]\n  containers:\n  - name: a\n    imgae: a\n";
    let mut workspace = EMPTY.clone();
    let file = workspace.add(found("a.yaml", pod));
    assert_eq!(
        codes(&workspace, file),
        [RuleCode::MisplacedField, RuleCode::UnknownField]
    );
    workspace.fix(&[file], FixOptions::default().guess(true));
    assert_eq!(workspace.text(file), pod.replace("imgae", "image"));

    let with_lines = workspace.add(found("b.yaml", &MISSPELT.replace("  lables", "  ${MORE}\n  labels")));
    assert_eq!(workspace.report(with_lines).skipped, Some(Content::Template));
}
