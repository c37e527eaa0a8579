// Package parts fetches and builds what the bed's nodes are made of, with no image registry.
// All of it is kept in a cache, so only the first run needs the network.
package parts

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Release is a version of Kubernetes, with the image tags that its kubeadm asks for.
type Release struct {
	Version string
	Etcd    string
	CoreDNS string
	Pause   string
}

// A node starts on Old, and has the programs and images of New at hand.
var (
	Old = Release{Version: "1.33.4", Etcd: "3.5.21-0", CoreDNS: "v1.12.0", Pause: "3.10"}
	New = Release{Version: "1.34.3", Etcd: "3.6.5-0", CoreDNS: "v1.12.1", Pause: "3.10.1"}
)

// Cache is a folder with a subfolder for each part.
type Cache struct {
	Dir string
	// Conda is a conda-compatible program.
	Conda    string
	Progress io.Writer
}

// part returns the folder of a part, and builds it first if there is none. The recipe is all that
// its content depends on. The folder appears only when it is whole, so an interrupted build leaves none.
func (c Cache) part(name string, recipe any, build func(dir string) error) (string, error) {
	digest := sha256.Sum256(fmt.Append(nil, recipe))
	dir := filepath.Join(c.Dir, fmt.Sprintf("%s-%x", name, digest[:4]))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	fmt.Fprintf(c.Progress, "bed: building %s, which is kept in %s\n", name, c.Dir)
	staging := dir + ".partial"
	if err := os.RemoveAll(staging); err != nil {
		return "", err
	}
	if err := os.MkdirAll(staging, 0o755); err != nil {
		return "", err
	}
	if err := build(staging); err != nil {
		_ = os.RemoveAll(staging) // the next build tries again
		return "", fmt.Errorf("building %s: %w", name, err)
	}
	return dir, os.Rename(staging, dir)
}

// run returns a program's last words if it fails. When the context ends, so do the program's children.
func run(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	last := lines[max(0, len(lines)-10):]
	return fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, strings.Join(last, "\n"))
}
