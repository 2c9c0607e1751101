//! Pins what each kustomization in tests/overlays gives. `./dev conformance overlays` compares that with Kustomize.

use std::fs;
use std::path::Path;

use manifix_filetree::{FileContent, FileTree};
use manifix_kustomize::{Cache, NoCharts, Outcome, build, is_kustomization_path, named_paths};

use crate::shown;

fn archives() -> Vec<(String, FileTree)> {
    let mut archives = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/overlays")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().display().to_string();
        archives.push((name, FileTree::of_archive(&fs::read_to_string(path).unwrap())));
    }
    archives.sort_by(|a, b| a.0.cmp(&b.0));
    archives
}

fn kustomizations(files: &FileTree) -> impl Iterator<Item = &Path> {
    let paths = files.files_under(Path::new("")).map(|(path, _)| path);
    paths.filter(|path| is_kustomization_path(path))
}

#[test]
fn each_overlay_builds_or_fails_as_its_name_says() {
    for (name, files) in archives() {
        let cache = Cache::default();
        let mut report = String::new();
        for folder in kustomizations(&files).filter_map(Path::parent) {
            let build = build(&files, folder, &NoCharts, &cache).unwrap();
            let should_fail = folder.display().to_string().starts_with("fails-");
            assert_eq!(build.outcome() == Outcome::Fails, should_fail, "{name}: {folder:?}");
            report += &format!("# {}\n", folder.display());
            for fault in &build.faults {
                report += &format!("{}\n  {}\n", shown(&files, fault.place), fault.kind);
            }
            for warning in &build.warnings {
                report += &format!("{}\n  {}\n", shown(&files, warning.place), warning.kind);
            }
            if !should_fail {
                report += &build.text();
            }
        }
        insta::assert_snapshot!(name, report);
    }
}

#[test]
fn the_named_paths_lead_to_every_file_that_a_build_uses() {
    for (_, files) in archives() {
        let mut named = Vec::new();
        for kustomization in kustomizations(&files) {
            for (_, file) in files.files_under(kustomization.parent().unwrap()) {
                named.extend(named_paths(kustomization, file.content.text().unwrap()));
            }
        }
        for folder in kustomizations(&files).filter_map(Path::parent) {
            for used in &build(&files, folder, &NoCharts, &Cache::default()).unwrap().files {
                let is_named = named.iter().any(|named| named.path == used.path);
                assert!(is_named || is_kustomization_path(&used.path), "{used:?}");
            }
        }
    }
}

#[test]
fn a_damaged_file_gives_places_that_exist_and_the_same_with_a_cache_as_without() {
    let pieces = [
        "", "", "\n", "  ", "- ", "null", "[]", "{}", "é", "\"", "*", "0", "/", ".", "\\", "\r\n", "$patch",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (_, files) in archives() {
        let cache = Cache::default();
        let all = Vec::from_iter(files.files_under(Path::new("")));
        for _ in 0..400 {
            let (path, file) = *random.choice(&all).unwrap();
            let mut text = file.content.text().unwrap().to_owned();
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..6));
            text.replace_range(start..end, random.choice(pieces).unwrap());
            let mut damaged = files.clone();
            damaged.insert(path, file.id, FileContent::Text(text.into()));

            let folder = Path::new(path.iter().next().unwrap());
            let cached = build(&damaged, folder, &NoCharts, &cache).unwrap();
            let fresh = build(&damaged, folder, &NoCharts, &Cache::default()).unwrap();
            assert_eq!((cached.text(), &cached.faults), (fresh.text(), &fresh.faults));
            let texts = fresh.objects.iter().map(|object| &object.yaml);
            let origins = texts.map(|yaml| yaml.source_map.nearest_source(yaml.text.len() - 1));
            for place in origins.chain(fresh.faults.iter().map(|fault| fault.place)) {
                assert!(!shown(&damaged, place).is_empty());
            }
        }
    }
}

#[test]
fn a_long_run_of_patches_follows_a_renaming_and_a_deletion() {
    let patch = |name: &str, rest: &str| {
        format!("- patch: '{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, {rest}}}'\n")
    };
    let many = patch("a", "immutable: true").repeat(12);
    let renaming =
        "- {target: {name: b}, patch: '[{\"op\": \"replace\", \"path\": \"/metadata/name\", \"value\": \"c\"}]'}\n";
    let by_new_name = patch("c", "data: {new: x}");
    let deletion = patch("a", "$patch: delete");
    let by_old_name = patch("b", "data: {old: x}").repeat(12);
    let files = FileTree::of_archive(&format!(
        "-- kustomization.yaml --\nresources: [all]\npatches:\n{many}{renaming}{by_new_name}{deletion}{by_old_name}-- all --
{{apiVersion: v1, kind: ConfigMap, metadata: {{name: a}}}}\n---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: b}}}}\n"
    ));
    let build = crate::built(&files, "");
    assert_eq!(build.faults, []);
    assert_eq!(
        build.text(),
        "apiVersion: v1\ndata:\n  new: x\n  old: x\nkind: ConfigMap\nmetadata:\n  name: c\n"
    );
}
