// Change a marker, and watch the CRD follow.
// +groupName=shop.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CacheSpec is the cache that is wanted.
type CacheSpec struct {
	// How many servers hold the data.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=9
	Replicas int32 `json:"replicas"`

	// What goes first when memory is full.
	// +kubebuilder:validation:Enum=Oldest;Rarest
	// +kubebuilder:default=Oldest
	Evict string `json:"evict,omitempty"`
}

type CacheStatus struct {
	Ready int32 `json:"ready,omitempty"`
}

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status

// Cache is a set of servers that keep data in memory.
type Cache struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   CacheSpec   `json:"spec"`
	Status CacheStatus `json:"status,omitempty"`
}
