package invariant

import (
	"fmt"
	"slices"

	. "github.com/onsi/gomega"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// noAlertStandsInTheWay warns of the alerts that matter before an upgrade. No alert blocks one.
var noAlertStandsInTheWay = check.Check{
	Name:   "[preflight] No alert that matters to an upgrade fires",
	Labels: []string{"preflight", "alerts"},
	Body:   checkAlertsBefore,
}

func checkAlertsBefore(t *check.T, u *check.Upgrade) {
	needAlerts(t, u)
	header := u.Timeline.Header
	if query := u.Timeline.AlertQuery; query == nil || query.Error != "" {
		t.Warn(fmt.Sprintf("the alerts of %s could not be read%s", header.Alerts.Name, because(ptr.Deref(query, recording.Alerts{}).Error)))
		return
	}
	needMonitors(t, u, "alerts")
	for _, alert := range u.Alerts {
		if alert.Severity == "critical" || alert.Precheck || slices.Contains(config.OpenShift().PrecheckAlerts, alert.Name) {
			fires := alertFires(alert).During(now(u))
			t.Should(fires).Expect(u.Config.Alerts.Allowed).To(ContainElement(alert.Name), "alert %s fires", words.Excerpt(alert.Name))
		}
	}
	t.Passed("none fires in %s", header.Alerts.Name)
}
