package recording

import "time"

// AlertSource says where alerts come from, or why from nowhere.
type AlertSource struct {
	Name   string `json:"name,omitempty"`
	Absent string `json:"absent,omitempty"`
}

// Alerts is the answer to one query, which covers the time since the last that was answered.
type Alerts struct {
	Firing []Firing `json:"firing,omitempty"`
	Error  string   `json:"error,omitempty"`
}

// Alert is an alert's name, and those of its labels that say what it is about.
type Alert struct {
	Name      string `json:"name"`
	Severity  string `json:"severity,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Pod       string `json:"pod,omitempty"`
	Node      string `json:"node,omitempty"`
	// Object is the label "name", which OpenShift's alerts use for an operator.
	Object string `json:"object,omitempty"`
	// Precheck is set if its rule says that it matters before an upgrade.
	Precheck bool `json:"precheck,omitempty"`
}

// Firing is a time in which an alert fired.
type Firing struct {
	Alert
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}
