//! References between the objects of several files: what is found, and above all what is left in peace.

use std::sync::LazyLock;

use manifix_engine::{File, FileId, Files, FixOptions, Role, RuleCode, Severity, Version, Workspace};

static EMPTY: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::v1(34)));

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      serviceAccountName: clerk
      containers:
      - name: shop
        image: shop
        ports: [{name: web, containerPort: 8080}, {name: stats, containerPort: 9102}]
        env:
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}
";
const SERVICE: &str = "\
apiVersion: v1
kind: Service
metadata: {name: shop, labels: {team: sales}}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80, targetPort: web}, {name: metrics, port: 9102}]
";
const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: x}\n";
const ACCOUNT: &str = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: clerk}\n";
const INGRESS: &str = "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: front}
spec: {defaultBackend: {service: {name: shop, port: {name: http}}}}
";
const ROUTE: &str = "\
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: front}
spec: {rules: [{backendRefs: [{name: shop, port: 80}]}]}
";
const AUTOSCALER: &str = "\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: scaler}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}
";
const BUDGET: &str = "\
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop-pdb}
spec: {minAvailable: 1, selector: {matchLabels: {app: shop}}}
";
const MONITOR: &str = "\
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: shop}
spec: {selector: {matchLabels: {team: sales}}, endpoints: [{port: metrics}]}
";
const POD_MONITOR: &str = "\
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: shop}
spec: {selector: {matchLabels: {app: shop}}, podMetricsEndpoints: [{port: stats}]}
";
const MONITOR_CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: servicemonitors.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  names: {kind: ServiceMonitor, plural: servicemonitors}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              selector: {type: object, x-kubernetes-preserve-unknown-fields: true}
              endpoints: {type: array, items: {type: object, properties: {port: {type: string}}}}
";
const APPLICATION: [(&str, &str); 10] = [
    ("deployment.yaml", DEPLOYMENT),
    ("service.yaml", SERVICE),
    ("secret.yaml", SECRET),
    ("account.yaml", ACCOUNT),
    ("ingress.yaml", INGRESS),
    ("route.yaml", ROUTE),
    ("autoscaler.yaml", AUTOSCALER),
    ("budget.yaml", BUDGET),
    ("monitor.yaml", MONITOR),
    ("pods.yaml", POD_MONITOR),
];
const SILENCE: [&str; 0] = [];

struct Project {
    workspace: Workspace,
    files: Vec<FileId>,
}

impl Project {
    fn empty() -> Self {
        Self {
            workspace: EMPTY.clone(),
            files: Vec::new(),
        }
    }

    /// With the whole application in each of `folders`.
    fn in_folders(folders: &[&str]) -> Self {
        let mut project = Self::empty();
        for folder in folders {
            for (name, text) in APPLICATION {
                project = project.with(&format!("{folder}{name}"), text);
            }
        }
        project
    }

    fn application() -> Self {
        Self::in_folders(&[""])
    }

    fn with(mut self, name: &str, text: &str) -> Self {
        let file = self.workspace.add(File::new(name, text).with_role(Role::Found));
        self.files.push(file);
        self
    }

    fn file(&self, name: &str) -> FileId {
        *self
            .files
            .iter()
            .find(|&&file| self.workspace.name(file) == name)
            .unwrap()
    }

    fn edit(mut self, name: &str, old: &str, new: &str) -> Self {
        let file = self.file(name);
        let text = self.workspace.text(file);
        assert!(text.contains(old), "{name} has no {old}");
        let edited = text.replacen(old, new, 1);
        self.workspace.change(file, edited);
        self
    }

    /// Each error and warning, as its file, its code, and the file of its label.
    fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for &file in &self.files {
            for found in self.workspace.check(file) {
                if found.severity != Severity::Info {
                    let other = found
                        .labels
                        .first()
                        .map_or("", |label| self.workspace.name(label.span.file));
                    problems.push(format!("{} {} {other}", self.workspace.name(file), found.code));
                }
            }
        }
        problems
    }

    /// The text of the file `name` after all files have been mended.
    fn fixed(&self, name: &str, options: FixOptions) -> String {
        let mut workspace = self.workspace.clone();
        workspace.fix(&self.files, options);
        workspace.text(self.file(name)).to_owned()
    }
}

fn everything() -> FixOptions {
    FixOptions::default().guess(true).warnings(true)
}

#[test]
fn each_broken_reference_is_found_and_mended_but_never_without_review() {
    let cases = [
        (
            "service.yaml",
            "app: shop",
            "app: shpo",
            "selector-miss deployment.yaml",
        ),
        (
            "service.yaml",
            "app: shop",
            "name: shop",
            "selector-miss deployment.yaml",
        ),
        (
            "budget.yaml",
            "app: shop",
            "app: store",
            "selector-miss deployment.yaml",
        ),
        (
            "monitor.yaml",
            "team: sales",
            "taem: sales",
            "selector-miss service.yaml",
        ),
        ("pods.yaml", "app: shop", "app: shops", "selector-miss deployment.yaml"),
        (
            "service.yaml",
            "Port: web",
            "Port: webb",
            "target-port-miss deployment.yaml",
        ),
        ("ingress.yaml", "name: http", "name: https", "port-miss service.yaml"),
        (
            "monitor.yaml",
            "port: metrics",
            "port: metric",
            "port-miss service.yaml",
        ),
        ("pods.yaml", "port: stats", "port: '9102'", "port-miss deployment.yaml"),
        (
            "deployment.yaml",
            "key: password",
            "key: db-password",
            "key-miss secret.yaml",
        ),
        ("deployment.yaml", "clerk", "clerk-sa", "name-miss account.yaml"),
        ("route.yaml", "name: shop", "name: shoop", "name-miss service.yaml"),
        (
            "autoscaler.yaml",
            "name: shop",
            "name: shop-deployment",
            "name-miss deployment.yaml",
        ),
        (
            "autoscaler.yaml",
            "kind: Deployment",
            "kind: StatefulSet",
            "name-miss deployment.yaml",
        ),
    ];
    let whole = Project::application();
    assert_eq!(whole.problems(), SILENCE);
    for (name, old, new, expected) in cases {
        let broken = Project::application().edit(name, old, new);
        assert_eq!(broken.problems(), [format!("{name} {expected}")], "{new}");
        assert!(broken.fixed(name, FixOptions::default().warnings(true)).contains(new));
        assert_eq!(broken.fixed(name, everything()), whole.workspace.text(whole.file(name)));
    }
}

#[test]
fn a_fault_that_a_mended_selector_brings_to_light_is_mended_too() {
    let broken = Project::application()
        .edit("service.yaml", "app: shop", "app: shpo")
        .edit("service.yaml", "Port: web", "Port: webb");
    assert_eq!(broken.fixed("service.yaml", everything()), SERVICE);
}

#[test]
fn a_warning_follows_changes_to_the_other_file() {
    let project = Project::application();
    assert_eq!(project.problems(), SILENCE);
    let mut project = project.edit("secret.yaml", "password", "passwd");
    assert_eq!(project.problems(), ["deployment.yaml key-miss secret.yaml"]);
    let secret = project.file("secret.yaml");
    project.workspace.remove(secret);
    project.files.retain(|&file| file != secret);
    assert_eq!(project.problems(), SILENCE);
}

#[test]
fn a_number_as_the_port_of_a_monitor_gets_the_name_and_no_quotes() {
    let broken =
        Project::application()
            .with("crd.yaml", MONITOR_CRD)
            .edit("monitor.yaml", "port: metrics", "port: 9102");
    assert_eq!(broken.problems(), ["monitor.yaml wrong-type service.yaml"]);
    assert!(
        broken
            .fixed("monitor.yaml", FixOptions::default())
            .contains("port: 9102")
    );
    assert_eq!(broken.fixed("monitor.yaml", FixOptions::default().guess(true)), MONITOR);

    let text = MONITOR.replace("port: metrics", "port: 9102");
    let alone = Project::empty()
        .with("crd.yaml", MONITOR_CRD)
        .with("monitor.yaml", &text);
    assert_eq!(alone.fixed("monitor.yaml", everything()), text);
}

#[test]
fn a_monitor_that_repeats_the_selector_of_its_service_is_told_so() {
    let broken = Project::application().edit("monitor.yaml", "team: sales", "app: shop");
    assert_eq!(broken.problems(), ["monitor.yaml selector-miss service.yaml"]);
}

#[test]
fn environments_are_no_duplicates_and_each_answers_for_itself() {
    for folders in [
        ["dev/", "prod/"],
        ["before/", "after/"],
        ["step-1/", "step-2/"],
        ["oslo/", "lima/"],
    ] {
        let project = Project::in_folders(&folders);
        assert_eq!(project.problems(), SILENCE);
        let folder = folders[0];
        let broken = project.edit(&format!("{folder}secret.yaml"), "password", "token");
        assert_eq!(
            broken.problems(),
            [format!("{folder}deployment.yaml key-miss {folder}secret.yaml")]
        );
    }
}

#[test]
fn an_object_of_another_environment_is_no_evidence() {
    let secret = SECRET.replace("password", "pasword");
    let with_secret_at = |path| {
        Project::empty()
            .with("a/prod/deployment.yaml", DEPLOYMENT)
            .with(path, &secret)
    };
    assert_eq!(with_secret_at("a/dev/secret.yaml").problems(), SILENCE);
    assert_eq!(with_secret_at("a/prod/secret.example.yaml").problems(), SILENCE);
    assert_eq!(with_secret_at("a/prod/secrets/db.yaml").problems().len(), 1);
}

#[test]
fn beyond_the_folder_it_takes_a_typo_or_a_shared_namespace() {
    let apart = |key| {
        Project::empty()
            .with("web/deployment.yaml", DEPLOYMENT)
            .with("database/secret.yaml", &SECRET.replace("password", key))
    };
    assert_eq!(apart("pasword").problems().len(), 1);
    assert_eq!(apart("token").problems(), SILENCE);
    let in_namespace = apart("token")
        .edit("web/deployment.yaml", "{name: shop}", "{name: shop, namespace: sales}")
        .edit("database/secret.yaml", "{name: db}", "{name: db, namespace: sales}");
    assert_eq!(in_namespace.problems().len(), 1);
}

#[test]
fn a_name_that_resolves_anywhere_or_has_a_placeholder_passes() {
    let broken = || Project::application().edit("deployment.yaml", "clerk", "clerks");
    let elsewhere = broken().with("far/prod/account.yaml", &ACCOUNT.replace("clerk", "clerks"));
    assert_eq!(elsewhere.problems(), SILENCE);
    let filled_in = broken().with("other.yaml", &ACCOUNT.replace("clerk", "'${NAME}'"));
    assert_eq!(filled_in.problems(), SILENCE);
    let key = Project::application().edit("deployment.yaml", "key: password", "key: '${KEY}'");
    assert_eq!(key.problems(), SILENCE);
}

#[test]
fn what_kustomize_may_supply_passes() {
    let patch = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {token: x}\n";
    let key = ("base/deployment.yaml", "key: password", "key: token");
    let label = ("base/service.yaml", "app: shop", "app: shpo");
    let name = ("base/deployment.yaml", "clerk", "eu-clerk");
    let cases = [
        (
            key,
            "secretGenerator: [{name: db, behavior: merge, literals: [token=x]}]",
        ),
        (key, "patches: [{path: patch.yaml}]"),
        (
            key,
            "patches: [{target: {kind: Secret}, patch: '- {op: add, path: /stringData/token, value: x}'}]",
        ),
        (
            key,
            "replacements: [{sourceValue: password, targets: [{select: {kind: Deployment}, fieldPaths: ['spec.template.spec.containers.0.env.0.valueFrom.secretKeyRef.key']}]}]",
        ),
        (label, "commonLabels: {app: store}"),
        (label, "labels: [{pairs: {app: store}, includeSelectors: true}]"),
        (name, "namePrefix: eu-"),
    ];
    let names = APPLICATION.map(|(name, _)| name).join(", ");
    for ((file, old, new), addition) in cases {
        let mut project = Project::in_folders(&["base/"])
            .edit(file, old, new)
            .with("base/kustomization.yaml", &format!("resources: [{names}]\n"))
            .with("overlays/eu/kustomization.yaml", "resources: [../../base]\n");
        assert_eq!(project.problems().len(), 1, "{addition}");
        if addition.contains("patch.yaml") {
            project = project.with("overlays/eu/patch.yaml", patch);
        }
        let project = project.edit("overlays/eu/kustomization.yaml", "\n", &format!("\n{addition}\n"));
        // Kustomize does not label a monitor's selector, so after the build that one does miss.
        let mut problems = project.problems();
        problems.retain(|problem| !problem.ends_with("selector-miss overlays/eu/kustomization.yaml"));
        assert_eq!(problems, SILENCE, "{addition}");
    }
}

#[test]
fn what_a_chart_may_make_passes() {
    let release = "apiVersion: charts.example/v1\nkind: Release\nmetadata: {name: clerk}\n";
    let project = Project::application().edit("deployment.yaml", "clerk", "clerk-server");
    assert_eq!(project.problems().len(), 1);
    assert_eq!(project.with("release.yaml", release).problems(), SILENCE);
}

#[test]
fn a_duplicate_needs_evidence_that_both_are_applied() {
    let variants = Project::application().with("balancer.yaml", SERVICE);
    assert_eq!(variants.problems(), SILENCE);
    let listed = variants.with("kustomization.yaml", "resources: [service.yaml, balancer.yaml]\n");
    assert_eq!(listed.problems(), ["kustomization.yaml duplicate-object service.yaml"]);

    let bundle = APPLICATION.map(|(_, text)| text).join("---\n");
    assert_eq!(Project::application().with("install.yaml", &bundle).problems(), SILENCE);

    let worker = format!("{}---\n{SECRET}", ACCOUNT.replace("clerk", "worker"));
    let pasted = Project::application().with("worker.yaml", &worker);
    assert_eq!(pasted.problems(), ["worker.yaml duplicate-object secret.yaml"]);
}

#[test]
fn markdown_and_context_files_take_no_part() {
    let secret = SECRET.replace("password", "pasword");
    let mut project = Project::empty()
        .with("deployment.yaml", DEPLOYMENT)
        .with("README.md", &format!("```yaml\n{secret}```\n"));
    project
        .workspace
        .add(File::new("secret.yaml", secret).with_role(Role::Context));
    assert_eq!(project.problems(), SILENCE);
}

#[test]
fn an_encrypted_file_shows_its_keys_and_gets_no_fix() {
    let encrypted = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\ndata:\n  \
        pasword: ENC[AES256_GCM,data:eA==,iv:eA==,tag:eA==,type:str]\nsops:\n  mac: ENC[AES256_GCM,data:eA==]\n";
    let apart = Project::empty()
        .with("deployment.yaml", DEPLOYMENT)
        .with("secret.yaml", encrypted);
    assert_eq!(apart.problems(), ["deployment.yaml key-miss secret.yaml"]);

    let together = Project::empty().with("all.yaml", &format!("{DEPLOYMENT}---\n{encrypted}"));
    let found = together.workspace.check(together.files[0]);
    let miss = found.iter().find(|found| found.code == RuleCode::KeyMiss).unwrap();
    assert_eq!(miss.fixes, []);
}

#[test]
fn a_comment_silences_a_reference() {
    let project = Project::application().edit("deployment.yaml", "clerk", "clerks # manifix: ignore name-miss");
    assert_eq!(project.problems(), SILENCE);
}
