package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/monitors/collect"
)

// RecordingName is the recording's file in an artifact folder.
const RecordingName = "recording.jsonl"

const (
	requestTimeout = 30 * time.Second
	// A withdrawal outwaits an API outage, but after a signal there is little time.
	withdrawTimeout, withdrawGrace = 2 * time.Minute, 5 * time.Second
	// mostWitnesses caps the pods whose logs are read at one time.
	mostWitnesses = 20
)

// session is a recording in progress.
type session struct {
	Options
	cluster  *cluster.Cluster
	file     *os.File
	out      *recording.Writer
	stop     func()
	timeline timeline.Timeline
	narrator narrator
	// drives is set when the request is ours.
	drives bool
	// unselectedFailures is how many invariants fail that the label filter leaves out.
	unselectedFailures int
}

func startSession(ctx context.Context, c *cluster.Cluster, o Options, command string) (*session, error) {
	if err := os.MkdirAll(o.ArtifactDir, 0o755); err != nil {
		return nil, fmt.Errorf("the artifact folder: %w", err)
	}
	path := filepath.Join(o.ArtifactDir, RecordingName)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s already holds a recording, which is never overwritten; choose another --artifact-dir", o.ArtifactDir)
	}
	if err != nil {
		return nil, fmt.Errorf("the artifact folder: %w", err)
	}
	s := &session{Options: o, cluster: c, file: file, out: recording.NewWriter(file), narrator: narrator{out: o.Progress}}
	s.out.Append(recording.Entry{Type: recording.TypeHeader, Header: &recording.Header{
		Version: recording.Version, Command: command, Server: c.Server, Config: o.Config.Effective(), LabelFilter: o.LabelFilter, Probes: collect.Backends(),
	}})
	if s.stop, err = collect.Start(ctx, c, o.Config.Probe, s.out); err == nil {
		if err = s.catchUp(); err != nil {
			s.stop()
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	s.narrator.say(s.timeline.End, "recording %s to %s", c.Server, path)
	return s, nil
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

// send is not cut off by a signal, which would leave it unknown whether the request was made.
func (s *session) send(ctx context.Context, request *upgrade.Request) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	sent := s.out.Now()
	generation, err := request.Send(ctx)
	if err != nil {
		return fmt.Errorf("requesting the upgrade: %w", err)
	}
	s.drives = true
	s.out.Append(recording.Entry{Type: recording.TypeRequest, Request: &recording.Request{
		Sent: sent, Version: request.Update.Version, Image: request.Update.Image, Force: request.Update.Force, Generation: generation,
	}})
	return nil
}

// conclude deals with our request at the end of a run. One that was refused
// stays armed, and would start unattended when its block lifts.
func (s *session) conclude(ctx context.Context, request *upgrade.Request, keep bool) {
	_ = s.catchUp() // finish reports the error
	say := func(format string, args ...any) { s.narrator.say(s.out.Now(), format, args...) }
	const goesOn = "the upgrade was accepted and goes on without us; `upgradecheck watch` follows it"
	if u := invariant.Measure(&s.timeline, s.Config)[0]; !u.Accepted.IsZero() {
		if u.Finished.IsZero() {
			say(goesOn)
		}
		return
	}
	if keep {
		say("the request is unaccepted and stays in place (--keep-request); it starts by itself when nothing blocks it")
		return
	}
	withdrawing, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(withdrawGrace, cancel) })()
	sent := s.out.Now()
	switch standing, generation, err := request.Withdraw(withdrawing); {
	case err != nil:
		say("WARNING: the unaccepted request could not be withdrawn, and may start by itself; run `oc adm upgrade --clear`: %v", err)
	case standing == upgrade.Accepted:
		say(goesOn)
	case standing == upgrade.Withdrawn:
		s.out.Append(recording.Entry{Type: recording.TypeRequest, Request: &recording.Request{Sent: sent, Generation: generation, Withdrawn: true}})
		say("the request was not accepted, so spec.desiredUpdate is back as it was")
	case s.drives:
		say("someone else has changed spec.desiredUpdate, so it is left as it is")
	}
}

func (s *session) recordLogs(ctx context.Context, causes []diagnose.Cause) {
	var pods []types.NamespacedName
	for _, cause := range causes {
		for _, pod := range cause.Witnesses() {
			exists := s.timeline.Pods.Series(pod.Namespace, pod.Name).At(s.timeline.End) != nil
			if exists && len(pods) < mostWitnesses && !slices.Contains(pods, pod) {
				pods = append(pods, pod)
			}
		}
	}
	if !s.NoLogs {
		collect.Logs(ctx, s.cluster, pods, s.out)
	}
}

// finish adds the logs that the diagnosis asks for, and closes the recording.
func (s *session) finish(ctx context.Context, reason recording.EndReason) error {
	_ = s.catchUp() // the last one reports the error
	upgrades := invariant.Measure(&s.timeline, s.Config)
	s.recordLogs(context.WithoutCancel(ctx), diagnose.Explain(&s.timeline, s.Config, upgrades, upgrades[len(upgrades)-1].Results()).Causes)
	s.stop()
	s.out.Append(recording.Entry{Type: recording.TypeEnd, End: &recording.End{Reason: reason}})
	err := s.catchUp()
	s.timeline = timeline.Timeline{}
	return errors.Join(err, s.file.Close())
}

// judge reads the file back, so that a replay cannot come out differently.
func (s *session) judge() (*report.Report, error) {
	t, err := Open(s.file.Name())
	if err != nil {
		return nil, err
	}
	return Judge(t, s.Config, s.LabelFilter)
}
