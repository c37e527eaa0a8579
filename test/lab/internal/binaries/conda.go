package binaries

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// CondaOnPath returns the first conda-compatible program on PATH, or "".
func CondaOnPath() string {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func (f Finder) fromConda(ctx context.Context, version, dir string) error {
	prefix := filepath.Join(dir, "env")
	cmd := exec.CommandContext(ctx, f.Conda, "create", "--yes", "--quiet", "--copy", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", "kubernetes-server=="+version)
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", filepath.Base(f.Conda), err, bytes.TrimSpace(output))
	}
	for _, program := range programs {
		if err := os.Rename(filepath.Join(prefix, "bin", program), filepath.Join(dir, program)); err != nil {
			return err
		}
	}
	return os.RemoveAll(prefix)
}
