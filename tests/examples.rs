//! Holds each example of the page's menu to what its title says.

use manifix_diagnostic::Diagnostic;
use manifix_engine::{File, Files, FixOptions, Role, Version, Workspace};
use manifix_web::snapshot::Mode;
use manifix_web::{EXAMPLES, Example};

enum Claim {
    /// It has errors, and "Fix all" clears them with a text that holds this.
    MendedTo(&'static str),
    /// It has one error with this many fixes, none of them sure.
    Choices(usize),
    /// It has an error that it does not have on this version.
    AcceptedBy(&'static str),
    /// With the CRD of its second tab, it has an error that says this.
    RefusedByCrd(&'static str),
    /// It is a chart or an overlay with one error, in its first tab. "Fix all" leaves that tab with this text in it.
    ProjectMendedTo(&'static str),
    Clean,
}

const MANIFESTS: [(&str, Claim); 12] = [
    (
        "Two lines under-indented",
        Claim::MendedTo("      hostPath:\n        path: /var/log  # on the node\n        type: Directory\n"),
    ),
    (
        "A Pod field on a Deployment",
        Claim::MendedTo("\n      # Keep one replica in each zone.\n      topologySpreadConstraints:\n"),
    ),
    ("A field with two possible homes", Claim::Choices(2)),
    (
        "All indentation lost",
        Claim::MendedTo("\n  template:\n    metadata:\n      labels:\n        app: catalog\n    spec:\n"),
    ),
    ("Tabs for indentation", Claim::MendedTo("  selector:\n    app: cache\n")),
    ("A misspelt key", Claim::MendedTo("\n  backoffLimit: 2\n")),
    ("A number for a string", Claim::MendedTo("value: \"587\"\n")),
    ("A removed API version", Claim::AcceptedBy("1.24")),
    ("A custom resource and its CRD", Claim::RefusedByCrd("may not exceed")),
    ("Nothing wrong", Claim::Clean),
    (
        "Helm: nindent 10 for 12",
        Claim::ProjectMendedTo(".Values.resources | nindent 12 }}"),
    ),
    (
        "Kustomize: a misindented patch",
        Claim::ProjectMendedTo("resources:\n            limits:\n"),
    ),
];

/// The code of the one mistake in each, if it has any.
const SOURCES: [(&str, Option<&str>); 14] = [
    ("From Go types", None),
    ("From a Spec struct alone", None),
    ("From a sample", None),
    ("A CRD too large to apply", Some("crd-too-large")),
    ("A misspelt marker", Some("misspelt-marker")),
    ("A misspelt resource in RBAC", Some("rbac-unknown-resource")),
    ("Get without list and watch", Some("rbac-missing")),
    ("A marker where it is ignored", Some("rbac-marker-ignored")),
    ("Owns that never fires", Some("owner-not-controller")),
    ("Two versions, no conversion", Some("conversion-missing")),
    ("Status without its subresource", Some("status-without-subresource")),
    ("A default that defeats zero", Some("default-defeats-zero")),
    ("Unmarshal without a pointer", Some("unmarshal-non-pointer")),
    ("An error returned as nil", Some("error-swallowed")),
];

/// Each example of `mode` with its claim. Fails unless the claims have the menu's titles, in its order.
fn examples<'a, T>(mode: Mode, claims: &'a [(&str, T)]) -> impl Iterator<Item = (&'static Example, &'a T)> {
    let all = EXAMPLES.iter().filter(move |example| example.mode == mode);
    let titles: Vec<_> = all.clone().map(|example| example.title).collect();
    assert_eq!(titles, claims.iter().map(|&(title, _)| title).collect::<Vec<_>>());
    all.zip(claims.iter().map(|(_, claim)| claim))
}

#[test]
fn each_manifest_shows_what_it_claims() {
    for (example, claim) in examples(Mode::Manifest, &MANIFESTS) {
        let title = example.title;
        if let Claim::ProjectMendedTo(excerpt) = claim {
            assert_project_is_mended(example, excerpt);
            continue;
        }
        let (_, text) = example.files[0];
        let mut newest = Workspace::bundled(Version::NEWEST);
        for &(name, crd) in &example.files[1..] {
            newest.add(File::new(name, crd).with_role(Role::Context));
        }
        let found = newest.check_text(text);
        assert_eq!(
            found.iter().any(Diagnostic::is_error),
            !matches!(claim, Claim::Clean),
            "{title}"
        );
        match *claim {
            Claim::MendedTo(excerpt) => {
                let fixed = newest.fix_text(text, FixOptions::default());
                assert!(fixed.text.contains(excerpt), "{title} became:\n{}", fixed.text);
                assert_eq!(fixed.diagnostics, [], "{title}");
            }
            Claim::Choices(count) => {
                let sure: Vec<bool> = found
                    .iter()
                    .flat_map(|diagnostic| &diagnostic.fixes)
                    .map(|fix| fix.sure)
                    .collect();
                assert_eq!((found.len(), sure), (1, vec![false; count]), "{title}");
            }
            Claim::AcceptedBy(version) => {
                let then = Workspace::bundled(version.parse().unwrap()).check_text(text);
                assert!(!then.iter().any(Diagnostic::is_error), "{title}: {then:?}");
            }
            Claim::RefusedByCrd(words) => assert!(found[0].message.contains(words), "{title}: {found:?}"),
            Claim::Clean | Claim::ProjectMendedTo(_) => assert_eq!(found, [], "{title}"),
        }
    }
}

fn assert_project_is_mended(example: &Example, excerpt: &str) {
    let mut workspace = Workspace::bundled(Version::NEWEST);
    let mut files = Vec::new();
    for &(name, text) in example.files {
        files.push(workspace.add(File::found(name, text)));
    }
    let faulty_files = |workspace: &Workspace| {
        let found = files.iter().flat_map(|&file| workspace.check(file));
        Vec::from_iter(found.map(|diagnostic| diagnostic.span.file))
    };
    assert_eq!(faulty_files(&workspace), [files[0]], "{}", example.title);
    workspace.fix(&files[..1], FixOptions::default());
    assert!(
        workspace.text(files[0]).contains(excerpt),
        "{}",
        workspace.text(files[0])
    );
    assert_eq!(faulty_files(&workspace), [], "{}", example.title);
}

#[test]
fn each_source_has_just_the_mistake_that_it_names() {
    let empty = Workspace::bundled(Version::NEWEST).with_bundled_descriptions();
    for (example, &mistake) in examples(Mode::Crd, &SOURCES) {
        let mut workspace = empty.clone();
        let files: Vec<_> = example
            .files
            .iter()
            .map(|&(name, text)| workspace.add(File::new(name, text)))
            .collect();
        let mut found = workspace.check_as_operator();
        found.retain(|diagnostic| diagnostic.span.file == files[0]);
        let codes: Vec<_> = found.iter().map(|diagnostic| diagnostic.code.as_str()).collect();
        assert_eq!(codes, mistake.as_slice(), "{}", example.title);
        assert!(
            mistake.is_some() || workspace.generate_crds().documents.len() == 1,
            "{}",
            example.title
        );
    }
}
