package rules

import (
	"fmt"
	"slices"
	"strings"

	securityv1 "github.com/openshift/api/security/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codePodAdmissionChanged = Code{
	Name: "PodAdmissionChanged", Family: diagnose.PodFamily, Depth: diagnose.Explains,
	Meaning: "an SCC, Pod Security or an admission policy refuses or alters a pod",
}

var admissionRefusesPods = Rule{Explains: Kinds{writeRefused}, Gives: []Code{codePodAdmissionChanged}, Look: findRefusingAdmission}

func findRefusingAdmission(v View, s Symptom) []Finding {
	refuser := messages.RefusingAdmission(s.Detail)
	if refuser == "" {
		return nil
	}
	said := words.Excerpt(s.Detail)
	return diagnose.Because(&Cause{
		Code: codePodAdmissionChanged, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: refuser, Since: s.From, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("%s refuses the pods of %s %s", refuser, s.Subject.Kind, s.Subject),
		Chain:   []Link{v.Link(v.CLI.Get(s.Subject), said, "The API server's refusal comes from %s.", refuser)},
		Remedy:  advice.Lines(admissionRemedy(v), advice.Try("exempt the namespace from it", "risk: its pods are then not checked")),
	})
}

func admissionRemedy(v View) advice.Remedy {
	if v.Plain() {
		return advice.Do("change the pods, or the policy or the namespace's labels that the error names; creation is retried by itself")
	}
	return advice.Try(v.CLI.Run("get scc"), "undo any change to a default SCC, any added one with a priority, or the policy that the error names; creation is retried by itself")
}

// podHasOtherSCC explains a platform pod that fails under an SCC that it was not written for.
var podHasOtherSCC = Rule{Explains: Kinds{podUnready, podCannotRun}, Gives: []Code{codePodAdmissionChanged}, Look: findUnexpectedSCC}

// ownSCCs are those that OpenShift's own pods run under, but for anyuid, which some need and others cannot stand.
var ownSCCs = []string{
	"", "restricted", "restricted-v2", "restricted-v3", "nonroot", "nonroot-v2", "hostnetwork", "hostnetwork-v2", "hostaccess",
	"hostmount-anyuid", "hostmount-anyuid-v2", "privileged", "node-exporter", "machine-api-termination-handler", "nested-container",
}

func findUnexpectedSCC(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	scc := words.Excerpt(pod.Annotations[kinds.SCC])
	state := facts.StateOf(v, pod)
	noUser := messages.RunsAsRoot(state.Text) && !strings.HasPrefix(scc, "restricted") && scc != ""
	denied := messages.DeniedByOS(state.Text) && !slices.Contains(ownSCCs, scc) && scc != "anyuid"
	if !timeline.Platform(pod.Namespace) || (!noUser && !denied) {
		return nil
	}
	cause := &Cause{
		Code: codePodAdmissionChanged, Confidence: diagnose.Likely, Subject: s.Subject, Group: "SCC " + scc, Since: facts.UnreadySince(v, pod), Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("pod %s was admitted under SCC %s, and cannot run so", s.Subject, scc),
		Chain: []Link{
			facts.UnreadyLink(v, pod, state),
			v.Link(v.CLI.Get(s.Subject), "the annotation "+kinds.SCC, "It was given SCC %s, which has outranked the one that it is written for.", scc),
		},
		Remedy: advice.Lines(advice.Try(v.CLI.Run("describe scc %s", scc), "take it away from groups such as system:authenticated, or lower its priority, and then delete the pod; risk: workloads that rely on the grant stop being admitted")),
		Logs:   diagnose.LogsOf(pod),
	}
	if grant := describeGrant(v, pod.Annotations[kinds.SCC]); grant != "" {
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Run("get scc %s -o yaml", scc), "its priority and groups", "%s", grant))
	}
	if noUser {
		cause.Confidence = diagnose.Confirmed
	}
	return diagnose.Because(cause)
}

// describeGrant says what makes an SCC win over others, or is "" if that is not in the evidence.
func describeGrant(v View, name string) string {
	scc := timeline.Of[securityv1.SecurityContextConstraints](v.Timeline).Series("", name).At(v.Now)
	if scc == nil {
		return ""
	}
	var traits []string
	if priority := ptr.Deref(scc.Priority, 0); priority > 0 {
		traits = append(traits, fmt.Sprintf("has priority %d", priority))
	}
	// Every service account is in these.
	for _, group := range []string{"system:authenticated", "system:serviceaccounts"} {
		if slices.Contains(scc.Groups, group) {
			traits = append(traits, "is granted to "+group)
		}
	}
	if scc.ReadOnlyRootFilesystem {
		traits = append(traits, "makes the root file system read-only")
	}
	if len(traits) == 0 {
		return ""
	}
	return fmt.Sprintf("SCC %s %s.", words.Excerpt(name), words.List(traits))
}
