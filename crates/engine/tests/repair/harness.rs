use std::sync::LazyLock;

use manifix_engine::{Diagnostic, FixOptions, Version, Workspace};
use manifix_yaml::{Document, split_documents};

pub(crate) static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::v1(34)));

fn indented(text: &str, by: usize) -> String {
    text.lines()
        .map(|line| format!("{}{line}\n", " ".repeat(if line.is_empty() { 0 } else { by })))
        .collect()
}

pub(crate) fn object(api_version: &str, kind: &str, body: &str) -> String {
    format!(
        "apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: app\n{}",
        indented(body, 0)
    )
}

pub(crate) fn config_map(data: &str) -> String {
    object("v1", "ConfigMap", &format!("data:\n{}", indented(data, 2)))
}

pub(crate) fn service(spec: &str) -> String {
    object(
        "v1",
        "Service",
        &format!("spec:\n  ports:\n  - port: 80\n{}", indented(spec, 2)),
    )
}

/// A Pod with one container, and then `rest` at the level of its `spec`.
pub(crate) fn pod(rest: &str) -> String {
    object(
        "v1",
        "Pod",
        &format!(
            "spec:\n  containers:\n  - name: api\n    image: api:1\n{}",
            indented(rest, 2)
        ),
    )
}

/// A Pod whose container goes on with `rest`.
pub(crate) fn container(rest: &str) -> String {
    pod(&indented(rest, 2))
}

/// A Deployment with `own` at the start of its `spec`, and `pod` at the start of its template's.
pub(crate) fn deployment(own: &str, pod: &str) -> String {
    let template = "  selector:\n    matchLabels:\n      app: api\n  template:\n    metadata:\n      labels:\n        app: api\n    spec:\n";
    let containers = "      containers:\n      - name: api\n        image: api:1\n";
    object(
        "apps/v1",
        "Deployment",
        &format!("spec:\n{}{template}{}{containers}", indented(own, 2), indented(pod, 6)),
    )
}

/// Plain "Fix all" gives exactly `mended`, which is clean.
#[track_caller]
pub(crate) fn assert_sure(broken: &str, mended: &str) {
    assert_fixed(broken, mended, FixOptions::default());
}

/// Only guessing gives `mended`; plain "Fix all" changes nothing.
#[track_caller]
pub(crate) fn assert_guess(broken: &str, mended: &str) {
    assert_abstains(broken);
    assert_fixed(broken, mended, FixOptions::default().guess(true));
}

#[track_caller]
pub(crate) fn assert_fixed(broken: &str, mended: &str, options: FixOptions) {
    let fixed = WORKSPACE.fix_text(broken, options);
    assert!(
        fixed.text == mended,
        "expected\n{mended}\nbut got\n{}\nfrom {:?}",
        fixed.text,
        offers(broken)
    );
    assert_eq!(fixed.diagnostics, []);
}

/// It has an error, which plain "Fix all" leaves alone.
#[track_caller]
pub(crate) fn assert_abstains(broken: &str) {
    let fixed = WORKSPACE.fix_text(broken, FixOptions::default());
    assert!(
        fixed.text == broken,
        "changed to\n{}\nby {:?}",
        fixed.text,
        fixed.applied
    );
    assert!(
        fixed.diagnostics.iter().any(Diagnostic::is_error),
        "no error in\n{broken}"
    );
}

/// It has just one diagnostic, with this message and these fixes.
#[track_caller]
pub(crate) fn assert_says(broken: &str, message: &str, titles: &[&str]) {
    let found = WORKSPACE.check_text(broken);
    let said: Vec<(&str, Vec<&str>)> = found
        .iter()
        .map(|one| {
            (
                one.message.as_str(),
                one.fixes.iter().map(|fix| fix.title.as_str()).collect(),
            )
        })
        .collect();
    assert_eq!(said, [(message, titles.to_vec())]);
}

/// The title of each fix on offer, and the gate's caution if it has one.
pub(crate) fn offers(text: &str) -> Vec<(String, Option<&'static str>)> {
    WORKSPACE
        .check_text(text)
        .into_iter()
        .flat_map(|found| found.fixes)
        .map(|fix| (fix.title, fix.caution))
        .collect()
}

/// Not even guessing changes it.
#[track_caller]
pub(crate) fn assert_untouched(text: &str) {
    let fixed = WORKSPACE.fix_text(text, FixOptions::default().guess(true).warnings(true));
    assert!(fixed.text == text, "changed to\n{}", fixed.text);
}

/// The data of each document, or `None` if one does not parse.
pub(crate) fn data(text: &str) -> Option<Vec<serde_json::Value>> {
    let read = |span| Some(Document::parse(text, span).ok()?.root()?.to_json());
    split_documents(text).into_iter().map(read).collect()
}
