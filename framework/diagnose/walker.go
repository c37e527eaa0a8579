package diagnose

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Walker takes symptoms to their causes through a list of rules.
type Walker struct {
	byKind map[*symptom.Kind][]Rule
}

// NewWalker keeps the order of the rules. It panics on a code with no depth, which is a mistake in the list.
func NewWalker(rules []Rule) *Walker {
	w := &Walker{byKind: map[*symptom.Kind][]Rule{}}
	for _, rule := range rules {
		for _, code := range rule.Gives {
			if code.Depth == 0 {
				panic("the code " + code.Name + " has no depth")
			}
		}
		for _, kind := range rule.Explains {
			w.byKind[kind] = append(w.byKind[kind], rule)
		}
	}
	return w
}

// walk is the diagnosis of one symptom that a check reported.
type walk struct {
	*Walker
	// path has the questions that are being answered, so that none is asked again within itself.
	path []question
}

type question struct {
	symptom.Symptom
	at time.Time
}

// ask returns the causes that the first rule to find any leads to.
func (w *walk) ask(v View, s symptom.Symptom) []Cause {
	if s.Span != (timeline.Span{}) {
		v.Span = s.Span
	}
	switch s.Kind.Seen {
	case symptom.AtStart:
		v.Now = v.Span.From
	case symptom.AtEnd:
		v.Now = v.Span.Last()
	}
	asked := question{s, v.Now}
	if slices.Contains(w.path, asked) {
		return nil
	}
	w.path = append(w.path, asked)
	defer func() { w.path = w.path[:len(w.path)-1] }()

	for _, rule := range w.byKind[s.Kind] {
		var causes []Cause
		for _, finding := range rule.Look(v, s) {
			if finding.Cause != nil && finding.Cause.Code != Unknown && !slices.Contains(rule.Gives, finding.Cause.Code) {
				panic("a rule gives " + finding.Cause.Code.Name + ", and does not say so")
			}
			causes = append(causes, w.follow(v, finding)...)
		}
		if len(causes) > 0 {
			return causes
		}
	}
	return nil
}

func (w *walk) follow(v View, f Finding) []Cause {
	if !beganInTime(v, f) {
		return nil
	}
	causes := w.askNext(v, f)
	for i := range causes {
		causes[i].qualify(f)
	}
	if len(causes) == 0 && f.Cause != nil {
		causes = []Cause{*f.Cause}
	}
	if len(causes) == 0 {
		return nil
	}
	for i := range causes {
		causes[i].Chain = slices.Concat(f.Links, causes[i].Chain)
		causes[i].Logs = causes[i].Logs.with(f.Logs)
	}
	for _, also := range f.Also {
		causes = append(causes, w.ask(v, also)...)
	}
	return causes
}

// reportLag is how much later than its victim a pod may be seen to fail, since the kubelet reports each on its own.
const reportLag = 30 * time.Second

// beganInTime holds that a cause began no later than its victims.
func beganInTime(v View, f Finding) bool {
	switch {
	case f.Since.IsZero():
		return true
	case f.VictimSince.IsZero():
		return v.Lasted(f.Since)
	}
	return !f.Since.After(f.VictimSince.Add(reportLag))
}

func (w *walk) askNext(v View, f Finding) []Cause {
	if !f.Earlier.IsZero() {
		v.Now = f.Earlier
	}
	for _, next := range f.Next {
		var causes []Cause
		if f.Apart {
			causes = w.search(v, next)
		} else {
			causes = w.ask(v, next)
		}
		causes = slices.DeleteFunc(causes, func(c Cause) bool { return slices.Contains(f.Ignore, c.Code) })
		if len(causes) > 0 {
			return causes
		}
	}
	return nil
}

// qualify applies what a finding says of the causes beneath it.
func (c *Cause) qualify(f Finding) {
	if f.Inferred {
		c.doubt()
	}
	c.Healed = c.Healed || f.Healed
	c.upcoming = c.upcoming || f.Upcoming
	c.Summary += f.Consequence
	c.Affected = slices.Concat(c.Affected, f.Affected)
	for _, victim := range f.Victims {
		// An unknown cause has no victims, since it may lie in any of them.
		if c.Code != Unknown && victim != c.Subject && victim != c.Owner {
			c.Victims = append(slices.Clip(c.Victims), victim)
		}
	}
}

func (c *Cause) doubt() {
	if c.Confidence == Confirmed {
		c.Confidence = Likely
	}
}
