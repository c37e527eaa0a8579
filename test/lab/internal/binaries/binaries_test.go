package binaries

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// finder downloads from a server on which each program's content is its name, unless serve says otherwise.
func finder(t *testing.T, serve func(w http.ResponseWriter, program string)) Finder {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		program, isSum := strings.CutSuffix(path.Base(r.URL.Path), ".sha256")
		switch {
		case path.Dir(r.URL.Path) != "/v1.2.3/bin/linux/"+runtime.GOARCH:
			http.NotFound(w, r)
		case isSum:
			fmt.Fprintf(w, "%x\n", sha256.Sum256([]byte(program)))
		default:
			serve(w, program)
		}
	}))
	t.Cleanup(server.Close)
	return Finder{Cache: t.TempDir(), ReleaseURL: server.URL, Progress: io.Discard}
}

func honest(w http.ResponseWriter, program string) { fmt.Fprint(w, program) }

func wantScheduler(t *testing.T, f Finder, want string) {
	t.Helper()
	dir, err := f.Find(t.Context(), "1.2.3")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(filepath.Join(dir, Scheduler)); err != nil || string(got) != want {
		t.Errorf("the scheduler is %q (%v), want %q", got, err, want)
	}
}

func wantEmptyCache(t *testing.T, f Finder) {
	t.Helper()
	if left, err := os.ReadDir(filepath.Join(f.Cache, runtime.GOARCH)); err != nil || len(left) > 0 {
		t.Errorf("the cache holds %v (%v)", left, err)
	}
}

func TestADownloadIsCached(t *testing.T) {
	f := finder(t, honest)
	wantScheduler(t, f, Scheduler)
	f.ReleaseURL += "/gone"
	wantScheduler(t, f, Scheduler)
	if _, err := f.Find(t.Context(), "9.9.9"); err == nil || !strings.Contains(err.Error(), "404") || !strings.Contains(err.Error(), "--kube-bin-dir") {
		t.Errorf("an unknown version gives %v", err)
	}
}

func TestAWrongChecksumIsRefused(t *testing.T) {
	f := finder(t, func(w http.ResponseWriter, program string) {
		fmt.Fprint(w, strings.ReplaceAll(program, "scheduler", "other"))
	})
	if _, err := f.Find(t.Context(), "1.2.3"); err == nil || !strings.Contains(err.Error(), "SHA-256") {
		t.Errorf("got %v", err)
	}
	wantEmptyCache(t, f)
}

func TestAnInterruptedFetchLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := finder(t, func(w http.ResponseWriter, program string) {
		if program == ControllerManager {
			cancel()
		}
		honest(w, program)
	})
	if _, err := f.Find(ctx, "1.2.3"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantEmptyCache(t, f)
}

func TestCondaComesBeforeTheDownload(t *testing.T) {
	const creates = `while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2/bin"; cd "$2/bin"
for p in kube-apiserver kube-controller-manager kube-scheduler; do printf conda >$p; chmod +x $p; done`
	for script, want := range map[string]string{creates: "conda", "exit 1": Scheduler} {
		f := finder(t, honest)
		f.Conda = filepath.Join(t.TempDir(), "conda")
		if err := os.WriteFile(f.Conda, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		wantScheduler(t, f, want)
	}
}

func TestAGivenFolderIsTheOnlySource(t *testing.T) {
	f := finder(t, honest)
	f.Dir = t.TempDir()
	if _, err := f.Find(t.Context(), "1.2.3"); err == nil || !strings.Contains(err.Error(), "needs a folder 1.2.3") {
		t.Errorf("got %v", err)
	}
}
