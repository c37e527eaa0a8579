package recording

import "time"

// Fault is all that is known of one fault so far. A later entry with the same ID replaces it.
type Fault struct {
	ID int `json:"id"`
	// Spec is the fault as --fault takes it.
	Spec   string     `json:"spec"`
	Kind   string     `json:"kind"`
	Mode   string     `json:"mode,omitempty"`
	Target string     `json:"target,omitempty"`
	Stage  FaultStage `json:"stage"`
	// Run is the label on all that was created for the fault.
	Run string `json:"run"`
	// From is zero until the cluster is hit. While a fault lasts, To is its planned end.
	From  time.Time    `json:"from,omitzero"`
	To    time.Time    `json:"to,omitzero"`
	Nodes []string     `json:"nodes,omitempty"`
	Pods  []DeletedPod `json:"pods,omitempty"`
	// Proof is the evidence that it landed, and Error why it did not.
	Landed bool   `json:"landed"`
	Proof  string `json:"proof,omitempty"`
	Error  string `json:"error,omitempty"`
	// Undone is set once nothing of the fault is left on the cluster.
	Undone bool `json:"undone,omitempty"`
}

// Rollback is the one kind of fault that the timeline has to know, since it begins a hop.
const Rollback = "rollback"

// FaultStage is how far a fault has come.
type FaultStage string

// The stages. Each but the last is recorded before the cluster is touched for it.
const (
	FaultPlanned   FaultStage = "planned"
	FaultTriggered FaultStage = "triggered"
	FaultInjected  FaultStage = "injected"
	FaultEnded     FaultStage = "ended"
)

// DeletedPod is a victim of a fault.
type DeletedPod struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	UID       string `json:"uid"`
	// Workload is "Kind/name".
	Workload string    `json:"workload"`
	Deleted  time.Time `json:"deleted"`
}

// RunLabel is on every object that a run creates, with the run's ID.
const RunLabel = "upgradecheck/run"
