// Package dump turns must-gather and its kin into the entries of a recording of one moment.
package dump

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/upgradecheck/upgradecheck/framework/dump/internal/source"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Dump is what some paths hold.
type Dump struct {
	// Recording is set, in place of all else, when they hold a recording and not a dump.
	Recording *timeline.Timeline

	limits source.Limits
	inputs []*input
	// files are in the order of the walk, whichever is decoded first.
	files    []*contents
	stamps   []time.Time
	heldLogs []recording.Log

	objects  map[key]found
	listed   []recording.Listed
	snapshot recording.Snapshot
}

// input is one argument.
type input struct {
	path string
	// once is set for a stream.
	once bool
	// logs are not read until they are wanted. archives are the paths that lead to them.
	logs     map[string]recording.Log
	archives map[string]bool
}

// RecordingName is the recording's file in an artifact folder.
const RecordingName = "recording.jsonl"

// Read takes folders, files and archives, and "-" for standard input.
func Read(paths []string, stdin io.Reader) (*Dump, error) {
	return read(paths, stdin, source.Limits{Unpacked: 32 << 30, File: 512 << 20, Entries: 1_000_000, Nesting: 8})
}

func read(paths []string, stdin io.Reader, limits source.Limits) (*Dump, error) {
	r := reader{Dump: &Dump{limits: limits}}
	r.decoders.SetLimit(runtime.GOMAXPROCS(0))
	var err error
	for _, path := range paths {
		if err = r.walk(path, stdin); err != nil {
			break
		}
	}
	if err := errors.Join(err, r.decoders.Wait()); err != nil {
		return nil, err
	}
	if isRecording, err := r.chooseRecording(); isRecording || err != nil {
		return r.Dump, err
	}
	return r.Dump, r.assemble()
}

type reader struct {
	*Dump
	decoders   errgroup.Group
	recordings []recorded
}

type recorded struct {
	path     string
	named    bool
	timeline *timeline.Timeline
	err      error
}

func (r *reader) walk(name string, stdin io.Reader) error {
	in := &input{path: name, once: name == "-", logs: map[string]recording.Log{}, archives: map[string]bool{}}
	if info, err := os.Stat(name); !in.once {
		if err != nil {
			return err
		}
		in.once = !info.IsDir() && !info.Mode().IsRegular()
		// An artifact folder may hold a must-gather too.
		if _, err := os.Stat(path.Join(name, RecordingName)); err == nil {
			in.path = path.Join(name, RecordingName)
		}
	}
	r.inputs = append(r.inputs, in)
	walker := source.Walker{
		Limits: r.limits,
		Wants:  func(path string) bool { return r.wants(in, path) },
		Visit:  func(file source.File) error { return r.visit(in, file) },
		Broken: func(path string, err error) {
			r.files = append(r.files, &contents{path: path, problems: []error{err}})
		},
	}
	var err error
	if name == "-" {
		err = walker.WalkStream("standard input", stdin)
	} else {
		err = walker.Walk(in.path)
	}
	if errors.As(err, new(source.Refusal)) {
		return fmt.Errorf("%s is refused: %w", name, err)
	}
	return err
}

// placeOf leaves out the folders above an input, whose names are the user's own.
func (in *input) placeOf(name string) place {
	root := path.Clean(strings.ReplaceAll(in.path, string(os.PathSeparator), "/"))
	if inner, ok := strings.CutPrefix(path.Clean(name), root+"/"); ok {
		return placeOf(path.Base(root) + "/" + inner)
	}
	return placeOf(name)
}

func (r *reader) wants(in *input, name string) bool {
	place := in.placeOf(name)
	if place.log != nil && !place.unread && !in.once {
		in.noteLog(name, *place.log)
		return false
	}
	return !place.unread && (place.log == nil || foreseeable(*place.log))
}

func (in *input) noteLog(name string, log recording.Log) {
	in.logs[name] = log
	for name = path.Dir(name); !in.archives[name]; name = path.Dir(name) {
		in.archives[name] = true
	}
}

func (r *reader) visit(in *input, file source.File) error {
	head, err := file.Peek(source.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	place := in.placeOf(file.Path)
	extension := path.Ext(strings.TrimSuffix(file.Path, ".gz"))
	structured := extension == ".yaml" || extension == ".yml" || extension == ".json"
	switch {
	case place.log != nil:
		r.heldLogs = append(r.heldLogs, readLog(*place.log, file))
	case len(bytes.TrimSpace(head)) == 0 && len(head) < source.HeadSize:
		if structured || file.Named {
			return errors.New("it is empty")
		}
	case path.Base(file.Path) == "timestamp":
		r.stamps = append(r.stamps, parseStamps(head)...)
	case recordingStart.Match(head) || (file.Named && extension == ".jsonl"):
		found := recorded{path: file.Path, named: file.Named}
		found.timeline, found.err = timeline.Read(file.Path, file)
		r.recordings = append(r.recordings, found)
	case holdsObjects(head):
		return r.decode(file, place)
	case forPeople(head) != nil:
		return forPeople(head)
	case structured && (file.Named || !isOtherData(head)):
		return fmt.Errorf("it holds no Kubernetes object, and begins %q", firstLine(head))
	case structured || bytes.IndexByte(head, 0) >= 0:
	case in.once:
		r.heldLogs = append(r.heldLogs, readLog(recording.Log{Pod: path.Base(file.Path)}, file))
	case file.Named || extension == ".log" || extension == ".txt":
		in.noteLog(file.Path, recording.Log{Pod: path.Base(file.Path)})
	}
	return nil
}

func (r *reader) decode(file source.File, place place) error {
	text, err := source.ReadAll(file, file.Size, r.limits.File)
	if err != nil {
		return err
	}
	c := &contents{path: file.Path, place: place, input: len(r.inputs)}
	r.files = append(r.files, c)
	r.decoders.Go(func() error {
		c.decode(text)
		return nil
	})
	return nil
}

// chooseRecording takes one that was named, or that is all there is.
func (r *reader) chooseRecording() (bool, error) {
	hasObjects := false
	for _, file := range r.files {
		hasObjects = hasObjects || len(file.objects) > 0
	}
	named := false
	for _, found := range r.recordings {
		named = named || found.named
	}
	switch {
	case len(r.recordings) == 0 || (hasObjects && !named):
		return false, nil
	case len(r.recordings) > 1:
		return true, fmt.Errorf("%s and %s are both recordings; give one at a time, or use `upgradecheck summary`", r.recordings[0].path, r.recordings[1].path)
	case hasObjects:
		return true, fmt.Errorf("%s is a recording, which is judged alone; leave out the other paths", r.recordings[0].path)
	}
	r.Recording = r.recordings[0].timeline
	return true, r.recordings[0].err
}
