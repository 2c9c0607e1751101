use rustc_hash::FxHashMap;

use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::OverlappingPath,
    severity: Severity::Warning,
    explanation: "Two files of one volume have the same path, so one overwrites the other. Or the path of one is \
        a folder of the other, and the volume cannot be mounted.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: settings
    configMap:
      name: settings
      items:
      - {key: main, path: conf}
      - {key: extra, path: conf/extra}
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: settings
    configMap:
      name: settings
      items:
      - {key: main, path: conf/main}
      - {key: extra, path: conf/extra}
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[on(
    "Volume.configMap Volume.secret Volume.downwardAPI Volume.projected",
    check_volume,
)];

/// Bounds the part of a path whose folders are looked up, which takes quadratic time. Linux takes no longer path.
const MAX_PATH_BYTES: usize = 4096;

/// The fields in which a source names a file.
const PATH_FIELDS: [&str; 4] = ["path", "certificateChainPath", "keyPath", "credentialBundlePath"];

fn check_volume<'a>(cx: &mut Context<'a>, volume: Node<'a>) {
    if !cx.warns_of(volume, 32) {
        return;
    }
    let mut paths = Vec::new();
    add_paths(&mut paths, volume);
    for source in items_at(volume, "sources") {
        for projection in source.entries() {
            add_paths(&mut paths, projection.value);
        }
    }
    if paths.len() < 2 {
        return;
    }

    let mut files = FxHashMap::<&str, Node>::default();
    for &path in &paths {
        match files.get(file_name(path)) {
            Some(&first) => report(
                cx,
                path,
                first,
                "is the path of two files, so one overwrites the other.",
            ),
            None => _ = files.insert(file_name(path), path),
        }
    }
    for &path in &paths {
        let name = file_name(path);
        let slashes = name.match_indices('/').map(|(offset, _)| offset);
        let mut folders = slashes.take_while(|&end| end < MAX_PATH_BYTES).map(|end| &name[..end]);
        if let Some(&file) = folders.find_map(|folder| files.get(folder)) {
            report(
                cx,
                path,
                file,
                "lies in a folder that is also a file, so the volume cannot be mounted.",
            );
        }
    }
}

fn add_paths<'a>(paths: &mut Vec<Node<'a>>, source: Node<'a>) {
    for field in PATH_FIELDS {
        paths.extend(non_zero_at(source, field));
    }
    for item in items_at(source, "items") {
        paths.extend(non_zero_at(item, "path"));
    }
}

fn file_name(path: Node<'_>) -> &str {
    path.as_str().unwrap_or_default().trim_end_matches('/')
}

fn report<'a>(cx: &mut Context<'a>, path: Node<'a>, other: Node<'a>, predicate: &'static str) {
    let value = path.as_str();
    let finding = cx.finding(path, super::Remark { value, predicate });
    cx.push(finding.label(other.primary_span(), "the other file"));
}

pub(super) static CASES: &[Case] = &[
    bad(
        POD,
        "volumes: [{name: v, secret: {secretName: s, items: [{key: a, path: p}, {key: b, path: p/}]}}]",
    )
    .since(32),
    good(
        POD,
        "volumes: [{name: v, secret: {secretName: s, items: [{key: a, path: p}, {key: b, path: pq/r}]}}]",
    ),
    bad(
        POD,
        "volumes: [{name: v, projected: {sources: [{secret: {name: s, items: [{key: a, path: p/q}]}}, \
        {configMap: {name: c, items: [{key: a, path: p}]}}]}}]",
    )
    .since(32),
];
