package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/collect"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/custom"
	"github.com/upgradecheck/upgradecheck/framework/dump"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Stopped is a recording whose runner was killed or interrupted, and that nobody else is writing.
type Stopped struct {
	// Config and Selection are those that it was begun with.
	Config    config.Config
	Selection check.Selection

	file     *os.File
	timeline *timeline.Timeline
}

// Reopen reads the recording in an artifact folder, and changes nothing in it.
func Reopen(dir string) (*Stopped, error) {
	file, err := os.OpenFile(filepath.Join(dir, dump.RecordingName), os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	s := &Stopped{file: file}
	if err := s.read(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

func (s *Stopped) read() (err error) {
	if err := claim(s.file); err != nil {
		return err
	}
	s.timeline, err = timeline.Read(s.file.Name(), s.file)
	if err != nil {
		return err
	}
	switch t := s.timeline; {
	case !t.Watched():
		return fmt.Errorf("%s was not recorded by run or watch", s.file.Name())
	case t.Ended == recording.EndFinished:
		return fmt.Errorf("the upgrade in %s has finished; `upgradecheck explain` judges it again", s.file.Name())
	}
	s.Selection = check.SelectionOf(s.timeline.Header)
	s.Config, err = RecordedConfig(s.timeline)
	return err
}

// Resume goes on with a recording as Watch would. The time in between is a gap.
func (s *Stopped) Resume(ctx context.Context, c *cluster.Cluster, o Options) (Result, error) {
	session, err := s.start(ctx, c, o)
	if err != nil {
		return Result{}, errors.Join(err, s.file.Close())
	}
	return session.finish(ctx, recording.End{Reason: session.follow(ctx)})
}

func (s *Stopped) start(ctx context.Context, c *cluster.Cluster, o Options) (*session, error) {
	header := s.timeline.Header
	if err := cmp.Or(c.Require(ctx, collect.Permissions(c)...), s.sameCluster(ctx, c)); err != nil {
		return nil, err
	}
	if header.Alerts != nil && config.URL(header.Alerts.Name).Validate() == nil {
		o.PrometheusURL = cmp.Or(o.PrometheusURL, config.URL(header.Alerts.Name))
	}
	collector, err := collect.Discover(ctx, c, o.Options)
	if err != nil {
		return nil, err
	}
	checks, err := custom.Prepare(ctx, c, o.Options, config.Always, config.After)
	if err != nil {
		return nil, err
	}
	if err := recording.Read(s.file.Name(), io.NewSectionReader(s.file, 0, math.MaxInt64), collector.Recall); err != nil {
		return nil, err
	}
	if err := mendEnd(s.file); err != nil {
		return nil, err
	}
	// It is judged as explain would judge it.
	o.Config = s.Config
	o.Selection = s.Selection
	o.NoLogs = o.NoLogs || header.NoLogs
	session := newSession(c, o, s.file, s.timeline)
	session.selected, err = s.Selection.Of(invariant.Upgrade)
	if err != nil {
		return nil, err
	}
	gap := recording.Gap{Kind: recording.AllKinds, From: s.timeline.End, To: session.out.Now(), Open: true, Error: "the runner was not running"}
	session.out.Append(recording.Entry{Type: recording.TypeResume, Gap: new(gap)})
	if err := session.record(ctx, collector); err != nil {
		return nil, err
	}
	session.startChecks(ctx, checks)
	gap.To = session.out.Now()
	gap.Open = false
	session.out.Append(recording.Entry{Type: recording.TypeGap, Gap: &gap})
	session.say("resumed, after %s in which nothing was seen", words.Duration(gap.To.Sub(gap.From)))
	return session, nil
}

// sameCluster goes by the UID of the namespace default, since an address can change, or be used again.
func (s *Stopped) sameCluster(ctx context.Context, c *cluster.Cluster) error {
	now, err := c.Kubernetes.CoreV1().Namespaces().Get(ctx, metav1.NamespaceDefault, metav1.GetOptions{})
	then := timeline.Of[corev1.Namespace](s.timeline).Series("", metav1.NamespaceDefault).At(s.timeline.End)
	if err == nil && then != nil && then.UID != now.UID {
		return fmt.Errorf("%s is of another cluster (at %s) than the one at %s", s.file.Name(), s.timeline.Header.Server, c.Server)
	}
	return err
}
