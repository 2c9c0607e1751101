//! `.Capabilities`.

use manifix_template::Parameter::Str;
use manifix_template::{Call, Field, Function, List, Map, Result, Shape, Stringer, Text, Type, Value, format};

use super::map_of;
use crate::Options;

static CAPABILITIES: Type = Type {
    name: "*common.Capabilities",
    shape: Shape::Struct {
        fields: &[
            Field::new("KubeVersion", Some("KubeVersion")),
            Field::new("APIVersions", Some("APIVersions")),
            Field::new("HelmVersion", Some("HelmVersion")),
        ],
        stringer: None,
    },
    methods: &[Function::new("Copy", &[], |call| Ok(call.value(0).clone()))],
};

static KUBE_VERSION: Type = Type {
    name: "common.KubeVersion",
    shape: Shape::Struct {
        fields: &[
            Field::new("Version", Some("Version")),
            Field::new("normalizedVersion", None),
            Field::new("Major", Some("Major")),
            Field::new("Minor", Some("Minor")),
        ],
        stringer: Some(Stringer {
            string: normalized_version,
            needs_pointer: true,
            json: None,
        }),
    },
    methods: &[
        Function::new("GitVersion", &[], |call| {
            Ok(call.map(0).get("Version").unwrap_or(Value::NIL))
        }),
        Function::new("String", &[], |call| Ok(normalized_version(call.map(0)).into())),
    ],
};

static VERSION_SET: Type = Type {
    name: "common.VersionSet",
    shape: Shape::OfStrings,
    methods: &[Function::new("Has", &[Str], has)],
};

static BUILD_INFO: Type = Type::new(
    "version.BuildInfo",
    Shape::Struct {
        fields: &[
            Field::new("Version", Some("version")),
            Field::new("GitCommit", Some("git_commit")),
            Field::new("GitTreeState", Some("git_tree_state")),
            Field::new("GoVersion", Some("go_version")),
            Field::new("KubeClientVersion", Some("kube_client_version")),
        ],
        stringer: None,
    },
);

fn normalized_version(version: &Map) -> Text {
    format::to_text(&version.get("normalizedVersion").unwrap_or(Value::NIL))
}

fn has(call: &mut Call) -> Result<Value> {
    let versions = call.value(0).as_list().map_or(&[][..], List::items);
    call.budget().spend(versions.len() / 32)?;
    Ok(versions
        .iter()
        .any(|version| version.as_text() == Some(call.text(1)))
        .into())
}

/// The numbers of a Kubernetes version: `1.30.1` of `v1.30.1-gke.2`.
pub(crate) fn release_number(version: &str) -> &str {
    let version = version.trim_start_matches('v');
    version
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()
        .unwrap_or_default()
}

pub(super) fn new(options: &Options) -> Map {
    let number = release_number(&options.kube_version);
    let part = |index| Value::from(number.split('.').nth(index).unwrap_or_default());
    let with_v = |version: &str| Value::from(&*format!("v{}", version.trim_start_matches('v')));
    let kube_version = [
        ("Version", with_v(&options.kube_version)),
        ("normalizedVersion", with_v(number)),
        ("Major", part(0)),
        ("Minor", part(1)),
    ];
    let helm_version = [
        ("Version", "v4.2.0".into()),
        ("GitCommit", "0000000000000000000000000000000000000000".into()),
        ("GitTreeState", "clean".into()),
        ("GoVersion", "go1.26.3".into()),
        ("KubeClientVersion", "v1.36".into()),
    ];
    let api_versions = options.api_versions.iter().map(|version| Value::from(&**version));
    let fields = [
        ("KubeVersion", map_of(&KUBE_VERSION, kube_version).into()),
        ("APIVersions", List::new(&VERSION_SET, api_versions.collect()).into()),
        ("HelmVersion", map_of(&BUILD_INFO, helm_version).into()),
    ];
    map_of(&CAPABILITIES, fields)
}
