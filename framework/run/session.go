package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/disruption"
	"github.com/upgradecheck/upgradecheck/disruption/canary"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/collect"
)

// mostWitnesses caps the pods whose logs are read at one time.
const mostWitnesses = 20

// session is a recording in progress.
type session struct {
	Options
	cluster  *cluster.Cluster
	file     *os.File
	out      *recording.Writer
	stop     func()
	timeline timeline.Timeline
	narrator narrator
	faults   *disruption.Injector
	canaries *canary.Canaries
	// timeout is nil if there is none.
	timeout <-chan time.Time
	// drives is set when the upgrade is ours, and hopsLeft is how many follow the one under way.
	drives   bool
	hopsLeft int
	// unselectedFailures is how many invariants fail that the label filter leaves out.
	unselectedFailures int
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
	path := file.Name()
	s := &session{Options: o, cluster: c, file: file, out: recording.NewWriter(file), narrator: newNarrator(o.Progress, o.Terminal), faults: &disruption.Injector{}}
	header.Version, header.Server, header.Config, header.LabelFilter, header.Seed = recording.Version, c.Server, o.Config.Effective(), o.LabelFilter, o.Seed
	collector.Describe(header)
	s.out.Append(recording.Entry{Type: recording.TypeHeader, Header: header})
	if s.stop, err = collector.Start(ctx, s.out); err == nil {
		if err = s.catchUp(); err != nil {
			s.stop()
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	s.say("recording %s to %s", c.Server, path)
	s.warnOfBlindSpots()
	return s, nil
}

func (s *session) say(format string, args ...any) { s.narrator.say(s.out.Now(), format, args...) }

// warnOfBlindSpots says at the start, and not hours later, what will make the run inconclusive.
func (s *session) warnOfBlindSpots() {
	for _, b := range availability.Measure(&s.timeline, timeline.Span{From: s.timeline.Start, To: s.timeline.End}) {
		if b.Samples == 0 && b.Unusable != "" && b.Connection == "new" {
			s.say("WARNING: %s cannot be probed from here, so far: %s", b.Name, b.Unusable)
		}
	}
	if query := s.timeline.AlertQuery; query != nil && query.Error != "" {
		s.say("WARNING: alerts cannot be read, so far: %s", query.Error)
	}
}

// current measures the latest hop.
func (s *session) current() *invariant.Upgrade {
	upgrades := invariant.Measure(&s.timeline, s.Config)
	return upgrades[len(upgrades)-1]
}

// catchUp brings the timeline up to the present.
func (s *session) catchUp() error {
	entries, now, err := s.out.Unread()
	for _, entry := range entries {
		s.timeline.Add(entry)
	}
	s.timeline.Advance(now)
	if err != nil {
		return fmt.Errorf("writing the recording: %w", err)
	}
	return nil
}

func (s *session) recordFindings(preflight *report.Report) {
	entry := recording.Entry{Type: recording.TypePreflight}
	for _, c := range preflight.Causes {
		entry.Preflight = append(entry.Preflight, recording.Finding{
			Code: string(c.Code), Kind: c.Subject.Kind, Namespace: c.Subject.Namespace, Name: c.Subject.Name, Summary: c.Summary,
		})
	}
	s.out.Append(entry)
}

func (s *session) recordLogs(ctx context.Context, causes []diagnose.Cause) {
	if !s.NoLogs {
		collect.Logs(ctx, s.cluster, witnesses(&s.timeline, causes), s.out)
	}
}

func witnesses(t *timeline.Timeline, causes []diagnose.Cause) (pods []types.NamespacedName) {
	for _, cause := range causes {
		for _, pod := range cause.Witnesses() {
			if t.Pods.Series(pod.Namespace, pod.Name).At(t.End) != nil && len(pods) < mostWitnesses && !slices.Contains(pods, pod) {
				pods = append(pods, pod)
			}
		}
	}
	return pods
}

// finish adds the logs that the diagnosis asks for, and closes the recording.
func (s *session) finish(ctx context.Context, end recording.End) error {
	_ = s.catchUp() // the last one reports the error
	upgrades := invariant.Measure(&s.timeline, s.Config)
	s.recordLogs(context.WithoutCancel(ctx), diagnose.Explain(&s.timeline, s.Config, upgrades, upgrades[len(upgrades)-1].Results()).Causes)
	s.stop()
	s.out.Append(recording.Entry{Type: recording.TypeEnd, End: &end})
	err := s.catchUp()
	s.timeline = timeline.Timeline{}
	return errors.Join(err, s.file.Close())
}

// judge reads the file back, so that a replay cannot come out differently.
func (s *session) judge() (*report.Report, error) {
	evidence, err := Load([]string{s.file.Name()}, nil)
	if err != nil {
		return nil, err
	}
	return Judge(evidence.Timeline, s.Config, s.LabelFilter)
}
