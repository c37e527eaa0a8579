package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
)

const (
	slowestShown = 3
	checksShown  = 8
)

// WriteText writes the summary that a run ends with.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	if r.Snapshot {
		fmt.Fprintf(&text, "A snapshot of %s. Times are estimates, from the objects' own timestamps.\n", r.To.Format(time.DateTime+" MST"))
		if r.State == "idle" && len(r.Hops) == 0 && r.Verdict == invariant.Pass && !strings.HasPrefix(r.Checks[0].Name, "[preflight]") {
			text.WriteString("It shows no upgrade; `upgradecheck preflight` looks for what would block one.\n")
		}
	}
	for _, hop := range r.Hops {
		text.WriteString(hop.summary())
	}
	for _, d := range r.Disruption {
		fmt.Fprintf(&text, "  %s over %s connections: down for %s in %s", d.Backend, d.Connection, duration(d.Seconds), words.Count(d.Samples, "sample"))
		if d.FaultSeconds > 0 {
			fmt.Fprintf(&text, ", %s of it put down to faults", duration(d.FaultSeconds))
		}
		text.WriteString("\n")
	}
	for _, f := range r.Faults {
		text.WriteString("  " + f.summary() + "\n")
	}
	var counts []string
	for _, outcome := range []invariant.Outcome{invariant.Fail, invariant.Inconclusive, invariant.Warn, invariant.Pass, invariant.Skip} {
		checks := slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return c.Result != outcome })
		if len(checks) > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", len(checks), outcome))
		}
		if len(checks) > 0 && outcome.Worse(invariant.Pass) {
			text.WriteString("\n" + listChecks(checks))
		}
	}
	for _, cause := range r.Causes {
		fmt.Fprintf(&text, "\n%s\n", cause)
	}
	if len(r.Missing) > 0 {
		fmt.Fprintf(&text, "\nMissing: %s\n", r.missingSummary())
	}
	fmt.Fprintf(&text, "\n%s: %s; state %s\n", strings.ToUpper(string(r.Verdict)), strings.Join(counts, ", "), r.State)
	_, err := io.WriteString(w, words.Plain(text.String()))
	return err
}

func (r *Report) missingSummary() string {
	var kinds, others []string
	for _, entry := range r.Missing {
		if kind, ok := strings.CutSuffix(entry, " were not collected"); ok {
			kinds = append(kinds, kind)
		} else {
			others = append(others, entry)
		}
	}
	if len(kinds) > 0 {
		others = append(others, strings.Join(kinds, ", ")+" were not collected")
	}
	return strings.Join(others, "\n         ")
}

func listChecks(checks []Check) string {
	var text strings.Builder
	for i, check := range checks {
		if i == checksShown {
			fmt.Fprintf(&text, "and %d more\n", len(checks)-i)
			break
		}
		fmt.Fprintf(&text, "%s %s\n  %s\n", strings.ToUpper(string(check.Result)), check.Name, strings.ReplaceAll(check.Message, "\n", "\n  "))
	}
	return text.String()
}

func (h Hop) summary() string {
	var facts []string
	if accepted := h.Acknowledgement.AcceptedSeconds; accepted != nil {
		facts = append(facts, "accepted after "+duration(*accepted))
	}
	switch {
	case h.CompletedSeconds != nil:
		facts = append(facts, "completed in "+duration(*h.CompletedSeconds))
	case h.Superseded:
		facts = append(facts, "superseded")
	default:
		facts = append(facts, "not completed")
	}
	text := fmt.Sprintf("Upgrade from %s to %s: %s\n", h.From, h.To, strings.Join(facts, ", "))

	timed := slices.DeleteFunc(slices.Clone(h.Operators), func(o Operator) bool { return o.WorkSeconds == nil })
	slices.SortStableFunc(timed, func(a, b Operator) int { return cmp.Compare(*b.WorkSeconds, *a.WorkSeconds) })
	var slowest []string
	for _, o := range timed[:min(len(timed), slowestShown)] {
		slowest = append(slowest, o.Name+" "+duration(*o.WorkSeconds))
	}
	if len(slowest) > 0 {
		text += "  slowest operators: " + strings.Join(slowest, ", ") + "\n"
	}
	return text
}

func (f Fault) summary() string {
	text := f.Error
	if f.Landed {
		text = fmt.Sprintf("fault %s landed: %s", f.Spec, f.Proof)
	}
	if f.RecoverySeconds != nil {
		text += "; recovered in " + duration(*f.RecoverySeconds)
	}
	if !f.Undone {
		text += "; it is not known to be undone, so run `upgradecheck cleanup`"
	}
	return text
}

func duration(seconds float64) string {
	return words.Duration(time.Duration(seconds * float64(time.Second)))
}

// Plain makes cluster text safe to print: it cannot send escape sequences.
func Plain(text string) string { return words.Plain(text) }
