package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/dump/internal/yamljson"
	"github.com/upgradecheck/upgradecheck/framework/internal/pasted"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// splitter finds the YAML documents and JSON values in a file, among whatever else was pasted into it.
type splitter struct {
	// value gets each as JSON. whole is false for the last of a text that stops in mid-line.
	value  func(value []byte, whole bool)
	log    func(recording.Log, []byte)
	broken func(error)

	text []byte
	// The current YAML document is text[start:at], with these keys at its top.
	start, at int
	keys      []string
}

var (
	topKey   = regexp.MustCompile(`^([a-z][A-Za-z0-9]*):(?: |$)`)
	jsonOpen = regexp.MustCompile(`^(?:\{\s*["}]|\[\s*[{\]])`)
	logStart = regexp.MustCompile(`^==== START logs for container (\S+) of pod ([^/\s]+)/(\S+) ====`)
)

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
		case topKey.Match(line) && !pasted.Chatter(line):
			// Output that was appended with >> has no separator, but repeats a key.
			key := string(topKey.FindSubmatch(line)[1])
			if slices.Contains(s.keys, key) {
				s.skipTo(s.at)
			}
			s.keys = append(s.keys, key)
		case jsonOpen.Match(rest):
			s.skipTo(s.at)
			next = s.skipTo(s.at + s.jsonValue(rest))
		case logStart.Match(line):
			m := logStart.FindSubmatch(line)
			output, _, _ := bytes.Cut(rest[len(line):], []byte("==== END logs for container "))
			s.log(recording.Log{Namespace: string(m[2]), Pod: string(m[3]), Container: string(m[1])}, output)
			next = s.skipTo(s.at + len(line) + len(output))
		default:
			s.skipTo(next)
		}
		s.at = next
	}
	s.skipTo(s.at)
}

// skipTo ends the current YAML document, and has the next begin at an offset.
func (s *splitter) skipTo(offset int) int {
	if document := s.text[s.start:s.at]; len(document) > 0 {
		s.document(document)
	}
	s.start, s.at, s.keys = offset, offset, nil
	return offset
}

func (s *splitter) document(document []byte) {
	whole := bytes.HasSuffix(document, []byte("\n"))
	// kubectl prints a list's kind and metadata after its items.
	cutOff := slices.Equal(s.keys, []string{"apiVersion", "items"}) && !whole
	if last := bytes.LastIndex(document, []byte("\n- ")); cutOff {
		s.broken(errors.New("it is cut off, and only the objects before that place are read"))
		document = document[:last+1]
	}
	converted, err := yamljson.Convert(document)
	if err != nil {
		s.broken(fmt.Errorf("the YAML from line %d on cannot be read: %w", s.lineOf(s.start), err))
		return
	}
	s.value(converted, whole)
}

// jsonValue returns how much of the text it took.
func (s *splitter) jsonValue(text []byte) int {
	length := jsonLength(text)
	if !json.Valid(text[:length]) {
		s.broken(fmt.Errorf("the JSON from line %d on is cut off or damaged: %w", s.lineOf(s.at), json.Unmarshal(text[:length], new(json.RawMessage))))
	} else {
		s.value(text[:length], true)
	}
	return length
}

// jsonLength finds where a value ends by its brackets, without the copy that a decoder would make.
func jsonLength(text []byte) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func (s *splitter) lineOf(offset int) int { return 1 + bytes.Count(s.text[:offset], []byte("\n")) }
