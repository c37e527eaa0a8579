package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/forecast"
	"github.com/upgradecheck/upgradecheck/monitors/webhooks"
)

// Preflight says what one was about.
type Preflight struct {
	// Cluster is its address or else its ID, and may be "" for a dump.
	Cluster string   `json:"cluster"`
	Version string   `json:"version"`
	Targets []string `json:"targets"`
	// LookedAt counts the objects by kind, as in "3 nodes".
	LookedAt []string `json:"lookedAt"`
}

// Forecast is what the upgrade's drains will do.
type Forecast struct {
	// Seconds is how long a window to book, and Basis how that was worked out.
	Seconds float64  `json:"seconds"`
	Basis   []string `json:"basis"`
	// Partial is set if not all the nodes, pods and PDBs were collected. A node may then be blocked by one that was not.
	Partial bool           `json:"partial,omitempty"`
	Nodes   []ForecastNode `json:"nodes"`
}

// ForecastNode is one node's part in it.
type ForecastNode struct {
	Name   string `json:"name"`
	Pool   string `json:"pool,omitempty"`
	Drains bool   `json:"drains"`
	// Cause is an index into the report's causes. A node that drains has one if something only may block it.
	Cause *int `json:"cause"`
	// Skipped says why it is not drained at all.
	Skipped      string  `json:"skipped,omitempty"`
	Pods         int     `json:"pods"`
	StartSeconds float64 `json:"startSeconds"`
	Seconds      float64 `json:"seconds"`
	// TakesDown are the workloads that lose their last ready pod, and the pods that are lost.
	TakesDown []ref.Object `json:"takesDown,omitempty"`
}

func newPreflight(t *timeline.Timeline, plan *measure.Plan) *Preflight {
	p := &Preflight{Version: words.Excerpt(plan.Target.From.Name), Targets: append([]string{}, plan.Targets...), LookedAt: []string{}}
	if cv := t.Version().At(t.End); cv != nil {
		p.Cluster = words.Excerpt(string(cv.Spec.ClusterID))
	}
	if t.Header != nil {
		p.Cluster = cmp.Or(t.Header.Server, p.Cluster)
	}
	count := func(n int, noun string) {
		if n > 0 {
			p.LookedAt = append(p.LookedAt, words.Count(n, noun))
		}
	}
	count(len(timeline.At(t.End, t.Operators.In(""))), "operator")
	count(len(timeline.At(t.End, t.Nodes.In(""))), "node")
	count(len(timeline.At(t.End, t.Pods.All())), "pod")
	count(len(timeline.At(t.End, t.Budgets.All())), "PDB")
	count(len(webhooks.All(t, t.End)), "webhook")
	return p
}

func newForecast(made *forecast.Forecast, causes []diagnose.Cause) *Forecast {
	f := &Forecast{Seconds: seconds(made.Window.Length), Basis: append([]string{}, made.Window.Basis...), Nodes: []ForecastNode{}}
	blocked := map[string]forecast.Certainty{}
	for _, block := range made.Blocks {
		blocked[block.Node] = max(blocked[block.Node], block.Certainty)
	}
	takesDown := map[string][]ref.Object{}
	for _, outage := range made.Outages {
		takesDown[outage.Node] = append(takesDown[outage.Node], outage.Workload)
	}
	for _, pod := range made.Lost {
		takesDown[pod.Spec.NodeName] = append(takesDown[pod.Spec.NodeName], ref.Pod(pod))
	}
	causeOf := firstCauses(causes)
	for _, node := range made.Nodes {
		certainty, hasBlock := blocked[node.Name]
		entry := ForecastNode{
			Name: node.Name, Pool: node.Pool, Skipped: node.Skipped, Drains: node.Skipped == "" && certainty == forecast.Possible,
			Pods: node.Evicts, StartSeconds: seconds(node.Start), Seconds: seconds(node.Length), TakesDown: takesDown[node.Name],
		}
		switch {
		case hasBlock:
			entry.Cause = causeOf.affecting[ref.Node(node.Name)]
		case node.Skipped != "":
			entry.Cause = cmp.Or(causeOf.about[ref.Node(node.Name)], causeOf.about[ref.Pool(node.Pool)], causeOf.affecting[ref.Node(node.Name)])
		}
		f.Nodes = append(f.Nodes, entry)
	}
	return f
}

// causeIndex has the most important cause that is about an object, and the one that it shares.
type causeIndex struct{ about, affecting map[ref.Object]*int }

func firstCauses(causes []diagnose.Cause) causeIndex {
	index := causeIndex{map[ref.Object]*int{}, map[ref.Object]*int{}}
	for i, cause := range slices.Backward(causes) {
		index.about[cause.Subject] = &i
		// Other causes list the nodes that are like their subject, and block no drain.
		if cause.Subject.Kind == kinds.Node.Kind || cause.Subject.Kind == kinds.MachineConfigPool.Kind {
			for _, object := range cause.Affected {
				index.about[object] = &i
			}
			continue
		}
		for _, object := range cause.Affected {
			index.affecting[object] = &i
		}
	}
	return index
}

func (p *Preflight) text() string {
	if p == nil {
		return ""
	}
	return p.title() + ". Looked at " + cmp.Or(words.List(p.LookedAt), "nothing") + ".\n"
}

func (p *Preflight) title() string {
	text := "Preflight of " + cmp.Or(p.Cluster, "a dump")
	if p.Version != "" {
		text += ", on " + p.Version
	}
	if len(p.Targets) > 0 {
		text += ", for " + strings.Join(p.Targets, " and then ")
	}
	return text
}

// mostRows is how many nodes the table shows.
const mostRows = 12

func (f *Forecast) text(causes []diagnose.Cause) string {
	if f == nil || len(f.Nodes) == 0 {
		return ""
	}
	var text strings.Builder
	if f.Partial {
		text.WriteString("This forecast is of the pods and PDBs that were collected, and no others.\n")
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  NODE\tPODS\tTAKES\tDRAINS")
	shown := f.rows()
	for _, node := range shown {
		fmt.Fprintf(table, "  %s\t%d\t%s\t%s\n", words.Excerpt(node.Name), node.Pods, words.Seconds(node.Seconds), node.outcome(causes))
	}
	_ = table.Flush() // a strings.Builder cannot fail
	if hidden := len(f.Nodes) - len(shown); hidden > 0 {
		fmt.Fprintf(&text, "  and %s; report.json and the page have them all\n", words.Count(hidden, "more node"))
	}
	const roundTo = 5 * time.Minute
	window := (time.Duration(f.Seconds)*time.Second + roundTo - 1).Truncate(roundTo)
	condition := ""
	if slices.ContainsFunc(f.Nodes, ForecastNode.blocked) {
		condition = ", once nothing blocks"
	}
	fmt.Fprintf(&text, "Book %s%s.\n  %s\n", words.Duration(window), condition, strings.Join(f.Basis, "\n  "))
	return text.String()
}

func (n ForecastNode) blocked() bool { return !n.Drains && n.Skipped == "" }

// rows keeps a small cluster in the order of its drains. Of a large one it shows those that matter most.
func (f *Forecast) rows() []ForecastNode {
	if len(f.Nodes) <= mostRows {
		return f.Nodes
	}
	rank := func(n ForecastNode) int {
		return slices.Index([]bool{n.blocked(), n.Drains && n.Cause != nil, len(n.TakesDown) > 0, true}, true)
	}
	return slices.SortedStableFunc(slices.Values(f.Nodes), func(a, b ForecastNode) int { return rank(a) - rank(b) })[:mostRows]
}

func (n ForecastNode) outcome(causes []diagnose.Cause) string {
	var why string
	if n.Cause != nil {
		why = fmt.Sprintf(": %s, %s", causes[*n.Cause].Code, words.Excerpt(causes[*n.Cause].Subject.String()))
	}
	switch {
	case n.Skipped != "":
		return "no: " + n.Skipped
	case !n.Drains:
		return "NO" + why
	case n.Cause != nil:
		return "perhaps not" + why
	case len(n.TakesDown) > 0:
		return "yes, and takes down " + words.Excerpt(words.List(ref.Names(n.TakesDown)))
	}
	return "yes"
}
