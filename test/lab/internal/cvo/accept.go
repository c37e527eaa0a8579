package cvo

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

const (
	releaseAccepted configv1.ClusterStatusConditionType = "ReleaseAccepted"
	invalid         configv1.ClusterStatusConditionType = "Invalid"
	failing         configv1.ClusterStatusConditionType = "Failing"

	// routinePass is when observedGeneration catches up with a refused request (really 2 to 4 min).
	routinePass = 3 * time.Second
)

// request is what the operator remembers of the spec that it is considering.
type request struct {
	generation int64
	seen       time.Time
	update     configv1.Update
	pod        string
	podCreated time.Time
	retrieved  bool
}

func (r request) retrieving() bool { return r.pod != "" && !r.retrieved }

// consider takes a request one step towards acceptance. It never gives up on one.
// Like the real operator it does not read the spec during a retrieval, so it accepts a request that was withdrawn meanwhile.
func (o *operator) consider(ctx context.Context, cv *configv1.ClusterVersion) {
	if !o.request.retrieving() {
		if o.request.generation != cv.Generation {
			o.request = request{generation: cv.Generation, seen: time.Now()}
		}
		o.request.update = o.resolve(cv)
	}
	if time.Since(o.request.seen) > routinePass {
		cv.Status.ObservedGeneration = o.request.generation
	}
	update := o.request.update
	if update.Image == "" {
		kube.SetCondition(&cv.Status.Conditions, invalid, true, "InvalidClusterVersion", fmt.Sprintf(
			"The cluster version is invalid: spec.desiredUpdate.version: Invalid value: %q: when image is empty the update must be an available update", update.Version))
		return
	}
	removeCondition(cv, invalid)
	release, exists := payload.Find(update.Image)
	if update.Image == cv.Status.Desired.Image {
		setLoaded(cv, release)
		return
	}
	// Its own release is on its disk, and is neither verified nor held to the preconditions.
	checked := update.Image != o.Image && !update.Force
	if signed := exists && !o.Defects.Unsigned; checked && !signed {
		_, digest, _ := strings.Cut(update.Image, "@")
		o.refuse(ctx, cv, "RetrievePayload", retrievalFailure(update,
			"The update cannot be verified: unable to verify "+digest+" against keyrings: verifier-public-key-lab"))
		return
	}
	if !o.retrieve(ctx, cv, update) {
		return
	}
	if blocker := precondition(cv, release); checked && blocker != "" {
		o.refuse(ctx, cv, "PreconditionChecks", fmt.Sprintf("Preconditions failed for payload loaded version=%q image=%q: %s", release.Version, update.Image, blocker))
		return
	}
	begin(cv, release, !update.Force)
	cv.Status.ObservedGeneration = o.request.generation
	o.event(ctx, corev1.EventTypeNormal, "PayloadLoaded", kube.FindCondition(cv.Status.Conditions, releaseAccepted).Message)
}

// resolve leaves the image empty for a version that is not on offer.
func (o *operator) resolve(cv *configv1.ClusterVersion) configv1.Update {
	if cv.Spec.DesiredUpdate == nil {
		return configv1.Update{Image: o.Image}
	}
	update := *cv.Spec.DesiredUpdate
	for _, known := range append([]configv1.Release{cv.Status.Desired}, cv.Status.AvailableUpdates...) {
		if update.Image == "" && known.Version == update.Version {
			update.Image = known.Image
		}
	}
	return update
}

// retrieve runs the release image in a pod, and writes no status while it waits.
func (o *operator) retrieve(ctx context.Context, cv *configv1.ClusterVersion, update configv1.Update) bool {
	pods := o.clients.CoreV1().Pods(payload.CVONamespace)
	switch {
	case o.request.retrieved:
	case update.Image == o.Image:
		return true // its own release is on its disk
	case o.request.pod == "":
		o.event(ctx, corev1.EventTypeNormal, "RetrievePayload", fmt.Sprintf("Retrieving and verifying payload version=%q image=%q", update.Version, update.Image))
		template := kube.PodTemplate(payload.RetrievalApp, update.Image, "")
		template.GenerateName = "version-" + update.Version + "-"
		template.Spec.NodeName = o.Node
		template.Spec.RestartPolicy = corev1.RestartPolicyOnFailure
		o.Real.Adapt(&template.Spec)
		if pod, err := pods.Create(ctx, &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}, metav1.CreateOptions{}); err == nil {
			o.request.pod, o.request.podCreated = pod.Name, time.Now()
		}
	default:
		pod, err := pods.Get(ctx, o.request.pod, metav1.GetOptions{})
		o.request.retrieved = err == nil && pod.Status.Phase == corev1.PodSucceeded
		if !o.request.retrieved && time.Since(o.request.podCreated) > o.retrievalTimeout() {
			o.request.pod = ""
			o.refuse(ctx, cv, "RetrievePayload", retrievalFailure(update,
				"Unable to download and prepare the update: fetching update payload: timed out waiting for the condition"))
		}
	}
	return o.request.retrieved
}

func retrievalFailure(update configv1.Update, failure string) string {
	return fmt.Sprintf("Retrieving payload failed version=%q image=%q failure=%s", update.Version, update.Image, failure)
}

// precondition lists all that fail, as the real operator does, or is "".
func precondition(cv *configv1.ClusterVersion, release payload.Release) string {
	var failures []string
	fail := func(name, reason, message string) {
		failures = append(failures, fmt.Sprintf("Precondition %q failed because of %q: %s", name, reason, message))
	}
	from := semver.MustParse(cv.Status.Desired.Version)
	to := semver.MustParse(release.Version)
	cameFromIt := len(cv.Status.History) > 1 && cv.Status.History[1].Version == release.Version
	switch {
	case to.LT(from) && !cameFromIt:
		fail("ClusterVersionRollback", "LowDesiredVersion", fmt.Sprintf("%s is less than the current target %s, and the only supported rollback is to the cluster's previous version", to, from))
	case to.Minor < from.Minor:
		fail("ClusterVersionRollback", "LowDesiredVersion", fmt.Sprintf("%s is less than the current target %s, and rollbacks that change major or minor versions are not recommended", to, from))
	}
	if upgradeable := kube.FindCondition(cv.Status.Conditions, configv1.OperatorUpgradeable); upgradeable != nil && to.Minor > from.Minor {
		fail("ClusterVersionUpgradeable", upgradeable.Reason, upgradeable.Message)
	}
	if len(failures) > 1 {
		return "Multiple precondition checks failed:\n* " + strings.Join(failures, "\n* ")
	}
	return strings.Join(failures, "")
}

func (o *operator) refuse(ctx context.Context, cv *configv1.ClusterVersion, step, message string) {
	if kube.FindCondition(cv.Status.Conditions, releaseAccepted).Message != message {
		log.Print(message)
		reason := map[string]string{"RetrievePayload": "RetrievePayloadFailed", "PreconditionChecks": "PreconditionBlock"}[step]
		o.event(ctx, corev1.EventTypeWarning, reason, message)
	}
	kube.SetCondition(&cv.Status.Conditions, releaseAccepted, false, step, message)
}

// begin accepts a release: desired, history and observedGeneration change in one write.
func begin(cv *configv1.ClusterVersion, release payload.Release, verified bool) {
	now := metav1.Now()
	status := &cv.Status
	if len(status.History) > 0 && status.History[0].CompletionTime == nil {
		status.History[0].CompletionTime = &now
	}
	status.History = slices.Insert(status.History, 0, configv1.UpdateHistory{
		State: configv1.PartialUpdate, StartedTime: now, Version: release.Version, Image: release.Image(), Verified: verified,
	})
	status.Desired = configv1.Release{Version: release.Version, Image: release.Image()}
	status.ObservedGeneration = cv.Generation
	status.VersionHash = release.Version
	status.AvailableUpdates = nil
	for _, later := range payload.Releases[slices.Index(payload.Releases, release)+1:] {
		status.AvailableUpdates = append(status.AvailableUpdates, configv1.Release{Version: later.Version, Image: later.Image()})
	}
	setLoaded(cv, release)
	setProgress(cv, "", "Working towards "+release.Version)
}

func setLoaded(cv *configv1.ClusterVersion, release payload.Release) {
	kube.SetCondition(&cv.Status.Conditions, releaseAccepted, true, "PayloadLoaded",
		fmt.Sprintf(`Payload loaded version=%q image=%q architecture="amd64"`, release.Version, release.Image()))
}

// pendingGate is the text of an admin gate of the current minor version that is not acknowledged.
func (o *operator) pendingGate(ctx context.Context, cv *configv1.ClusterVersion) (string, error) {
	if !o.Defects.Gated {
		return "", nil
	}
	gates, gatesErr := o.clients.CoreV1().ConfigMaps("openshift-config-managed").Get(ctx, "admin-gates", metav1.GetOptions{})
	acks, acksErr := o.clients.CoreV1().ConfigMaps("openshift-config").Get(ctx, "admin-acks", metav1.GetOptions{})
	if err := cmp.Or(gatesErr, acksErr); apierrors.IsNotFound(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	for key, text := range gates.Data {
		if strings.HasPrefix(key, "ack-"+minor(cv.Status.Desired.Version)+"-") && acks.Data[key] != "true" {
			return text, nil
		}
	}
	return "", nil
}

func minor(version string) string { return version[:strings.LastIndex(version, ".")] }

// setUpgradeable leaves the condition absent when nothing blocks.
func setUpgradeable(cv *configv1.ClusterVersion, operators []configv1.ClusterOperator, gate string) {
	if gate != "" {
		kube.SetCondition(&cv.Status.Conditions, configv1.OperatorUpgradeable, false, "AdminAckRequired", gate)
		return
	}
	for _, co := range operators {
		if c := kube.FindCondition(co.Status.Conditions, configv1.OperatorUpgradeable); c != nil && c.Status == configv1.ConditionFalse {
			kube.SetCondition(&cv.Status.Conditions, configv1.OperatorUpgradeable, false, c.Reason,
				fmt.Sprintf("Cluster operator %s should not be upgraded between minor versions: %s", co.Name, c.Message))
			return
		}
	}
	if len(cv.Status.History) > 1 && cv.Status.History[0].State == configv1.PartialUpdate {
		kube.SetCondition(&cv.Status.Conditions, configv1.OperatorUpgradeable, false, "UpdateInProgress",
			"An update is already in progress and the details are in the Progressing condition")
		return
	}
	removeCondition(cv, configv1.OperatorUpgradeable)
}

func removeCondition(cv *configv1.ClusterVersion, kind configv1.ClusterStatusConditionType) {
	cv.Status.Conditions = slices.DeleteFunc(cv.Status.Conditions, func(c configv1.ClusterOperatorStatusCondition) bool { return c.Type == kind })
}

func (o *operator) event(ctx context.Context, eventType, reason, message string) {
	about := corev1.ObjectReference{APIVersion: "config.openshift.io/v1", Kind: "ClusterVersion", Namespace: payload.CVONamespace, Name: "version"}
	o.clients.Event(ctx, about, eventType, reason, message, time.Now())
}
