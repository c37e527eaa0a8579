//go:build e2e

package e2e

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
)

type tarEntry struct {
	name, link string
	content    []byte
}

func tarOf(t *testing.T, entries ...tarEntry) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Mode: 0o755, Size: int64(len(e.content)), Linkname: e.link}
		if e.link != "" {
			header.Typeflag = tar.TypeSymlink
		}
		if err := w.WriteHeader(header); err != nil {
			t.Fatal(err)
		}
		if _, err := w.Write(e.content); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

// busyboxImage is made from the machine's static busybox, so no registry is needed. It serves as the sandbox image too.
func busyboxImage(t *testing.T) []byte {
	t.Helper()
	program, err := os.ReadFile(strings.TrimSpace(shell(t, "command -v busybox")))
	if err != nil {
		t.Fatal(err)
	}
	files := []tarEntry{{name: "bin/"}, {name: "bin/busybox", content: program}}
	for _, applet := range []string{"sh", "chroot", "sleep"} {
		files = append(files, tarEntry{name: "bin/" + applet, link: "busybox"})
	}
	return imageOf(t, bedImage, `"Cmd":["sleep","86400"]`, files)
}

// ourImage has the binary under test as its entry point, as ci/Containerfile's does.
func ourImage(t *testing.T, name string) []byte {
	t.Helper()
	files := []tarEntry{{name: "upgradecheck", content: must(os.ReadFile(binary))}}
	return imageOf(t, name, `"Entrypoint":["/upgradecheck"],"User":"65532"`, files)
}

func imageOf(t *testing.T, name, config string, files []tarEntry) []byte {
	t.Helper()
	layer := tarOf(t, files...)
	return tarOf(t,
		tarEntry{name: "layer.tar", content: layer},
		tarEntry{name: "config.json", content: fmt.Appendf(nil,
			`{"architecture":%q,"os":"linux","config":{"Env":["PATH=/bin"],%s},"rootfs":{"type":"layers","diff_ids":["sha256:%x"]}}`, runtime.GOARCH, config, sha256.Sum256(layer))},
		tarEntry{name: "manifest.json", content: fmt.Appendf(nil, `[{"Config":"config.json","RepoTags":[%q],"Layers":["layer.tar"]}]`, name)},
	)
}
