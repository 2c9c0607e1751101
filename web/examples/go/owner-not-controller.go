// Delete the Service, and it is never made again.

// +kubebuilder:rbac:groups=shop.example.com,resources=caches,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=services,verbs=get;list;watch;create

func (r *CacheReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Cache{}).Owns(&corev1.Service{}).Complete(r)
}

func (r *CacheReconciler) expose(ctx context.Context, cache *shopv1.Cache) error {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: cache.Name, Namespace: cache.Namespace}}
	if err := controllerutil.SetOwnerReference(cache, service, r.Scheme); err != nil {
		return err
	}
	return r.Create(ctx, service)
}
