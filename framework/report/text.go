package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

const slowestShown = 3

// TextStyle says how to write for a terminal.
type TextStyle struct {
	Palette Palette
	// Brief keeps to one screen, for when the artifacts have the rest.
	Brief bool
}

// WriteText writes the results for people, the verdict last, where the eye rests.
func (r *Report) WriteText(w io.Writer, style TextStyle) error {
	parts := []string{words.Inert(r.figures()), r.checksText(style)}
	for i, cause := range r.Causes {
		text := cause.String()
		// A real cluster has many single replicas, and their remedies are alike.
		alike := i > 0 && cause.Code.Family == diagnose.WorkloadFamily && cause.Code == r.Causes[i-1].Code
		if alike || (style.Brief && i > 0) {
			text = cause.FirstLine()
		}
		first, rest, _ := strings.Cut(words.Plain(text)+"\n", "\n")
		parts = append(parts, style.Palette.bold(first)+"\n"+rest)
		if style.Brief && i == 3 && len(r.Causes) > 4 {
			parts = append(parts, fmt.Sprintf("and %d more causes, in the reports\n", len(r.Causes)-4))
			break
		}
	}
	parts = append(parts, words.Inert(r.Resume.text()), words.Inert(r.Forecast.text(r.Causes)))
	if len(r.Missing) > 0 {
		parts = append(parts, words.Plain("Missing: "+r.missingSummary(style)+"\n"))
	}
	if notes := r.quarantineNotes(); len(notes) > 0 {
		parts = append(parts, strings.Join(notes, "\n")+"\n")
	}
	if r.Verdict == check.Fail && r.Rerun != "" {
		parts = append(parts, "Play it again: "+r.Rerun+"\n")
	}
	parts = append(parts, fmt.Sprintf("%s: %s; state %s\n", style.Palette.outcome(r.Verdict, strings.ToUpper(string(r.Verdict))), r.counts(), r.State))
	_, err := io.WriteString(w, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n"))
	return err
}

var worstFirst = []check.Outcome{check.Fail, check.Inconclusive, check.Warn, check.Pass, check.Skip}

func (r *Report) counts() string {
	var counts []string
	for _, outcome := range worstFirst {
		if n := len(r.checksWith(outcome)); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	return strings.Join(counts, ", ")
}

// unpassed has the worst first.
func (r *Report) unpassed() []Check {
	return slices.Concat(r.checksWith(check.Fail), r.checksWith(check.Inconclusive), r.checksWith(check.Warn))
}

func (r *Report) checksWith(outcome check.Outcome) []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool { return c.Result != outcome })
}

func (r *Report) figures() string {
	var text strings.Builder
	text.WriteString(r.Preflight.text())
	if r.Snapshot {
		fmt.Fprintf(&text, "A snapshot of %s. Times are estimates, from the objects' own timestamps.\n", r.To.Format(time.DateTime+" MST"))
		if r.State == "idle" && r.Verdict == check.Pass && r.Preflight == nil {
			text.WriteString("It shows no upgrade; `upgradecheck preflight` looks for what would block one.\n")
		}
	}
	for _, hop := range r.Hops {
		text.WriteString(hop.summary())
	}
	text.WriteString(componentsTable(r.Components))
	var undisturbed []string
	for _, d := range r.Disruption {
		if d.Backend != recording.KubeAPI && !slices.ContainsFunc(r.Disruption, func(o Disruption) bool { return o.Backend == d.Backend && (o.Seconds > 0 || o.Samples == 0) }) {
			undisturbed = append(undisturbed, d.Backend)
			continue
		}
		fmt.Fprintf(&text, "  %s over %s connections: down for %s in %s, one every %s", d.Backend, d.Connection, words.Seconds(d.Seconds), words.Count(d.Samples, "sample"),
			time.Duration(math.Round(d.ResolutionSeconds*1000))*time.Millisecond)
		if d.Node != "" {
			fmt.Fprintf(&text, ", from %s", d.Node)
		}
		if d.FaultSeconds > 0 {
			fmt.Fprintf(&text, "; %s of it put down to faults", words.Seconds(d.FaultSeconds))
		}
		if d.ReplacementSeconds > 0 {
			fmt.Fprintf(&text, "; %s of it while %s", words.Seconds(d.ReplacementSeconds), d.replaced())
		}
		text.WriteString("\n")
	}
	if len(undisturbed) > 0 {
		fmt.Fprintf(&text, "  never down: %s\n", words.List(slices.Compact(undisturbed)))
	}
	for _, f := range r.Faults {
		text.WriteString("  " + f.summary() + "\n")
	}
	return text.String()
}

func (r *Report) checksText(style TextStyle) string {
	checks := r.unpassed()
	shown := 16
	if style.Brief {
		shown = 3
	}
	var text strings.Builder
	for _, c := range checks[:min(len(checks), shown)] {
		message := words.Plain(c.Message)
		if first, _, more := strings.Cut(message, "\n"); more && style.Brief {
			message = first + " …"
		}
		fmt.Fprintf(&text, "%s %s\n  %s\n", style.Palette.outcome(c.Result, strings.ToUpper(string(c.Result))), words.Plain(c.Name), strings.ReplaceAll(message, "\n", "\n  "))
	}
	if len(checks) > shown {
		fmt.Fprintf(&text, "and %d more that did not pass\n", len(checks)-shown)
	}
	return text.String()
}

func (r *Report) missingSummary(style TextStyle) string {
	var kinds, lines []string
	for _, entry := range r.Missing {
		if kind, ok := strings.CutSuffix(entry, " were not collected"); ok {
			kinds = append(kinds, kind)
		} else {
			lines = append(lines, entry)
		}
	}
	if len(kinds) > 0 {
		lines = append(lines, strings.Join(kinds, ", ")+" were not collected")
	}
	if n := len(lines); style.Brief && n > 3 {
		lines = append(lines[n-2:], fmt.Sprintf("and %d more", n-2))
	}
	return strings.Join(lines, "\n         ")
}

func (h Hop) summary() string {
	var facts []string
	if accepted := h.Acknowledgement.AcceptedSeconds; accepted != nil {
		facts = append(facts, "accepted after "+words.Seconds(*accepted))
	}
	switch {
	case h.CompletedSeconds != nil:
		facts = append(facts, "completed in "+words.Seconds(*h.CompletedSeconds))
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
		slowest = append(slowest, o.Name+" "+words.Seconds(*o.WorkSeconds))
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
		text += "; recovered in " + words.Seconds(*f.RecoverySeconds)
	}
	if !f.Undone {
		text += "; it is not known to be undone, so run `upgradecheck cleanup`"
	}
	return text
}
