package scenarios

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"github.com/ulikunitz/xz"
)

// Seed is the lab's in every saved recording.
const Seed = 2

// The recordings are packed with xz, since gzip's window is too small to see that one pod is much like the last.
const extension = ".jsonl.xz"

// Save replaces the case's recording in a folder.
func (c Case) Save(dir string, recording []byte) error {
	var packed bytes.Buffer
	w, err := xz.NewWriter(&packed)
	if err != nil {
		return err
	}
	if _, err := w.Write(recording); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, c.Name+extension), packed.Bytes(), 0o644)
}

// Load reads what Save wrote.
func (c Case) Load(dir string) ([]byte, error) {
	packed, err := os.ReadFile(filepath.Join(dir, c.Name+extension))
	if err != nil {
		return nil, err
	}
	r, err := xz.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
