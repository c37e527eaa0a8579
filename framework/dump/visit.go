package dump

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/dump/internal/source"
	"github.com/upgradecheck/upgradecheck/framework/internal/pasted"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

var errCutOff = errors.New("it is cut off, and only the objects before that place are read")

// visit finds out what a file holds, by its place and its first bytes, and reads it accordingly.
func (r *reader) visit(in *input, file source.File) error {
	head, err := file.Peek(source.HeadSize)
	cutOff := errors.Is(err, io.ErrUnexpectedEOF)
	if err != nil && !errors.Is(err, io.EOF) && !cutOff {
		return err
	}
	place := in.placeOf(file.Path)
	extension := path.Ext(strings.TrimSuffix(file.Path, ".gz"))
	meant := file.Named || extension == ".yaml" || extension == ".yml" || extension == ".json"
	switch {
	case place.log != nil:
		r.heldLogs = append(r.heldLogs, readLog(*place.log, file))
	case path.Base(file.Path) == "timestamp":
		in.stamps = append(in.stamps, parseStamps(head)...)
	case recordingStart.Match(head) || (file.Named && extension == ".jsonl" && !holdsObjects(head)):
		found := recorded{path: file.Path, named: file.Named}
		found.timeline, found.err = timeline.Read(file.Path, file)
		r.recordings = append(r.recordings, found)
	case holdsObjects(head):
		return r.decode(file, place, cutOff)
	case cutOff:
		return errCutOff
	case len(bytes.TrimSpace(head)) == 0 && len(head) < source.HeadSize:
		if meant {
			return errors.New("it is empty")
		}
	case bytes.IndexByte(head, 0) >= 0:
		if meant || extension == ".txt" {
			return pasted.ErrZeroBytes
		}
	case forPeople(head) != nil:
		r.noteTable(file, forPeople(head))
	default:
		return r.visitText(in, file, place, head)
	}
	return nil
}

// visitText takes a file that does not begin with objects. They may follow a client's log of any length.
func (r *reader) visitText(in *input, file source.File, place place, head []byte) error {
	extension := path.Ext(strings.TrimSuffix(file.Path, ".gz"))
	structured := extension == ".yaml" || extension == ".yml" || extension == ".json"
	if structured && !file.Named && isOtherData(head) {
		return nil
	}
	// head is only a view of the reader's buffer.
	begins := firstLine(head)
	refusal := bytes.Clone(head[:min(len(head), longestLine)])

	before := &preamble{lines: file.Reader}
	log := recording.Log{Pod: path.Base(file.Path)}
	if in.once {
		r.heldLogs = append(r.heldLogs, readLog(log, before))
	} else if _, err := io.Copy(io.Discard, before); err != nil {
		return err
	}
	switch {
	case before.objectsFollow:
		return r.decode(file, place, false)
	case structured || serverError.Match(refusal):
		err := fmt.Errorf("it holds no Kubernetes object, and begins %q", begins)
		r.files = append(r.files, &contents{path: file.Path, place: place, problems: []problem{{err: err, kind: kindInText(refusal)}}})
	case !in.once && (file.Named || extension == ".log" || extension == ".txt"):
		in.noteLog(file.Path, log)
	}
	return nil
}

// noteTable records output that was printed for people.
func (r *reader) noteTable(file source.File, table *tableError) {
	r.files = append(r.files, &contents{path: file.Path, problems: []problem{{err: table, kind: table.kind, forPeople: true}}})
}

// printedObject is how kubectl begins an object or a list, in YAML and in JSON.
var printedObject = regexp.MustCompile(`\A(?:apiVersion: \S+\r?\n\w+:|\{\s*"(?:apiVersion|kind)")`)

// preamble reads a text up to the first line that begins objects.
type preamble struct {
	lines         *bufio.Reader
	pending       []byte
	midLine       bool
	objectsFollow bool
}

func (p *preamble) Read(into []byte) (int, error) {
	if len(p.pending) == 0 {
		const lookAhead = 128
		ahead, _ := p.lines.Peek(lookAhead) // ReadSlice meets the same error
		if !p.midLine && len(ahead) > 0 && (ahead[0] == 'a' || ahead[0] == '{') && printedObject.Match(ahead) {
			p.objectsFollow = true
			return 0, io.EOF
		}
		var err error
		p.pending, err = p.lines.ReadSlice('\n')
		p.midLine = errors.Is(err, bufio.ErrBufferFull)
		if len(p.pending) == 0 {
			return 0, err
		}
	}
	n := copy(into, p.pending)
	p.pending = p.pending[n:]
	return n, nil
}

func (r *reader) decode(file source.File, place place, cutOff bool) error {
	text, err := source.ReadAll(file, file.Size, r.limits.File)
	cutOff = cutOff || errors.Is(err, io.ErrUnexpectedEOF)
	if err != nil && !cutOff {
		return err
	}
	c := &contents{path: file.Path, place: place, input: len(r.inputs) - 1, search: &r.search}
	if cutOff {
		c.problems = append(c.problems, problem{err: errCutOff})
	}
	if zero := bytes.IndexByte(text, 0); zero >= 0 {
		c.problems = append(c.problems, problem{err: pasted.ErrZeroBytes})
		text = text[:bytes.LastIndexByte(text[:zero], '\n')+1]
		cutOff = true
	}
	r.files = append(r.files, c)
	r.decoders.Go(func() error {
		c.decode(text, cutOff)
		return nil
	})
	return nil
}
