// Command kind is `make kind`: it creates a kind cluster, plays the lab's upgrade on it, and deletes it.
// Its arguments are the upgradecheck binary, and further flags for the run. It is run from the top of the checkout.
package main

import (
	"cmp"
	"context"
	"errors"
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
	"sigs.k8s.io/e2e-framework/third_party/kind"
)

const (
	image = "localhost/upgradecheck:dev"
	// With three workers, two replicas stay apart while one node drains.
	nodes = "{kind: Cluster, apiVersion: kind.x-k8s.io/v1alpha4, nodes: [{role: control-plane}, {role: worker}, {role: worker}, {role: worker}]}"
)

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

// play returns the run's exit code.
func play(ctx context.Context, name string, args []string) (code int, err error) {
	if len(args) == 0 {
		return 0, errors.New("the first argument is the upgradecheck binary")
	}
	engine, err := findTools(ctx)
	if err != nil {
		return 0, err
	}
	// The provider would adopt a cluster of the same name, and later delete it.
	if existing, err := command(ctx, "kind", "get", "clusters").Output(); err != nil {
		return 0, fmt.Errorf("kind get clusters: %w", err)
	} else if slices.Contains(strings.Fields(string(existing)), name) {
		return 0, fmt.Errorf("a kind cluster named %s exists already, and is left alone", name)
	}
	dir, err := os.MkdirTemp("", "upgradecheck-kind-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	archive, layout := filepath.Join(dir, "image.tar"), filepath.Join(dir, "kind.yaml")
	// kind writes to the default kubeconfig, and makes its cluster the current one there.
	if err := errors.Join(os.WriteFile(layout, []byte(nodes), 0o600), os.Setenv("KUBECONFIG", filepath.Join(dir, "default")), os.Setenv("KIND_EXPERIMENTAL_PROVIDER", engine)); err != nil {
		return 0, err
	}
	for _, line := range [][]string{{"build", "-f", "ci/Containerfile", "-t", image, "."}, {"save", "-o", archive, image}} {
		if err := show(command(ctx, engine, line...)).Run(); err != nil {
			return 0, fmt.Errorf("%s %s: %w", engine, line[0], err)
		}
	}
	fmt.Fprintln(os.Stderr, "creating kind cluster", name)
	provider := kind.NewCluster(name)
	provider.SetDefaults()
	// The provider puts paths in a command line as they are. A creation that fails may leave nodes.
	defer func() { err = errors.Join(err, provider.Destroy(context.WithoutCancel(ctx))) }()
	kubeconfig, err := provider.Create(ctx, "--config", `"`+layout+`"`, "--wait", "5m")
	if err != nil {
		return 0, err
	}
	if err := provider.LoadImageArchive(ctx, `"`+archive+`"`); err != nil {
		return 0, err
	}
	return upgrade(ctx, args, kubeconfig, filepath.Join(dir, "lab"))
}

// findTools comes first, since the provider would install an old kind by itself.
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

func upgrade(ctx context.Context, args []string, kubeconfig, dir string) (code int, err error) {
	lab := show(command(ctx, args[0], "lab", "up", "--on-cluster", "--kubeconfig", kubeconfig, "--image", image, "--dir", dir))
	if err := lab.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- lab.Wait() }()
	for ready := false; !ready; {
		select {
		case err := <-ended:
			return 0, fmt.Errorf("the lab did not come up: %w", cmp.Or(err, ctx.Err()))
		case <-time.After(100 * time.Millisecond):
			_, err := os.Stat(filepath.Join(dir, "kubeconfig"))
			ready = err == nil
		}
	}
	// The cluster is about to be deleted, so the lab need not remove itself from it.
	defer func() { _, _ = lab.Process.Kill(), <-ended }()
	target, err := os.ReadFile(filepath.Join(dir, "target"))
	if err != nil {
		return 0, err
	}
	run := show(command(ctx, args[0], append([]string{
		"run", "--yes", "--kubeconfig", kubeconfig, "--config", filepath.Join(dir, "config.yaml"), "--to-image", strings.TrimSpace(string(target)),
		"--fault-image", image, "--canary-image", image,
	}, args[1:]...)...))
	if err := run.Run(); run.ProcessState == nil {
		return 0, err
	}
	return run.ProcessState.ExitCode(), nil
}

// command is told to stop, and not killed, so that a run writes its reports.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 30*time.Second
	return cmd
}

func show(cmd *exec.Cmd) *exec.Cmd {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}
