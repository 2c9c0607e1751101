//! The rules on what a controller does.

use crate::harness::*;

const SETUP: &str = "func (r *AppReconciler) SetupWithManager(mgr ctrl.Manager) error {
    return ctrl.NewControllerManagedBy(mgr).For(&v1.App{}).Owns(&appsv1.Deployment{},).Complete(r)
}\n";

/// A controller of `App` that owns Deployments.
fn owning(body: &str) -> String {
    reconcile(&format!("app := &v1.App{{}}\n{body}")) + SETUP
}

#[test]
fn a_plain_reference_on_an_owned_kind_is_found() {
    let direct = owning("child := &appsv1.Deployment{}\ncontrollerutil.SetOwnerReference(app, child, r.Scheme)");
    assert_fix(&direct, "SetOwnerReference", "SetControllerReference");
    let helper = "func own(owner, child client.Object) { controllerutil.SetOwnerReference(owner, child, scheme) }\n";
    assert_fix(
        &(owning("own(app, &appsv1.Deployment{})") + helper),
        "SetOwnerReference",
        "SetControllerReference",
    );
    let unknown = diagnostics(&owning(
        "controllerutil.SetOwnerReference(app, resources.New(app), r.Scheme)",
    ));
    assert!(
        unknown
            .iter()
            .any(|found| found.message.contains("not shown") && !found.fixes[0].sure)
    );
}

#[test]
fn a_plain_reference_is_often_right() {
    let plain = "child := &appsv1.Deployment{}\ncontrollerutil.SetOwnerReference(app, child, r.Scheme)";
    assert_silent(&reconcile(plain));
    assert_silent(&owning(plain).replace("{},)", "{}, builder.MatchEveryOwner)"));
    assert_silent(&owning(&plain.replace("appsv1.Deployment", "corev1.Secret")));
    assert_silent(&owning(&plain.replace("(app,", "(&v1.Backup{},")));
    assert_silent(&owning(&format!(
        "{plain}\nctrl.SetControllerReference(app, child, r.Scheme)"
    )));
    assert_silent(SETUP.trim_end().trim_end_matches('}'));
}

#[test]
fn a_child_with_no_controller_is_found_only_if_no_other_code_can_give_it_one() {
    let creating = |meta: &str, then: &str| {
        owning(&format!(
            "child := &appsv1.Deployment{{ObjectMeta: {meta}}}\n{then}\nr.Create(ctx, child)"
        ))
    };
    let expected = [("owner-not-controller", "Create")];
    assert_finds(&creating("metav1.ObjectMeta{Name: app.Name}", ""), &expected);
    let by_hand = "metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{UID: app.UID}}}";
    assert_finds(&creating(by_hand, ""), &expected);
    assert_silent(&creating(&by_hand.replace("UID:", "Controller: &yes, UID:"), ""));
    assert_silent(&creating(&by_hand.replace("{UID: app.UID}", "util.Reference(app)"), ""));
    assert_silent(&creating("metav1.ObjectMeta{}", "child.SetOwnerReferences(references)"));
    assert_silent(&creating("metav1.ObjectMeta{}", "util.Adopt(app, child)"));
    assert_silent(&creating("util.Meta(app)", ""));
}

#[test]
fn the_status_goes_through_its_subresource() {
    let with = kind("App", "// +kubebuilder:subresource:status", "");
    let write = reconcile("app := &v1.App{}\napp.Status.Ready = true\nr.Status().Patch(ctx, app, patch)");
    assert_finds(
        &(kind("App", "", "") + &write),
        &[("status-without-subresource", "App")],
    );
    assert_silent(&(with.clone() + &write));
    assert_silent(&write);

    let update = reconcile("app := &v1.App{}\napp.Status.Ready = true\nr.Update(ctx, app)");
    assert_fix(&(with.clone() + &update), "r.Update", "r.Status().Update");
    assert_silent(&(kind("App", "", "") + &update));
    assert_silent(&(with + &update.replace("Status.Ready", "Spec.Paused")));
}

#[test]
fn unmarshal_needs_a_pointer() {
    for declaration in [
        "var x map[string]string",
        "x := v1.App{}",
        "var x v1.AppSpec",
        "var x int64",
        "x := make([]T, 0)",
    ] {
        assert_fix(
            &reconcile(&format!("{declaration}\njson.Unmarshal(data, x)")),
            "data, x",
            "data, &x",
        );
    }
    assert_fix(&reconcile("x := T{}\njson.NewDecoder(in).Decode(x)"), "(x)", "(&x)");
    for declaration in [
        "x := &T{}",
        "x := new(T)",
        "var x any",
        "var x runtime.Object",
        "x := load()",
        "x := T{}\njson := codec()",
    ] {
        assert_silent(&reconcile(&format!("{declaration}\njson.Unmarshal(data, x)")));
    }
}

#[test]
fn deep_equal_needs_one_type() {
    let comparing = |arguments| {
        reconcile(&format!(
            "a, b := &v1.App{{}}, v1.App{{}}\n_ = reflect.DeepEqual({arguments})"
        ))
    };
    for arguments in ["a, b", "a.Spec, b", "b, v1.AppSpec{}"] {
        assert_eq!(
            diagnostics(&comparing(arguments))[0].code.as_str(),
            "deep-equal-types",
            "{arguments}"
        );
    }
    for arguments in ["*a, b", "a, &b", "a.Spec, b.Spec", "a.Spec, unknown"] {
        assert_silent(&comparing(arguments));
    }
}

#[test]
fn a_swallowed_error_is_returned() {
    let swallow = "{\nlog.Error(err, \"failed\")\nreturn reconcile.Result{}, nil\n}";
    for (start, returned) in [
        ("if err := r.client.Update(context.TODO(), it); err != nil", "err"),
        ("err := r.Status().Update(ctx, &v1.App{})\nif err != nil", "err"),
        (
            "if err := r.Client.Get(ctx, key, it); client.IgnoreNotFound(err) != nil",
            "err",
        ),
        (
            "err := r.Client.Get(ctx, key, it)\nif errors.IsNotFound(err) { f() } else if err != nil",
            "err",
        ),
        (
            "if err := r.Client.Get(ctx, key, it); err != nil",
            "client.IgnoreNotFound(err)",
        ),
    ] {
        assert_fix(
            &reconcile(&[start, swallow].join(" ")),
            "Result{}, nil",
            &format!("Result{{}}, {returned}"),
        );
    }
}

#[test]
fn a_handled_error_is_not_swallowed() {
    let get = "err := r.Client.Get(ctx, key, it)\n";
    for rest in [
        "if errors.IsNotFound(err) { return ctrl.Result{}, nil }",
        "if err != nil && errors.IsNotFound(err) { return ctrl.Result{}, nil }",
        "if err != nil { return ctrl.Result{RequeueAfter: time.Minute}, nil }",
        "if err != nil {\nif !errors.IsNotFound(err) { return ctrl.Result{}, err }\nreturn ctrl.Result{}, nil\n}",
        "if client.IgnoreNotFound(err) != nil { return ctrl.Result{}, err }\nif err != nil { return ctrl.Result{}, nil }",
        "if err != nil {\nr.markFailed(app, err)\nreturn ctrl.Result{}, nil\n}",
        "err = parse(it)\nif err != nil { return ctrl.Result{}, nil }",
    ] {
        assert_silent(&reconcile(&[get, rest].concat()));
    }
}

#[test]
fn the_object_beside_an_error_is_no_error() {
    let create = "pod, err := r.kube.CoreV1().Pods(ns).Create(ctx, it, options)";
    let testing = |name| reconcile(&format!("{create}\nif {name} != nil {{ return ctrl.Result{{}}, nil }}"));
    assert_finds(&testing("err"), &[("error-swallowed", "nil")]);
    assert_silent(&testing("pod"));
}

#[test]
fn not_found_is_not_the_only_error() {
    let start = "err := r.Client.Get(ctx, key, it)\nif err != nil && errors.IsNotFound(err) { r.Create(ctx, it) }";
    assert_finds(
        &reconcile(start),
        &[("error-swallowed", "err != nil && errors.IsNotFound(err)")],
    );
    assert_silent(&reconcile(&format!(
        "{start} else if err != nil {{ return ctrl.Result{{}}, err }}"
    )));
    assert_silent(&reconcile(&format!(
        "{start}\nif err != nil {{ return ctrl.Result{{}}, err }}"
    )));
}
