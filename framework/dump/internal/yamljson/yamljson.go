// Package yamljson turns YAML into JSON. The library does so at a few megabytes
// a second, which is too slow for a must-gather, so the block style that kubectl
// and oc print has a path of its own. A fuzz test holds the two to the same result.
package yamljson

import (
	"bytes"
	"errors"
	"fmt"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// The limits on one document.
const (
	MaxDepth = 200
	// MaxAliased is how many bytes its aliases may add.
	MaxAliased = 16 << 20
	// MaxValues bounds a document that is left to the library, which takes about half a kilobyte for each.
	MaxValues = 500_000
)

// Convert converts one document.
func Convert(document []byte) ([]byte, error) {
	if converted, ok := convertPrinted(document); ok {
		return converted, nil
	}
	if separators(document) > MaxValues {
		return nil, fmt.Errorf("it has more than %d values in a style that kubectl does not print, which is over the limit; save it as JSON", MaxValues)
	}
	var root yamlv3.Node
	if err := yamlv3.Unmarshal(document, &root); err != nil {
		return nil, err
	}
	if _, err := (sizer{limit: 4*len(document) + MaxAliased, known: map[*yamlv3.Node]int{}}).size(&root, 0); err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON(document)
}

// separators is an upper bound on a document's values, found without parsing it.
func separators(document []byte) (count int) {
	for _, separator := range []string{"\n", ",", "[", "{", ": ", "- ", "? "} {
		count += bytes.Count(document, []byte(separator))
	}
	return count
}

var errNoItem = errors.New("it is not one item of a list")

// sizer finds how large a document is with its aliases expanded, without expanding them.
type sizer struct {
	limit int
	known map[*yamlv3.Node]int
}

func (s sizer) size(node *yamlv3.Node, depth int) (int, error) {
	if size, known := s.known[node]; known {
		return size, nil
	}
	if depth > MaxDepth {
		return 0, fmt.Errorf("it is nested more than %d levels deep, which is over the limit", MaxDepth)
	}
	total := 1 + len(node.Value)
	children := node.Content
	if node.Alias != nil {
		children = []*yamlv3.Node{node.Alias}
	}
	for _, child := range children {
		size, err := s.size(child, depth+1)
		if err != nil {
			return 0, err
		}
		total += size
		if total > s.limit {
			return 0, fmt.Errorf("its YAML aliases expand to more than %d MiB, which is over the limit", MaxAliased>>20)
		}
	}
	if node.Anchor != "" {
		s.known[node] = total
	}
	return total, nil
}
