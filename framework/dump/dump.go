// Package dump turns must-gather and its kin into the entries of a recording of one moment.
package dump

import (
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
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// Dump is what some paths hold.
type Dump struct {
	// Recording is set, in place of all else, when they hold a recording and not a dump.
	Recording     *timeline.Timeline
	RecordingPath string

	limits source.Limits
	inputs []*input
	// files are in the order of the walk, whichever is decoded first.
	files    []*contents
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
	// stamps are the lines of must-gather's timestamp files, and taken is when it is found to have been collected.
	stamps []time.Time
	taken  time.Time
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
		err = r.walk(path, stdin)
		if err != nil {
			break
		}
	}
	if err := errors.Join(err, r.decoders.Wait()); err != nil {
		return nil, err
	}
	return r.Dump, r.choose()
}

type reader struct {
	*Dump
	decoders   errgroup.Group
	recordings []recorded
	search     redact.PodSearch
}

func (r *reader) walk(name string, stdin io.Reader) error {
	in := &input{path: name, once: name == "-", logs: map[string]recording.Log{}, archives: map[string]bool{}}
	if info, err := os.Stat(name); !in.once {
		if err != nil {
			return err
		}
		in.once = !info.IsDir() && !info.Mode().IsRegular()
	}
	r.inputs = append(r.inputs, in)
	walker := source.Walker{
		Limits: r.limits,
		Wants:  func(path string) bool { return r.wants(in, path) },
		Visit:  func(file source.File) error { return r.visit(in, file) },
		Broken: func(path string, err error) {
			r.files = append(r.files, &contents{path: path, place: in.placeOf(path), problems: []problem{{err: err}}})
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
