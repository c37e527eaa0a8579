package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/test/bed/internal/parts"
)

// These stand in for the two base images of ci/Containerfile.
const (
	goImage   = "localhost/upgradecheck-go:bed"
	baseImage = "localhost/upgradecheck-base:bed"
)

// buildParts are what ci/Containerfile is built with: a small Debian, and this machine's Go with its caches.
type buildParts struct {
	Debian     string
	GOROOT     string
	GOMODCACHE string
	GOCACHE    string
}

func prepareBuild(ctx context.Context, cache parts.Cache) (*buildParts, error) {
	// The build has no network.
	if err := quietly(ctx, "go", "mod", "download"); err != nil {
		return nil, err
	}
	folders, err := command(ctx, "go", "env", "-json", "GOROOT", "GOMODCACHE", "GOCACHE").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	var build buildParts
	if err := json.Unmarshal(folders, &build); err != nil {
		return nil, err
	}
	build.Debian, err = cache.Debian(ctx, "debian-base", "ca-certificates")
	return &build, err
}

// runKind runs test/kind, which builds the project's image and creates a cluster itself.
func runKind(ctx context.Context, prepared preparedParts, line []string) (int, error) {
	build := prepared.Build
	say("importing the base images")
	if err := importImage(ctx, baseImage, build.Debian); err != nil {
		return 0, err
	}
	// The folders keep their paths, since those are part of the keys of Go's build cache.
	goEnvironment := []string{
		"ENV PATH=" + build.GOROOT + "/bin:" + imagePath,
		"ENV GOMODCACHE=" + build.GOMODCACHE,
		"ENV GOCACHE=" + build.GOCACHE,
		"ENV GOPROXY=off",
	}
	if err := importImage(ctx, goImage, build.Debian, goEnvironment...); err != nil {
		return 0, err
	}
	volumes := []string{
		build.GOROOT + ":" + build.GOROOT + ":ro",
		build.GOMODCACHE + ":" + build.GOMODCACHE + ":ro",
		build.GOCACHE + ":" + build.GOCACHE,
	}
	if err := setEnvironment(map[string]string{"BED_BUILD_VOLUMES": strings.Join(volumes, "\n")}); err != nil {
		return 0, err
	}
	images := []string{"-node-image", nodeImage, "-go-image", goImage, "-base-image", baseImage}
	return exitCodeOf(ctx, line[0], slices.Concat(images, line[1:])...)
}
