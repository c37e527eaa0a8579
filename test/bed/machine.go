package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/test/bed/internal/parts"
	"github.com/upgradecheck/upgradecheck/test/bed/internal/sandbox"
)

const debianPackages = "podman netavark runc conmon catatonit iptables iproute2 debootstrap"

// checkMachine names all that is missing at once.
func checkMachine(user int) error {
	if runtime.GOOS != "linux" {
		return errors.New("it runs on Linux only")
	}
	var problems []error
	if user != 0 {
		problems = append(problems, errors.New(`it needs root, to make namespaces and run privileged containers; run make under: sudo env "PATH=$PATH"`))
	}
	var missing []string
	for _, program := range slices.Concat([]string{"podman", "runc", "iptables", "debootstrap", "tar"}, sandbox.Programs) {
		if _, err := exec.LookPath(program); err != nil {
			missing = append(missing, program)
		}
	}
	if len(missing) > 0 {
		problems = append(problems, fmt.Errorf("not on PATH: %s; on Debian: apt-get install %s", strings.Join(missing, ", "), debianPackages))
	}
	if condaOnPath() == "" {
		problems = append(problems, errors.New("it needs micromamba, mamba or conda on PATH, to fetch Kubernetes from conda-forge"))
	}
	return errors.Join(problems...)
}

func condaOnPath() string {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(name); err == nil {
			return name
		}
	}
	return ""
}

func userCache() (parts.Cache, error) {
	dir, err := os.UserCacheDir()
	return parts.Cache{Dir: filepath.Join(dir, "upgradecheck", "bed"), Conda: condaOnPath(), Progress: os.Stderr}, err
}

// preparedParts are folders of this machine.
type preparedParts struct {
	Node parts.Node
	Kind string
	// Build is set for `bed kind` alone.
	Build *buildParts
}

func prepareParts(ctx context.Context, cache parts.Cache, forBuild bool) (preparedParts, error) {
	var prepared preparedParts
	var err error
	prepared.Node, err = cache.Node(ctx)
	if err != nil {
		return prepared, err
	}
	prepared.Kind, err = cache.Kind(ctx)
	if err != nil || !forBuild {
		return prepared, err
	}
	prepared.Build, err = prepareBuild(ctx, cache)
	return prepared, err
}
