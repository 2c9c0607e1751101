// Its other version is in the other tab, and nothing converts between them.
// +groupName=shop.example.com
package v1

// +kubebuilder:object:root=true
// +kubebuilder:storageversion
type Cache struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Zone string `json:"zone"`
}
