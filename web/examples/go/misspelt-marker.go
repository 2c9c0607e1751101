// controller-gen passes over a marker that it does not know, in silence.
type QueueSpec struct {
	// +kubebuilder:validation:Minimun=1
	Consumers int32 `json:"consumers"`
}
