package recording

// CanaryName is that of each canary workload, of the Deployment's PDB, and of the ConfigMap and the Secret.
const CanaryName = "canary"

// Canaries is one look at them. The first in a recording is how they were made.
type Canaries struct {
	Namespace string `json:"namespace"`
	// MinAvailable is the Deployment's budget. It is zero where a PDB would have blocked a drain.
	MinAvailable int32    `json:"minAvailable"`
	Objects      []Canary `json:"objects,omitempty"`
	// Final is set for the look after which they are removed.
	Final bool `json:"final,omitempty"`
	// Error is why they could not be looked at.
	Error string `json:"error,omitempty"`
}

// Canary is one of them. One that no longer exists has only its kind.
type Canary struct {
	Kind string `json:"kind"`
	UID  string `json:"uid,omitempty"`
	// Content is a workload's generation, or a digest of the data.
	Content string `json:"content,omitempty"`
	Ready   bool   `json:"ready,omitempty"`
}
