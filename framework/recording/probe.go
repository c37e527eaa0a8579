package recording

import (
	"slices"
	"time"
)

// KubeAPI is the backend that every recording has.
const KubeAPI = "kube-api"

// These backends are probed from a pod on each node.
const (
	InClusterAPI  = "in-cluster-api"
	InClusterDNS  = "in-cluster-dns"
	InClusterPods = "in-cluster-pods"
)

// PeersOfAPoller is how many pods on other nodes each tries. A sample is up if one of them answers.
const PeersOfAPoller = 3

// Backend is one endpoint, probed over one kind of connection.
type Backend struct {
	Name string `json:"backend"`
	// Connection is "new" or "reused".
	Connection string `json:"connection"`
}

// ProbeResult is what became of a sample.
type ProbeResult string

// A sample is unknown when the fault is on our side: our credentials, our proxy, our trust in a certificate.
const (
	ProbeUp      ProbeResult = "up"
	ProbeDown    ProbeResult = "down"
	ProbeUnknown ProbeResult = "unknown"
)

// Probe is a run of consecutive samples with one result. From is when the
// first was sent, and To when the one after the last was due.
type Probe struct {
	Backend
	// Node is the one whose pod took the samples, or "" for the runner.
	Node    string      `json:"node,omitempty"`
	From    time.Time   `json:"from"`
	To      time.Time   `json:"to"`
	Result  ProbeResult `json:"result"`
	Samples int         `json:"samples"`
	// Retried counts the samples that met a graceful shutdown and were sent again.
	Retried int    `json:"retried,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Endpoint is a backend that is probed beside kube-api.
type Endpoint struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Absent is why it is not probed.
	Absent          string  `json:"absent,omitempty"`
	IntervalSeconds float64 `json:"intervalSeconds,omitempty"`
}

// Role is what kind of thing an endpoint is.
type Role string

// The roles. The control is outside the cluster, and shows whether the runner's own network works.
const (
	RoleAPI       Role = "api"
	RoleRoute     Role = "route"
	RoleURL       Role = "url"
	RoleControl   Role = "control"
	RoleInCluster Role = "in-cluster"
)

// OfAPI says whether requests go to the API server's address.
func (r Role) OfAPI() bool { return r == "" || r == RoleAPI }

// Endpoint looks one up by its name. That of kube-api has no role.
func (h *Header) Endpoint(name string) Endpoint {
	if i := slices.IndexFunc(h.Endpoints, func(e Endpoint) bool { return e.Name == name }); i >= 0 {
		return h.Endpoints[i]
	}
	return Endpoint{Name: name}
}

// Interval is the time between its samples.
func (e Endpoint) Interval() time.Duration {
	return time.Duration(e.IntervalSeconds * float64(time.Second))
}

// Discovered are the endpoints that are looked for on every cluster, under upstream's names.
func Discovered() []Endpoint {
	return []Endpoint{
		{Name: "openshift-api", Role: RoleAPI}, {Name: "oauth-api", Role: RoleAPI},
		{Name: "ingress-to-console", Role: RoleRoute}, {Name: "ingress-to-oauth-server", Role: RoleRoute},
	}
}

// InCluster are the endpoints of --probe-from-cluster.
func InCluster() []Endpoint {
	return []Endpoint{{Name: InClusterAPI, Role: RoleInCluster}, {Name: InClusterDNS, Role: RoleInCluster}, {Name: InClusterPods, Role: RoleInCluster}}
}
