package fault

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

// Parse reads one fault, and checks all that needs no cluster.
func Parse(text string) (Spec, error) {
	s, err := parse(text)
	if err != nil {
		return s, fmt.Errorf("fault %q: %w", text, err)
	}
	return s, nil
}

func parse(text string) (s Spec, err error) {
	fields, err := splitFields(text)
	if err != nil {
		return s, err
	}
	name, trigger, aimed := strings.Cut(fields[0], "@")
	s.Kind, err = parseKind(name)
	if err != nil {
		return s, err
	}
	if s.Kind == Random && aimed {
		return s, errors.New("random draws its own triggers; write random,count=N")
	}
	if s.Kind != Random {
		s.Trigger, err = parseTrigger(trigger)
		if err != nil {
			return s, err
		}
	}
	var given []string
	for _, field := range fields[1:] {
		key, value, _ := strings.Cut(field, "=")
		switch {
		case !slices.Contains(s.Kind.Keys, key) && s.Selector != "":
			return s, fmt.Errorf(`%s has no key %q; a selector that holds commas needs quotes, as in "selector=a=b,c=d"`, name, key)
		case !slices.Contains(s.Kind.Keys, key):
			return s, fmt.Errorf("%s has no key %q; it takes %s", name, key, cmp.Or(strings.Join(s.Kind.Keys, ", "), "none"))
		case slices.Contains(given, key):
			return s, fmt.Errorf("%s is given twice", key)
		case value == "":
			return s, fmt.Errorf("%s needs a value", key)
		}
		if err := s.set(key, value); err != nil {
			return s, fmt.Errorf("%s: %w", key, err)
		}
		given = append(given, key)
	}
	return s, s.validate()
}

// splitFields follows CSV, but also lets the quotes begin after "key=", as people write them.
func splitFields(text string) ([]string, error) {
	fields := []string{""}
	quoted := false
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
	t.Phase = phase
	switch phase {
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

func (s *Spec) set(key, value string) (err error) {
	switch key {
	case "mode":
		s.Mode, err = oneOf(cmp.Or(s.Kind.modeAliases[value], value), s.Kind.modes...)
	case "target":
		s.Target, err = oneOf(value, "cvo", "node", "all")
	case "role":
		s.Role, err = oneOf(value, "control-plane", "master", "worker")
	case "node":
		s.Node, err = objectName(value)
	case "namespace":
		s.Namespace, err = objectName(value)
	case "operator":
		s.Operator, err = objectName(value)
	case "selector":
		s.Selector = value
		err = checkSelector(value)
	case "count":
		s.Count, err = number(value, s.Kind.mostCount)
	case "port":
		s.Port, err = number(value, 65535)
	case "for":
		s.For, err = duration(value, time.Second, s.Kind.longest)
	case "every":
		s.Every, err = duration(value, time.Second, 24*time.Hour)
	case "kinds":
		s.Kinds = value
		for name := range strings.SplitSeq(value, ",") {
			if _, err := parseKind(name); err != nil || name == Random.Name {
				return cmp.Or(err, errors.New("random cannot draw itself"))
			}
		}
	}
	return err
}

func (s Spec) validate() error {
	switch {
	case s.Kind.longest > 0 && s.For == 0:
		return fmt.Errorf("%s needs for=DURATION, of at most %s", s.Kind.Name, s.Kind.longest)
	case s.Node != "" && s.Role != "":
		return errors.New("give node= or role=, not both")
	case s.Kind.validate != nil:
		return s.Kind.validate(s)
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
