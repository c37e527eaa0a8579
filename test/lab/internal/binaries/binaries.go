// Package binaries finds or fetches the Kubernetes servers that the lab runs.
package binaries

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// The programs of one control plane.
const (
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Scheduler         = "kube-scheduler"
)

var programs = []string{APIServer, ControllerManager, Scheduler}

// ReleaseURL is where the Kubernetes project publishes its builds.
const ReleaseURL = "https://dl.k8s.io/release"

// Finder says where to look, in the order of its fields.
type Finder struct {
	// Dir, if set, holds a folder for each version and is the only source.
	Dir string
	// Cache is the folder to keep fetched programs in.
	Cache string
	// Conda is a conda-compatible program, if there is one.
	Conda      string
	ReleaseURL string
	Progress   io.Writer
}

// Find returns a folder that holds the programs of one Kubernetes version.
func (f Finder) Find(ctx context.Context, version string) (string, error) {
	if f.Dir != "" {
		dir, err := filepath.Abs(filepath.Join(f.Dir, version))
		if err != nil {
			return "", err
		}
		if err := complete(dir); err != nil {
			return "", fmt.Errorf("--kube-bin-dir needs a folder %s that holds %v: %w", version, programs, err)
		}
		return dir, nil
	}
	dir := filepath.Join(f.Cache, runtime.GOARCH, version)
	if complete(dir) == nil {
		return dir, nil
	}
	var failures []error
	for _, source := range f.sources() {
		fmt.Fprintf(f.Progress, "fetching Kubernetes %s from %s\n", version, source.name)
		err := install(dir, func(staging string) error { return source.fetch(ctx, version, staging) })
		if err == nil {
			return dir, nil
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		failures = append(failures, fmt.Errorf("%s: %w", source.name, err))
	}
	return "", fmt.Errorf("cannot fetch Kubernetes %s; put its servers in DIR/%s and pass --kube-bin-dir DIR:\n%w",
		version, version, errors.Join(failures...))
}

type source struct {
	name  string
	fetch func(ctx context.Context, version, dir string) error
}

func (f Finder) sources() []source {
	download := source{f.ReleaseURL, f.download}
	if f.Conda == "" {
		return []source{download}
	}
	return []source{{"conda-forge", f.fromConda}, download}
}

// install fills a staging folder and renames it, so that an interrupted fetch
// never leaves half a version in the cache.
func install(dir string, fill func(staging string) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o750); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), ".fetch-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	if err := fill(staging); err != nil {
		return err
	}
	if err := complete(staging); err != nil {
		return err
	}
	if complete(dir) == nil {
		return nil // another lab fetched it meanwhile
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Rename(staging, dir); err != nil && complete(dir) != nil {
		return err
	}
	return nil
}

func complete(dir string) error {
	for _, program := range programs {
		path := filepath.Join(dir, program)
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
			return fmt.Errorf("%s is not an executable file", path)
		}
	}
	return nil
}
