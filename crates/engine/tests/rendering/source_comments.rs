//! Piped output of `helm template` names its templates.

use crate::harness::Folder;

/// The labels of each diagnostic of a Namespace with a fault, under each of `headers`.
fn labels(headers: &[&str]) -> Vec<Vec<String>> {
    let documents = headers.iter().enumerate().map(|(index, header)| {
        format!("---\n{header}\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: Bad{index}\n")
    });
    let folder = Folder::new(&format!("-- out.yaml --\n{}", String::from_iter(documents)));
    let diagnostics = folder.workspace.check(folder.id("out.yaml")).into_iter();
    diagnostics
        .map(|found| found.labels.into_iter().map(|label| label.message).collect())
        .collect()
}

#[test]
fn each_document_names_its_own_template() {
    let headers = [
        "# Source: shop/templates/a.yaml",
        "# no source",
        "# Source: shop/charts/db/templates/b.yaml\r\n# more",
        "# Source: https://example.com/templates/c.yaml",
    ];
    let expected: [&[&str]; 4] = [
        &["rendered from `shop/templates/a.yaml`"],
        &[],
        &["rendered from `shop/charts/db/templates/b.yaml`"],
        &[],
    ];
    assert_eq!(labels(&headers), expected);
}
