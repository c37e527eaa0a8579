package diagnose

import (
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// complete fills in what is the same for every rule, once a cause of a reported symptom has been found.
func (c *Cause) complete(v View, s symptom.Symptom) {
	u := v.Upgrade
	if c.Code.Depth < Explains {
		c.doubt()
	}
	// A request that we withdrew is as blocked as ever.
	withdrawn := s.Kind == symptom.RequestUnaccepted && u.Accepted.IsZero()
	c.Healed = c.Healed || (!s.Open && !withdrawn)
	c.Preexisting = c.predatesRequest(v)
	foreseen := u.Plan != nil && c.Since.IsZero()
	c.Estimated = v.Snapshot() && !foreseen
	c.Span = timeline.Span{From: timeline.Earliest(s.From, c.Since), To: s.To, Open: s.Open}
	// What ClusterVersion says of its work has nothing to do with these two.
	ownStory := s.Kind == symptom.RequestUnaccepted || s.Kind == symptom.Outage
	if c.Headline == "" && !u.Accepted.IsZero() && !ownStory {
		c.Headline = v.Headline()
	}
	if excuse := u.Delay(s); len(excuse.Faults) > 0 {
		ownDoing := v.Link(`grep '"type":"FAULT"' recording.jsonl`, "the fault's entries in the recording",
			"Injected fault %s accounts for only %s of this.", words.List(excuse.Faults), words.Duration(excuse.Length()))
		c.Chain = slices.Concat([]Link{ownDoing}, c.Chain)
	}
	c.Remedy += v.CLI.Caveat(c.Missing + c.Remedy)
	c.neutralize()
}

func (c *Cause) predatesRequest(v View) bool {
	requested := v.Upgrade.Requested
	if requested.IsZero() {
		return false
	}
	if !c.Since.IsZero() && c.Since.Before(requested) {
		return true
	}
	return slices.ContainsFunc(v.Preflight, func(f recording.Finding) bool {
		return f.Code == c.Code.Name && c.Subject == ref.Object{Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}
	})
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
