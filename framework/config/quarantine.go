package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/ref"
)

// Waiver is an entry of the quarantine. It matches by all of Check, Cause and Subject that it has.
type Waiver struct {
	Check string `json:"check,omitempty"`
	Cause string `json:"cause,omitempty"`
	// Subject is a glob over Kind/namespace/name.
	Subject string `json:"subject,omitempty"`
	// Expires is the last day, in UTC, on which it holds.
	Expires string `json:"expires"`
	Link    string `json:"link,omitempty"`
}

func (w Waiver) validate() error {
	switch {
	case w.Check+w.Cause+w.Subject == "":
		return errors.New("an entry of the quarantine needs a check, a cause or a subject")
	case w.Expires == "":
		return errors.New("an entry of the quarantine needs expires, a date like 2027-03-31")
	}
	if _, err := path.Match(w.Subject, ""); err != nil {
		return fmt.Errorf("subject: %w", err)
	}
	return checkDate(w.Expires)
}

// Expired takes the time from the recording, so that a replay gives the same answer later.
func (w Waiver) Expired(at time.Time) bool { return expired(w.Expires, at) }

// WaiversAt leaves out those that have expired.
func (c Config) WaiversAt(at time.Time) []Waiver {
	return slices.DeleteFunc(slices.Clone(c.Quarantine), func(w Waiver) bool { return w.Expired(at) })
}

// Matches says whether an entry is about a cause behind a check, whatever its date.
func (w Waiver) Matches(checkName, code string, subject ref.Object) bool {
	ofCheck := w.Check == "" || w.Check == checkName
	ofCause := w.Cause == "" || w.Cause == code
	return ofCheck && ofCause && (w.Subject == "" || matchesSubject(w.Subject, subject))
}

// matchesSubject lets * stand for slashes too. An object with no namespace is Kind/name or Kind//name.
func matchesSubject(glob string, subject ref.Object) bool {
	flat := strings.NewReplacer("/", " ").Replace
	for _, name := range []string{subject.Kind + "/" + subject.String(), subject.Kind + "/" + subject.Namespace + "/" + subject.Name} {
		if matches, _ := path.Match(flat(glob), flat(name)); matches { // the loader has checked the glob
			return true
		}
	}
	return false
}

// String has what it matches by.
func (w Waiver) String() string {
	return strings.Join(slices.DeleteFunc([]string{w.Check, w.Cause, w.Subject}, func(part string) bool { return part == "" }), ", ")
}

func expired(lastDay string, at time.Time) bool {
	return lastDay != "" && at.UTC().Format(time.DateOnly) > lastDay
}

func checkDate(day string) error {
	if _, err := time.Parse(time.DateOnly, day); err != nil && day != "" {
		return fmt.Errorf("expires: %q is not a date like 2027-03-31", day)
	}
	return nil
}
