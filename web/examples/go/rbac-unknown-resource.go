// Any word makes a valid role. This one allows nothing.

// +kubebuilder:rbac:groups="",resources=configmap,verbs=get;list;watch

func (r *CacheReconciler) settings(ctx context.Context, key client.ObjectKey) (map[string]string, error) {
	config := &corev1.ConfigMap{}
	err := r.Get(ctx, key, config)
	return config.Data, err
}
