//! The rules on RBAC markers.

use manifix_operator::{SourceFile, lint};

use crate::harness::*;

#[test]
fn misspellings_are_mended() {
    for (arguments, from, to) in [
        ("groups=core,resources=pods;service,verbs=get", "service,", "services,"),
        (
            "groups=\"\",resources=\"ConfigMap\",verbs=get",
            "\"ConfigMap\"",
            "configmaps",
        ),
        ("groups=\"\",resources=svc,verbs=get", "svc", "services"),
        ("groups=\"\",resources=pods/logs,verbs=get", "logs", "log"),
        (
            "groups=apps,resources=deployment/status,verbs=get",
            "deployment/",
            "deployments/",
        ),
        (
            "groups=networking.k8s.io,resources=networkpolicys,verbs=get",
            "policys",
            "policies",
        ),
        ("groups=app,resources=deployments,verbs=get", "app,", "apps,"),
        ("groups=apps/v1,resources=deployments,verbs=get", "apps/v1", "apps"),
        (
            "groups=apps.k8s.io,resources=deployments,verbs=get",
            "apps.k8s.io",
            "apps",
        ),
        ("groups=v1,resources=services,verbs=get", "v1", "\"\""),
        ("groups=apps,resources=services,verbs=get", "apps", "\"\""),
        ("groups=\"\",resources=jobs,verbs=get", "\"\"", "batch"),
        (
            "groups=rbac,resources=roles,verbs=get",
            "=rbac",
            "=rbac.authorization.k8s.io",
        ),
        (
            "groups=netwroking.k8s.io,resources=ingresses,verbs=get",
            "netwroking",
            "networking",
        ),
        ("groups=apps,resources=deployments,verbs=get;lsit", "lsit", "list"),
        ("groups=apps,resources=deployments,verbs=Get", "Get", "get"),
        (
            "groups=apps,resources=deployments,verbs=\"get,list\"",
            "\"get,list\"",
            "get;list",
        ),
        (
            "groups=\"core;apps\",resources=pods,verbs=get",
            "\"core;apps\"",
            "core;apps",
        ),
        (
            "groups=core,resources=\"pods, services\",verbs=get",
            "\"pods, services\"",
            "pods;services",
        ),
        (
            "groups=example.com,resources=apps/finalizer,verbs=update",
            "finalizer",
            "finalizers",
        ),
    ] {
        assert_eq!(
            diagnostics(&marker(arguments))[0].code.as_str(),
            "rbac-unknown-resource"
        );
        assert_fix(&marker(arguments), from, to);
    }
}

#[test]
fn a_fault_with_no_clear_meaning_has_no_fix() {
    for arguments in [
        "groups=apps,resources=widgets,verbs=get",
        "groups=apps,resources=deployments;services,verbs=get",
        "groups=apps,resources=deployments,verbs=write",
        "groups=,resources=pods,verbs=get",
        "groups=apps,resources=deployments,verbs={\"get,list\"}",
    ] {
        let found = diagnostics(&marker(arguments));
        assert!(
            matches!(found.as_slice(), [only] if only.fixes.is_empty()),
            "{arguments}: {found:?}"
        );
    }
}

#[test]
fn unusual_markers_are_not_misspellings() {
    for arguments in [
        "groups=*,resources=*,verbs=*",
        "groups=\"\";apps,resources=pods;deployments;*/scale,verbs=get",
        "groups=\"\",resources=users;groups;nodes/proxy;pods/exec,verbs=impersonate",
        "groups=metrics.k8s.io,resources=pods,verbs=get",
        "groups=networking.x-k8s.io,resources=gateways,verbs=get",
        "groups=security.openshift.io,resources=securitycontextconstraints,verbs=use;admin",
        "groups=extensions,resources=ingresses,verbs=get",
        "urls=/metrics,verbs=post",
    ] {
        assert_silent(&marker(arguments));
    }
}

#[test]
fn custom_resources_are_spelt_as_the_code_has_them() {
    let types = ["// +groupName=example.com\npackage v1\n", &kind("Proxy", "", "")].concat();
    assert_fix(
        &(types.clone() + &marker("groups=example.com,resources=proxys,verbs=get")),
        "proxys",
        "proxies",
    );
    assert_fix(
        &(types.clone() + &marker("groups=exmaple.com,resources=proxies,verbs=get")),
        "exmaple",
        "example",
    );
    assert_silent(&(types + &marker("groups=example.com,resources=proxies;proxys;others,verbs=get")));
    let user = reconcile("r.Delete(ctx, &examplev1.Cache{})");
    assert_fix(
        &(marker("groups=example.com,resources=cache,verbs=delete") + &user),
        "=cache",
        "=caches",
    );
}

/// The marker that the fix adds for `body`, beside one that has nothing to do with it.
#[track_caller]
fn added_marker(body: &str, rest: &str) -> Option<String> {
    let text = [&marker("urls=/metrics,verbs=get"), &reconcile(body), rest].concat();
    let is_missing = codes(&text).contains(&"rbac-missing");
    is_missing.then(|| {
        fixed(&text)
            .lines()
            .nth(1)
            .unwrap()
            .replace("// +kubebuilder:rbac:", "")
    })
}

#[test]
fn each_request_needs_its_verbs() {
    let job = "job := &batchv1.Job{}\n";
    for (body, resource, verbs) in [
        ("r.Get(ctx, key, job)", "jobs", "get;list;watch"),
        ("r.APIReader.Get(ctx, key, job)", "jobs", "get"),
        ("var all batchv1.JobList\nr.List(ctx, &all)", "jobs", "list;watch"),
        (
            "r.Client.Create(ctx, job)\nr.Delete(ctx, job.DeepCopy())",
            "jobs",
            "create;delete",
        ),
        ("r.Patch(ctx, job, patch)", "jobs", "patch"),
        ("r.DeleteAllOf(ctx, new(batchv1.Job))", "jobs", "deletecollection"),
        ("r.Status().Update(ctx, job)", "jobs/status", "update"),
        ("r.SubResource(\"scale\").Patch(ctx, job, patch)", "jobs/scale", "patch"),
        (
            "controllerutil.CreateOrUpdate(ctx, r.Client, job, mutate)",
            "jobs",
            "get;list;watch;create;update",
        ),
        ("ctrl.NewControllerManagedBy(mgr).Owns(job)", "jobs", "list;watch"),
        (
            "ctrl.NewControllerManagedBy(mgr).Watches(&source.Kind{Type: job}, h)",
            "jobs",
            "list;watch",
        ),
        ("c.Watch(source.Kind(cache, job, h))", "jobs", "list;watch"),
        ("r.kube.BatchV1().Jobs(ns).Get(ctx, name, options)", "jobs", "get"),
        (
            "all := &batchv1.JobList{}\nfor _, it := range all.Items { r.Delete(ctx, &it) }",
            "jobs",
            "delete",
        ),
        (
            "if ok { job := other(); _ = job }\nr.Update(ctx, job)",
            "jobs",
            "update",
        ),
    ] {
        let expected = format!("groups=batch,resources={resource},verbs={verbs}");
        assert_eq!(added_marker(&[job, body].concat(), ""), Some(expected), "{body}");
    }
}

#[test]
fn objects_are_followed_through_helpers() {
    let helpers = "func build() (*corev1.Secret, error) { return nil, nil }\n\
        func (r *AppReconciler) save(ctx context.Context, it client.Object) error { return r.Create(ctx, it) }\n";
    let expected = "groups=\"\",resources=secrets,verbs=create";
    assert_eq!(
        added_marker("secret, _ := build()\nr.save(ctx, secret)", helpers).as_deref(),
        Some(expected)
    );
}

#[test]
fn other_calls_and_unknown_kinds_need_no_permission() {
    let store = "type Store struct{}\n";
    for body in [
        "r.Create(ctx, resources.NewDeployment(app))",
        "r.Create(ctx, &unstructured.Unstructured{})",
        "remoteClient.Create(ctx, &corev1.Pod{})",
        "var store Store\nstore.Create(ctx, &corev1.Pod{})",
        "job := &batchv1.Job{}\n{ job := other()\nr.Update(ctx, job) }",
    ] {
        assert_eq!(added_marker(body, store), None, "{body}");
    }
}

#[test]
fn wildcards_and_other_plurals_allow() {
    let body = reconcile("r.Status().Update(ctx, &appsv1.Deployment{})");
    assert_silent(&(marker("groups=*,resources=*,verbs=*") + &body));
    assert_silent(&(marker("groups=apps,resources=*/status,verbs=update") + &body));
    assert_finds(
        &(marker("groups=apps,resources=deployments,verbs=*") + &body),
        &[("rbac-missing", "Update")],
    );

    let body = reconcile("r.Delete(ctx, &dbv1.Redis{})");
    assert_silent(&(marker("groups=db.example.com,resources=redisservers,verbs=delete") + &body));
    let declared = kind("Redis", "// +kubebuilder:resource:path=caches", "");
    assert_silent(
        &[
            &marker("groups=db.example.com,resources=caches,verbs=delete"),
            &declared,
            body.as_str(),
        ]
        .concat(),
    );
    let own_cron_job = reconcile("r.Delete(ctx, &batchv1.CronJob{})");
    assert_silent(&(marker("groups=batch.example.com,resources=cronjobs,verbs=delete") + &own_cron_job));
}

#[test]
fn a_quoted_list_is_one_fault() {
    let text = marker("groups=core,resources=pods,verbs=\"get,delete\"") + &reconcile("r.Delete(ctx, &corev1.Pod{})");
    assert_finds(&text, &[("rbac-unknown-resource", "\"get,delete\"")]);
}

#[test]
fn a_name_that_would_break_out_of_a_marker_gets_no_fix() {
    let body = reconcile("r.SubResource(\"a\\nfunc\").Update(ctx, &corev1.Pod{})");
    let found = diagnostics(&(marker("urls=/metrics,verbs=get") + &body));
    assert!(matches!(found.as_slice(), [only] if only.fixes.is_empty()), "{found:?}");
}

#[test]
fn without_any_marker_it_says_that_it_cannot_tell() {
    let found = codes(&reconcile(
        "r.Get(ctx, key, &corev1.Pod{})\nr.Delete(ctx, &corev1.Secret{})",
    ));
    assert_eq!(found, ["not-checked"]);
}

#[test]
fn files_are_checked_together_except_for_tests_and_tools() {
    let imports = "import (\n\tcore \"k8s.io/api/core/v1\"\n\t\"example.com/op/internal/pods\"\n)\n";
    let deletes = |kind| format!("{imports}func f() {{ c.Delete(ctx, &core.{kind}{{}}) }}\n");
    let files = [
        (
            "internal/controller/rbac.go",
            format!(
                "package controller\n\n{}",
                marker("groups=core,resources=secrets,verbs=delete")
            ),
        ),
        (
            "internal/controller/app.go",
            format!("package controller\n{}", deletes("Secret")),
        ),
        (
            "internal/controller/app_test.go",
            format!("package controller\n{}", deletes("Node")),
        ),
        ("internal/pods/pods.go", format!("package pods\n{}", deletes("Pod"))),
        ("cmd/tool/main.go", format!("package main\n{}", deletes("Namespace"))),
    ];
    let mut files = Vec::from(files.map(|(path, text)| SourceFile::new(path, text)));
    assert_eq!(
        Vec::from_iter(
            lint(&files, &SCHEMA)
                .iter()
                .map(|(file, found)| (*file, found.code.as_str()))
        ),
        [(3, "rbac-missing")]
    );
    files.push(SourceFile::new("internal/controller/broken.go", "func {"));
    assert_eq!(lint(&files, &SCHEMA), []);
}

#[test]
fn an_ignored_marker_is_moved_out() {
    let rbac = "// +kubebuilder:rbac:urls=/metrics,verbs=get";
    for (before, after) in [
        ("M\nM\nfunc f() {}\n", "M\nM\n\nfunc f() {}\n"),
        ("func f() {\n\tM\n\tg()\n}\n", "M\n\nfunc f() {\n\tg()\n}\n"),
        ("var x = 1 M\n", "M\n\nvar x = 1\n"),
        (
            "// +genclient\n\n// T is.\nM\ntype T struct{}\n",
            "M\n// +genclient\n\n// T is.\ntype T struct{}\n",
        ),
    ] {
        assert_fix(
            &before.replace('M', rbac),
            &before.replace('M', rbac),
            &after.replace('M', rbac),
        );
    }
}

#[test]
fn unreadable_arguments_are_mended() {
    assert_fix(
        &marker("group=apps,resource=deployments,verbs=get"),
        "group=apps,resource=",
        "groups=apps,resources=",
    );
    assert_fix(
        &marker("apiGroups=apps;resources=deployments,verbs=get"),
        "apiGroups=apps;",
        "groups=apps,",
    );
    assert_eq!(diagnostics(&marker("groups=apps,resources=deployments"))[0].fixes, []);
}

#[test]
fn mending_the_arguments_keeps_their_meaning() {
    assert_fix(
        &marker("group=apps,resources=deployments,resourceNames=\"a,b\",verbs={get,list}"),
        "group=",
        "groups=",
    );
    let fixes = |rest| {
        diagnostics(&marker(&format!("groups=apps,resources=deployments,{rest}")))
            .remove(0)
            .fixes
    };
    assert_eq!(fixes("resource=daemonsets,verbs=get"), []);
    assert!(!fixes("names=web,verbs=get")[0].sure);
}

#[test]
fn a_file_that_controller_gen_skips_neither_grants_nor_needs() {
    let codes = |usual: &str, tagged: &str| {
        let tagged = SourceFile::new("e2e.go", format!("//go:build e2e\n\npackage a\n\n{tagged}"));
        let usual = SourceFile::new("a.go", marker("groups=core,resources=pods,verbs=get") + usual);
        Vec::from_iter(
            lint(&[usual, tagged], &SCHEMA)
                .into_iter()
                .map(|(_, found)| found.code.as_str()),
        )
    };
    let request = reconcile("r.Delete(ctx, &corev1.Secret{})");
    assert_eq!(
        codes(&request, &marker("groups=core,resources=secrets,verbs=delete")),
        ["rbac-missing"]
    );
    assert!(codes("", &request).is_empty());
}
