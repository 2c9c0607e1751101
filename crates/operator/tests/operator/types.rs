//! The rules on API types.

use crate::harness::*;

/// A struct with one field. `markers` are separated by spaces, and lack their `+kubebuilder:`.
fn spec(markers: &str, field: &str) -> String {
    let markers: String = markers
        .split(' ')
        .map(|marker| format!("// +kubebuilder:{marker}\n"))
        .collect();
    format!("type Count int32\n\ntype Spec struct {{\n{markers}Field {field}\n}}\n")
}

#[test]
fn a_default_defeats_a_zero_that_is_left_out() {
    assert_fix(&spec("default:=3", "int32 `json:\"n,omitempty\"`"), "Field ", "Field *");
    assert_fix(
        &spec("default=3 validation:Minimum=0", "Count `json:\"n,omitzero\"`"),
        "Field ",
        "Field *",
    );
    for (markers, field) in [
        ("default=true", "bool `json:\"on\"`"),
        ("default=false", "bool `json:\"on,omitempty\"`"),
        ("default=0", "int32 `json:\"n,omitempty\"`"),
        ("default=3 validation:Minimum=1", "int32 `json:\"n,omitempty\"`"),
        (
            "default=3 validation:Minimum=0 validation:ExclusiveMinimum=true",
            "int32 `json:\"n,omitempty\"`",
        ),
        ("default=3 validation:Enum=1;3", "int32 `json:\"n,omitempty\"`"),
        ("default=Always", "string `json:\"policy,omitempty\"`"),
    ] {
        assert_silent(&spec(markers, field));
    }
}

/// A package that declares `App`. `size` is the type and the tag of its field `Size`.
fn version(name: &str, markers: &str, size: &str, methods: &[&str]) -> String {
    let methods: String = methods
        .iter()
        .map(|method| format!("func (*App) {method}() {{}}\n"))
        .collect();
    let app = kind("App", markers, "Spec AppSpec `json:\"spec\"`");
    format!("package {name}\n{app}type AppSpec struct {{\nSize {size}\nMore []AppSpec `json:\"more\"`\n}}\n{methods}")
}

const NUMBER: &str = "int32 `json:\"size\"`";
const TEXT: &str = "string `json:\"size\"`";
const SPOKE: &[&str] = &["ConvertTo", "ConvertFrom"];

#[test]
fn versions_that_differ_need_one_hub_and_whole_spokes() {
    let messages = |v1, v2| {
        let found = diagnostics(&(version("v1", "", NUMBER, v1) + &version("v2", "", TEXT, v2)));
        Vec::from_iter(found.into_iter().map(|diagnostic| diagnostic.message)).join("\n")
    };
    assert!(messages(&[], &[]).contains("no version has a `Hub`"));
    assert!(messages(&["Hub"], &["ConvertTo"]).contains("`v2` has no `ConvertFrom` to reach the hub, `v1`"));
    assert!(messages(&["Hub"], &["Hub"]).contains("Only one may"));
    assert_eq!(messages(&["Hub"], SPOKE), "");

    let hubless = version("v1", "", NUMBER, SPOKE) + &version("v2", "", TEXT, &[]);
    assert_silent(&fixed(&hubless));
}

#[test]
fn versions_that_agree_or_are_not_served_need_none() {
    let v1 = version("v1", "// +kubebuilder:storageversion", NUMBER, &[]);
    assert_silent(&(v1.clone() + &version("v2", "", "*int32 `json:\"size,omitempty\"`", &[])));
    assert_silent(&(v1.clone() + &version("v2", "// +kubebuilder:unservedversion", TEXT, &[])));
    let elsewhere = format!("// +groupName=other.example.com\n{}", version("v2", "", TEXT, &[]));
    assert_silent(&(v1.clone() + &elsewhere));
    assert_finds(
        &(v1 + &version("v2", "", "int32 `json:\"replicas\"`", &[])),
        &[("conversion-missing", "App")],
    );
}

#[test]
fn comparing_recursive_types_that_are_out_of_step_ends() {
    let nested = |name, size| version(name, "", &format!("{size} `json:\"size\"`"), &[]) + "type Grid [][]Grid\n";
    assert_silent(&(nested("v1", "Grid") + &nested("v2", "[]Grid")));
}
