package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	cgroupRoot = "/sys/fs/cgroup"
	cgroupName = "upgradecheck-bed"
)

// planCgroups names the sandbox's cgroup in each hierarchy.
func planCgroups() ([]string, error) {
	// With cgroup v2, the child of a cgroup that holds processes gets no controllers. Only the root is exempt.
	if _, err := os.Stat(filepath.Join(cgroupRoot, "cgroup.controllers")); err == nil {
		return []string{filepath.Join(cgroupRoot, cgroupName)}, nil
	}
	own, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return nil, err
	}
	var cgroups []string
	for _, parent := range cgroupsOf(string(own)) {
		if _, err := os.Stat(parent); err == nil {
			cgroups = append(cgroups, filepath.Join(parent, cgroupName))
		}
	}
	if len(cgroups) == 0 {
		return nil, errors.New("no cgroups are mounted under " + cgroupRoot)
	}
	return cgroups, nil
}

// cgroupsOf gives the folders for the lines of /proc/PID/cgroup, on a machine with cgroup v1.
func cgroupsOf(listing string) []string {
	var dirs []string
	for line := range strings.Lines(listing) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, path, _ := strings.Cut(rest, ":")
		hierarchy := strings.TrimPrefix(controllers, "name=")
		if hierarchy == "" {
			hierarchy = "unified"
		}
		dirs = append(dirs, filepath.Join(cgroupRoot, hierarchy, path))
	}
	return dirs
}

func makeCgroups(cgroups []string) error {
	for _, cgroup := range cgroups {
		if err := os.Mkdir(cgroup, 0o755); err != nil {
			return fmt.Errorf("the bed needs cgroups of its own: %w", err)
		}
		if err := inheritCPUSet(cgroup); err != nil {
			return err
		}
		if err := setCPUWeight(cgroup); err != nil {
			return err
		}
	}
	return nil
}

// inheritCPUSet fills a cpuset of cgroup v1, which takes no process while it is empty.
func inheritCPUSet(cgroup string) error {
	for _, name := range []string{"cpuset.cpus", "cpuset.mems"} {
		value, err := os.ReadFile(filepath.Join(filepath.Dir(cgroup), name))
		if err != nil {
			continue // another hierarchy
		}
		if err := os.WriteFile(filepath.Join(cgroup, name), value, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// setCPUWeight gives the sandbox the share of sixteen programs, about as many as it has servers. By default a cgroup
// counts as one. On a busy machine the controllers then lose their leases, and kubeadm runs out of time.
func setCPUWeight(cgroup string) error {
	for name, weight := range map[string]string{"cpu.shares": "16384", "cpu.weight": "1600"} {
		path := filepath.Join(cgroup, name)
		if _, err := os.Stat(path); err != nil {
			continue // another hierarchy, or the other version of cgroups
		}
		if err := os.WriteFile(path, []byte(weight), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// removeCgroups removes children before their parents, as the kernel demands.
func removeCgroups(cgroups []string) error {
	var dirs []string
	for _, cgroup := range cgroups {
		_ = filepath.WalkDir(cgroup, func(path string, entry fs.DirEntry, err error) error { // it may not exist
			if err == nil && entry.IsDir() {
				dirs = append(dirs, path)
			}
			return nil
		})
	}
	for _, dir := range slices.Backward(dirs) {
		if err := os.Remove(dir); err != nil {
			return err
		}
	}
	return nil
}
