// If the Secret cannot be made, nobody hears of it and nothing tries again.

// +kubebuilder:rbac:groups="",resources=secrets,verbs=create

func (r *CacheReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	password := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: req.Name, Namespace: req.Namespace}}
	err := r.Create(ctx, password)
	if err != nil {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{RequeueAfter: time.Hour}, nil
}
