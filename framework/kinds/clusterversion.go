package kinds

import (
	"bytes"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// ClusterVersion keeps no URL of an update service or a signature store, since those may hold credentials.
var ClusterVersion = &Kind{
	GroupVersionKind: configv1.GroupVersion.WithKind("ClusterVersion"),
	Resource:         "clusterversions",
	Required:         true,
	Install:          configv1.Install,
	Signatures:       []Path{{"spec", "clusterID"}, {"status", "versionHash"}},
	Stamps:           clusterVersionStamps,
	Keep: allow(func(from, to *configv1.ClusterVersion) {
		to.ManagedFields = requestTimes(from)
		to.Spec.ClusterID = from.Spec.ClusterID
		to.Spec.Channel = from.Spec.Channel
		to.Spec.DesiredUpdate = from.Spec.DesiredUpdate
		to.Spec.Capabilities = from.Spec.Capabilities
		to.Spec.Overrides = from.Spec.Overrides
		to.Status.ObservedGeneration = from.Status.ObservedGeneration
		to.Status.VersionHash = from.Status.VersionHash
		to.Status.Desired = from.Status.Desired
		to.Status.AvailableUpdates = from.Status.AvailableUpdates
		to.Status.ConditionalUpdates = keptConditionalUpdates(from.Status.ConditionalUpdates)
		to.Status.Capabilities = from.Status.Capabilities
		to.Status.Conditions = maskedConditions(from.Status.Conditions)
		to.Status.History = from.Status.History
		for i := range to.Status.History {
			mask(&to.Status.History[i].AcceptedRisks)
		}
	}),
}

// keptConditionalUpdates drops the rules of each risk, which are long.
func keptConditionalUpdates(updates []configv1.ConditionalUpdate) (kept []configv1.ConditionalUpdate) {
	for _, update := range updates {
		own := configv1.ConditionalUpdate{Release: configv1.Release{Version: update.Release.Version}, Conditions: update.Conditions}
		for i := range own.Conditions {
			mask(&own.Conditions[i].Message)
		}
		for _, risk := range update.Risks {
			own.Risks = append(own.Risks, configv1.ConditionalUpdateRisk{Name: risk.Name, URL: redact.Text(risk.URL), Message: redact.Text(risk.Message)})
		}
		kept = append(kept, own)
	}
	return kept
}

// requestTimes keeps the one thing in managedFields that a rule reads: when an upgrade was last asked for.
func requestTimes(cv *configv1.ClusterVersion) (kept []metav1.ManagedFieldsEntry) {
	for _, entry := range cv.ManagedFields {
		if entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:desiredUpdate"`)) {
			kept = append(kept, metav1.ManagedFieldsEntry{Time: entry.Time})
		}
	}
	return kept
}

func clusterVersionStamps(object Object) []Stamp {
	cv := object.(*configv1.ClusterVersion)
	stamps := conditionStamps(cv, cv.Status.Conditions)
	for _, entry := range cv.Status.History {
		stamps = append(stamps, Stamp{ownClock(cv), entry.StartedTime.Time})
		if entry.CompletionTime != nil {
			stamps = append(stamps, Stamp{ownClock(cv), entry.CompletionTime.Time})
		}
	}
	return stamps
}
