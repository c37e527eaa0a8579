package fault

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Spec is one item of a fault plan, written KIND@TRIGGER[,key=value…]. A key that is not given is zero.
type Spec struct {
	Kind    *Kind
	Trigger Trigger

	Mode, Target                  string
	Node, Role                    string
	Namespace, Selector, Operator string
	Count, Port                   int
	For, Every                    time.Duration
	// Kinds are what "random" draws from, separated by commas.
	Kinds string
}

// Trigger is the moment of an upgrade that a fault is aimed at.
type Trigger struct {
	// Phase is request, accepted, operator, percent, drain or after.
	Phase    string
	Operator string
	Percent  int
	After    time.Duration
}

func (t Trigger) String() string {
	switch t.Phase {
	case "operator":
		return "operator:" + t.Operator
	case "percent":
		return "percent:" + strconv.Itoa(t.Percent)
	case "after":
		return "after:" + t.After.String()
	}
	return t.Phase
}

// String is the form that Parse reads.
func (s Spec) String() string {
	text := strings.TrimSuffix(s.Kind.Name+"@"+s.Trigger.String(), "@")
	for _, pair := range [][2]string{
		{"for", s.For.String()}, {"target", s.Target}, {"mode", s.Mode}, {"node", s.Node}, {"role", s.Role}, {"port", strconv.Itoa(s.Port)},
		{"operator", s.Operator}, {"namespace", s.Namespace}, {"selector", s.Selector},
		{"count", strconv.Itoa(s.Count)}, {"every", s.Every.String()}, {"kinds", s.Kinds},
	} {
		switch field := pair[0] + "=" + pair[1]; {
		case pair[1] == "" || slices.Contains([]string{"for=0s", "every=0s", "port=0", "count=0"}, field):
		case strings.Contains(field, ","):
			text += `,"` + field + `"`
		default:
			text += "," + field
		}
	}
	return text
}

// MarshalText writes it as String does.
func (s Spec) MarshalText() ([]byte, error) { return []byte(s.String()), nil }
