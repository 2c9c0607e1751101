//! Holds each example of the page's menu to what its title says.

use manifix_diagnostic::Diagnostic;
use manifix_engine::{Engine, FixOptions};
use manifix_schema::{Version, bundled_pack};
use manifix_web::EXAMPLES;

enum Claim {
    /// It has errors, and "Fix all" clears them with a text that holds this.
    MendedTo(&'static str),
    /// It has one error with this many fixes, none of them sure.
    Choices(usize),
    /// It has an error that it does not have on this version.
    AcceptedBy(&'static str),
    Clean,
}

const CLAIMS: [(&str, Claim); EXAMPLES.len()] = [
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
    ("Nothing wrong", Claim::Clean),
];

#[test]
fn each_example_shows_what_it_claims() {
    let engine = |version| Engine::new(bundled_pack(version)).unwrap();
    let newest = engine(Version::NEWEST);
    for (example, (title, claim)) in EXAMPLES.iter().zip(CLAIMS) {
        assert_eq!(example.title, title);
        let text = example.files[0].1;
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
            Claim::Clean => assert_eq!(found, [], "{title}"),
        }
    }
}
