// Package source walks the files of a folder, an archive or a stream. Formats are
// known by content. Nothing is written, and no link is followed, so a name in an archive is only a label.
package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/ulikunitz/xz"

	"github.com/upgradecheck/upgradecheck/framework/internal/pasted"
)

// Limits bound what one walk may cost.
type Limits struct {
	// Unpacked is the bytes of all that is decompressed, and File those of one file that is held in memory.
	Unpacked, File int64
	Entries        int
	// Nesting counts archives and compressions within each other.
	Nesting int
}

// Refusal is a limit that was passed by the whole. It ends the walk.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// File is a file's text.
type File struct {
	// Path has forward slashes. That of a file in an archive begins with the archive's.
	Path string
	// Named is set for a file that the user named, and not found in a folder or an archive.
	Named bool
	// Size is a guess at its length, for a buffer.
	Size int64
	*bufio.Reader
}

// HeadSize is how much of a File can be peeked at.
const HeadSize = 16 << 10

// Walker visits files one after another.
type Walker struct {
	Limits
	// Wants is asked before a file is opened.
	Wants func(path string) bool
	// Visit's error is that file's alone, unless it is a Refusal.
	Visit  func(File) error
	Broken func(path string, err error)

	entries  int
	unpacked int64
	buffers  []*bufio.Reader
}

// Walk takes a folder or a file.
func (w *Walker) Walk(root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return w.open(root, File{Path: filepath.ToSlash(root), Named: true})
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		file := File{Path: path.Join(filepath.ToSlash(root), name)}
		switch {
		case err != nil:
			return w.broke(file.Path, err)
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "__MACOSX"):
			return fs.SkipDir
		case entry.IsDir():
			return w.count(0)
		}
		return w.entry(file, entry.Type(), 0, func() error { return w.open(filepath.Join(root, name), file) })
	})
}

// WalkStream takes what can be read only once.
func (w *Walker) WalkStream(name string, stream io.Reader) error {
	return w.read(File{Path: name, Named: true}, stream, 0)
}

func (w *Walker) broke(path string, err error) error {
	if refusal := Refusal(""); errors.As(err, &refusal) {
		return refusal
	}
	if err != nil {
		w.Broken(path, err)
	}
	return nil
}

func (w *Walker) count(declared int64) error {
	if w.entries++; w.entries > w.Entries {
		return Refusal(fmt.Sprintf("it has more than %d entries, which is over the limit", w.Entries))
	}
	if declared > w.Unpacked-w.unpacked {
		return w.tooLarge()
	}
	return nil
}

func (w *Walker) tooLarge() error {
	return Refusal(fmt.Sprintf("it unpacks to more than %d MiB, which is over the limit", w.Unpacked>>20))
}

func (w *Walker) entry(file File, mode fs.FileMode, declared int64, read func() error) error {
	switch err := w.count(declared); {
	case err != nil:
		return err
	case mode.IsDir() || strings.HasPrefix(path.Base(file.Path), "._") || !w.Wants(file.Path):
		return nil
	case !mode.IsRegular():
		if extension := path.Ext(file.Path); extension == ".yaml" || extension == ".json" {
			w.Broken(file.Path, errors.New("it is a link or a device, which is not followed"))
		}
		return nil
	}
	return read()
}

func (w *Walker) open(name string, file File) error {
	opened, err := os.Open(name)
	if err != nil {
		return w.broke(file.Path, err)
	}
	defer func() { _ = opened.Close() }() // it was only read
	if info, err := opened.Stat(); err == nil {
		file.Size = info.Size()
	}
	return w.read(file, opened, 0)
}

func (w *Walker) buffer(stream io.Reader) (*bufio.Reader, func()) {
	var buffer *bufio.Reader
	if n := len(w.buffers); n > 0 {
		buffer, w.buffers = w.buffers[n-1], w.buffers[:n-1]
	} else {
		buffer = bufio.NewReaderSize(nil, HeadSize)
	}
	buffer.Reset(stream)
	return buffer, func() { w.buffers = append(w.buffers, buffer) }
}

func (w *Walker) read(file File, stream io.Reader, depth int) error {
	if depth > w.Nesting {
		return w.broke(file.Path, fmt.Errorf("it is packed more than %d levels deep, which is over the limit", w.Nesting))
	}
	buffered, release := w.buffer(stream)
	defer release()
	head, err := buffered.Peek(512)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(buffered); err == nil {
			return w.read(file, &meter{unpacked, w}, depth+1)
		}
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		var unpacked io.Reader
		if unpacked, err = xz.NewReader(buffered); err == nil {
			return w.read(file, &meter{unpacked, w}, depth+1)
		}
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		err = w.readZip(file, stream, buffered, depth)
	case len(head) == 512 && string(head[257:262]) == "ustar":
		err = w.readTar(file, buffered, depth)
	case bytes.HasPrefix(head, []byte("BZh9")) || bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) || bytes.HasPrefix(head, []byte("7z\xbc\xaf")) || bytes.HasPrefix(head, []byte("Rar!\x1a")):
		err = errors.New("it is packed in a format other than tar, gzip, xz or zip; unpack it first")
	default:
		file.Reader = buffered
		if text := pasted.UTF8(head, buffered); text != io.Reader(buffered) {
			file.Reader = bufio.NewReaderSize(text, HeadSize)
		}
		err = w.Visit(file)
	}
	return w.broke(file.Path, err)
}

// inside keeps ".." from making a name look as if it lay elsewhere.
func inside(archive File, name string, size int64) File {
	return File{Path: archive.Path + path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), Size: size}
}

func (w *Walker) readTar(archive File, stream io.Reader, depth int) error {
	entries := tar.NewReader(stream)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return fmt.Errorf("the archive is cut off or damaged: %w", err)
		}
		file, mode := inside(archive, header.Name, header.Size), header.FileInfo().Mode()
		if header.Typeflag == tar.TypeLink || header.Typeflag == tar.TypeXGlobalHeader {
			mode = fs.ModeSymlink
		}
		if err := w.entry(file, mode, header.Size, func() error { return w.read(file, entries, depth+1) }); err != nil {
			return err
		}
	}
}

// readZip needs the index at the archive's end, so one that is not a file of its own is held in memory.
func (w *Walker) readZip(archive File, stream, buffered io.Reader, depth int) error {
	at, seekable := stream.(io.ReaderAt)
	if !seekable || archive.Size == 0 {
		content, err := ReadAll(buffered, archive.Size, w.File)
		if err != nil {
			return err
		}
		at, archive.Size = bytes.NewReader(content), int64(len(content))
	}
	index, err := zip.NewReader(at, archive.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("the archive is cut off or damaged: %w", err)
	}
	var declared int64
	for _, packed := range index.File {
		if declared += int64(min(packed.UncompressedSize64, 1<<60)); declared > w.Unpacked-w.unpacked {
			return w.tooLarge()
		}
	}
	for _, packed := range index.File {
		file := inside(archive, packed.Name, int64(packed.UncompressedSize64))
		if err := w.entry(file, packed.Mode(), 0, func() error {
			opened, err := packed.Open()
			if err != nil {
				return w.broke(file.Path, err)
			}
			defer opened.Close()
			return w.read(file, &meter{opened, w}, depth+1)
		}); err != nil {
			return err
		}
	}
	return nil
}

// meter counts what a decompressor gives, since a declared size may be a lie.
type meter struct {
	io.Reader
	w *Walker
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.w.unpacked += int64(n); m.w.unpacked > m.w.Unpacked {
		return n, m.w.tooLarge()
	}
	return n, err
}

// ReadAll reads a stream of about size bytes, unless it has more than limit.
func ReadAll(stream io.Reader, size, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("it has more than %d MiB, which is over the limit for one file", limit>>20)
	if size > limit {
		return nil, tooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(stream, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, tooLarge
	}
	return content.Bytes(), nil
}
