package target

import (
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Offer is what the update service says of the first target.
type Offer struct {
	// Unknown says why nobody knows, or is "".
	Unknown string
	Offered bool
	// Risks are those that apply to this cluster, or may.
	Risks []Risk
}

// Risk is one of a conditional update.
type Risk struct {
	configv1.ConditionalUpdateRisk
	// Unevaluated is set if the cluster could not tell whether it applies.
	Unevaluated bool
}

func offerOf(cv *configv1.ClusterVersion, name string) Offer {
	if slices.ContainsFunc(cv.Status.AvailableUpdates, func(release configv1.Release) bool { return release.Version == name }) {
		return Offer{Offered: true}
	}
	for _, update := range cv.Status.ConditionalUpdates {
		if update.Release.Version == name {
			return Offer{Offered: true, Risks: applyingRisks(update)}
		}
	}
	retrieved := timeline.Condition(cv.Status.Conditions, configv1.RetrievedUpdates)
	switch {
	case retrieved.Status == configv1.ConditionFalse:
		return Offer{Unknown: "the cluster cannot retrieve its updates (" + words.Excerpt(retrieved.Reason) + ")"}
	case cv.Spec.Channel == "":
		return Offer{Unknown: "the cluster has no channel"}
	case retrieved.Status != configv1.ConditionTrue && len(cv.Status.AvailableUpdates) == 0:
		return Offer{Unknown: "the cluster has not retrieved its updates"}
	}
	return Offer{}
}

// applyingRisks goes by the condition, since the list has those that do not apply too.
func applyingRisks(update configv1.ConditionalUpdate) (risks []Risk) {
	recommended := ptr.Deref(meta.FindStatusCondition(update.Conditions, "Recommended"), metav1.Condition{})
	if recommended.Status == metav1.ConditionTrue {
		return nil
	}
	for _, risk := range update.Risks {
		if risk.Name == recommended.Reason || slices.Contains(strings.Fields(recommended.Message), risk.URL) {
			risks = append(risks, Risk{risk, recommended.Status != metav1.ConditionFalse})
		}
	}
	if len(risks) > 0 {
		return risks
	}
	for _, risk := range update.Risks {
		risks = append(risks, Risk{risk, true})
	}
	return risks
}
