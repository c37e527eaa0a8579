package dump

import (
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// guessType knows an object with no kind by a field that only its kind has. Of two such paths, the longer decides.
func guessType(value []byte) metav1.TypeMeta {
	object := parseFields(value)
	if object.fields["metadata"] == nil {
		return metav1.TypeMeta{}
	}
	var guess metav1.TypeMeta
	longest := 0
	for _, kind := range kinds.All() {
		for _, path := range kind.Signatures {
			if len(path) > longest && object.has(path) {
				guess.Kind = kind.Kind
				longest = len(path)
			}
		}
	}
	_ = unmarshal(object.fields["apiVersion"], &guess.APIVersion) // it may be absent too
	return guess
}

// jsonObject parses each of its fields at most once.
type jsonObject struct {
	fields map[string]jsontext.Value
	parsed map[string]*jsonObject
}

// parseFields takes the first item of a list. Anything else that is not an object has no fields.
func parseFields(value jsontext.Value) *jsonObject {
	var items []jsontext.Value
	if value.Kind() == '[' && unmarshal(value, &items) == nil && len(items) > 0 {
		value = items[0]
	}
	object := &jsonObject{parsed: map[string]*jsonObject{}}
	_ = unmarshal(value, &object.fields) // see above
	return object
}

func (o *jsonObject) has(path kinds.Path) bool {
	name := path[0]
	if o.fields[name] == nil || len(path) == 1 {
		return o.fields[name] != nil
	}
	if o.parsed[name] == nil {
		o.parsed[name] = parseFields(o.fields[name])
	}
	return o.parsed[name].has(path[1:])
}
