// Scale it to zero from Go, and it is back at three.
type CacheSpec struct {
	// +kubebuilder:default=3
	Replicas int32 `json:"replicas,omitempty"`
}
