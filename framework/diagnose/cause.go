package diagnose

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Confidence is how far the evidence goes.
type Confidence string

// Confirmed causes have direct evidence for every link; likely ones infer at least one, or only restate a symptom.
const (
	Confirmed Confidence = "confirmed"
	Likely    Confidence = "likely"
	Unsure    Confidence = "unknown"
)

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
	Subject    ref.Object `json:"subject"`
	// Affected are further objects with the same cause.
	Affected    []ref.Object `json:"affected"`
	Preexisting bool         `json:"preexisting"`
	Healed      bool         `json:"healed"`
	// Estimated is set when its times come from a snapshot.
	Estimated bool `json:"estimated,omitempty"`
	// Headline is what ClusterVersion said meanwhile.
	Headline string `json:"headline,omitempty"`
	// Chain runs from the symptom down to the cause.
	Chain   []Link       `json:"chain"`
	Victims []ref.Object `json:"victims"`
	// Missing is the evidence that would take the chain further, and how to get it.
	Missing string `json:"missing,omitempty"`
	// Remedy has a line for each thing to try, the least destructive first.
	Remedy string `json:"remedy"`

	// Group, if set, replaces the subject in deciding which causes are one.
	Group string `json:"-"`
	// Owner is the operator or the workload that the subject belongs to. It is not its own victim.
	Owner ref.Object `json:"-"`
	// Since is when it began, if that is known.
	Since time.Time `json:"-"`
	// Span runs from its start, or that of its first symptom, to the end of its last.
	Span     timeline.Span `json:"-"`
	Urgency  Urgency       `json:"-"`
	Priority Priority      `json:"-"`
	// Logs could take the diagnosis further.
	Logs Logs `json:"-"`

	upcoming bool
	// failed is set when a check fails over the cause, and not only warns.
	failed bool
	// accompanies is set when its symptom is one that is often a side effect.
	accompanies bool
	// blocks is set when the upgrade waits because of it, and not only suffers.
	blocks bool
}

// Priority orders causes that are otherwise equal.
type Priority int

// First is for what the whole cluster depends on, and Last for what leaves it working.
const (
	First Priority = iota - 1
	Usual
	Last
)

// Urgency says how soon a live run may name a cause, before any check has warned.
type Urgency int

// The urgencies.
const (
	WhenChecked Urgency = iota
	// AfterPatience is for hard evidence of something that may yet heal alone.
	AfterPatience
	// AtOnce is for what cannot heal alone.
	AtOnce
	// NotYet is for a cause whose evidence is still on its way. It is not named even if a check has failed.
	NotYet
)

// Key is the same for two causes that are one entry.
func (c Cause) Key() string {
	return c.Code.Name + " " + cmp.Or(c.Group, c.Subject.Kind+" "+c.Subject.String())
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
		line("", "ClusterVersion said: "+c.Headline)
	}
	line("Victims, not causes: ", words.Inert(words.List(ref.Names(c.Victims))))
	var commands orderedSet[string]
	for i, link := range c.Chain {
		line(fmt.Sprintf("%d. ", i+1), link.Statement)
		commands.add(link.Command)
	}
	lastTwo := commands.items[max(0, len(commands.items)-2):]
	line("Also:   ", words.Inert(words.List(ref.Names(c.Affected))))
	line("Unseen: ", c.Missing)
	line("Check:  ", strings.Join(lastTwo, "\n"))
	line("Try:    ", c.Remedy)
	return text.String()
}

func (c Cause) standing() string {
	var notes []string
	switch {
	case c.Confidence == Likely && c.Code.Depth == Restates:
		notes = append(notes, "This shows where, and not why.")
	case c.Confidence == Likely:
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
