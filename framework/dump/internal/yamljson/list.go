package yamljson

import (
	"bytes"
	"strings"
)

// Damage is an item of a list that could not be converted.
type Damage struct {
	// Offset is where it begins in the document.
	Offset int
	Text   []byte
	Err    error
}

var itemsKey = []byte("items:\n")

// ConvertList converts a document that may be a list. If that is not as kubectl prints it, each item is converted on
// its own, so that one odd item neither slows the others down nor takes them with it.
func ConvertList(document []byte) (converted []byte, damaged []Damage, err error) {
	if converted, ok := convertPrinted(document); ok {
		return converted, nil, nil
	}
	key, starts := findItems(document)
	if len(starts) < 2 {
		converted, err = Convert(document)
		return converted, nil, err
	}
	converted = []byte(`{"items":[`)
	for i, start := range starts[:len(starts)-1] {
		text := document[start:starts[i+1]]
		item, err := convertItem(text)
		switch {
		case err != nil && strings.Contains(err.Error(), "unknown anchor"):
			// An alias ties the items together.
			converted, err = Convert(document)
			return converted, nil, err
		case err != nil:
			damaged = append(damaged, Damage{Offset: start, Text: text, Err: err})
		default:
			converted = append(append(converted, item...), ',')
		}
	}
	converted = append(bytes.TrimSuffix(converted, []byte(",")), ']')

	// The placeholder keeps the rest a mapping, even if nothing is left of it.
	rest, err := Convert(bytes.Join([][]byte{[]byte("_: 0\n"), document[:key], document[starts[len(starts)-1]:]}, nil))
	if err != nil {
		return nil, nil, err
	}
	return append(append(converted, ','), rest[1:]...), damaged, nil
}

func convertItem(text []byte) ([]byte, error) {
	converted, err := Convert(append(bytes.Clone(itemsKey), text...))
	if err != nil {
		return nil, err
	}
	item, opens := bytes.CutPrefix(converted, []byte(`{"items":[`))
	item, closes := bytes.CutSuffix(item, []byte(`]}`))
	if !opens || !closes {
		return nil, errNoItem
	}
	return item, nil
}

// findItems gives the offset of the key "items", and then that of each item and of their end.
func findItems(document []byte) (key int, starts []int) {
	if !bytes.HasPrefix(document, itemsKey) {
		key = bytes.Index(document, append([]byte("\n"), itemsKey...)) + 1
		if key == 0 {
			return 0, nil
		}
	}
	offset := key + len(itemsKey)
	itemIndent := -1
	for line := range bytes.Lines(document[offset:]) {
		indent := indentOf(line)
		text := bytes.TrimSpace(line)
		isItem := bytes.HasPrefix(text, []byte("- ")) || string(text) == "-"
		switch {
		case len(text) == 0 || text[0] == '#':
		case isItem && (itemIndent < 0 || indent == itemIndent):
			itemIndent = indent
			starts = append(starts, offset)
		case itemIndent < 0:
			return 0, nil // the items are in flow style
		case indent == 0:
			return key, append(starts, offset)
		}
		offset += len(line)
	}
	return key, append(starts, offset)
}

// WithoutLastItem is for a list that was cut off, whose last item may not be whole.
func WithoutLastItem(document []byte) []byte {
	_, starts := findItems(document)
	if len(starts) < 2 {
		return document
	}
	return document[:starts[len(starts)-2]]
}
