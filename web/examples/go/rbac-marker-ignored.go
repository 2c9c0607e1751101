// The role comes out without this rule.

// +kubebuilder:rbac:groups="",resources=pods,verbs=delete
func (r *CacheReconciler) restart(ctx context.Context, pod *corev1.Pod) error {
	return r.Delete(ctx, pod)
}
