package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

const barWidth, liveCauses = 24, 3

// Live is the view of a run in progress, a line each. No line holds an escape sequence but those of the palette.
func Live(u *measure.Upgrade, causes []diagnose.Cause, p Palette) []string {
	head := fmt.Sprintf("%s, %s", phase(u), words.Duration(u.Window.Length()))
	if !u.None {
		head = fmt.Sprintf("%s to %s: %s", u.From, u.To, head)
	}
	lines := []string{p.bold(words.Excerpt(head))}
	row := func(label, text string) {
		if text != "" {
			lines = append(lines, fmt.Sprintf("  %-11s%s", label, text))
		}
	}
	if !u.None {
		row("operators", operatorsDone(u))
		row("waiting on", words.Excerpt(WaitingOn(u)))
	}
	row("components", componentsDone(u))
	row("nodes", words.Excerpt(nodesNow(u)))
	var down []string
	for _, b := range u.Backends {
		if b.Name == recording.KubeAPI || b.Down > 0 {
			down = append(down, fmt.Sprintf("%s %s %s", b.Name, b.Connection, words.Duration(b.Down)))
		}
	}
	row("disruption", words.Excerpt(strings.Join(down, ", ")))
	for _, cause := range causes[:min(len(causes), liveCauses)] {
		row("cause", p.outcome(check.Fail, cause.Code.Name)+": "+words.Excerpt(cause.Summary))
	}
	if more := len(causes) - liveCauses; more > 0 {
		row("", fmt.Sprintf("and %d more", more))
	}
	return lines
}

func phase(u *measure.Upgrade) string {
	switch {
	case u.None || !u.Window.Open:
		return "waiting for an upgrade"
	case u.Accepted.IsZero() && len(u.Acknowledgement.Refusals) > 0:
		return "refused"
	case u.Accepted.IsZero():
		return "requested"
	case u.Commanded && u.Settling.From.IsZero():
		return "the command runs"
	case u.Commanded:
		return "settling"
	case u.Completed.IsZero():
		return "updating operators"
	case u.Finished.IsZero():
		return "updating workers"
	}
	return "settling"
}

func operatorsDone(u *measure.Upgrade) string {
	done, total := operators.CountDone(u.Operators)
	if total == 0 {
		return ""
	}
	filled := barWidth * done / total
	return fmt.Sprintf("[%s%s] %d of %d", strings.Repeat("#", filled), strings.Repeat("-", barWidth-filled), done, total)
}

// WaitingOn says whom an upgrade waits for, and for how long nothing has moved.
func WaitingOn(u *measure.Upgrade) string {
	var waits []string
	for _, o := range u.Operators {
		if o.Work.Open {
			waits = append(waits, fmt.Sprintf("operator %s (%s)", o.Name, words.Duration(o.Work.Length())))
		}
	}
	for _, pool := range u.Pools {
		if pool.Work.Open && !pool.Paused {
			waits = append(waits, fmt.Sprintf("pool %s (%d of %d)", pool.Name, pool.Updated, pool.Machines))
		}
	}
	switch {
	case u.Accepted.IsZero():
		return "the request to be accepted, for " + words.Duration(u.Acknowledgement.Wait.Length())
	case u.Commanded && !u.Settling.From.IsZero():
		awaited := cmp.Or(words.List(u.Awaited()), "the cluster to stay at rest")
		return awaited + "; the command ended " + words.Duration(u.Window.To.Sub(u.Settling.From)) + " ago"
	case u.Commanded:
		waits = []string{"the upgrade command"}
	case !u.Finished.IsZero():
		return "the operators to settle, for " + words.Duration(u.Settling.Length())
	case len(waits) == 0:
		waits = []string{"the cluster-version operator"}
	}
	return fmt.Sprintf("%s; last progress %s ago", words.List(waits), words.Duration(u.Quiet.Length()))
}

func nodesNow(u *measure.Upgrade) string {
	var busy []string
	updated := 0
	for _, node := range u.Nodes {
		switch {
		case isOpen(node.Lapses) || (u.Plain && isOpen(node.Reboots)):
			busy = append(busy, node.Name+" is unready")
		case isOpen(node.Reboots):
			busy = append(busy, node.Name+" reboots")
		case isOpen(node.Drains):
			busy = append(busy, node.Name+" drains")
		case len(node.Reboots) > 0:
			updated++
		}
	}
	if len(u.Nodes) == 0 {
		return ""
	}
	if u.Plain {
		return words.List(busy)
	}
	return strings.TrimSuffix(fmt.Sprintf("%d of %d rebooted; %s", updated, len(u.Nodes), words.List(busy)), "; ")
}

func isOpen(spans []timeline.Span) bool { return len(spans) > 0 && spans[len(spans)-1].Open }

// Palette colours text if it is true. Colour only ever repeats what the words say.
type Palette bool

func (p Palette) paint(code, text string) string {
	if !p || code == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (p Palette) bold(text string) string { return p.paint("1", text) }

func (p Palette) outcome(outcome check.Outcome, text string) string {
	return p.paint(map[check.Outcome]string{check.Pass: "1;32", check.Warn: "1;33", check.Inconclusive: "1;35", check.Fail: "1;31"}[outcome], text)
}
