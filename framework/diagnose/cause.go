package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
)

// Confidence is how far the evidence goes.
type Confidence string

// Confirmed causes have direct evidence for every link; likely ones infer at least one.
const (
	Confirmed Confidence = "confirmed"
	Likely    Confidence = "likely"
	Unsure    Confidence = "unknown"
)

// Ref names an object.
type Ref struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func (r Ref) String() string { return strings.TrimPrefix(r.Namespace+"/"+r.Name, "/") }

func podRef(pod *corev1.Pod) Ref  { return Ref{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name} }
func nodeRef(name string) Ref     { return Ref{Kind: "Node", Name: name} }
func poolRef(name string) Ref     { return Ref{Kind: "MachineConfigPool", Name: name} }
func operatorRef(name string) Ref { return Ref{Kind: "ClusterOperator", Name: name} }
func versionRef() Ref             { return Ref{Kind: "ClusterVersion", Name: "version"} }

// Link is one step from the symptom to the cause.
type Link struct {
	Statement string `json:"statement"`
	// Evidence is what the recording holds, and Command shows the same on the cluster.
	Evidence string `json:"evidence"`
	Command  string `json:"command"`
}

// Cause is the deepest link that the evidence supports.
type Cause struct {
	Code       Code       `json:"code"`
	Confidence Confidence `json:"confidence"`
	Summary    string     `json:"summary"`
	Subject    Ref        `json:"subject"`
	// Affected are further objects with the same cause.
	Affected    []Ref `json:"affected"`
	Preexisting bool  `json:"preexisting"`
	Healed      bool  `json:"healed"`
	// Estimated is set when its times come from a snapshot.
	Estimated bool `json:"estimated,omitempty"`
	// Headline is what ClusterVersion said meanwhile.
	Headline string `json:"headline,omitempty"`
	// Chain runs from the symptom down to the cause.
	Chain   []Link `json:"chain"`
	Victims []Ref  `json:"victims"`
	// Missing is the evidence that would take the chain further, and how to get it.
	Missing string `json:"missing,omitempty"`
	// Remedy has a line for each thing to try, the least destructive first.
	Remedy string `json:"remedy"`

	// group, if set, replaces the subject in deciding which causes are one.
	group string
	since time.Time
	// urgency says how soon a live run may name the cause before any check has warned.
	urgency urgency
	// priority orders causes that are otherwise equal.
	priority priority
	// upcoming causes block a step that the upgrade has not reached.
	upcoming bool
	// failed is set when a check fails over the cause, and not only warns.
	failed bool
	// blocks is set when the upgrade waits because of it, and not only suffers.
	blocks    bool
	witnesses []types.NamespacedName
	// asksIn are the namespaces whose logs are wanted even where their pods were not collected.
	asksIn []string
}

type priority int

const (
	// firstPriority is for what the whole cluster depends on, and lastPriority for what leaves it working.
	firstPriority priority = iota - 1
	usualPriority
	lastPriority
)

type urgency int

const (
	whenChecked urgency = iota
	// afterPatience is for hard evidence of something that may yet heal alone.
	afterPatience
	// atOnce is for what cannot heal alone.
	atOnce
)

// Key is the same for two causes that are one entry.
func (c Cause) Key() string {
	return string(c.Code) + " " + cmp.Or(c.group, c.Subject.Kind+" "+c.Subject.String())
}

// Witnesses are the pods whose logs could take the diagnosis further.
func (c Cause) Witnesses() []types.NamespacedName { return c.witnesses }

func (c *Cause) witness(pods ...*corev1.Pod) {
	for _, pod := range pods {
		c.witnesses = union(c.witnesses, types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name})
	}
}

// under puts links above the chain of each cause.
func under(causes []Cause, links ...Link) []Cause {
	for i := range causes {
		causes[i].Chain = slices.Concat(links, causes[i].Chain)
	}
	return causes
}

// absorb joins two findings of one cause. The one that goes on, and that
// connects the most links, tells the story.
func (c Cause) absorb(other Cause) Cause {
	if cmp.Or(rank(c.upcoming, other.upcoming), rank(c.Healed, other.Healed), len(other.Chain)-len(c.Chain)) > 0 {
		c, other = other, c
	}
	c.Affected = slices.DeleteFunc(union(c.Affected, append([]Ref{other.Subject}, other.Affected...)...), func(r Ref) bool { return r == c.Subject })
	c.Victims, c.witnesses = union(c.Victims, other.Victims...), union(c.witnesses, other.witnesses...)
	c.asksIn, c.blocks = union(c.asksIn, other.asksIn...), c.blocks || other.blocks
	c.failed, c.Headline = c.failed || other.failed, cmp.Or(c.Headline, other.Headline)
	return c
}

// rank sorts false before true.
func rank(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func union[T comparable](list []T, more ...T) []T {
	list = slices.Clone(list)
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func names(refs []Ref) []string {
	list := make([]string, len(refs))
	for i, ref := range refs {
		list[i] = ref.String()
	}
	return list
}

// neutralize keeps any text of the cluster's that a rule has not excerpted from passing for a cause of its own.
func (c *Cause) neutralize() {
	c.Summary = words.Inert(strings.ReplaceAll(c.Summary, "\n", " "))
	c.Missing = words.Inert(c.Missing)
	c.Remedy = words.Inert(c.Remedy)
	for i := range c.Chain {
		c.Chain[i].Statement = words.Inert(c.Chain[i].Statement)
	}
}

// FirstLine stands alone, for line-based search.
func (c Cause) FirstLine() string { return fmt.Sprintf("cause=%s: %s", c.Code, c.Summary) }

// String is the failure message: the first line, the chain, then what to do.
func (c Cause) String() string {
	var text strings.Builder
	line := func(label, body string) {
		if body != "" {
			fmt.Fprintf(&text, "\n  %s%s", label, strings.ReplaceAll(body, "\n", "\n  "+strings.Repeat(" ", len(label))))
		}
	}
	text.WriteString(c.FirstLine())
	line("", c.standing())
	if c.Headline != "" {
		line("", fmt.Sprintf("ClusterVersion said: %s", c.Headline))
	}
	line("Victims, not causes: ", words.Inert(words.List(names(c.Victims))))
	var commands []string
	for i, link := range c.Chain {
		line(fmt.Sprintf("%d. ", i+1), link.Statement)
		commands = union(commands, link.Command)
	}
	line("Also:   ", words.Inert(words.List(names(c.Affected))))
	line("Unseen: ", c.Missing)
	line("Check:  ", strings.Join(commands[max(0, len(commands)-2):], "\n"))
	line("Try:    ", c.Remedy)
	return text.String()
}

func (c Cause) standing() string {
	var notes []string
	if c.Confidence == Likely {
		notes = append(notes, "This is likely, not confirmed.")
	}
	if c.Preexisting {
		notes = append(notes, "It was so before the upgrade.")
	}
	if c.Healed {
		notes = append(notes, "It has ended since.")
	}
	if c.Estimated {
		notes = append(notes, "Times are estimates, from a snapshot.")
	}
	if c.upcoming {
		notes = append(notes, "It will block a later drain.")
	}
	return strings.Join(notes, " ")
}
