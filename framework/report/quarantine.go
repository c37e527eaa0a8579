package report

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Waiver is an entry of the config's quarantine, with what became of it.
type Waiver struct {
	config.Waiver
	Expired bool `json:"expired"`
	// Matched counts the checks that have a failure which it is about, and Waived those of them that now only warn.
	Matched int `json:"matched"`
	Waived  int `json:"waived"`
}

func (r *Report) addQuarantine(u *measure.Upgrade, results []check.Result, failures [][]diagnose.Failure) {
	for _, entry := range u.Config.Quarantine {
		w := Waiver{Waiver: entry, Expired: entry.Expired(u.Timeline.End)}
		for i, result := range results {
			if !slices.ContainsFunc(failures[i], func(f diagnose.Failure) bool { return entry.Matches(result.Name, f.Code.Name, f.Subject) }) {
				continue
			}
			w.Matched++
			if result.Waived && !w.Expired {
				w.Waived++
			}
		}
		r.Quarantine = append(r.Quarantine, w)
	}
}

// quarantineNotes has a sentence for what was waived, and one for each entry that should go.
func (r *Report) quarantineNotes() (notes []string) {
	waived := 0
	for _, c := range r.Checks {
		if c.Waived {
			waived++
		}
	}
	if waived > 0 {
		notes = append(notes, "The quarantine waived "+words.Count(waived, "failed check")+".")
	}
	for _, w := range r.Quarantine {
		switch entry := words.Excerpt(w.String()); {
		case w.Expired:
			notes = append(notes, fmt.Sprintf("WARNING: the quarantine of %s expired on %s.", entry, w.Expires))
		case w.Matched == 0:
			notes = append(notes, fmt.Sprintf("WARNING: the quarantine of %s matches nothing that failed.", entry))
		}
	}
	return notes
}
