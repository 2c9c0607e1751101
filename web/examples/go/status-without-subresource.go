// The update fails with "not found", though the object is there.
// +groupName=shop.example.com
package v1

// +kubebuilder:rbac:groups=shop.example.com,resources=caches/status,verbs=update

func (r *CacheReconciler) report(ctx context.Context, cache *Cache, ready int32) error {
	cache.Status.Ready = ready
	return r.Status().Update(ctx, cache)
}

type CacheStatus struct {
	Ready int32 `json:"ready"`
}

// +kubebuilder:object:root=true
type Cache struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status CacheStatus `json:"status,omitempty"`
}
