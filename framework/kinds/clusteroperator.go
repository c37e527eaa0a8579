package kinds

import configv1 "github.com/openshift/api/config/v1"

// ClusterOperator keeps no status.extension, in which an operator may put anything.
var ClusterOperator = &Kind{
	GroupVersionKind: configv1.GroupVersion.WithKind("ClusterOperator"),
	Resource:         "clusteroperators",
	Required:         true,
	Install:          configv1.Install,
	Signatures:       []Path{{"status", "relatedObjects"}, {"status", "extension"}, {"status", "versions"}},
	Stamps: func(object Object) []Stamp {
		return conditionStamps(object, object.(*configv1.ClusterOperator).Status.Conditions)
	},
	Keep: allow(func(from, to *configv1.ClusterOperator) {
		to.Status.Conditions = maskedConditions(from.Status.Conditions)
		to.Status.Versions = from.Status.Versions
		to.Status.RelatedObjects = from.Status.RelatedObjects
	}),
}

func maskedConditions(conditions []configv1.ClusterOperatorStatusCondition) []configv1.ClusterOperatorStatusCondition {
	for i := range conditions {
		mask(&conditions[i].Message)
	}
	return conditions
}

func conditionStamps(object Object, conditions []configv1.ClusterOperatorStatusCondition) (stamps []Stamp) {
	for _, condition := range conditions {
		stamps = append(stamps, Stamp{ownClock(object), condition.LastTransitionTime.Time})
	}
	return stamps
}
