package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/upgradecheck/upgradecheck/test/bed/internal/parts"
	"github.com/upgradecheck/upgradecheck/test/bed/internal/sandbox"
)

// Paths in the checkout.
const (
	playsScript   = "test/bed/plays.sh"
	recordingsDir = "test/bed/testdata"
)

const pollerImage = "localhost/upgradecheck-poller:bed"

// kubeadmJob plays upgrades on one cluster.
type kubeadmJob struct {
	// Binary is upgradecheck.
	Binary      string
	Plays       string
	ArtifactDir string
	// Save rewrites the recordings that `make test` judges.
	Save bool
}

func (k kubeadmJob) run(ctx context.Context) (int, error) {
	chosen, err := choosePlays(k.Plays)
	if err != nil {
		return 0, err
	}
	if err := createCluster(ctx, k.Binary); err != nil {
		return 0, err
	}
	if chosen[0].broken() {
		if err := step(ctx, "upgrading the control plane, which the broken plays start from", "upgrade_control_plane"); err != nil {
			return 0, err
		}
	}
	var results []string
	// The results so far are shown also when a later play cannot be run.
	defer func() {
		for _, result := range results {
			say("%s", result)
		}
	}()
	code := 0
	for i, p := range chosen {
		if i > 0 {
			if err := step(ctx, "repairing the cluster, and putting the workers back", "rewind"); err != nil {
				return 0, err
			}
		}
		started := time.Now()
		got, err := k.play(ctx, p)
		if err != nil {
			return 0, fmt.Errorf("play %s: %w", p.name, err)
		}
		title := fmt.Sprintf("%-10s %6s", p.name, time.Since(started).Round(time.Second))
		if wrong := p.check(got); wrong != nil {
			results = append(results, fmt.Sprintf("%s  WRONG: %v", title, wrong))
			code = exitWrongVerdict
			continue
		}
		results = append(results, fmt.Sprintf("%s  right: %s", title, got))
		if err := k.saveRecording(p); err != nil {
			return 0, err
		}
	}
	return code, nil
}

func createCluster(ctx context.Context, binary string) error {
	err := setEnvironment(map[string]string{
		"KUBECONFIG":   sandbox.Dir + "/kubeconfig",
		"NODE_IMAGE":   nodeImage,
		"POLLER_IMAGE": pollerImage,
		"UPGRADECHECK": binary,
		"OLD":          parts.Old.Version,
		"NEW":          parts.New.Version,
	})
	if err != nil {
		return err
	}
	return step(ctx, "creating a cluster of Kubernetes "+parts.Old.Version, "create_cluster")
}

// step runs a function of plays.sh that upgradecheck does not watch.
func step(ctx context.Context, title string, args ...string) error {
	say("%s", title)
	return quietly(ctx, playsScript, args...)
}

// play runs upgradecheck with the default config.
func (k kubeadmJob) play(ctx context.Context, p play) (verdict, error) {
	if err := step(ctx, "playing "+p.name, "prepare", p.name); err != nil {
		return verdict{}, err
	}
	dir := filepath.Join(k.ArtifactDir, p.name)
	args := []string{"run", "--upgrade-command", playsScript + " play " + p.name, "--expect-version", parts.New.Version, "--artifact-dir", dir}
	if !p.broken() {
		args = append(args, "--canaries")
	}
	if p.polled {
		args = append(args, "--probe-from-cluster", pollerImage)
	}
	exitCode, err := exitCodeOf(ctx, k.Binary, args...)
	if err != nil {
		return verdict{}, err
	}
	if exitCode == exitCouldNotRun {
		return verdict{}, fmt.Errorf("%s could not run", k.Binary)
	}
	// A play shows something only if its damage is real, and its command has hidden it.
	if err := quietly(ctx, playsScript, "confirm", p.name); err != nil {
		return verdict{}, fmt.Errorf("it did not go as planned; see %s: %w", dir, err)
	}
	report, err := os.ReadFile(filepath.Join(dir, "report.json"))
	if err != nil {
		return verdict{}, err
	}
	return readVerdict(exitCode, report)
}

func (k kubeadmJob) saveRecording(p play) error {
	if !k.Save {
		return nil
	}
	recording, err := os.ReadFile(filepath.Join(k.ArtifactDir, p.name, "recording.jsonl"))
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	if _, err := writer.Write(recording); err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(recordingsDir, p.name+".jsonl.gz"), packed.Bytes(), 0o644)
}
