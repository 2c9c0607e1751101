//! `manifix rbac` gives the roles that controller-gen gives.

use std::fs;

use crate::support::files::{assert_same_data, copy_folder, entries, fixture, fresh_folder};
use crate::support::process::{Run, command};

#[test]
#[ignore = "needs Go and controller-gen: run ./dev operator"]
fn each_fixture_has_the_role_that_controller_gen_and_manifix_write() {
    // controller-gen reads only packages that are in a module.
    let module = fresh_folder("rbac");
    copy_folder(&fixture("rbac"), &module);
    let packages = entries(&module);
    command(&module, "go mod init example.com/fixtures").run();

    for package in packages {
        let committed = fs::read_to_string(package.join("role.yaml")).unwrap();
        let theirs = command(
            &package,
            "controller-gen rbac:roleName=manager-role paths=. output:stdout",
        )
        .run();
        assert_eq!(theirs, committed, "in {}", package.display());

        let ours = command(&package, "manifix rbac .").run();
        assert_same_data(&ours, &theirs, &package);
    }
}
