//! Holds each example of the page's menu to what its title says.

use manifix_diagnostic::Diagnostic;
use manifix_engine::{CrdOptions, Crds, Descriptions, Engine, FixOptions, SourceFile, generate_crds};
use manifix_schema::{Version, bundled_pack};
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
    Clean,
}

const CLAIMS: [(&str, Claim); 10] = [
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
];

/// As many as there are claims.
fn examples<const COUNT: usize>(mode: Mode) -> [&'static Example; COUNT] {
    let all: Vec<_> = EXAMPLES.iter().filter(|example| example.mode == mode).collect();
    all.try_into().ok().expect("each example has a claim")
}

#[test]
fn each_manifest_shows_what_it_claims() {
    let engine = |version| Engine::new(bundled_pack(version)).unwrap();
    for (example, (title, claim)) in examples::<{ CLAIMS.len() }>(Mode::Manifest).into_iter().zip(CLAIMS) {
        assert_eq!(example.title, title);
        let (text, mut crds) = (example.files[0].1, Crds::default());
        example.files[1..].iter().for_each(|(_, crd)| crds.read(crd).unwrap());
        let newest = engine(Version::NEWEST).with_crds(&crds);
        let found = newest.check(text);
        assert_eq!(found.iter().any(Diagnostic::is_error), !matches!(claim, Claim::Clean), "{title}");
        match claim {
            Claim::MendedTo(excerpt) => {
                let fixed = newest.fix(text, FixOptions::default());
                assert!(fixed.text.contains(excerpt), "{title} became:\n{}", fixed.text);
                assert_eq!(fixed.diagnostics, [], "{title}");
            }
            Claim::Choices(count) => {
                let sure: Vec<bool> =
                    found.iter().flat_map(|diagnostic| &diagnostic.fixes).map(|fix| fix.sure).collect();
                assert_eq!((found.len(), sure), (1, vec![false; count]), "{title}");
            }
            Claim::AcceptedBy(version) => {
                let then = engine(version.parse().unwrap()).check(text);
                assert!(!then.iter().any(Diagnostic::is_error), "{title}: {then:?}");
            }
            Claim::RefusedByCrd(words) => assert!(found[0].message.contains(words), "{title}: {found:?}"),
            Claim::Clean => assert_eq!(found, [], "{title}"),
        }
    }
}

#[test]
fn each_source_has_just_the_mistake_that_it_names() {
    let claims = [
        "",
        "",
        "",
        "crd-too-large",
        "misspelt-marker",
        "rbac-unknown-resource",
        "rbac-missing",
        "rbac-marker-ignored",
        "owner-not-controller",
        "conversion-missing",
        "status-without-subresource",
        "default-defeats-zero",
        "unmarshal-non-pointer",
        "error-swallowed",
    ];
    let engine = Engine::new(bundled_pack(Version::NEWEST)).unwrap();
    let descriptions = Descriptions::from_table(manifix_descriptions::BUNDLED).unwrap();
    for (example, claim) in examples::<14>(Mode::Crd).into_iter().zip(claims) {
        let files: Vec<_> = example.files.iter().map(|&(name, text)| SourceFile::new(name, text)).collect();
        let generated = generate_crds(&files, &CrdOptions::default(), Some(&descriptions));
        let found = generated.diagnostics[0].iter().cloned().chain(engine.lint_go(&files).remove(0));
        assert_eq!(found.map(|it| it.code).collect::<String>(), claim, "{}", example.title);
        assert!(!claim.is_empty() || generated.documents.len() == 1, "{}", example.title);
    }
}
