package source

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// inside keeps ".." from making a name look as if it lay elsewhere.
func inside(archive File, name string, size int64) File {
	return File{Path: archive.Path + path.Clean("/"+strings.ReplaceAll(name, `\`, "/")), Size: size}
}

func damaged(err error) error { return fmt.Errorf("the archive is cut off or damaged: %w", err) }

// readTars goes on after an archive's end, since `cat a.tar.gz b.tar.gz` makes one file of two.
func (w *Walker) readTars(archive File, stream *bufio.Reader, depth int) error {
	for {
		if err := w.readTar(archive, stream, depth); err != nil {
			return err
		}
		more, err := skipPadding(stream)
		if !more {
			return err
		}
	}
}

// skipPadding also has a decompressor reach its end, where it checks its sum.
func skipPadding(stream *bufio.Reader) (more bool, err error) {
	for {
		block, err := stream.Peek(tarBlock)
		if len(bytes.Trim(block, "\x00")) > 0 {
			return true, nil
		}
		if errors.Is(err, io.EOF) {
			return false, nil
		}
		if err != nil {
			return false, damaged(err)
		}
		_, _ = stream.Discard(tarBlock) // it has been peeked at
	}
}

const tarBlock = 512

// counter counts the bytes that are read through it.
type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

func (w *Walker) readTar(archive File, stream io.Reader, depth int) error {
	counted := &counter{Reader: stream}
	entries := tar.NewReader(counted)
	var end int64
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			// The library takes a file that stops between two entries for a whole one, which has empty blocks at its end.
			if counted.count < end+tarBlock {
				return damaged(io.ErrUnexpectedEOF)
			}
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return damaged(err)
		}
		end = counted.count
		if header.Typeflag == tar.TypeReg {
			end += header.Size
		}
		file := inside(archive, header.Name, header.Size)
		mode := header.FileInfo().Mode()
		if header.Typeflag == tar.TypeLink || header.Typeflag == tar.TypeXGlobalHeader {
			mode = fs.ModeSymlink
		}
		file.leadsOutside = header.Linkname != "" && path.Ext(header.Name) == "" &&
			(path.IsAbs(header.Linkname) || strings.HasPrefix(path.Join(path.Dir(header.Name), header.Linkname), ".."))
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
		at = bytes.NewReader(content)
		archive.Size = int64(len(content))
	}
	index, err := zip.NewReader(at, archive.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(err)
	}
	var declared int64
	for _, packed := range index.File {
		declared += int64(min(packed.UncompressedSize64, 1<<60))
		if declared > w.Unpacked-w.unpacked {
			return w.tooLarge()
		}
		const encrypted = 1
		if packed.Flags&encrypted != 0 {
			return errors.New("it is protected by a password; unpack it first")
		}
	}
	for _, packed := range index.File {
		file := inside(archive, packed.Name, int64(packed.UncompressedSize64))
		if err := w.entry(file, packed.Mode(), 0, func() error { return w.readZipped(file, packed, depth) }); err != nil {
			return err
		}
	}
	if !indexesFirstEntry(index, at) {
		return errors.New("it is several zip files joined, of which only the last can be read; give each on its own")
	}
	return nil
}

func (w *Walker) readZipped(file File, packed *zip.File, depth int) error {
	opened, err := packed.Open()
	if err != nil {
		return w.broke(file.Path, err)
	}
	defer opened.Close()
	return w.read(file, &meter{opened, w}, depth+1)
}

// indexesFirstEntry says whether a zip's index has the entry that its file begins with.
func indexesFirstEntry(index *zip.Reader, file io.ReaderAt) bool {
	// A local header ends in the lengths of the name and of the extra field, which the entry's data follows.
	var header [30]byte
	if _, err := file.ReadAt(header[:], 0); err != nil {
		return false
	}
	first := int64(len(header)) + int64(binary.LittleEndian.Uint16(header[26:])) + int64(binary.LittleEndian.Uint16(header[28:]))
	return slices.ContainsFunc(index.File, func(packed *zip.File) bool {
		offset, err := packed.DataOffset()
		return err == nil && offset == first
	})
}
