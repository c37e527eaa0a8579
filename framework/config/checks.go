package config

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/expression"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Check is a user's own. It has one of CEL with an object, FailWhen and Run.
type Check struct {
	Name     string      `json:"name"`
	When     When        `json:"when,omitempty"`
	Object   CheckObject `json:"object,omitzero"`
	CEL      CEL         `json:"cel,omitempty"`
	FailWhen string      `json:"failWhen,omitempty"`
	Run      string      `json:"run,omitempty"`
	// Tolerate is for how long in all it may be false, and only warn.
	Tolerate Duration `json:"tolerate,omitzero"`
	Timeout  Duration `json:"timeout,omitzero"`

	// File and Line are where it was written, for a mistake that only the cluster shows.
	File string `json:"-"`
	Line int    `json:"-"`
}

// When is the time at which a check has to hold.
type When string

// The times.
const (
	Always When = "always"
	Before When = "before"
	After  When = "after"
)

// Validate allows only those.
func (w When) Validate() error {
	if !slices.Contains([]When{Always, Before, After}, w) {
		return fmt.Errorf("%q is not always, before or after", string(w))
	}
	return nil
}

// CheckObject names one object, or selects several by their labels.
type CheckObject struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
	Selector   string `json:"selector,omitempty"`
}

// CEL is an expression over the variable object.
type CEL string

// Validate compiles it.
func (c CEL) Validate() error {
	_, err := expression.Compile(string(c))
	return err
}

// NotRecorded stands for a command in a recording. It is a shell comment, so that nothing in a recording can ever be executed.
const NotRecorded = "# the command is not recorded"

func (c Check) validate() error {
	ways := len(slices.DeleteFunc([]string{string(c.CEL), c.FailWhen, c.Run}, func(way string) bool { return strings.TrimSpace(way) == "" }))
	switch {
	case strings.TrimSpace(c.Name) == "" || words.Excerpt(c.Name) != c.Name:
		return errors.New("a check needs a name, on one line")
	case c.When == "":
		return errors.New("a check needs when: always, before or after")
	case ways != 1:
		return errors.New("a check needs exactly one of cel, failWhen and run")
	case c.Timeout.Duration > 0 && c.Run == "":
		return errors.New("timeout is for a check with run")
	case c.CEL == "" && c.Object != CheckObject{}:
		return errors.New("object is for a check with cel")
	case c.CEL != "":
		return c.Object.check()
	}
	return nil
}

func (o CheckObject) check() error {
	switch {
	case o.APIVersion == "" || o.Kind == "":
		return errors.New("a check with cel needs an object with an apiVersion and a kind")
	case (o.Name == "") == (o.Selector == ""):
		return errors.New("a check's object needs either a name or a selector")
	}
	if _, err := labels.Parse(o.Selector); err != nil {
		return fmt.Errorf("selector: %w", err)
	}
	return nil
}

// Digest changes with what the check asks, so that a replay does not take another question's outcomes for its own.
func (c Check) Digest() string {
	sum := sha256.Sum256(fmt.Append(nil, c.When, c.Object, c.CEL, c.FailWhen))
	return fmt.Sprintf("%x", sum[:4])
}

// Errorf words a mistake in it.
func (c Check) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: check %q: %s", c.File, c.Line, c.Name, fmt.Sprintf(format, args...))
}

// placeChecks notes the file of those that have none yet, and refuses a name that is used twice.
func placeChecks(checks []Check, file string) error {
	for i := range checks {
		checks[i].File = cmp.Or(checks[i].File, file)
		if slices.ContainsFunc(checks[:i], func(other Check) bool { return other.Name == checks[i].Name }) {
			return checks[i].Errorf("another check has that name")
		}
	}
	return nil
}

func withoutCommands(checks []Check) []Check {
	checks = slices.Clone(checks)
	for i := range checks {
		if checks[i].Run != "" {
			checks[i].Run = NotRecorded
		}
	}
	return checks
}
