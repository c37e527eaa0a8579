package kinds

import (
	"slices"

	apiserverv1 "github.com/openshift/api/apiserver/v1"

	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// APIRequestCount keeps the callers of an API that is to be removed, each once, as if all had called in the current hour.
var APIRequestCount = &Kind{
	GroupVersionKind: apiserverv1.GroupVersion.WithKind("APIRequestCount"),
	Resource:         "apirequestcounts",
	ListedOnce:       true,
	Keyword:          "removedInRelease",
	Install:          apiserverv1.Install,
	Signatures:       []Path{{"spec", "numberOfUsersToReport"}},
	Keep: allow(func(from, to *apiserverv1.APIRequestCount) {
		if from.Status.RemovedInRelease == "" {
			return
		}
		to.Status.RemovedInRelease = from.Status.RemovedInRelease
		to.Status.RequestCount = from.Status.RequestCount
		if callers := callersOf(from.Status); len(callers) > 0 {
			to.Status.CurrentHour.ByNode = []apiserverv1.PerNodeAPIRequestLog{{ByUser: callers}}
		}
	}),
}

func callersOf(status apiserverv1.APIRequestCountStatus) (callers []apiserverv1.PerUserAPIRequestCount) {
	type caller struct{ user, agent string }
	seen := map[caller]bool{}
	for _, hour := range slices.Concat(status.Last24h, []apiserverv1.PerResourceAPIRequestLog{status.CurrentHour}) {
		for _, node := range hour.ByNode {
			for _, user := range node.ByUser {
				if key := (caller{user.UserName, user.UserAgent}); !seen[key] {
					seen[key] = true
					callers = append(callers, apiserverv1.PerUserAPIRequestCount{UserName: redact.Text(user.UserName), UserAgent: redact.Text(user.UserAgent)})
				}
			}
		}
	}
	return callers
}
