package main

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
)

func recordingOf(p play) string {
	return filepath.Join("testdata", p.name+".jsonl.gz")
}

// `make kubeadm PLAYS=all SAVE=1` rewrites the recordings.
func TestRealUpgradesAreJudgedRightlyByDefault(t *testing.T) {
	for _, p := range plays {
		t.Run(p.name, func(t *testing.T) {
			evidence, err := run.Load([]string{recordingOf(p)}, nil)
			if err != nil {
				t.Fatal(err)
			}
			report, err := run.Judge(evidence.Timeline, config.Default(), check.Selection{})
			if err != nil {
				t.Fatal(err)
			}
			text, err := json.Marshal(report)
			if err != nil {
				t.Fatal(err)
			}
			got, err := readVerdict(report.ExitCode(), text)
			if err != nil {
				t.Fatal(err)
			}
			if err := p.check(got); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestTheRecordingsHoldNoCredential(t *testing.T) {
	// A key in PEM, PEM in base64, a JSON web token, and the bootstrap token that kind gives every cluster.
	credential := regexp.MustCompile(`PRIVATE KEY|LS0tLS1CRUdJTi|\beyJ[\w-]+\.eyJ|abcdef\.0123456789abcdef`)
	for _, p := range plays {
		if found := credential.Find(unpack(t, recordingOf(p))); found != nil {
			t.Errorf("%s holds %q", recordingOf(p), found)
		}
	}
}

func unpack(t *testing.T, path string) []byte {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	reader, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTheServicesOutageIsPutDownToTheReplacementThatItBeganWith(t *testing.T) {
	evidence, err := run.Load([]string{recordingOf(plays[0])}, nil)
	if err != nil {
		t.Fatal(err)
	}
	report, err := run.Judge(evidence.Timeline, config.Default(), check.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	expect.Check(t, report, "in-cluster-api", check.Pass, "while kube-apiserver was replaced")
}
