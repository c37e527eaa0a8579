// Package source walks the files of a folder, an archive or a stream. Formats are
// known by content. Nothing is written, and no link is followed, so a name in an archive is only a label.
package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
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

	// leadsOutside is set for a link that may be to a folder which the walk does not reach.
	leadsOutside bool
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
		file.leadsOutside = entry.Type()&fs.ModeSymlink != 0 && linksToOtherFolder(root, name)
		return w.entry(file, entry.Type(), 0, func() error { return w.open(filepath.Join(root, name), file) })
	})
}

// linksToOtherFolder says whether a link leads to a folder that is not under root.
func linksToOtherFolder(root, name string) bool {
	target, targetErr := filepath.EvalSymlinks(filepath.Join(root, name))
	top, topErr := filepath.EvalSymlinks(root)
	info, statErr := os.Stat(target)
	if errors.Join(targetErr, topErr, statErr) != nil || !info.IsDir() {
		return false
	}
	target, _ = filepath.Abs(target) // neither fails while there is a working folder
	top, _ = filepath.Abs(top)
	relative, err := filepath.Rel(top, target)
	return err != nil || !filepath.IsLocal(relative)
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
	w.entries++
	if w.entries > w.Entries {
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

// dumpName is that of a file which may hold objects.
var dumpName = regexp.MustCompile(`\.(?:ya?ml|jsonl?|tar|tgz|zip)(?:\.(?:gz|xz|bz2|zst))?$`)

func (w *Walker) entry(file File, mode fs.FileMode, declared int64, read func() error) error {
	switch err := w.count(declared); {
	case err != nil:
		return err
	case mode.IsDir() || strings.HasPrefix(path.Base(file.Path), "._") || !w.Wants(file.Path):
		return nil
	case !mode.IsRegular():
		if file.leadsOutside || dumpName.MatchString(file.Path) {
			w.Broken(file.Path, errors.New("it is a link or a device, which is not followed; name what it leads to as a path of its own"))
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
	head, err := buffered.Peek(tarBlock)
	// A stream that is cut off says so again at its next read.
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return w.broke(file.Path, err)
	}
	unpacked, err := decompress(head, buffered)
	switch {
	case err != nil:
		err = damaged(err)
	case unpacked != nil && depth == 0 && file.Named:
		defer unpacked.Close()
		ahead, stop := readAhead(unpacked)
		defer stop()
		return w.read(file, &meter{ahead, w}, depth+1)
	case unpacked != nil:
		defer unpacked.Close()
		return w.read(file, &meter{unpacked, w}, depth+1)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		err = w.readZip(file, stream, buffered, depth)
	case len(head) == tarBlock && string(head[257:262]) == "ustar":
		err = w.readTars(file, buffered, depth)
	case bytes.HasPrefix(head, []byte("7z\xbc\xaf")) || bytes.HasPrefix(head, []byte("Rar!\x1a")):
		err = errors.New("it is packed with 7-Zip or RAR; unpack it first")
	default:
		text, release := w.buffer(pasted.Text(buffered))
		defer release()
		file.Reader = text
		err = w.Visit(file)
	}
	return w.broke(file.Path, err)
}

// largestWindow is the memory that a zstd stream may ask for. It is that of `zstd --long`.
const largestWindow = 128 << 20

// decompress is nil for a stream that is not compressed.
func decompress(head []byte, stream io.Reader) (io.ReadCloser, error) {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return gzip.NewReader(stream)
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		unpacked, err := xz.NewReader(stream)
		return io.NopCloser(unpacked), err
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasPrefix(head[min(4, len(head)):], []byte("1AY")):
		return io.NopCloser(bzip2.NewReader(stream)), nil
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		unpacked, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		if err != nil {
			return nil, err
		}
		return unpacked.IOReadCloser(), nil
	}
	return nil, nil
}

// meter counts what a decompressor gives, since a declared size may be a lie.
type meter struct {
	io.Reader
	w *Walker
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.w.unpacked += int64(n)
	if m.w.unpacked > m.w.Unpacked {
		return n, m.w.tooLarge()
	}
	return n, err
}

// ReadAll reads a stream of about size bytes, unless it has more than limit. After any other error it returns what it got.
func ReadAll(stream io.Reader, size, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("it has more than %d MiB, which is over the limit for one file", limit>>20)
	if size > limit {
		return nil, tooLarge
	}
	// One buffer that doubles would take several times the limit before the limit is reached.
	const largestPart = 16 << 20
	var parts [][]byte
	var total int64
	for partSize := size + bytes.MinRead; ; partSize = min(total, largestPart) {
		part := bytes.NewBuffer(make([]byte, 0, partSize+bytes.MinRead))
		n, err := part.ReadFrom(io.LimitReader(stream, partSize))
		parts = append(parts, part.Bytes())
		total += n
		switch {
		case total > limit:
			return nil, tooLarge
		case n < partSize && len(parts) == 1:
			return parts[0], err
		case n < partSize || err != nil:
			return bytes.Join(parts, nil), err
		}
	}
}
