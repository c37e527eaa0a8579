//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// recorded is the recording so far.
func (p *process) recorded() *timeline.Timeline {
	return must(timeline.Read("the recording", bytes.NewReader(p.artifact("recording.jsonl"))))
}

func (p *process) records(text string) {
	p.t.Helper()
	eventually(p.t, text+" to be recorded", func() bool { return bytes.Contains(p.artifact("recording.jsonl"), []byte(text)) || p.exited() })
}

func (p *process) awaitRecording(length time.Duration) {
	goal := p.recorded().End.Add(length)
	eventually(p.t, "more of the recording", func() bool { return p.recorded().End.After(goal) || p.exited() })
}

// awaitSamples waits until each backend has this much time with one result, in samples that were sent after a moment.
// Results are recorded in the order of sending, so no earlier sample is still on its way then.
func (p *process) awaitSamples(result recording.ProbeResult, after time.Time, length time.Duration) {
	eventually(p.t, "samples that are "+string(result), func() bool {
		for _, runs := range p.recorded().Probes {
			var total time.Duration
			for _, run := range runs {
				if run.Result == result && run.To.After(after) {
					total += run.To.Sub(timeline.Latest(run.From, after))
				}
			}
			if total < length {
				return p.exited()
			}
		}
		return true
	})
}

func whole(t *timeline.Timeline) timeline.Span { return timeline.Span{From: t.Start, To: t.End} }

func watchOutlivesAnAPIThatMisbehaves(l *standingLab) {
	t := l.t
	create := func(name string) {
		must(l.Kubernetes.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{}))
	}
	f := l.behindFront(time.Hour)
	p := l.start("watch", "--kubeconfig", f.kubeconfig, "--config", l.configWith("probe: {timeout: 5s}")).says("off this machine's").says("waiting for an upgrade")
	if ahead := time.Until(p.recorded().Start); ahead < 50*time.Minute {
		t.Errorf("the recording's clock is %s ahead, and the cluster's an hour", ahead)
	}

	p.awaitRecording(time.Second)
	before := f.requests.Load()
	if p.awaitRecording(10 * time.Second); f.requests.Load()-before >= 10 {
		t.Errorf("a quiet cluster got %d requests beside the probes", f.requests.Load()-before)
	}

	for _, code := range []int32{http.StatusGone, http.StatusTooManyRequests} {
		name := fmt.Sprint("during-", code)
		f.refuse(code)
		p.awaitRecording(4 * time.Second)
		if code == http.StatusTooManyRequests {
			p.awaitSamples(recording.ProbeUnknown, time.Time{}, 4*time.Second)
		}
		create(name)
		f.refusal.Store(0)
		p.records(`"name":"` + name)
		eventually(t, "every watch to be back", func() bool {
			r := p.recorded()
			return !slices.ContainsFunc(kinds.All(), func(k *kinds.Kind) bool {
				return slices.ContainsFunc(r.Gaps(k, whole(r)), func(gap timeline.Span) bool { return gap.Open })
			})
		})
	}
	stormOver := p.recorded().End
	// The freeze would turn a sample that is on its way into an outage.
	p.awaitSamples(recording.ProbeUp, stormOver, time.Second)

	f.freeze()
	create("during-silence")
	// What was on its way is still read after the freeze, and the gap begins with the last of that.
	p.awaitRecording(2 * time.Second)
	silentBy := p.recorded().End
	p.records(`"name":"during-silence`)

	eventually(t, "the exit", interrupt(p).exited)
	r := p.recorded()
	gaps := r.Gaps(kinds.Namespace, whole(r))
	if !slices.ContainsFunc(gaps, func(gap timeline.Span) bool { return gap.To.Before(stormOver) }) {
		t.Errorf("want a gap for the refusals, before %s: %v", stormOver, gaps)
	}
	if !slices.ContainsFunc(gaps, func(gap timeline.Span) bool { return gap.Contains(silentBy) }) {
		t.Errorf("want a gap that begins with the silence, before %s, and not when that is noticed: %v", silentBy, gaps)
	}
	for _, d := range p.report().Disruption {
		if d.UnseenSeconds < 3 || slices.ContainsFunc(d.Windows, func(w report.Outage) bool { return w.From.Before(stormOver) }) {
			t.Errorf("the storm of 429s is to be neither health nor an outage: %+v", d)
		}
	}
	p.keepsPromises()
}

func runnersAreKilledSuspendedOrOutOfDisk(l *standingLab) {
	t := l.t
	// The suspension is longer than each of these.
	tight := l.configWith(gentleProbes + "\nbudgets: {disruption: {warn: 29s, fail: 29s}, operators: {config-operator: &limit {warn: 29s, fail: 29s}, etcd: *limit}}")
	suspended := l.start("watch", "--config", tight, "--stall-timeout", "29s").says("waiting for an upgrade")
	limited := l.prepare("watch")
	limited.cmd.Path, limited.cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 1000; exec "$@"`, "sh"}, limited.cmd.Args...)
	limited.start().says("waiting for an upgrade")
	killed := l.start("run", "--to", "4.21.0").says("accepted after")
	resume := func(dir string) *process { return start(t, "watch", "--kubeconfig", l.kubeconfig(), "--resume", dir) }
	resume(killed.artifacts()).exits(2).says("still being recorded")

	suspended.says("accepted after")
	must(0, suspended.cmd.Process.Signal(syscall.SIGSTOP))
	suspendedLongEnough := time.After(30 * time.Second)

	killed.says("operator config-operator done")
	must(0, killed.cmd.Process.Kill())
	eventually(t, "the exit", killed.exited)
	file := must(os.OpenFile(filepath.Join(killed.artifacts(), "recording.jsonl"), os.O_WRONLY|os.O_APPEND, 0))
	must(file.WriteString(`{"time":"2026-`))
	must(0, file.Close())
	if start(t, "explain", killed.artifacts()).exits(3).says("no end line"); operators.VersionOf(killed.recorded().Operators.Series("", "config-operator").At(time.Now())) != "4.21.0" {
		t.Error("what the runner had printed is not in its recording")
	}
	// An interrupted recording has an end line, and can be resumed too.
	interrupt(resume(killed.artifacts()).says("resumed, after")).exits(3)
	resumed := resume(killed.artifacts())
	resumed.dir = killed.dir
	eventually(t, "the exit", resumed.exited)
	resumed.wantCheck("acknowledges", check.Pass, "accepted after").wantCheck("completes upgrade", check.Pass, "").wantCheck("Operator upgrade dns", check.Pass, "").keepsPromises()
	resume(killed.artifacts()).exits(2).says("has finished")

	// It goes on only now, so that its tight budgets meet nothing but the suspension.
	<-suspendedLongEnough
	must(0, suspended.cmd.Process.Signal(syscall.SIGCONT))
	suspended.exits(3).wantCheck("kube-api connection/new", check.Inconclusive, "went unseen").wantCheck("completes upgrade", check.Pass, "").keepsPromises()
	for p, least := range map[*process]time.Duration{resumed: 0, suspended: 30 * time.Second} {
		r := p.recorded()
		if blind := timeline.Total(r.Pauses(whole(r))); blind <= least || p.report().Verdict == check.Fail {
			t.Errorf("%s: want a gap, and nothing charged for it; got %s and %s", p.cmd.Args, blind, p.report().Verdict)
		}
	}

	limited.exits(2).says("writing the recording").says("file too large").says("INCONCLUSIVE: ")
	start(t, "explain", limited.artifacts()).exits(3)
}

// onDisk gives the run a tmpfs with these mount options for its artifacts.
func (p *process) onDisk(options string) *process {
	if os.Geteuid() != 0 {
		lacking(p.t, "root")
	}
	needs(p.t, "unshare")
	p.cmd.Path = must(exec.LookPath("unshare"))
	p.cmd.Args = append([]string{"unshare", "--mount", "sh", "-ec", `mount -t tmpfs -o $0 tmpfs "$ARTIFACT_DIR"; exec "$@"`, options}, p.cmd.Args...)
	return p.withEnv("ARTIFACT_DIR=" + p.t.TempDir())
}

func aFullDiskIsRefusedBeforeTheUpgradeStarts(l *standingLab) {
	t := l.t
	for options, want := range map[string]string{"size=1m": "a run needs at least", "ro": "read-only file system"} {
		p := l.prepare("run", "--upgrade-command", "touch started").onDisk(options)
		if p.start().exits(2).says(want); len(must(os.ReadDir(p.dir))) > 0 {
			t.Error("the command was started")
		}
	}
}
