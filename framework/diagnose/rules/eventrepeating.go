package rules

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeEventRepeating = Code{
	Name: "EventRepeating", Family: diagnose.OtherFamily, Depth: diagnose.Explains, Provisional: true,
	Meaning: "an event keeps happening, and no other cause covers its object",
}

var eventRepeating = Rule{Explains: Kinds{symptom.EventRepeats}, Gives: []Code{codeEventRepeating}, Look: describeRepeatingEvent}

func describeRepeatingEvent(v View, s Symptom) []Finding {
	changes := v.Events.Series(s.Subject.Namespace, s.Subject.Name).Changes
	event := changes[len(changes)-1].Object
	about := ref.Object{Kind: event.InvolvedObject.Kind, Namespace: event.InvolvedObject.Namespace, Name: event.InvolvedObject.Name}
	reason := words.Excerpt(event.Reason)
	show := v.CLI.Run("-n %s get events --field-selector %s", event.Namespace, "reason="+event.Reason)
	return diagnose.Because(&Cause{
		Code: codeEventRepeating, Confidence: diagnose.Confirmed, Subject: about, Group: about.Namespace + " " + event.Reason,
		Summary: fmt.Sprintf("event %s keeps happening to %s %s", reason, about.Kind, about),
		Chain:   []Link{v.Link(show, "the event's count", "It says: %s", facts.DescribeEvent(event))},
		Remedy:  advice.Lines(advice.Do("put right what its message names"), advice.Do("if it is harmless, add "+reason+" to allowedEvents in the config")),
	})
}
