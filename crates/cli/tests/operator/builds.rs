//! Generated projects are formatted and compile, and controller-gen reproduces their CRDs and their role.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::support::files::{copy_folder, entries, fixture, fresh_folder};
use crate::support::process::Run;
use crate::support::project::Project;
use crate::support::scaffolded::{BARE, CACHE, NETWORK, ZOO};

#[test]
#[ignore = "needs Go and controller-gen: run ./dev operator"]
fn scaffolded_projects_build() {
    for project in [&BARE, &NETWORK, &ZOO, &CACHE] {
        let manager = LazyLock::force(project).folder.join("bin/manager");
        assert!(manager.is_file(), "{} was not built", manager.display());
    }
}

#[test]
#[ignore = "needs Go and controller-gen: run ./dev operator"]
fn a_deep_copy_shares_no_memory() {
    run_go_test(&ZOO, "api/v1", "deepcopy_test.go");
}

#[test]
#[ignore = "needs Go and controller-gen: run ./dev operator"]
fn a_conversion_loses_nothing() {
    run_go_test(&CACHE, "api/v2", "conversion_test.go");
}

/// Runs a test file of the fixtures in one of a project's packages.
///
/// It works on a copy, because the test may add to `go.mod` while another one uses the project.
fn run_go_test(original: &Project, package: &str, test_file: &str) {
    let project = Project {
        folder: fresh_folder(&format!("{}-with-tests", original.name())),
    };
    for folder in ["api", "internal"] {
        copy_folder(&original.folder.join(folder), &project.folder.join(folder));
    }
    for file in ["go.mod", "go.sum"] {
        fs::copy(original.folder.join(file), project.folder.join(file)).unwrap();
    }
    let test_path = project.folder.join(package).join(test_file);
    fs::copy(fixture("scaffold").join(test_file), test_path).unwrap();
    project.command(&format!("go test -mod=mod ./{package}")).run();
}

/// These are the projects that the page makes from fragments, from renamed kinds and with each option. The engine's
/// test `project` leaves them on disk, once it has found their CRDs and roles equal to those that the page shows.
#[test]
#[ignore = "needs Go, controller-gen and the output of the engine's test `project`: run ./dev operator"]
fn projects_from_pasted_code_build() {
    let copies = fresh_folder("pasted");
    copy_folder(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("pasted"), &copies);
    for folder in entries(&copies) {
        let project = Project { folder };
        project.assert_formatted_and_vetted();
        project.assert_controller_gen_reproduces_manifests();
    }
}
