//! Manifests in the fenced blocks of Markdown.

use std::sync::LazyLock;

use manifix_engine::{Content, File, Files, FixOptions, LineIndex, Role, RuleCode, Severity, Version, Workspace};

static EMPTY: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::v1(34)));

const BROKEN: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web

spec:
  imagePullPolicy: Always # Ours.
  containers:
  - name: web
    imgae: nginx
";
const MENDED: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web

spec:
  containers:
  - name: web
    image: nginx
    imagePullPolicy: Always # Ours.
";

/// The line, the code and the severity of each diagnostic.
fn check(text: &str, role: Role) -> Vec<(usize, RuleCode, Severity)> {
    let mut workspace = EMPTY.clone();
    let file = workspace.add(File::new("README.md", text).with_role(role));
    let lines = LineIndex::new(text);
    let diagnostics = workspace.check(file).into_iter();
    diagnostics
        .map(|found| (lines.position(found.span.start).line, found.code, found.severity))
        .collect()
}

fn fix(text: &str, role: Role) -> String {
    let mut workspace = EMPTY.clone();
    let file = workspace.add(File::new("README.md", text).with_role(role));
    workspace.fix(&[file], FixOptions::default());
    workspace.text(file).to_owned()
}

/// A page with `manifest` in a block whose lines stand after `margin`.
fn page(before: &str, margin: &str, manifest: &str) -> String {
    let block = format!("```yaml title=\"pod.yaml\"\n{manifest}```\n");
    let lines = block
        .lines()
        .map(|line| format!("{margin}{line}").trim_end().to_owned() + "\n");
    format!(
        "# imgae: prose\n\n{before}{}\nkind: Pod, in prose.\n",
        String::from_iter(lines)
    )
}

#[test]
fn a_block_is_mended_in_place_wherever_it_stands_and_however_the_page_is_saved() {
    let places = [
        ("", ""),
        ("1. Apply:\n\n", "   "),
        ("", "> "),
        ("=== \"A tab\"\n\n", "    "),
        ("- > Note\n", "  > "),
    ];
    for (before, margin) in places {
        for save in [str::to_owned, |text: &str| {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
        }] {
            let broken = save(&page(before, margin, BROKEN));
            assert_eq!(
                fix(&broken, Role::Input),
                save(&page(before, margin, MENDED)),
                "{broken}"
            );
        }
    }
}

#[test]
fn faults_are_errors_in_a_named_page_and_warnings_in_a_folder() {
    let text = page("", "", BROKEN);
    let faults = |severity| {
        [
            (10, RuleCode::MisplacedField, severity),
            (13, RuleCode::UnknownField, severity),
        ]
    };
    assert_eq!(check(&text, Role::Input), faults(Severity::Error));
    assert_eq!(check(&text, Role::Found), faults(Severity::Warning));
    assert_eq!(fix(&text, Role::Found), text);
    assert_eq!(check(&text.replace('\n', "\r"), Role::Input).len(), 2);
}

#[test]
fn what_only_sketches_a_manifest_raises_nothing() {
    for sketch in [
        "spec:\n  containers:\n  - name: web\n    imgae: nginx\n",
        "apiVersion: apps/v1\nkind: Deployment\nspec:\n  replicas: 3\n",
        "apiVersion: v1\nkind: Pod\n...\n    env: []\n",
        "apiVersion: v1\nkind: Pod\nmetadata: {...}\n",
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: <your name>\n",
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: YOUR_NAME\n",
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {{ .Release.Name }}\n",
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop [1]\n",
        "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: dev|prod\n",
        "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes: []\n",
    ] {
        assert_eq!(check(&page("", "", sketch), Role::Input), [], "{sketch}");
    }
    for language in ["sh", "console", ""] {
        let session = format!("```{language}\n$ cat <<EOF | kubectl apply -f -\n{BROKEN}EOF\n```\n");
        assert_eq!(check(&session, Role::Input), [], "{session}");
    }
}

#[test]
fn a_typo_in_a_fragment_is_still_found() {
    let fragment = "apiVersion: apps/v1\nkind: Deployment\nspec:\n  replcias: 3\n";
    assert_eq!(
        check(&page("", "", fragment), Role::Input),
        [(7, RuleCode::UnknownField, Severity::Error)]
    );
}

#[test]
fn a_block_with_no_language_or_no_end_is_checked() {
    assert_eq!(fix(&format!("~~~\n{BROKEN}"), Role::Input), format!("~~~\n{MENDED}"));
}

#[test]
fn a_page_without_manifests_passes_if_named_and_is_skipped_in_a_folder() {
    assert_eq!(check("# Title\n", Role::Input), []);
    let mut workspace = EMPTY.clone();
    let file = workspace.add(File::new("README.md", "# Title\n").with_role(Role::Found));
    assert_eq!(workspace.report(file).skipped, Some(Content::Nothing));
}
