package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Fault is one item of a fault plan, written KIND@TRIGGER[,key=value…]. A key that is not given is zero.
type Fault struct {
	Kind    string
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

// ParseFault reads one fault, and checks all that needs no cluster.
func ParseFault(text string) (Fault, error) {
	f, err := parseFault(text)
	if err != nil {
		return f, fmt.Errorf("fault %q: %w", text, err)
	}
	return f, nil
}

func parseFault(text string) (f Fault, err error) {
	fields, err := splitFields(text)
	if err != nil {
		return f, err
	}
	name, trigger, aimed := strings.Cut(fields[0], "@")
	kind, err := faultKind(name)
	if err != nil {
		return f, err
	}
	switch f.Kind = name; {
	case name == random && aimed:
		return f, errors.New("random draws its own triggers; write random,count=N")
	case name != random:
		if f.Trigger, err = parseTrigger(trigger); err != nil {
			return f, err
		}
	}
	var given []string
	for _, field := range fields[1:] {
		key, value, _ := strings.Cut(field, "=")
		switch {
		case !slices.Contains(kind.Keys, key) && f.Selector != "":
			return f, fmt.Errorf(`%s has no key %q; a selector that holds commas needs quotes, as in "selector=a=b,c=d"`, name, key)
		case !slices.Contains(kind.Keys, key):
			return f, fmt.Errorf("%s has no key %q; it takes %s", name, key, cmp.Or(strings.Join(kind.Keys, ", "), "none"))
		case slices.Contains(given, key):
			return f, fmt.Errorf("%s is given twice", key)
		case value == "":
			return f, fmt.Errorf("%s needs a value", key)
		}
		if err := f.set(kind, key, value); err != nil {
			return f, fmt.Errorf("%s: %w", key, err)
		}
		given = append(given, key)
	}
	return f, f.validate(kind)
}

// splitFields follows CSV, but also lets the quotes begin after "key=", as people write them.
func splitFields(text string) ([]string, error) {
	fields, quoted := []string{""}, false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '"' && (!quoted || !strings.HasPrefix(text[i:], `""`)):
			quoted = !quoted
		case text[i] == ',' && !quoted:
			fields = append(fields, "")
		default:
			if text[i] == '"' {
				i++
			}
			fields[len(fields)-1] += text[i : i+1]
		}
	}
	if quoted {
		return nil, errors.New("a quote is not closed")
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	return fields, nil
}

var triggerForm = regexp.MustCompile(`^(?:request|accepted|drain|(?:operator|percent|after):.+)$`)

func parseTrigger(text string) (t Trigger, err error) {
	if !triggerForm.MatchString(text) {
		return t, fmt.Errorf("%q is not a trigger; write KIND@TRIGGER with request, accepted, operator:NAME, percent:N, drain or after:DURATION", text)
	}
	phase, value, _ := strings.Cut(text, ":")
	switch t.Phase = phase; phase {
	case "operator":
		t.Operator, err = objectName(value)
	case "percent":
		t.Percent, err = number(value, 100)
	case "after":
		t.After, err = duration(value, time.Millisecond, 24*time.Hour)
	}
	if err != nil {
		return t, fmt.Errorf("%s: %w", phase, err)
	}
	return t, nil
}

func (f *Fault) set(kind FaultKind, key, value string) (err error) {
	switch key {
	case "mode":
		if value == "force" && f.Kind == RebootNode {
			value = "forced" // upstream's word
		}
		f.Mode, err = oneOf(value, kind.modes...)
	case "target":
		f.Target, err = oneOf(value, "cvo", "node", "all")
	case "role":
		f.Role, err = oneOf(value, "control-plane", "master", "worker")
	case "node":
		f.Node, err = objectName(value)
	case "namespace":
		f.Namespace, err = objectName(value)
	case "operator":
		f.Operator, err = objectName(value)
	case "selector":
		f.Selector, err = value, checkSelector(value)
	case "count":
		f.Count, err = number(value, kind.mostCount)
	case "port":
		f.Port, err = number(value, 65535)
	case "for":
		f.For, err = duration(value, time.Second, kind.longest)
	case "every":
		f.Every, err = duration(value, time.Second, 24*time.Hour)
	case "kinds":
		f.Kinds = value
		for name := range strings.SplitSeq(value, ",") {
			if _, err := faultKind(name); err != nil || name == random {
				return cmp.Or(err, errors.New("random cannot draw itself"))
			}
		}
	}
	return err
}

func (f Fault) validate(kind FaultKind) error {
	switch {
	case kind.longest > 0 && f.For == 0:
		return fmt.Errorf("%s needs for=DURATION, of at most %s", f.Kind, kind.longest)
	case f.Kind == DeletePods && f.Namespace == "" && f.Selector == "" && f.Operator == "":
		return errors.New("delete-pods needs a scope: namespace=, selector= or operator=")
	case f.Kind == CutAPI && f.Node != "" && f.Target != "node":
		return errors.New("node= needs target=node")
	case f.Node != "" && f.Role != "":
		return errors.New("give node= or role=, not both")
	case f.Kind == Rollback && f.Trigger.Phase == "request":
		return errors.New("there is nothing to roll back before the request; use accepted or a later trigger")
	}
	return nil
}

func oneOf(value string, choices ...string) (string, error) {
	if !slices.Contains(choices, value) {
		return "", fmt.Errorf("%q is not one of %s", value, strings.Join(choices, ", "))
	}
	return value, nil
}

func objectName(value string) (string, error) {
	if len(validation.IsDNS1123Subdomain(value)) > 0 {
		return "", fmt.Errorf("%q is not the name of an object", value)
	}
	return value, nil
}

func checkSelector(value string) error {
	selector, err := labels.Parse(value)
	if err == nil && selector.Empty() {
		return errors.New("it would select every pod")
	}
	return err
}

func number(value string, most int) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("%q is not a whole number from 1 to %d", value, most)
	}
	return n, nil
}

func duration(value string, shortest, longest time.Duration) (time.Duration, error) {
	d, err := time.ParseDuration(value)
	if err != nil || d < shortest || d > longest {
		return 0, fmt.Errorf("%q is not a duration from %s to %s", value, shortest, longest)
	}
	return d, nil
}

// String is the form that ParseFault reads.
func (f Fault) String() string {
	text := strings.TrimSuffix(f.Kind+"@"+f.Trigger.String(), "@")
	for _, pair := range [][2]string{
		{"for", f.For.String()}, {"target", f.Target}, {"mode", f.Mode}, {"node", f.Node}, {"role", f.Role}, {"port", strconv.Itoa(f.Port)},
		{"operator", f.Operator}, {"namespace", f.Namespace}, {"selector", f.Selector},
		{"count", strconv.Itoa(f.Count)}, {"every", f.Every.String()}, {"kinds", f.Kinds},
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
func (f Fault) MarshalText() ([]byte, error) { return []byte(f.String()), nil }
