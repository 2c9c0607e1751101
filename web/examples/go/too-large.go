// One Pod template brings so many descriptions that `kubectl apply` fails.
type WorkerSpec struct {
	Template corev1.PodTemplateSpec `json:"template"`
}
