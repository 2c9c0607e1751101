// A fragment will do. What it leaves out is assumed, and can be changed.
type WebsiteSpec struct {
	Image     string                      `json:"image"`
	Replicas  *int32                      `json:"replicas,omitempty"`
	Env       []corev1.EnvVar             `json:"env,omitempty"`
	Resources corev1.ResourceRequirements `json:"resources,omitempty"`
}
