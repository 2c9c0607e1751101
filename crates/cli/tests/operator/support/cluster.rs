//! The throwaway API server that `./dev operator` starts, and operators that run against it.
//!
//! The server has no nodes and no controllers, so an object changes only if a test or an operator changes it.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::Value;

use super::process::{Run, command};
use super::project::Project;

/// How long an operator has to bring an object to the expected state. Past it, the test fails.
const MAX_WAIT: Duration = Duration::from_secs(90);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Every project calls its ClusterRole `manager-role`, so only one test at a time can use the server.
static IN_USE: Mutex<()> = Mutex::new(());

pub(crate) struct Cluster {
    _lock: MutexGuard<'static, ()>,
}

impl Cluster {
    /// Waits for the other tests to finish with the server.
    ///
    /// The tests create and delete objects, so this refuses whichever cluster a developer's kubectl happens to use.
    pub(crate) fn acquire() -> Self {
        assert!(
            env::var_os("MANIFIX_THROWAWAY_CLUSTER").is_some(),
            "This test needs the API server that `./dev operator` starts."
        );
        let cluster = Self {
            _lock: IN_USE.lock().unwrap_or_else(PoisonError::into_inner),
        };
        let server = cluster
            .kubectl("config view --minify --output jsonpath={.clusters[0].cluster.server}")
            .run();
        assert!(
            server.starts_with("https://127.0.0.1:"),
            "{server} is not a throwaway server."
        );
        cluster
    }

    /// `arguments` are separated by spaces.
    pub(crate) fn kubectl(&self, arguments: &str) -> Command {
        command(Path::new("."), &format!("kubectl {arguments}"))
    }

    #[track_caller]
    pub(crate) fn create(&self, object: &Value) {
        self.kubectl("create --filename -")
            .with_input(&object.to_string())
            .run();
    }

    /// Applies a file or a folder of a project.
    #[track_caller]
    pub(crate) fn apply(&self, project: &Project, path: &str) {
        self.kubectl("apply --filename").arg(project.folder.join(path)).run();
    }

    #[track_caller]
    pub(crate) fn merge_patch(&self, object: &str, patch: &Value) {
        self.kubectl(&format!("patch {object} --type=merge --patch"))
            .arg(patch.to_string())
            .run();
    }

    /// Waits until kubectl prints `expected` for a JSONPath of an object.
    #[track_caller]
    pub(crate) fn assert_eventually(&self, object: &str, json_path: &str, expected: &str) {
        let mut get = self.kubectl(&format!("get {object} --output"));
        get.arg(format!("jsonpath={json_path}"));
        let deadline = Instant::now() + MAX_WAIT;
        loop {
            let actual = get.try_run();
            if actual.as_deref() == Ok(expected) {
                return;
            }
            assert!(
                Instant::now() < deadline,
                "{object} has {actual:?} at {json_path}, and not {expected}. See the project's `manager.log`."
            );
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Runs a project's manager as its own ServiceAccount, which has nothing but the generated role.
    #[must_use = "the operator stops when this is dropped"]
    pub(crate) fn start_operator(&self, project: &Project, flags: &[&str]) -> Operator {
        self.kubectl("wait --for=condition=Established crd --all").run();
        let namespace = format!("{}-system", project.name());
        let token = self
            .kubectl("create token controller-manager --namespace")
            .arg(namespace)
            .run();

        let kubeconfig = self.kubectl("config view --minify").run();
        fs::write(project.folder.join("kubeconfig"), kubeconfig).unwrap();
        let configure =
            |arguments: &str| project.command(&format!("kubectl --kubeconfig kubeconfig config {arguments}"));
        configure("set-credentials operator --token").arg(token.trim()).run();
        configure("set-context --current --user operator").run();

        let log = File::create(project.folder.join("manager.log")).unwrap();
        let mut manager = Command::new(project.folder.join("bin/manager"));
        manager
            .current_dir(&project.folder)
            .args(["--kubeconfig", "kubeconfig"])
            .args(flags);
        Operator(manager.stderr(log).spawn().unwrap())
    }
}

/// A running manager, which stops when this is dropped.
pub(crate) struct Operator(Child);

impl Drop for Operator {
    fn drop(&mut self) {
        // These fail only if it has already ended.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
