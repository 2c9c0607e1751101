//! What holds between the files of a workspace, and as they are added, changed and removed.

use std::sync::LazyLock;

use manifix_engine::{Content, File, FileId, Files, FixOptions, Role, RuleCode, Stop, Version, Workspace};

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
    let results = workspace.fix(&[patch, namesake], FixOptions::default().guess(true));
    assert_eq!(
        [results[0].stop, results[1].stop],
        [Some(Stop::Protected(Content::Patch)), None]
    );
    assert_eq!(workspace.text(patch), MISSPELT);
    assert_eq!(workspace.text(namesake), MISSPELT.replace("lables", "labels"));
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
