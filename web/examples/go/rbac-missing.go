// It works with your own kubeconfig, and hangs once it is deployed.

// +kubebuilder:rbac:groups=apps,resources=statefulsets,verbs=get

func (r *CacheReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	servers := &appsv1.StatefulSet{}
	if err := r.Get(ctx, req.NamespacedName, servers); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, nil
}
