package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// Component is one static pod, kubelet or add-on of a plain cluster.
type Component struct {
	Name string `json:"name"`
	Node string `json:"node,omitempty"`
	// Before and After are its versions. One is empty if it did not exist then, and Before always is in a snapshot.
	Before string `json:"before"`
	After  string `json:"after"`
	// Seconds is the time of its step, and null if it had none that was seen.
	Seconds *float64 `json:"seconds"`
	// Unfinished is set when its new version was not in service by the end.
	Unfinished bool `json:"unfinished,omitempty"`
}

// Resume says how far an unfinished upgrade has come through the nodes.
type Resume struct {
	Done     []string `json:"done"`
	Cordoned []string `json:"cordoned"`
	// Remaining are the nodes that are not done. The first is where to resume.
	Remaining []string `json:"remaining"`
}

func plainState(t *timeline.Timeline, u *measure.Upgrade) string {
	switch {
	case invariant.LeftBroken(u):
		return "stuck"
	case u.CommandSucceeded():
		return "completed"
	case u.Commanded:
		return "progressing"
	case !components.Mixed(t) && !t.Snapshot() && components.KubernetesChanged(u.Components):
		return "completed"
	}
	return restingState(t)
}

// restingState is that of a plain cluster in which nothing is known to be wrong.
func restingState(t *timeline.Timeline) string {
	if components.Mixed(t) {
		return "progressing"
	}
	return "idle"
}

func (r *Report) addPlain(t *timeline.Timeline, u *measure.Upgrade) {
	for _, c := range u.Components {
		r.Components = append(r.Components, Component{
			Name: c.Name, Node: c.Node, Before: c.Before, After: c.After, Seconds: secondsBetween(c.Step.From, c.Step.To), Unfinished: c.Step.Open,
		})
	}
	if r.State == "completed" || r.State == "idle" {
		return
	}
	// A command's success does not complete an upgrade that left the cluster broken.
	for i := range r.Hops {
		r.Hops[i].CompletedSeconds = nil
	}
	position := components.Locate(t, u.ExpectVersion, u.Components)
	// With no command of ours, only an upgrade that is seen to be stuck has to be resumed.
	stopped := u.Commanded || (r.State == "stuck" && components.Mixed(t))
	if stopped && len(position.Remaining) > 0 {
		r.Resume = &Resume{Done: append([]string{}, position.Done...), Cordoned: append([]string{}, position.Cordoned...), Remaining: position.Remaining}
	}
}

func (r *Resume) text() string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("Nodes done: %s. Cordoned: %s. Not done: %s.\nResume at %s.\n",
		cmp.Or(words.List(r.Done), "none"), cmp.Or(words.List(r.Cordoned), "none"), words.List(r.Remaining), r.Remaining[0])
}

// mostAlike is how many components of one name and the same versions get a row each in a terminal.
const mostAlike = 5

func componentsTable(all []Component) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, group := range alike(all) {
		if len(group) > mostAlike {
			slowest := slices.MaxFunc(group, func(a, b Component) int { return cmp.Compare(a.took(), b.took()) })
			fmt.Fprintf(table, "  %s on %d nodes\t%s\t%s\n", slowest.Name, len(group), slowest.versions(), slowest.step("the slowest in "))
			continue
		}
		for _, c := range group {
			label := components.Component{Name: c.Name, Node: c.Node}.Label()
			fmt.Fprintf(table, "  %s\t%s\t%s\n", words.Excerpt(label), c.versions(), c.step("in "))
		}
	}
	_ = table.Flush() // a strings.Builder cannot fail
	var trimmed strings.Builder
	for line := range strings.Lines(text.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

// alike groups the components that differ only in their node and their time.
func alike(all []Component) (groups [][]Component) {
	for _, c := range all {
		i := slices.IndexFunc(groups, func(group []Component) bool {
			return group[0].Name == c.Name && group[0].versions() == c.versions() && group[0].Unfinished == c.Unfinished
		})
		if i < 0 {
			groups = append(groups, []Component{c})
		} else {
			groups[i] = append(groups[i], c)
		}
	}
	return groups
}

func (c Component) took() float64 {
	if c.Seconds == nil {
		return 0
	}
	return *c.Seconds
}

func (c Component) versions() string {
	switch {
	case c.After == "":
		return words.Excerpt(c.Before) + ", gone"
	case c.Before == "":
		return words.Excerpt(c.After)
	case c.Before == c.After:
		return words.Excerpt(c.After) + ", unchanged"
	}
	return words.Excerpt(c.Before + " to " + c.After)
}

func (c Component) step(prefix string) string {
	switch {
	case c.Seconds == nil:
		return ""
	case c.Unfinished:
		return "not finished after " + words.Seconds(*c.Seconds)
	}
	return prefix + words.Seconds(*c.Seconds)
}

// replaced words the components whose replacements account for some of its outages.
func (d Disruption) replaced() string {
	var names []string
	for _, outage := range d.Windows {
		for _, name := range outage.Replaced {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return "replacing " + words.List(names)
}

// componentsDone is a row of the live view.
func componentsDone(u *measure.Upgrade) string {
	done := 0
	for _, c := range u.Components {
		if c.Changed() && !c.Step.Open {
			done++
		}
	}
	if len(u.Components) == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d on a new version", done, len(u.Components))
}
