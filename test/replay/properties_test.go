package replay

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// A recording of each released format must keep giving its results.
var recordings = map[int]expectation{
	1: {
		Exit: 1, State: "stuck",
		Checks:  map[string]check.Outcome{"acknowledges": "pass", "completes upgrade": "fail", "drains": "fail", "pools complete": "fail", "connection/reused": "pass"},
		Causes:  []string{"PodAddressMismatch openshift-ingress/router-default-55b786c54c-pf9f9 confirmed"},
		Victims: []string{"image-registry", "ingress", "machine-config", "monitoring"},
		Says:    []string{"wait has exceeded 40 minutes for these operators: ingress", "no route to host", "but OVN programmed"},
	},
	2: {
		State: "completed",
		Checks: map[string]check.Outcome{
			"completes upgrade": "pass", "oauth-api connection/new": "pass", "unexpected alert": "pass", "never drops below": "pass", "Canary Secret": "pass",
			"command succeeds": "pass", "expected version": "pass", "fault/delete-pods": "pass",
		},
		Says: []string{"never down: openshift-api"},
	},
}

func recordingOf(t *testing.T, format int) []byte {
	t.Helper()
	return unzip(t, fmt.Sprintf("testdata/recordings/format-%d.jsonl.gz", format))
}

func TestARecordingOfEachFormatGivesItsResults(t *testing.T) {
	for format := 1; format <= recording.Version; format++ {
		tl := read(t, recordingOf(t, format))
		if recordings[format].verify(t, judge(t, tl, nil)); tl.Header.Version != format {
			t.Errorf("the recording for format %d has %d", format, tl.Header.Version)
		}
	}
}

// eachRecording runs a property on the lab's recordings and on every case, each with a seed of its own.
func eachRecording(t *testing.T, property func(t *testing.T, content []byte, random *rand.Rand)) {
	t.Helper()
	all := map[string][]byte{}
	for format := range recordings {
		all[fmt.Sprint("format-", format)] = recordingOf(t, format)
	}
	for _, path := range casePaths(t) {
		if !onlyOfDump(path) {
			all[filepath.Base(path)] = recorded(t, path)
		}
	}
	for name, content := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			property(t, content, rand.New(rand.NewPCG(1, uint64(crc32.ChecksumIEEE([]byte(name))))))
		})
	}
}

func TestNoPrefixOfARecordingPassesOrCompletesEarly(t *testing.T) {
	eachRecording(t, func(t *testing.T, content []byte, random *rand.Rand) {
		t.Helper()
		header, hops := bytes.IndexByte(content, '\n')+1, read(t, content).Hops()
		for range 3 {
			cut := header + random.IntN(len(content)-header-1)
			tl := read(t, content[:cut])
			r := judge(t, tl, nil)
			early := len(r.Hops) > 0 && r.Hops[0].CompletedSeconds != nil && (hops[0].Completed.IsZero() || tl.End.Before(hops[0].Completed))
			if r.ExitCode() == 0 || early {
				t.Errorf("cut at byte %d, it has exit %d and hops %+v", cut, r.ExitCode(), r.Hops)
			}
		}
	})
}

func reportOf(t *testing.T, tl *timeline.Timeline) string {
	t.Helper()
	return string(written(judge(t, tl, nil).WriteJSON))
}

// A live run judges the same timeline again and again as it grows, and that must leave no trace.
func TestLiveAndReplayedResultsAgree(t *testing.T) {
	eachRecording(t, func(t *testing.T, content []byte, random *rand.Rand) {
		t.Helper()
		live, replayed := &timeline.Timeline{}, read(t, content)
		settings, lines := must(run.RecordedConfig(replayed)), bytes.Count(content, []byte("\n"))
		must(0, recording.Read(t.Name(), bytes.NewReader(content), func(entry recording.Entry) {
			if live.Add(entry); random.IntN(lines) < 10 {
				upgrades := measure.Upgrades(live, settings)
				u := upgrades[len(upgrades)-1]
				rules.Walker.Established(u, check.RunAll(invariant.Upgrade, u))
			}
		}))
		if got, want := reportOf(t, live), reportOf(t, replayed); got != want {
			t.Errorf("live:\n%s\nreplayed:\n%s", got, want)
		}
	})
}

func TestDuplicateEventsChangeNothing(t *testing.T) {
	eachRecording(t, func(t *testing.T, content []byte, random *rand.Rand) {
		t.Helper()
		var doubled []byte
		for line := range bytes.Lines(content) {
			// A second header or end line is a second recording.
			if doubled = append(doubled, line...); random.IntN(2) == 0 && len(doubled) > len(line) && !bytes.Contains(line, []byte(`"type":"END"`)) {
				doubled = append(doubled, line...)
			}
		}
		if got, want := reportOf(t, read(t, doubled)), reportOf(t, read(t, content)); got != want {
			t.Errorf("with duplicates:\n%s\nwithout:\n%s", got, want)
		}
	})
}
