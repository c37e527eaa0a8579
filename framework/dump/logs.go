package dump

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/dump/internal/source"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

const (
	// Of a log, this many telling lines are kept, and this many from its end.
	tellingLines, lastLines = 500, 20
	longestLine             = 16 << 10
)

// telling marks the lines that some rule reads.
var telling = []string{
	"when evicting", "when waiting for pod", "rain failed", "raining failed", "Evicted pod", "operation successful", "drain complete",
	"enew lease", "ock is held by", "cquired lease", "failed calling webhook", "panic: ", "fatal error: ",
	"error running apply", "Update error ", "o space left on device",
}

// osError is rpm-ostree's, as the machine-config daemon indents it.
var osError = []byte("  error: ")

// excerpt streams a log of any size, and keeps its last telling lines and, if asked, its end, in order.
func excerpt(log io.Reader, withEnd bool) (string, error) {
	type line struct {
		number int
		text   []byte
	}
	var told []line
	var last [lastLines]line
	lines := bufio.NewReaderSize(log, longestLine)
	var err error
	for number, continued := 1, false; err == nil; number++ {
		var text []byte
		var more bool
		text, more, err = lines.ReadLine()
		if !continued && len(text) > 0 {
			if withEnd {
				last[number%lastLines] = line{number, append(last[number%lastLines].text[:0], text...)}
			}
			marks := func(mark string) bool { return bytes.Contains(text, []byte(mark)) }
			if slices.ContainsFunc(telling, marks) || (withEnd && (messages.Refusal(text) || bytes.Contains(text, osError))) {
				told = append(told[max(0, len(told)+1-tellingLines):], line{number, slices.Clone(text)})
			}
		}
		continued = more
	}
	kept := slices.SortedFunc(slices.Values(append(told, last[:]...)), func(a, b line) int { return a.number - b.number })
	var text strings.Builder
	for _, l := range slices.CompactFunc(kept, func(a, b line) bool { return a.number == b.number }) {
		// cluster-info dump writes its markers and its own failure into the log.
		if l.number > 0 && !bytes.HasPrefix(l.text, []byte("==== ")) && !bytes.HasPrefix(l.text, []byte("Request log error")) {
			text.Write(l.text)
			text.WriteByte('\n')
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return text.String(), err
}

// foreseeable says whether a log is one of those that are kept of a stream, which cannot be gone back to.
func foreseeable(log recording.Log) bool {
	return slices.Contains([]string{"", "kube-system", "openshift-cluster-version", "openshift-machine-config-operator"}, log.Namespace)
}

// errAllLogsRead spares unpacking the rest of an archive.
const errAllLogsRead = source.Refusal("all the logs that are wanted have been read")

// Logs reads those logs that are wanted, and no others. One with no namespace is a loose file, named by its path.
func (d *Dump) Logs(wanted func(recording.Log) bool) ([]recording.Entry, error) {
	logs := slices.DeleteFunc(slices.Clone(d.heldLogs), func(log recording.Log) bool { return !wanted(log) })
	for _, input := range d.inputs {
		paths := map[string]recording.Log{}
		for path, log := range input.logs {
			if wanted(log) {
				paths[path] = log
			}
		}
		if len(paths) == 0 {
			continue
		}
		walker := source.Walker{
			Limits: d.limits, Broken: func(string, error) {}, // the first walk has told of them
			Wants: func(path string) bool {
				_, isLog := paths[path]
				return isLog || input.archives[path]
			},
			Visit: func(file source.File) error {
				if log, isLog := paths[file.Path]; isLog {
					logs = append(logs, readLog(log, file))
					delete(paths, file.Path)
				}
				if len(paths) == 0 {
					return errAllLogsRead
				}
				return nil
			},
		}
		if err := walker.Walk(input.path); err != nil && !errors.Is(err, errAllLogsRead) {
			return nil, err
		}
	}
	// A container's earlier life comes first, so that the last line that matches is the latest.
	slices.SortStableFunc(logs, func(a, b recording.Log) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Pod, b.Pod), cmp.Compare(age(b), age(a)))
	})
	var entries []recording.Entry
	for _, log := range logs {
		if log.Text != "" || log.Error != "" {
			log.Text = d.objects[key{"Pod", log.Namespace, log.Pod}].secrets.Redact(log.Text)
			entries = append(entries, recording.Entry{Time: d.snapshot.To, Type: recording.TypeLog, Log: &log})
		}
	}
	return entries, nil
}

func age(log recording.Log) int {
	if log.Previous {
		return 1
	}
	return 0
}

func readLog(log recording.Log, text io.Reader) recording.Log {
	var err error
	// A loose file may be someone's notes, of which nothing else must reach an artifact.
	log.Text, err = excerpt(text, log.Namespace != "")
	if err != nil {
		log.Error = err.Error()
	}
	return log
}
