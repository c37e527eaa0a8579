package diagnose

import (
	"cmp"
	"slices"
	"strings"
)

// Code is a kind of root cause. In JSON it is only its name, which users script against.
type Code struct {
	Name    string
	Family  Family
	Meaning string
	// Depth has to be set.
	Depth Depth
	// FromSilence is set if it is inferred from an operator's saying nothing, so that the operator disproves it by speaking.
	FromSilence bool
	// Provisional is set if the evidence for a deeper cause often comes later. A live run then waits for that.
	Provisional bool
}

// Depth is how much a code says.
type Depth int

// The depths.
const (
	// Unexplained says only what evidence is missing.
	Unexplained Depth = iota + 1
	// Restates says where the trouble is, but not why. Such a cause is never confirmed.
	Restates
	Explains
)

// Family groups the codes in the catalogue.
type Family string

// The families.
const (
	RequestFamily      Family = "Request"
	OperatorFamily     Family = "Operator"
	DrainFamily        Family = "Drain"
	NodeFamily         Family = "Node"
	ControlPlaneFamily Family = "Control plane"
	PodFamily          Family = "Pod"
	TargetFamily       Family = "Target"
	WorkloadFamily     Family = "Workload"
	OtherFamily        Family = "Other"
)

var families = []Family{RequestFamily, OperatorFamily, DrainFamily, NodeFamily, ControlPlaneFamily, PodFamily, TargetFamily, WorkloadFamily, OtherFamily}

// Unknown is the one code that any rule may give.
var Unknown = Code{
	Name: "Unknown", Family: OtherFamily, Depth: Unexplained, Provisional: true,
	Meaning: "the evidence supports no cause; the entry says what is missing",
}

func (c Code) String() string { return c.Name }

// MarshalText gives the name.
func (c Code) MarshalText() ([]byte, error) { return []byte(c.Name), nil }

// UnmarshalText sets only the name, since a report may be of a release with other codes.
func (c *Code) UnmarshalText(text []byte) error {
	*c = Code{Name: string(text)}
	return nil
}

// Catalogue lists the codes of some rules, by family and name, and Unknown last.
func Catalogue(rules []Rule) (codes []Code) {
	for _, rule := range rules {
		codes = append(codes, rule.Gives...)
	}
	slices.SortFunc(codes, func(a, b Code) int {
		return cmp.Or(slices.Index(families, a.Family)-slices.Index(families, b.Family), strings.Compare(a.Name, b.Name))
	})
	return append(slices.Compact(codes), Unknown)
}

func deepest(causes []Cause) (depth Depth) {
	for _, cause := range causes {
		depth = max(depth, cause.Code.Depth)
	}
	return max(depth, Unexplained)
}
