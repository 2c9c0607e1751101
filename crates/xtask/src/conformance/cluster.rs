//! A throwaway control plane: etcd and kube-apiserver on loopback, with no nodes and no controllers.

use std::collections::BTreeSet;
use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use manifix_schema::Version;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

use super::binaries;
use super::daemon::Daemon;
use super::verdict::{Answer, Verdict};

/// These plugins judge a manifest by what else is in the cluster, not by its own text.
const STATEFUL_ADMISSION: &str = "NamespaceLifecycle,ServiceAccount";

/// Bounds the start of the server and each request, which are slow on a busy machine. Past it, the run fails.
const MAX_WAIT: Duration = Duration::from_secs(180);

pub(super) struct Cluster {
    /// Declared before `home`, so that they are stopped before their files are deleted.
    daemons: [Daemon; 3],
    home: TempDir,
    kubectl: PathBuf,
    agent: Agent,
    /// The address of `kubectl proxy`, which spares this crate a TLS library.
    proxy: String,
    /// Held while a sample is really in the cluster, since many have the same name.
    write_lock: Mutex<()>,
}

/// What kubectl has done with some objects.
#[derive(Default)]
pub(super) struct Sent {
    /// Of those with which it succeeded.
    pub(super) names: BTreeSet<String>,
    pub(super) complaints: String,
}

impl Cluster {
    pub(super) fn start(version: Version) -> Result<Self> {
        let apiserver = binaries::apiserver(version)?;
        let etcd = binaries::etcd()?;
        let kubectl = binaries::kubectl()?;
        let home = tempfile::tempdir()?;
        let [port, client_port, peer_port, proxy_port] = free_ports()?;
        write_credentials(home.path(), port)?;

        let clients = format!("http://127.0.0.1:{client_port}");
        let peers = format!("http://127.0.0.1:{peer_port}");
        let etcd_flags = format!(
            "--data-dir=etcd --listen-client-urls={clients} --advertise-client-urls={clients} \
             --listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=default={peers}"
        );
        let apiserver_flags = format!(
            "--etcd-servers={clients} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port} \
             --cert-dir=certs --token-auth-file=tokens --authorization-mode=RBAC \
             --service-account-key-file=key --service-account-signing-key-file=key \
             --service-account-issuer=https://localhost --service-cluster-ip-range=10.96.0.0/12 \
             --endpoint-reconciler-type=none --allow-privileged=true --disable-admission-plugins={STATEFUL_ADMISSION}"
        );
        let proxy_flags = format!("--kubeconfig=kubeconfig proxy --address=127.0.0.1 --port={proxy_port}");
        let daemons = [
            Daemon::spawn(&kubectl, &proxy_flags, home.path())?,
            Daemon::spawn(&apiserver, &apiserver_flags, home.path())?,
            Daemon::spawn(&etcd, &etcd_flags, home.path())?,
        ];
        let agent_config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .max_idle_connections_per_host(8)
            .http_status_as_error(false)
            .timeout_global(Some(MAX_WAIT))
            .build();
        let mut cluster = Self {
            daemons,
            home,
            kubectl,
            agent: agent_config.into(),
            proxy: format!("http://127.0.0.1:{proxy_port}"),
            write_lock: Mutex::default(),
        };
        cluster.wait_until_ready()?;
        Ok(cluster)
    }

    fn wait_until_ready(&mut self) -> Result<()> {
        let deadline = Instant::now() + MAX_WAIT;
        while self.get_text("/readyz").is_err() || self.get_text("/api/v1/namespaces/default").is_err() {
            let all_are_running = self.daemons.iter_mut().all(Daemon::is_running);
            if !all_are_running || Instant::now() >= deadline {
                let log = fs::read_to_string(self.home.path().join("log")).unwrap_or_default();
                bail!("the API server did not start:\n{log}");
            }
            sleep(Duration::from_millis(250));
        }
        Ok(())
    }

    fn get_text(&self, path: &str) -> Result<String> {
        let mut response = self.agent.get(format!("{}{path}", self.proxy)).call()?;
        ensure!(response.status().is_success(), "{path}: {}", response.status());
        Ok(response.body_mut().read_to_string()?)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        Ok(serde_json::from_str(&self.get_text(path)?)?)
    }

    /// Sends the request that kubectl would, without the cost of starting it.
    pub(super) fn post(&self, collection: &str, object: &Value) -> Result<Answer> {
        let url = format!("{}{collection}?dryRun=All&fieldValidation=Strict", self.proxy);
        let request = self.agent.post(url).content_type("application/json");
        let mut response = request.send(object.to_string())?;
        let body = response.body_mut().read_to_string()?;
        let verdict = if response.status().is_success() {
            Verdict::Accepted
        } else {
            Verdict::from_status(&body)
        };
        let headers = response.headers().get_all("warning").iter();
        let warnings = headers.map(|header| warning_text(header.as_bytes())).collect();
        Ok(Answer { verdict, warnings })
    }

    /// Asks as a user would. This is the verdict that the checker has to match.
    pub(super) fn dry_run(&self, manifest: &str) -> Result<Answer> {
        self.kubectl("create --dry-run=server --validate=strict", manifest)
    }

    /// Whether either kind of `kubectl apply` refuses the manifest, be it the first time or the second.
    pub(super) fn refuses_to_apply(&self, manifest: &str) -> Result<bool> {
        for arguments in ["apply --dry-run=server --server-side", "apply --dry-run=server"] {
            if !self.kubectl(arguments, manifest)?.verdict.is_accepted() {
                return Ok(true);
            }
        }
        // A dry run leaves nothing to apply the manifest to again.
        let _only_writer = self.write_lock.lock();
        self.kubectl("create", manifest)?;
        let second = self.kubectl("apply --dry-run=server", manifest)?;
        self.kubectl("delete --wait=false", manifest)?;
        Ok(!second.verdict.is_accepted())
    }

    /// What would be stored of `object`.
    pub(super) fn stored_form(&self, collection: &str, object: &Value) -> Result<Value> {
        let request = self.agent.post(format!("{}{collection}?dryRun=All", self.proxy));
        let mut response = request.content_type("application/json").send(object.to_string())?;
        Ok(serde_json::from_str(&response.body_mut().read_to_string()?)?)
    }

    /// Runs a `command` of kubectl once, on all of `objects`. It goes on after one that is refused.
    pub(super) fn send<'a>(&self, command: &str, objects: impl Iterator<Item = &'a Value>) -> Result<Sent> {
        let manifest = stream_of(objects);
        if manifest.is_empty() {
            return Ok(Sent::default());
        }
        // Validation in kubectl is slow, and is held against the checker elsewhere.
        let validates = command.starts_with("apply") || command.starts_with("create");
        let flags = if validates { " --validate=false" } else { "" };
        let output = self.run_kubectl(&format!("{command} --output=name{flags}"), &manifest)?;
        let printed = String::from_utf8_lossy(&output.stdout);
        let names = printed.lines().filter_map(|line| line.split_once('/'));
        Ok(Sent {
            names: names.map(|(_, name)| name.to_owned()).collect(),
            complaints: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }

    /// The live form of each of `objects` that exists.
    pub(super) fn get_all<'a>(&self, objects: impl Iterator<Item = &'a Value>) -> Result<Vec<Value>> {
        let manifest = stream_of(objects);
        if manifest.is_empty() {
            return Ok(Vec::new());
        }
        let output = self.run_kubectl("get --output=json", &manifest)?;
        let mut printed: Value = serde_json::from_slice(&output.stdout)
            .with_context(|| format!("kubectl get: {}", String::from_utf8_lossy(&output.stderr)))?;
        Ok(match printed.get_mut("items").map(Value::take) {
            Some(Value::Array(items)) => items,
            _ => vec![printed],
        })
    }

    /// Really creates CRDs, and waits until their kinds are served.
    pub(super) fn install(&self, crds: &str) -> Result<Verdict> {
        match self.kubectl("create --validate=strict", crds)?.verdict {
            Verdict::Accepted => Ok(self
                .kubectl("wait --for=condition=Established --timeout=60s", crds)?
                .verdict),
            refused => Ok(refused),
        }
    }

    pub(super) fn uninstall(&self, crds: &str) -> Result<()> {
        self.kubectl("delete --ignore-not-found --timeout=60s", crds)?;
        // Otherwise kubectl would still find the deleted kinds in its cache.
        Ok(fs::remove_dir_all(self.home.path().join("cache/discovery"))?)
    }

    /// Runs a program that finds this cluster, and kubectl, in its environment.
    pub(super) fn exec(&self, command: &mut Command) -> Result<()> {
        let inherited_path = env::var_os("PATH").unwrap_or_default();
        let mut folders: Vec<PathBuf> = env::split_paths(&inherited_path).collect();
        if let Some(kubectl_folder) = self.kubectl.parent() {
            folders.insert(0, kubectl_folder.to_owned());
        }
        command.env("PATH", env::join_paths(folders)?);
        command.env("KUBECONFIG", self.home.path().join("kubeconfig"));
        command.env("KUBECACHEDIR", self.home.path().join("cache"));
        let program = command.get_program().display().to_string();
        let status = command.status().with_context(|| format!("running `{program}`"))?;
        ensure!(status.success(), "`{program}` failed with {status}");
        Ok(())
    }

    fn kubectl(&self, arguments: &str, manifest: &str) -> Result<Answer> {
        let output = self.run_kubectl(arguments, manifest)?;
        let complaints = String::from_utf8_lossy(&output.stderr);
        let verdict = if output.status.success() {
            Verdict::Accepted
        } else {
            Verdict::from_kubectl(&complaints)
        };
        let warnings = complaints.lines().filter_map(|line| line.strip_prefix("Warning: "));
        Ok(Answer {
            verdict,
            warnings: warnings.map(str::to_owned).collect(),
        })
    }

    fn run_kubectl(&self, arguments: &str, manifest: &str) -> Result<Output> {
        let mut input = tempfile::NamedTempFile::new_in(self.home.path())?;
        input.write_all(manifest.as_bytes())?;
        let output = Command::new(&self.kubectl)
            .current_dir(self.home.path())
            .args(["--kubeconfig=kubeconfig", "--cache-dir=cache"])
            .args(arguments.split(' '))
            .arg("--filename=-")
            .stdin(input.reopen()?)
            .output()?;
        let complaints = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code().is_some(), "kubectl was killed: {complaints}");
        Ok(output)
    }
}

/// The text of a header such as `299 - "spec.a is deprecated"`.
fn warning_text(header: &[u8]) -> String {
    let header = String::from_utf8_lossy(header);
    let quoted = header.trim_start_matches("299 - ");
    serde_json::from_str(quoted).unwrap_or_else(|_| quoted.to_owned())
}

fn stream_of<'a>(objects: impl Iterator<Item = &'a Value>) -> String {
    objects.map(|object| format!("{object}\n")).collect()
}

/// Writes the files by which the server and kubectl know each other, and the key that signs service account tokens.
fn write_credentials(home: &Path, port: u16) -> Result<()> {
    let token = format!("{:032x}", fastrand::u128(..));
    fs::write(home.join("tokens"), format!("{token},admin,admin,system:masters\n"))?;
    fs::write(home.join("kubeconfig"), kubeconfig(port, &token).to_string())?;

    let key = Command::new("openssl")
        .args(["genrsa", "2048"])
        .output()
        .context("running `openssl`")?;
    ensure!(
        key.status.success(),
        "`openssl` made no key: {}",
        String::from_utf8_lossy(&key.stderr)
    );
    Ok(fs::write(home.join("key"), key.stdout)?)
}

fn kubeconfig(port: u16, token: &str) -> Value {
    let server = format!("https://127.0.0.1:{port}");
    json!({
        "apiVersion": "v1", "kind": "Config", "current-context": "local",
        // The server has yet to make its certificate.
        "clusters": [{"name": "local", "cluster": {"server": server, "insecure-skip-tls-verify": true}}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
    })
}

fn free_ports() -> Result<[u16; 4]> {
    // All are held at once, so that they differ.
    let listeners = [(); 4].map(|()| TcpListener::bind("127.0.0.1:0"));
    let mut ports = [0; 4];
    for (port, listener) in ports.iter_mut().zip(listeners) {
        *port = listener?.local_addr()?.port();
    }
    Ok(ports)
}
