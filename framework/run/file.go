package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/dump"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// leastSpace is enough for the reports and for the recording of a small cluster.
const leastSpace = 64 << 20

// ErrHoldsRecording is the error for an artifact folder that has been used before.
var ErrHoldsRecording = errors.New("already holds a recording, which is never overwritten")

func createRecording(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("the artifact folder: %w", err)
	}
	file, err := os.OpenFile(filepath.Join(dir, dump.RecordingName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s %w; choose another --artifact-dir", dir, ErrHoldsRecording)
	}
	if err != nil {
		return nil, fmt.Errorf("the artifact folder: %w", err)
	}
	return file, nil
}

// HoldsRun says whether a folder has a recording, other than the snapshot that explain saves.
func HoldsRun(dir string) bool {
	file, err := os.Open(filepath.Join(dir, dump.RecordingName))
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = file.Close() }() // it was only read
	var first struct {
		Header recording.Header `json:"header"`
	}
	return json.NewDecoder(file).Decode(&first) != nil || first.Header.Snapshot == nil
}

// claim makes sure that there is room to go on with a recording, and that nobody else does. The lock ends with the process.
func claim(file *os.File) error {
	if errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return fmt.Errorf("%s is still being recorded by another upgradecheck", file.Name())
	}
	var disk unix.Statfs_t
	// Some network file systems give no size.
	if err := unix.Fstatfs(int(file.Fd()), &disk); err == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < leastSpace {
		return fmt.Errorf("the disk of %s has %d MB free, and a run needs at least %d; free some, or choose another --artifact-dir",
			filepath.Dir(file.Name()), disk.Bavail*uint64(disk.Bsize)>>20, leastSpace>>20)
	}
	return nil
}

// mendEnd leaves a recording ready for its next line: a torn one is cut off, and a whole one gets its line break.
func mendEnd(file *os.File) error {
	size, err := file.Seek(0, io.SeekEnd)
	var last []byte
	for from := size; err == nil && from > 0 && !bytes.Contains(last, []byte("\n")); {
		from = max(0, from-1<<20)
		last = make([]byte, size-from)
		_, err = file.ReadAt(last, from)
	}
	switch last = last[bytes.LastIndexByte(last, '\n')+1:]; {
	case err != nil || len(last) == 0:
	case json.Valid(last):
		_, err = file.WriteString("\n")
	default:
		err = file.Truncate(size - int64(len(last)))
	}
	return err
}

// newWriter keeps the cluster's time, so that ours and its objects' can be compared. It starts no earlier than notBefore.
func newWriter(w io.Writer, c *cluster.Cluster, notBefore time.Time) *recording.Writer {
	began := sinceBoot()
	return recording.NewWriterAt(w, timeline.Latest(time.Now().Add(c.Skew).Round(0), notBefore), func() time.Duration { return sinceBoot() - began })
}

// sinceBoot goes on while the machine sleeps, which Go's own monotonic clock does not.
func sinceBoot() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(bootClock, &now) // it fails only for a clock that does not exist
	return time.Duration(now.Nano())
}
