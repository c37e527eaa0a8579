package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/disruption"
	"github.com/upgradecheck/upgradecheck/disruption/canary"
	"github.com/upgradecheck/upgradecheck/disruption/pollers"
	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/custom"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
)

// mostLogs caps the pods whose logs are read at one time.
const mostLogs = 20

// session is a recording in progress.
type session struct {
	Options
	cluster   *cluster.Cluster
	file      *os.File
	out       *recording.Writer
	collector *collect.Collector
	stop      func()
	// stopHeartbeats is nil until the nodes' Leases are recorded.
	stopHeartbeats func()
	timeline       *timeline.Timeline
	narrator       narrator
	faults         *disruption.Injector
	canaries       *canary.Canaries
	pollers        *pollers.Pollers
	checks         custom.Checks
	stopChecks     func()
	// timeout is nil if there is none.
	timeout <-chan time.Time
	// drives is set when the upgrade is ours, and hopsLeft is how many follow the one under way.
	drives   bool
	hopsLeft int
	// warned has the warnings that are given only once.
	warned []string
	// selected are the checks that the user has chosen.
	selected check.Source
}

func newSession(c *cluster.Cluster, o Options, file *os.File, t *timeline.Timeline) *session {
	return &session{Options: o, cluster: c, file: file, timeline: t, out: newWriter(file, c, t.End), narrator: newNarrator(o.Progress, o.Terminal), faults: &disruption.Injector{}}
}

func startSession(ctx context.Context, c *cluster.Cluster, o Options, header *recording.Header) (*session, error) {
	collector, err := collect.Discover(ctx, c, o.Options)
	if err != nil {
		return nil, err
	}
	file, err := createRecording(o.ArtifactDir)
	if err != nil {
		return nil, err
	}
	s := newSession(c, o, file, &timeline.Timeline{})
	header.Version = recording.Version
	header.Server = c.Server
	header.SkewSeconds = c.Skew.Seconds()
	header.Client = c.Selection
	header.Config = o.Config.Effective()
	header.Seed = o.Seed
	header.NoLogs = o.NoLogs
	o.Selection.Record(header)
	collector.Describe(header)
	if c.Skew != 0 {
		s.say("the cluster's clock is %s off this machine's; all times are the cluster's", words.Duration(c.Skew.Abs()))
	}
	err = claim(file)
	if err == nil {
		s.out.Append(recording.Entry{Type: recording.TypeHeader, Header: header})
		err = s.record(ctx, collector)
	}
	if err == nil {
		err = s.checkNames()
	}
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	return s, nil
}

// checkNames comes once the operators are listed, and before anything is changed.
func (s *session) checkNames() error {
	selected, selectErr := selectForCluster(s.timeline, s.Options)
	s.selected = selected
	err := cmp.Or(CheckNames(s.timeline, s.Config), selectErr)
	if err != nil {
		s.stop()
	}
	return err
}

// record starts the collector.
func (s *session) record(ctx context.Context, collector *collect.Collector) (err error) {
	s.collector = collector
	s.catchUpDuring(func() { s.stop, err = collector.Start(ctx, s.out) })
	if err != nil {
		return err
	}
	if err := s.catchUp(); err != nil {
		s.stop()
		return err
	}
	s.say("recording %s to %s", s.cluster.Server, s.file.Name())
	s.warnOfBlindSpots()
	return nil
}

func (s *session) startChecks(ctx context.Context, checks custom.Checks) {
	s.checks = checks
	s.stopChecks = checks.Start(ctx, s.out)
}

// endChecks evaluates those for after the upgrade, if that has finished.
func (s *session) endChecks(ctx context.Context, reason recording.EndReason) {
	hasAfter := slices.ContainsFunc(s.Config.Checks, func(own config.Check) bool { return own.When == config.After })
	if hasAfter && reason == recording.EndFinished && !s.current().Finished.IsZero() {
		s.say("evaluating the config's checks for after the upgrade")
		s.checks.Evaluate(ctx, config.After, s.out)
	}
	s.stopChecks()
}

func (s *session) say(format string, args ...any) { s.narrator.say(s.out.Now(), format, args...) }

// warnOfBlindSpots says at the start, and not hours later, what will make the run inconclusive.
func (s *session) warnOfBlindSpots() {
	for _, b := range availability.Measure(s.timeline, timeline.Span{From: s.timeline.Start, To: s.timeline.End}) {
		if b.Samples == 0 && b.Unusable != "" && b.Connection == "new" {
			s.say("WARNING: %s cannot be probed from here, so far: %s", b.Name, b.Unusable)
		}
	}
	if query := s.timeline.AlertQuery; query != nil && query.Error != "" {
		s.say("WARNING: alerts cannot be read, so far: %s", query.Error)
	}
}

// current measures the latest hop.
func (s *session) current() *measure.Upgrade { return measure.Latest(s.timeline, s.Config) }

// catchUp brings the timeline up to the present.
func (s *session) catchUp() error {
	entries, now, err := s.out.Unread()
	for _, entry := range entries {
		s.timeline.Add(entry)
	}
	if s.timeline.Ended == "" {
		s.timeline.Advance(now)
	}
	if err != nil {
		return fmt.Errorf("writing the recording: %w", err)
	}
	return nil
}

// catchUpDuring keeps the entries of a long task from piling up, since they take much less memory in the timeline.
func (s *session) catchUpDuring(task func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		task()
	}()
	for ticks := time.Tick(triggerPause); ; {
		select {
		case <-done:
			return
		case <-ticks:
			_ = s.catchUp() // the next call reports the error too
		}
	}
}

func (s *session) recordFindings(preflight *report.Report) {
	entry := recording.Entry{Type: recording.TypePreflight}
	for _, c := range preflight.Causes {
		entry.Preflight = append(entry.Preflight, recording.Finding{
			Code: c.Code.Name, Kind: c.Subject.Kind, Namespace: c.Subject.Namespace, Name: c.Subject.Name, Summary: c.Summary,
		})
	}
	s.out.Append(entry)
}

// recordServers is for a plain cluster, whose API servers may have no pod to show their version.
func (s *session) recordServers(ctx context.Context) {
	if s.timeline.Plain() {
		collect.Servers(ctx, s.cluster, s.out)
	}
}

// recordHeartbeats begins once the upgrade command of a plain cluster has exited, to show that each kubelet runs.
func (s *session) recordHeartbeats(ctx context.Context) error {
	if s.stopHeartbeats != nil || !s.timeline.Plain() || !s.timeline.Command.Exited() {
		return nil
	}
	s.stopHeartbeats = s.collector.StartHeartbeats(ctx)
	return s.catchUp()
}

func (s *session) recordLogs(ctx context.Context, causes []diagnose.Cause) {
	if !s.NoLogs {
		collect.Logs(ctx, s.cluster, podsToRead(s.timeline, causes), s.out)
	}
}

func podsToRead(t *timeline.Timeline, causes []diagnose.Cause) (pods []types.NamespacedName) {
	for _, cause := range causes {
		for _, pod := range cause.Logs.Pods {
			if t.Pods.Series(pod.Namespace, pod.Name).At(t.End) != nil && len(pods) < mostLogs && !slices.Contains(pods, pod) {
				pods = append(pods, pod)
			}
		}
	}
	return pods
}

// finish adds the logs that the diagnosis asks for, and closes the recording. If the
// recording could not be written, there is an error and a result too, from what is in memory.
func (s *session) finish(ctx context.Context, end recording.End) (Result, error) {
	s.endChecks(ctx, end.Reason)
	s.stopPollers(ctx)
	if err := s.catchUp(); err != nil {
		end = recording.End{Reason: recording.EndError, Error: err.Error()}
	}
	reading, cancel := graced(ctx, time.Second)
	defer cancel()
	if !s.drives {
		s.recordServers(reading)
	}
	s.recordLogs(reading, Causes(s.timeline, s.Config))
	s.stop()
	if s.stopHeartbeats != nil {
		s.stopHeartbeats()
	}
	s.out.Append(recording.Entry{Type: recording.TypeEnd, End: &end})
	writeErr := errors.Join(s.catchUp(), s.file.Close())
	return Result{Recording: s.timeline, Config: s.Config, Selection: s.Selection}, writeErr
}

// graced outlives ctx by a little. CI gives a job about 15 s between its signal and its kill.
func graced(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() { stop(); cancel() }
}
