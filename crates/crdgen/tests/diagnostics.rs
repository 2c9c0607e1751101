use manifix_crdgen::{Options, RULES, SourceFile, check, generate};
use manifix_diagnostic::{Diagnostic, Patch, RuleCode};

fn diagnostics(text: &str) -> Vec<Diagnostic> {
    check(&[SourceFile::new("", text)], &Options::default())
        .diagnostics
        .into_iter()
        .map(|(_, found)| found)
        .collect()
}

fn codes(text: &str) -> Vec<&'static str> {
    diagnostics(text).iter().map(|found| found.code.as_str()).collect()
}

fn spec(body: &str) -> String {
    format!("type WidgetSpec struct {{\n\t{}\n}}\n", body.replace('\n', "\n\t"))
}

fn marked(marker: &str, go_type: &str) -> String {
    spec(&format!("// {marker}\nA {go_type} `json:\"a\"`"))
}

/// `before` has one fault, whose first fix gives `after`, which has none. The same holds as Windows saves them.
#[track_caller]
fn assert_fix(code: &str, before: &str, after: &str) {
    for save in [str::to_owned, |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    }] {
        let before = save(before);
        assert_eq!(codes(&before), [code], "{before}");
        let fixes = &diagnostics(&before)[0].fixes;
        assert_eq!(
            fixes.first().map(|fix| Patch::of(&fix.edits).apply(&before)),
            Some(save(after))
        );
    }
    assert_eq!(diagnostics(after), []);
}

const KIND: &str = "type Widget struct {
\tmetav1.TypeMeta `json:\",inline\"`
\tmetav1.ObjectMeta `json:\"metadata\"`
\tSpec WidgetSpec `json:\"spec\"`
}
";

#[test]
fn each_bad_example_breaks_just_its_rule_and_each_good_one_none() {
    for rule in RULES {
        assert_eq!(codes(rule.bad), [rule.code.as_str()], "{}", rule.bad);
        assert_eq!(diagnostics(rule.good), [], "{}", rule.good);
    }
}

#[test]
fn misspelt_markers_are_mended() {
    for (written, meant, go_type) in [
        (
            "+kubebuilder:validation:minimum=1",
            "+kubebuilder:validation:Minimum=1",
            "int",
        ),
        (
            "+kubebuidler:validation:Maximum:=1",
            "+kubebuilder:validation:Maximum=1",
            "int",
        ),
        (
            "+kubebuilder:validation:Minimum 1",
            "+kubebuilder:validation:Minimum=1",
            "int",
        ),
        (
            "+kubebuilder:validation:Minimum = 1",
            "+kubebuilder:validation:Minimum=1",
            "int",
        ),
        (
            "+ kubebuilder:validation:Required",
            "+kubebuilder:validation:Required",
            "int",
        ),
        (
            "kubebuilder:validation:Minimum=1",
            "+kubebuilder:validation:Minimum=1",
            "int",
        ),
        ("+kubebuilder:Minimum=1", "+kubebuilder:validation:Minimum=1", "int"),
        ("+kubebuilder:validation:default=1", "+kubebuilder:default=1", "int"),
        (
            "+kubebuilder:validation:UniqueItems:true",
            "+kubebuilder:validation:UniqueItems=true",
            "[]int",
        ),
        (
            "+kubebuilder:validation:Items:MinLength=1",
            "+kubebuilder:validation:items:MinLength=1",
            "[]string",
        ),
        (
            "+kubebuilder:validation:XValidations:rule=\"a\"",
            "+kubebuilder:validation:XValidation:rule=\"a\"",
            "int",
        ),
        ("+optional.", "+optional", "int"),
        ("+optinal", "+optional", "int"),
        ("+listtype=set", "+listType=set", "[]int"),
    ] {
        assert_fix("misspelt-marker", &marked(written, go_type), &marked(meant, go_type));
    }
    let unknown = diagnostics(&marked("+kubebuilder:validation:Banana=1", "int"));
    assert_eq!(
        (unknown[0].code.as_str(), unknown[0].fixes.len()),
        ("misspelt-marker", 0)
    );
}

#[test]
fn a_slice_that_is_a_string_in_json_is_accepted() {
    for go_type in ["json.RawMessage", "net.IP", "Blob"] {
        let imports = "package v1\nimport (\n\"encoding/json\"\n\"net\"\n)\ntype Blob []byte\n";
        let text = format!("{imports}{KIND}{}", marked("+optional", go_type));
        assert_eq!(diagnostics(&text), [], "{go_type}");
    }
}

#[test]
fn the_markers_of_other_tools_are_left_alone() {
    for marker in [
        "+genclient",
        "+enum",
        "+k8s:maxLength=3",
        "+patchStrategy=merge",
        "+operator-sdk:csv:customresourcedefinitions:type=spec",
        "+kubebuilder:scaffold:imports",
        "+kubebuilder:rbac:groups=apps,verbs=get",
        "+1 for each retry",
        "+",
    ] {
        assert_eq!(diagnostics(&marked(marker, "int")), [], "{marker}");
    }
}

#[test]
fn bad_arguments_are_mended() {
    for (written, meant) in [
        ("+kubebuilder:default=a}b", "+kubebuilder:default=\"a}b\""),
        (
            "+kubebuilder:validation:Pattern=^\\d{1,3}$",
            "+kubebuilder:validation:Pattern=`^\\d{1,3}$`",
        ),
        (
            "+kubebuilder:validation:XValidation:Rule=\"a\"",
            "+kubebuilder:validation:XValidation:rule=\"a\"",
        ),
    ] {
        assert_fix("bad-marker", &marked(written, "string"), &marked(meant, "string"));
    }
    for marker in [
        "+optional=true",
        "+listType=list",
        "+default=a",
        "+kubebuilder:validation:XValidation",
    ] {
        assert_eq!(codes(&marked(marker, "[]string")), ["bad-marker"], "{marker}");
    }
}

#[test]
fn markers_must_fit_the_type_that_controller_gen_sees() {
    for (marker, go_type) in [
        ("+kubebuilder:validation:MinLength=1", "corev1.Protocol"),
        ("+kubebuilder:validation:MinLength=1", "[]string"),
        ("+kubebuilder:validation:Minimum=0.5", "int"),
        ("+kubebuilder:validation:items:Minimum=1", "int"),
        ("+kubebuilder:validation:Type=string", "corev1.EnvVar"),
        ("+listMapKey=name", "[]corev1.EnvVar"),
    ] {
        assert_eq!(
            codes(&marked(marker, go_type)),
            ["marker-mismatch"],
            "{marker} {go_type}"
        );
    }
    assert_eq!(
        codes(&spec("Name int `json:\"name\"`\ncorev1.EnvVar `json:\",inline\"`")),
        ["marker-mismatch"]
    );
    assert_eq!(
        codes(&marked("+kubebuilder:validation:MinLength=1", "Missing")),
        ["unknown-type"]
    );
}

#[test]
fn ignored_markers_are_moved() {
    let field = "A int `json:\"a\"`";
    let plain = spec(field);
    let status = "// +kubebuilder:subresource:status\n";
    for (before, after) in [
        (spec(&format!("{field} // +optional")), marked("+optional", "int")),
        (format!("{KIND}\n{status}{plain}"), format!("{status}{KIND}\n{plain}")),
        (
            format!("{status}\n// A\n\n// B\n{KIND}{plain}"),
            format!("\n// A\n\n// B\n{status}{KIND}{plain}"),
        ),
        (
            format!("// +groupName=a.io\n{plain}"),
            format!("// +groupName=a.io\n\n{plain}"),
        ),
    ] {
        assert_fix("misplaced-marker", &before, &after);
    }
    assert_eq!(
        codes(&format!("// +kubebuilder:default=1\n{plain}")),
        ["misplaced-marker"]
    );
    let versioned = |name: &str| {
        codes(&format!(
            "// +groupName=a.io\npackage v1\n\n// +versionName={name}\n{plain}"
        ))
    };
    assert_eq!((versioned("v1"), versioned("v2")), (vec![], vec!["misplaced-marker"]));
}

#[test]
fn tags_and_type_names_are_mended() {
    for (code, before, after) in [
        (
            "missing-json-tag",
            "URLPath string",
            "URLPath string `json:\"urlPath\"`",
        ),
        ("missing-json-tag", "IPs []string", "IPs []string `json:\"ips\"`"),
        ("missing-json-tag", "corev1.EnvVar", "corev1.EnvVar `json:\",inline\"`"),
        (
            "missing-json-tag",
            "A int `yaml:\"a\"`",
            "A int `json:\"a\" yaml:\"a\"`",
        ),
        ("missing-json-tag", "A int `json: \"a\"`", "A int `json:\"a\"`"),
        ("unknown-type", "A strng `json:\"a\"`", "A string `json:\"a\"`"),
        ("unknown-type", "A boolean `json:\"a\"`", "A bool `json:\"a\"`"),
        (
            "unknown-type",
            "A corev1.Tolerations `json:\"a\"`",
            "A corev1.Toleration `json:\"a\"`",
        ),
        (
            "unknown-type",
            "A croev1.Toleration `json:\"a\"`",
            "A corev1.Toleration `json:\"a\"`",
        ),
        (
            "unsupported-type",
            "A *time.Time `json:\"a\"`",
            "A *metav1.Time `json:\"a\"`",
        ),
    ] {
        assert_fix(code, &spec(before), &spec(after));
    }
    let rule = RULES.iter().find(|rule| rule.code == RuleCode::RecursiveType).unwrap();
    assert_fix(rule.code.as_str(), rule.bad, rule.good);
}

#[test]
fn code_that_is_no_api_gets_no_diagnostics() {
    let controller = "package controller

import \"example.com/metrics\"

// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get
type Reconciler struct {
\tRate float64
\tmetrics.Sink
}

type ProbeSpec struct {
\tScore float64 `json:\"score\"`
\tRun func()
}
";
    let internal = "// +groupName=a.io\npackage api\n\ntype Widget struct {\n\tmetav1.TypeMeta\n\tmetav1.ObjectMeta\n}";
    let files = [
        ("controller/a.go", controller),
        ("api/a.go", internal),
        ("controller/a_test.go", KIND),
    ];
    assert_eq!(
        check(
            &files.map(|(path, text)| SourceFile::new(path, text)),
            &Options::default()
        )
        .diagnostics,
        []
    );
}

#[test]
fn a_file_that_does_not_parse_causes_no_errors_in_the_others() {
    let files = [
        SourceFile::new("a.go", KIND),
        SourceFile::new("b.go", "type WidgetSpec struct {"),
    ];
    let generated = generate(&files, &Options::default(), None);
    let found: Vec<_> = generated
        .diagnostics
        .iter()
        .map(|(file, found)| (*file, found.code.as_str()))
        .collect();
    assert_eq!((found, generated.crds.len()), (vec![(1, "go-syntax")], 1));
}

#[test]
fn types_that_loop_or_explode_end_in_a_diagnostic() {
    let start = spec("A T0 `json:\"a\"`");
    let chain = |link: fn(usize) -> String| {
        let links = (0..2000).map(|at| format!("type T{at} {}\n", link(at + 1)));
        format!("{start}{}type T2000 string", links.collect::<String>())
    };
    assert_eq!(codes(&chain(|next| format!("T{next}"))), ["type-too-large"]);
    let doubling = |next| {
        if next < 40 {
            format!("struct {{ A T{next} `json:\"a\"`; B T{next} `json:\"b\"` }}")
        } else {
            "int".into()
        }
    };
    assert_eq!(codes(&chain(doubling)), ["type-too-large"]);
    for cycle in [
        "type T0 T1\ntype T1 T0",
        "type T0 = T0",
        "type T0 struct { *T0 `json:\",inline\"` }",
    ] {
        assert_eq!(codes(&format!("{start}{cycle}")), ["recursive-type"], "{cycle}");
    }
}

#[test]
fn damaged_types_give_diagnostics_and_fixes_within_the_text() {
    let mut random = fastrand::Rng::with_seed(11);
    let pieces = ["", "", "é", ":", "=", " ", ",", "{", "\"", "`", "\n", "+", "."];
    let text = include_str!("fixtures/validation/types.go");
    for _ in 0..150 {
        let mut damaged = text.to_owned();
        for _ in 0..3 {
            let at = damaged.floor_char_boundary(random.usize(..damaged.len()));
            damaged.replace_range(at..damaged.ceil_char_boundary(at + 1), random.choice(pieces).unwrap());
        }
        for found in diagnostics(&damaged) {
            let edits = found.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
            assert!(
                edits
                    .chain([found.span])
                    .all(|span| damaged.get(span.range()).is_some()),
                "{damaged}"
            );
        }
    }
}
