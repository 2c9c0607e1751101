//! An operator's project on disk, and what has to hold for every one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::files::{assert_same_data, entries};
use super::process::{Run, command};

pub(crate) struct Project {
    pub(crate) folder: PathBuf,
}

impl Project {
    pub(crate) fn name(&self) -> &str {
        self.folder.file_name().unwrap().to_str().unwrap()
    }

    /// A command that runs in the project's folder.
    pub(crate) fn command(&self, line: &str) -> Command {
        command(&self.folder, line)
    }

    /// Runs a target of its Makefile, with the installed controller-gen.
    #[track_caller]
    pub(crate) fn make(&self, target: &str) {
        self.command("make --silent CONTROLLER_GEN=controller-gen")
            .arg(target)
            .run();
    }

    pub(crate) fn assert_formatted_and_vetted(&self) {
        let formatting_changes = self.command("gofmt -d .").run();
        assert_eq!(formatting_changes, "", "gofmt would change {}", self.name());
        self.command("go mod tidy").run();
        self.command("go vet ./...").run();
    }

    /// This overwrites the CRDs and the role with those of controller-gen.
    pub(crate) fn assert_controller_gen_reproduces_manifests(&self) {
        let ours = self.generated_manifests();
        self.make("manifests");
        let theirs = self.generated_manifests();
        assert_same_data(&ours.concat(), &theirs.concat(), &self.folder);

        // That comparison leaves descriptions out, so it cannot tell whether the option to drop them works.
        if read(&self.folder.join("Makefile")).contains("maxDescLen=0") {
            assert_eq!(
                count_descriptions(&ours),
                count_descriptions(&theirs),
                "in {}",
                self.name()
            );
        }
    }

    /// The text of each CRD, and that of the role.
    fn generated_manifests(&self) -> Vec<String> {
        let mut paths = entries(&self.folder.join("config/crd/bases"));
        paths.push(self.folder.join("config/rbac/role.yaml"));
        paths.iter().map(|path| read(path)).collect()
    }
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn count_descriptions(manifests: &[String]) -> Vec<usize> {
    manifests
        .iter()
        .map(|text| text.matches(" description: ").count())
        .collect()
}
