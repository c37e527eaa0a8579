// Command kind is `make kind`: it creates a kind cluster, plays the lab's upgrade on it, and deletes it.
// It is run from the top of the checkout:
//
//	kind-run [-node-image IMAGE] [-go-image IMAGE] [-base-image IMAGE] UPGRADECHECK [FLAG OF THE RUN...]
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	utilrand "k8s.io/apimachinery/pkg/util/rand"
)

const (
	image = "localhost/upgradecheck:dev"
	// The stand-ins run on the control plane too, so two replicas stay apart while one of three nodes drains.
	layout = "{kind: Cluster, apiVersion: kind.x-k8s.io/v1alpha4, nodes: [{role: control-plane}, {role: worker}, {role: worker}]}"
)

// options are the command line. An image that is empty is the default of kind or of ci/Containerfile.
type options struct {
	nodeImage string
	goImage   string
	baseImage string
	binary    string
	runFlags  []string
}

func main() {
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	name := "upgradecheck-" + utilrand.String(8)
	code, err := play(ctx, name, os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "make kind:", err)
		code = cmp.Or(code, 2)
	}
	os.Exit(code)
}

func parse(args []string) (options, error) {
	var o options
	flags := flag.NewFlagSet("kind-run", flag.ContinueOnError)
	flags.StringVar(&o.nodeImage, "node-image", "", "the image of kind's nodes")
	flags.StringVar(&o.goImage, "go-image", "", "the image that ci/Containerfile compiles in")
	flags.StringVar(&o.baseImage, "base-image", "", "the image that ci/Containerfile adds the binary to")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	if flags.NArg() == 0 {
		return o, errors.New("the first argument is the upgradecheck binary")
	}
	o.binary = flags.Arg(0)
	o.runFlags = flags.Args()[1:]
	return o, nil
}

// play returns the run's exit code.
func play(ctx context.Context, name string, args []string) (code int, err error) {
	o, err := parse(args)
	if err != nil {
		return 0, err
	}
	engine, err := findTools(ctx)
	if err != nil {
		return 0, err
	}
	if err := os.Setenv("KIND_EXPERIMENTAL_PROVIDER", engine); err != nil {
		return 0, err
	}
	if err := refuseExisting(ctx, name); err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "upgradecheck-kind-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	archive := filepath.Join(dir, "image.tar")
	if err := buildImage(ctx, engine, o, archive); err != nil {
		return 0, err
	}
	// Without this flag, kind writes to the user's kubeconfig, and makes its cluster the current one there.
	kubeconfig := filepath.Join(dir, "kubeconfig")
	// A creation that is interrupted may leave nodes.
	defer func() {
		deleteErr := run(context.WithoutCancel(ctx), "kind", "delete", "cluster", "--name", name, "--kubeconfig", kubeconfig)
		err = errors.Join(err, deleteErr)
	}()
	if err := createCluster(ctx, name, o.nodeImage, kubeconfig); err != nil {
		return 0, err
	}
	if err := run(ctx, "kind", "load", "image-archive", "--name", name, archive); err != nil {
		return 0, err
	}
	return upgrade(ctx, o, kubeconfig, filepath.Join(dir, "lab"))
}

func findTools(ctx context.Context) (engine string, err error) {
	if _, missing := exec.LookPath("kind"); missing != nil {
		err = errors.New("kind is not on PATH; install it with: go install sigs.k8s.io/kind@latest")
	}
	for _, engine := range []string{cmp.Or(os.Getenv("KIND_EXPERIMENTAL_PROVIDER"), "docker"), "podman"} {
		if exec.CommandContext(ctx, engine, "info").Run() == nil {
			return engine, err
		}
	}
	return "", errors.Join(err, errors.New("no container engine answers; install and start Docker or Podman. `make run` needs neither"))
}

// refuseExisting keeps a cluster of the same name from being deleted.
func refuseExisting(ctx context.Context, name string) error {
	existing, err := exec.CommandContext(ctx, "kind", "get", "clusters").Output()
	if err != nil {
		return fmt.Errorf("kind get clusters: %w", err)
	}
	if slices.Contains(strings.Fields(string(existing)), name) {
		return fmt.Errorf("a kind cluster named %s exists already, and is left alone", name)
	}
	return nil
}

func buildImage(ctx context.Context, engine string, o options, archive string) error {
	args := []string{"build", "-f", "ci/Containerfile", "-t", image}
	if o.goImage != "" {
		args = append(args, "--build-arg", "GO_IMAGE="+o.goImage)
	}
	if o.baseImage != "" {
		args = append(args, "--build-arg", "BASE_IMAGE="+o.baseImage)
	}
	if err := run(ctx, engine, append(args, ".")...); err != nil {
		return err
	}
	return run(ctx, engine, "save", "-o", archive, image)
}

func createCluster(ctx context.Context, name, nodeImage, kubeconfig string) error {
	args := []string{"create", "cluster", "--name", name, "--kubeconfig", kubeconfig, "--config", "-", "--wait", "5m"}
	if nodeImage != "" {
		args = append(args, "--image", nodeImage)
	}
	create := command(ctx, "kind", args...)
	create.Stdin = strings.NewReader(layout)
	if err := create.Run(); err != nil {
		return fmt.Errorf("kind create: %w", err)
	}
	return nil
}

func upgrade(ctx context.Context, o options, kubeconfig, dir string) (int, error) {
	lab := command(ctx, o.binary, "lab", "up", "--on-cluster", "--kubeconfig", kubeconfig, "--image", image, "--dir", dir)
	if err := lab.Start(); err != nil {
		return 0, err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = lab.Wait() // it has printed its own error
	}()
	defer func() {
		// The cluster is about to be deleted, so the lab need not remove itself from it.
		_ = lab.Process.Kill()
		<-ended
	}()
	// The lab writes its kubeconfig last.
	if !awaitFile(filepath.Join(dir, "kubeconfig"), ended) {
		return 0, fmt.Errorf("the lab did not come up: %s", lab.ProcessState)
	}
	target, err := os.ReadFile(filepath.Join(dir, "target"))
	if err != nil {
		return 0, err
	}
	args := []string{
		"run", "--yes", "--kubeconfig", kubeconfig, "--config", filepath.Join(dir, "config.yaml"),
		"--to-image", strings.TrimSpace(string(target)), "--fault-image", image, "--canary-image", image,
	}
	judge := command(ctx, o.binary, append(args, o.runFlags...)...)
	err = judge.Run()
	if judge.ProcessState == nil || !judge.ProcessState.Exited() {
		return 0, fmt.Errorf("%s run: %w", o.binary, err)
	}
	return judge.ProcessState.ExitCode(), nil
}

// awaitFile returns false if the program that should write the file ends first.
func awaitFile(path string, ended <-chan struct{}) bool {
	for {
		select {
		case <-ended:
			return false
		case <-time.After(100 * time.Millisecond):
		}
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
}

// command shows its output. It is told to stop, and not killed, so that a run writes its reports.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

func run(ctx context.Context, program string, args ...string) error {
	if err := command(ctx, program, args...).Run(); err != nil {
		return fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return nil
}
