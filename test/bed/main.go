// Command bed runs real kind clusters with no image registry and no route out. docs/bed.md describes it.
// It is run from the top of the checkout:
//
//	bed kubeadm [FLAGS] UPGRADECHECK    upgrades a cluster with kubeadm, and checks the verdicts
//	bed kind KIND-RUN [ARG...]          runs test/kind with the bed's images
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/upgradecheck/upgradecheck/test/bed/internal/sandbox"
)

const (
	exitWrongVerdict = 1
	exitCouldNotRun  = 2
)

var errUsage = errors.New("usage: bed kubeadm [-plays NAME,...] [-artifact-dir DIR] [-save] UPGRADECHECK, or: bed kind KIND-RUN [ARG...]")

// job is what to do in the sandbox. The bed hands it to a second copy of itself, which runs there.
type job struct {
	Parts preparedParts
	// Either Kubeadm or Kind is set.
	Kubeadm *kubeadmJob
	// Kind is the command line of test/kind.
	Kind []string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	start := outside
	if sandbox.Inside() {
		start = inside
	}
	code, err := start(ctx, os.Args[1:])
	if err != nil {
		if ctx.Err() != nil {
			err = fmt.Errorf("interrupted: %w", err)
		}
		fmt.Fprintln(os.Stderr, "bed:", err)
		code = exitCouldNotRun
	}
	stop()
	os.Exit(code)
}

// outside does all that needs the network, and starts the sandbox.
func outside(ctx context.Context, args []string) (int, error) {
	j, err := parse(args)
	if err != nil {
		return 0, err
	}
	if err := checkMachine(os.Geteuid()); err != nil {
		return 0, err
	}
	cache, err := userCache()
	if err != nil {
		return 0, err
	}
	j.Parts, err = prepareParts(ctx, cache, j.Kind != nil)
	if err != nil {
		return 0, err
	}
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	text, err := json.Marshal(j)
	if err != nil {
		return 0, err
	}
	code, err := sandbox.Run(ctx, filepath.Join(cache.Dir, "work"), []string{self, string(text)})
	if err == nil {
		say("the cluster is removed, and the machine's kernel settings are unchanged")
	}
	return code, err
}

func inside(ctx context.Context, args []string) (int, error) {
	var j job
	if err := json.Unmarshal([]byte(args[0]), &j); err != nil {
		return 0, err
	}
	if err := setUpPodman(ctx, j.Parts); err != nil {
		return 0, err
	}
	if j.Kubeadm != nil {
		return j.Kubeadm.run(ctx)
	}
	return runKind(ctx, j.Parts, j.Kind)
}

func parse(args []string) (job, error) {
	if len(args) < 2 || !slices.Contains([]string{"kubeadm", "kind"}, args[0]) {
		return job{}, errUsage
	}
	if args[0] == "kind" {
		return job{Kind: args[1:]}, nil
	}
	var k kubeadmJob
	flags := flag.NewFlagSet("bed kubeadm", flag.ContinueOnError)
	flags.StringVar(&k.Plays, "plays", "healthy", "the upgrades to play, with commas, or all")
	flags.StringVar(&k.ArtifactDir, "artifact-dir", "artifacts/kubeadm-"+time.Now().Format("20060102-150405"), "gets a folder for each play")
	flags.BoolVar(&k.Save, "save", false, "rewrite the saved recordings of the plays that are judged rightly")
	if err := flags.Parse(args[1:]); err != nil || flags.NArg() != 1 {
		return job{}, errUsage
	}
	k.Binary = flags.Arg(0)
	_, err := choosePlays(k.Plays)
	return job{Kubeadm: &k}, err
}

func say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "bed: "+format+"\n", args...)
}
