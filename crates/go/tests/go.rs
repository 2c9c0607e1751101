//! Tests of the public interface: spans, errors, limits, markers and packages.

use manifix_go::marker::{Arguments, Kind, Parameter, Place};
use manifix_go::{File, MAX_CHAIN, MAX_NESTING, Parts, Program, SourceFile};
use serde_json::{Value, json};

fn with_file<T>(text: &str, read: impl FnOnce(&File) -> T) -> T {
    read(&File::parse(&SourceFile::new("a.go", text)).unwrap_or_else(|error| panic!("{error:?} in {text}")))
}

/// The text at fault, and the message.
fn error(text: &str) -> (&str, String) {
    let error = File::parse(&SourceFile::new("a.go", text))
        .err()
        .unwrap_or_else(|| panic!("{text} parses"));
    (error.span.of(text), error.message)
}

/// The parsed arguments of a marker, or the text at fault.
fn arguments(marker: &str, arguments: Arguments) -> Result<Value, String> {
    let text = format!("// {marker}\n");
    with_file(&text, |file| {
        file.markers()[0]
            .parse(arguments)
            .map_err(|error| error.span.of(&text).to_string())
    })
}

const SAMPLE: &str = r#"// 包 docs
package v1

import ("fmt"; corev1 "k8s.io/api/core/v1")

var greeting = "héllo" + `世
界`

// Größe is a size.
type Größe struct {
	// +optional
	A, B map[string][]*corev1.Pod `json:"é"`
	corev1.Volume
	F func(int) (a, b string)
	C <-chan struct{}
}

func run() { defer func() { if x { y++ } else { fmt.Println(1.5e-3) } }() }
"#;

#[test]
fn spans_are_bytes_of_the_text_however_it_is_saved() {
    let fragment = &SAMPLE[SAMPLE.find("var").unwrap()..];
    for text in [SAMPLE, fragment, &format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))] {
        with_file(text, |file| {
            let declared = file.types().next().unwrap();
            assert_eq!(file.token_span(declared.spec.name.pos).of(text), "Größe");
            assert_eq!(file.doc(declared.start), "Größe is a size.");
            let fields: Vec<_> = declared
                .fields()
                .iter()
                .map(|field| file.field_span(field).of(text))
                .collect();
            let first = r#"A, B map[string][]*corev1.Pod `json:"é"`"#;
            assert_eq!(
                fields,
                [first, "corev1.Volume", "F func(int) (a, b string)", "C <-chan struct{}"]
            );
            assert_eq!(
                file.span(&declared.fields()[0].typ).of(text),
                "map[string][]*corev1.Pod"
            );
            assert_eq!(file.markers()[0].span.of(text), "+optional");
        });
    }
}

#[test]
fn reads_the_header_if_there_is_one() {
    with_file(SAMPLE, |file| {
        assert_eq!(file.package_name(), Some("v1"));
        assert_eq!(file.import("corev1").unwrap().path, "k8s.io/api/core/v1");
        assert_eq!(file.import("fmt").unwrap().alias, None);
    });
    with_file("```go\n... ...\ntype A struct {\n\t...\n}\n…\n```\n", |file| {
        assert_eq!((file.package_name(), file.types().count()), (None, 1));
    });
    with_file("package v1\ntype A int\npackage v1\nimport \"a\"\ntype B int", |file| {
        assert_eq!((file.imports().len(), file.types().count()), (1, 2));
    });
}

#[test]
fn syntax_errors_point_at_the_fault() {
    for (text, at, message) in [
        (
            "// é\ntype A struct {\n\tB int\n",
            "{",
            "This `{` is never closed with `}`.",
        ),
        (
            "type A struct {\n\tB int `json:\"b\"\n}",
            "`json:\"b\"",
            "This text is never closed with a backtick.",
        ),
        (
            "type A struct {\n\tB int\n\tC map[string]\n}",
            "]",
            "Expected a type, but the line ends.",
        ),
        (
            "var a = `\n`\ntype A struct {\n\tB int,\n}",
            ",",
            "Expected a field, but found `,`.",
        ),
        (
            "type A int\nB int",
            "B",
            "Expected a declaration (`type`, `func`, `const` or `var`), but found `B`.",
        ),
        ("func f() { g(] }", "]", "Expected `)` before this `]`."),
        ("import fmt\n", "fmt", "Expected an import path in double quotes."),
    ] {
        assert_eq!(error(text), (at, message.into()));
    }
    assert_eq!(error("type A struct { B int C int }").0, "C");
    assert_eq!(error("var a = “b”").0, "“");
}

#[test]
fn deep_code_parses_up_to_the_limits_and_is_refused_past_them() {
    let shapes: [(&dyn Fn(usize) -> String, usize); 7] = [
        (&|n| format!("var a = {}1{}", "(".repeat(n), ")".repeat(n)), MAX_NESTING),
        (
            &|n| format!("var a = {}{}", "func() { ".repeat(n), "}".repeat(n)),
            MAX_CHAIN / 8,
        ),
        (&|n| format!("var a = {}b", "!".repeat(n)), MAX_CHAIN - 1),
        (&|n| format!("var a = b{}", " + b".repeat(n)), MAX_CHAIN - 1),
        (&|n| format!("type A {}", "func() ".repeat(n)), MAX_CHAIN / 6),
        (&|n| format!("func f() {{ {} g() }}", "a: ".repeat(n)), MAX_CHAIN / 6),
        (
            &|n| format!("func f() {{\nif a {{}}{}\n}}", " else if a := 1; a {}".repeat(n)),
            MAX_CHAIN / 2 - 10,
        ),
    ];
    for (shape, deepest_allowed) in shapes {
        with_file(&shape(deepest_allowed), |file| assert_eq!(file.declarations().len(), 1));
        assert!(error(&shape(20_000)).1.contains("past the limit"));
    }
    assert!(arguments(&format!("+a={}", "{".repeat(20_000)), Arguments::Single(Kind::Any)).is_err());
}

#[test]
fn damaged_text_gives_a_tree_or_an_error_with_a_span_in_the_text() {
    let mut random = fastrand::Rng::with_seed(5);
    let pieces = [
        "(", ")", "[", "]", "{", "}", "`", "\"", "'", "\\", "/*", "//", "\n", ";", ",", ".", "é", "type ", ":",
    ];
    for _ in 0..3000 {
        let mut chars: Vec<String> = SAMPLE.chars().map(String::from).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..chars.len());
            chars[at] = if random.bool() {
                String::new()
            } else {
                random.choice(pieces).unwrap().into()
            };
        }
        let source = SourceFile::new("", chars.concat());
        let spans = match File::parse(&source) {
            Ok(file) => file.types().map(|declared| file.span(&declared.spec.typ)).collect(),
            Err(error) => vec![error.span],
        };
        assert!(
            spans.iter().all(|span| source.text.get(span.range()).is_some()),
            "{}",
            source.text
        );
    }
}

#[test]
fn markers_are_placed_as_controller_gen_places_them() {
    let text = "// +Package
package v1
// +Package

// +AboveType

// +Type
type A struct {
	// +Inside

	// +Field

	//+Field
	B int // +LineEnd
	// +Inside
}
// +Package

// +Function
func f() {
	// +Inside
} // +Package
// +Declaration
type (
	// +Type
	C int
)
/* +no */
// +Package";
    with_file(text, |file| {
        assert_eq!(file.markers().len(), text.matches('+').count() - 1);
        for marker in file.markers() {
            assert_eq!(marker.text, format!("+{:?}", marker.place), "at {:?}", marker.span);
        }
        let above = file.markers_before(file.types().next().unwrap().start);
        assert_eq!(
            above.iter().map(|marker| marker.place).collect::<Vec<_>>(),
            [Place::Package, Place::AboveType, Place::Type]
        );
    });
}

#[test]
fn docs_lose_markers_directives_and_notes() {
    let doc = |comment: &str| with_file(&format!("{comment}\ntype A int"), |file| file.doc(comment.len() + 1));
    assert_eq!(
        doc("//\n// a\n// +m\n//\n//\n//  b \n//nolint:lll\n// TODO c\n// ---\n// d"),
        "a\n\n b"
    );
    assert_eq!(doc("// ```\n// ---\n// TODO\n// ```"), "```\n---\nTODO\n```");
    assert_eq!(doc("/*\n  a\n  b\n*/"), "a\nb");
    assert_eq!(doc("// detached\n"), "");
}

#[test]
fn the_type_of_an_untyped_value_is_inferred() {
    for (written, value) in [
        ("=true", json!(true)),
        (":=-2", json!(-2)),
        ("=2.0", json!(2)),
        ("=10s", json!("10s")),
        ("=two words", json!("two words")),
        ("=`\\d,`", json!("\\d,")),
        ("='a'", json!("'a'")),
        ("={}", json!({})),
        ("=a;b", json!(["a", "b"])),
        ("={a, 1}", json!(["a", "1"])),
        (r#"={{a: {1,2}, "b": false}}"#, json!([{"a": [1, 2], "b": false}])),
        ("={a: b }", json!({"a": ""})),
    ] {
        assert_eq!(
            arguments(&format!("+x:y{written}"), Arguments::Single(Kind::Any)),
            Ok(value),
            "{written}"
        );
    }
    assert_eq!(
        arguments(r#"+e=1;a;"";=~"#, Arguments::Single(Kind::List)),
        Ok(json!([1, "a", "", "=~"]))
    );
    assert_eq!(
        arguments("+p=a{1,2}", Arguments::Single(Kind::String)),
        Err(",2}".into())
    );
    assert_eq!(arguments("+o=true", Arguments::None), Err("true".into()));
}

#[test]
fn named_arguments_are_checked() {
    const RULE: Arguments = Arguments::Named(&[
        Parameter::optional("groups", Kind::Strings),
        Parameter::required("verbs", Kind::Strings),
    ]);
    let parsed = arguments(r#"+a:rbac:groups="", verbs=get;list"#, RULE);
    assert_eq!(parsed, Ok(json!({"groups": [""], "verbs": ["get", "list"]})));
    assert_eq!(
        arguments("+a:rbac:groups=,verbs=*", RULE),
        Ok(json!({"groups": [], "verbs": ["*"]}))
    );
    assert_eq!(arguments("+a:rbac:verb=get", RULE), Err("verb".into()));
    assert_eq!(arguments("+a:rbac:groups=a", RULE), Err("+a:rbac:groups=a".into()));
}

#[test]
fn imports_resolve_by_the_end_of_their_path() {
    let sources = [
        ("op/api/v1/a.go", "package v1"),
        ("op/api/v1/b.go", "type B int"),
        ("op\\api\\v2\\a.go", "package v2"),
        ("op/api/v2/b.go", "type {"),
        ("op/apps/v1/a.go", "package v1"),
        ("op/time/a.go", "package time"),
    ]
    .map(|(path, text)| SourceFile::new(path, text));
    let program = Program::parse(&sources);
    let packages: Vec<_> = program
        .packages()
        .iter()
        .map(|package| (package.files.as_slice(), package.is_incomplete))
        .collect();
    assert_eq!(
        packages,
        [(&[0, 1][..], false), (&[2], true), (&[4], false), (&[5], false)]
    );
    for own in ["example.com/operator/api/v1", "op/api/v1"] {
        assert_eq!(program.resolve(1, own), Some(0), "{own}");
    }
    let tabs = [
        SourceFile::new("a.go", "package meta"),
        SourceFile::new("b.go", "package v1"),
    ];
    assert_eq!(Program::parse(&tabs).resolve(1, "example.com/apis/meta"), Some(0));
    for foreign in ["example.com/other/meta/v1", "k8s.io/api/apps/v1", "time"] {
        assert_eq!(program.resolve(1, foreign), None, "{foreign}");
    }
}

#[test]
fn only_a_fragment_may_cut_its_last_function_short() {
    with_file("func f() {\n\treturn g()\n", |file| {
        assert_eq!(file.functions().count(), 1)
    });
    assert_eq!(error("package a\nfunc f() {\n\treturn g()\n").0, "{");
}

#[test]
fn a_paste_is_cut_before_the_comments_of_each_further_package() {
    let first = "package v1\ntype A int";
    let parts = Parts::new(&[SourceFile::new(
        "",
        format!("{first}\n\n// +groupName=a\n\npackage v2\n"),
    )]);
    assert_eq!(
        (
            parts.files()[0].text.as_str(),
            (parts.source_index(1), parts.source_map(1).nearest_source(0).start)
        ),
        (first, (0, first.len()))
    );
    let program = Program::parse(parts.files());
    assert_eq!(program.file(1).unwrap().markers().len(), 1);
    assert_eq!(program.resolve(1, "example.com/api/v1"), Some(0));
}

#[test]
fn build_constraints_decide_what_is_loaded() {
    let is_loaded = |constraint| {
        with_file(&format!("//go:build {constraint}\n\npackage a\n"), |file| {
            file.is_loaded()
        })
    };
    for met in [
        "linux",
        "!e2e",
        "go1.21 && !windows",
        "linux || e2e && tools",
        "!(e2e && linux)",
        "(e2e||unix)&&gc",
    ] {
        assert!(is_loaded(met), "{met}");
    }
    for unmet in [
        "ignore",
        "!ignore_autogenerated",
        "e2e && (darwin || linux)",
        "!(e2e || linux)",
    ] {
        assert!(!is_loaded(unmet), "{unmet}");
    }
}
