package dump

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/upgradecheck/upgradecheck/framework/dump/internal/yamljson"
	"github.com/upgradecheck/upgradecheck/framework/internal/pasted"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// splitter finds the YAML documents and JSON values in a file, among whatever else was pasted into it.
type splitter struct {
	// value gets each as JSON. whole is false for the last of a text that stops in mid-line.
	value func(value []byte, whole bool)
	log   func(recording.Log, []byte)
	// broken gets the text that could not be read, which may still say what kind it is of.
	broken func(err error, text []byte)

	// cutOff is set if the text is known to stop early.
	cutOff bool

	text []byte
	// The current YAML document is text[start:at], with these keys at its top.
	start, at int
	keys      []string
	// counted is how far the lines have been counted, and lines how many came before that.
	counted, lines int
}

var (
	topKey         = regexp.MustCompile(`^([a-z][A-Za-z0-9]*):(?: +(\S)|\s*$)`)
	jsonOpen       = regexp.MustCompile(`^(?:\{\s*["}]|\[\s*[{\]])`)
	logStart       = regexp.MustCompile(`^==== START logs for container (\S+) of pod ([^/\s]+)/(\S+) ====`)
	serverError    = regexp.MustCompile(`^(?:Error from server|error: You must be logged in|Unable to connect to the server|The connection to the server)`)
	programMessage = regexp.MustCompile(`^\w+: +[^'"{\[].*: `)
	listKind       = regexp.MustCompile(`(?m)^kind: ["']?\w*List["']?$`)
)

// objectKeys are those at the top of a list, and of the kinds that are read, that can have a value on their own line.
var objectKeys = []string{
	"apiVersion", "kind", "metadata", "items", "spec", "status", "webhooks",
	"action", "count", "deprecatedCount", "deprecatedFirstTimestamp", "deprecatedLastTimestamp", "deprecatedSource", "eventTime", "firstTimestamp", "involvedObject",
	"lastTimestamp", "message", "note", "reason", "regarding", "related", "reportingComponent", "reportingController", "reportingInstance", "series", "source", "type",
}

// keyOf is "" for a line that only looks like a key, such as a shell's "bash: jq: command not found".
func (s *splitter) keyOf(line []byte) string {
	match := topKey.FindSubmatch(line)
	if match == nil || pasted.Chatter(line) {
		return ""
	}
	key := string(match[1])
	if len(match[2]) == 0 || slices.Contains(objectKeys, key) {
		return key
	}
	// An object may have keys that are not known here. A program's message follows its name with more colons, which YAML does not allow.
	inside := s.start < s.at
	if inside && !programMessage.Match(line) {
		return key
	}
	return ""
}

// outdent undoes the indent that a mail or a ticket gives to every line.
func outdent(text []byte) []byte {
	body := bytes.TrimLeft(text, "\n")
	indent := body[:len(body)-len(bytes.TrimLeft(body, " "))]
	if len(indent) == 0 {
		return text
	}
	return bytes.ReplaceAll(append([]byte("\n"), text...), append([]byte("\n"), indent...), []byte("\n"))[1:]
}

func (s *splitter) split(text []byte) {
	s.text = outdent(pasted.Clean(text))
	for s.at < len(s.text) {
		rest := s.text[s.at:]
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		next := min(s.at+len(line)+1, len(s.text))
		inside := s.start < s.at
		switch {
		case inside && (len(line) == 0 || line[0] == ' ' || line[0] == '\t'):
		case !inside && len(line) > 0 && line[0] == ' ' && jsonOpen.Match(bytes.TrimLeft(rest, " ")):
			next = s.skipTo(s.at + len(line) - len(bytes.TrimLeft(line, " ")))
		case bytes.HasPrefix(line, []byte("- ")) || string(line) == "-" || (inside && line[0] == '#'):
		case s.keyOf(line) != "":
			s.addKey(s.keyOf(line))
		case jsonOpen.Match(rest):
			s.skipTo(s.at)
			next = s.skipTo(s.at + s.jsonValue(rest))
		case logStart.Match(line):
			m := logStart.FindSubmatch(line)
			output, _, _ := bytes.Cut(rest[len(line):], []byte("==== END logs for container "))
			s.log(recording.Log{Namespace: string(m[2]), Pod: string(m[3]), Container: string(m[1])}, output)
			next = s.skipTo(s.at + len(line) + len(output))
		case serverError.Match(line):
			s.skipTo(next)
			s.broken(fmt.Errorf("it holds an error in place of some objects: %s", firstLine(line)), line)
		default:
			s.skipTo(next)
		}
		s.at = next
	}
	s.skipTo(s.at)
}

func (s *splitter) addKey(key string) {
	// Output that was appended with >> has no separator, but repeats a key. No object has very many.
	const mostKeys = 64
	if slices.Contains(s.keys, key) || len(s.keys) == mostKeys {
		s.skipTo(s.at)
	}
	s.keys = append(s.keys, key)
}

// skipTo ends the current YAML document, and has the next begin at an offset.
func (s *splitter) skipTo(offset int) int {
	if document := s.text[s.start:s.at]; len(document) > 0 {
		s.document(document)
	}
	s.start = offset
	s.at = offset
	s.keys = nil
	return offset
}

func (s *splitter) document(document []byte) {
	hasItems := slices.Contains(s.keys, "items")
	hasKind := slices.Contains(s.keys, "kind")
	if !hasItems && !hasKind && !bytes.Contains(document, []byte("metadata:")) {
		return // it is prose, or some other program's output
	}
	whole := bytes.HasSuffix(document, []byte("\n"))
	atTheCut := s.cutOff && bytes.IndexByte(s.text[s.at:], '\n') < 0
	switch {
	case atTheCut && !hasItems:
		return // half an object would be judged by what it lacks
	case atTheCut && s.keys[len(s.keys)-1] == "items":
		document = yamljson.WithoutLastItem(document)
	// kubectl prints a list's apiVersion before its items, and its kind after them.
	case hasItems && s.keys[0] == "apiVersion" && !hasKind:
		s.broken(fmt.Errorf("the list from line %d on is cut off, and only the objects before that place are read", s.lineOf(s.start)), nil)
		document = yamljson.WithoutLastItem(document)
	case !hasItems && bytes.Contains(document, []byte("List")) && listKind.Match(document):
		s.broken(fmt.Errorf("the list that ends in line %d has its beginning cut off", s.lineOf(s.at)), nil)
		return
	}
	converted, damaged, err := yamljson.ConvertList(document)
	if err != nil {
		s.broken(fmt.Errorf("the YAML from line %d on cannot be read: %w", s.lineOf(s.start), err), document)
		return
	}
	for _, item := range damaged {
		s.broken(fmt.Errorf("the item from line %d on cannot be read: %w", s.lineOf(s.start+item.Offset), item.Err), item.Text)
	}
	s.value(converted, whole)
}

// jsonValue returns how much of the text it took. After damage, that is up to the next line that begins a value.
func (s *splitter) jsonValue(text []byte) int {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	value, err := decoder.ReadValue()
	if err == nil {
		s.value(value, true)
		return len(value)
	}
	damageAt := len(text)
	if syntax := new(jsontext.SyntacticError); errors.As(err, &syntax) {
		damageAt = min(max(int(syntax.ByteOffset)-1, 1), len(text))
		err = syntax.Err
	}
	s.broken(fmt.Errorf("the JSON from line %d on is cut off or damaged in line %d: %w", s.lineOf(s.at), s.lineOf(s.at+damageAt), err), text[:damageAt])
	if next := bytes.Index(text[damageAt:], []byte("\n{")); next >= 0 {
		return damageAt + next + 1
	}
	return len(text)
}

// lineOf counts on from where it last did, since a file may have a problem in every line.
func (s *splitter) lineOf(offset int) int {
	newline := []byte("\n")
	if offset >= s.counted {
		s.lines += bytes.Count(s.text[s.counted:offset], newline)
	} else {
		s.lines -= bytes.Count(s.text[offset:s.counted], newline)
	}
	s.counted = offset
	return s.lines + 1
}
