package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/sys/unix"
	"k8s.io/client-go/tools/clientcmd"
)

// claimLabDir refuses a folder in which a lab is up, or whose files are not an earlier lab's. It then removes
// that lab's kubeconfig, since scripts wait for a new one. The claim lasts until release is called, or the process ends.
func claimLabDir(dir string) (release func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if errors.Is(unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("a lab is up in %s; stop it, or choose another --dir", dir), lock.Close())
	}
	if err := checkLabFiles(dir); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	if err := os.RemoveAll(filepath.Join(dir, "kubeconfig")); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock.Close, nil
}

var labTarget = regexp.MustCompile(`\A(?:\S+@sha256:[0-9a-f]+|\d+\.\d+\.\d+)\n\z`)

func checkLabFiles(dir string) error {
	target, _ := os.ReadFile(filepath.Join(dir, "target")) // one that cannot be read is refused below
	files := []struct {
		name   string
		isOurs func(content []byte) bool
	}{
		{"kubeconfig", isLabKubeconfig},
		{"target", labTarget.Match},
		// A lab writes the two together, and begins its config with a comment.
		{"config.yaml", func(content []byte) bool { return labTarget.Match(target) && bytes.HasPrefix(content, []byte("# ")) }},
	}
	for _, file := range files {
		name := filepath.Join(dir, file.name)
		content, err := os.ReadFile(name)
		if !errors.Is(err, fs.ErrNotExist) && (err != nil || !file.isOurs(content)) {
			return fmt.Errorf("%s exists and is not a lab's; choose another --dir", name)
		}
	}
	return nil
}

func isLabKubeconfig(content []byte) bool {
	existing, err := clientcmd.Load(content)
	if err != nil || len(existing.Clusters) != 1 {
		return false
	}
	local := existing.Clusters["lab"]
	return existing.CurrentContext == onClusterContext || (local != nil && strings.HasPrefix(local.Server, "https://127.0.0.1:"))
}
