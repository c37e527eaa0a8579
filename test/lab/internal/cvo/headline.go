package cvo

import (
	"fmt"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

const (
	// degradedPatience stands for the 40 minutes that a Degraded operator gets.
	degradedPatience = 10 * time.Second
	// slowPatience stands for the 30 minutes after which an operator is called slow.
	slowPatience = 20 * time.Second
	// deadline45 stands for the hour that release 4.5 gives the whole upgrade.
	deadline45 = 24 * time.Second
)

// reportWaiting writes the headline. It names whoever is waited on now,
// which need not be whoever is at fault.
func (o *operator) reportWaiting(cv *configv1.ClusterVersion, done int, blockers []blocker) {
	release := o.applying.release
	names := func(s state, forLongerThan time.Duration) string {
		var matching []string
		for _, b := range blockers {
			if b.state == s && time.Since(o.applying.waiting[b]) >= forLongerThan {
				matching = append(matching, b.name)
			}
		}
		return strings.Join(matching, ", ")
	}
	fail := func(reason, failure, progress string) {
		kube.SetCondition(&cv.Status.Conditions, failing, true, reason, failure)
		kube.SetCondition(&cv.Status.Conditions, configv1.OperatorProgressing, true, reason, "Unable to apply "+release.Version+": "+progress)
	}
	waitingOn := names(updating, 0)
	switch {
	case names(unavailable, 0) != "":
		who := names(unavailable, 0)
		fail("ClusterOperatorNotAvailable", subject(who)+" not available", "the cluster operator "+who+" is not available")
	case names(degraded, degradedPatience) != "":
		who := names(degraded, degradedPatience)
		fail("ClusterOperatorDegraded", subject(who)+" degraded", "wait has exceeded 40 minutes for these operators: "+who)
	case names(degraded, 0) != "":
		setProgress(cv, "ClusterOperatorDegraded", o.working(done)+", waiting up to 40 minutes on "+names(degraded, 0))
	case o.Defects.Wording == Wording45 && time.Since(cv.Status.History[0].StartedTime.Time) > deadline45:
		if strings.Contains(waitingOn, ",") {
			fail("ClusterOperatorsNotAvailable", "Some cluster operators are still updating: "+waitingOn, "some cluster operators have not yet rolled out")
		} else {
			fail("ClusterOperatorNotAvailable", subject(waitingOn)+" still updating", "the cluster operator "+waitingOn+" has not yet successfully rolled out")
		}
	case o.Defects.Wording == Wording48:
		setProgress(cv, "ClusterOperatorUpdating", o.working(done)+", waiting on "+waitingOn)
		kube.FindCondition(cv.Status.Conditions, failing).Message = subject(waitingOn) + " updating versions"
	case o.Defects.Wording == "" && names(updating, slowPatience) != "":
		slow := "waiting on " + names(updating, slowPatience) + " over 30 minutes which is longer than expected"
		kube.SetCondition(&cv.Status.Conditions, configv1.OperatorProgressing, true, "ClusterOperatorUpdating", o.working(done)+", "+slow)
		if c := kube.FindCondition(cv.Status.Conditions, failing); c.Message != slow {
			c.Status = configv1.ConditionUnknown
			c.Reason = "SlowClusterOperator"
			c.Message = slow
		}
	default:
		setProgress(cv, "ClusterOperatorUpdating", o.working(done)+", waiting on "+waitingOn)
	}
}

func subject(names string) string {
	if strings.Contains(names, ",") {
		return "Cluster operators " + names + " are"
	}
	return "Cluster operator " + names + " is"
}

func (o *operator) working(done int) string {
	release := o.applying.release
	total := len(o.Shape.Operators()) + 1
	return fmt.Sprintf("Working towards %s: %d of %d done (%d%% complete)", release.Version, done, total, 100*done/total)
}

func setProgress(cv *configv1.ClusterVersion, reason, message string) {
	kube.SetCondition(&cv.Status.Conditions, failing, false, "", "")
	kube.SetCondition(&cv.Status.Conditions, configv1.OperatorProgressing, true, reason, message)
}
