package yamljson

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestAnOddItemTakesNoOtherWithIt(t *testing.T) {
	for document, want := range map[string]struct {
		converted string
		damaged   int
	}{
		"apiVersion: v1\nitems:\n- a: 1 # mine\n- b: [\n- c: 3\nkind: List\n": {`{"items":[{"a":1},{"c":3}],"_":0,"apiVersion":"v1","kind":"List"}`, 1},
		"items:\n  # mine\n  - a: 1\n  - b:\n    - 2\n":                       {`{"items":[{"a":1},{"b":[2]}],"_":0}`, 0},
		"items:\n- a: &x [1]\n- b: *x\n":                                      {`{"items":[{"a":[1]},{"b":[1]}]}`, 0},
	} {
		converted, damaged, err := ConvertList([]byte(document))
		if string(converted) != want.converted || len(damaged) != want.damaged || err != nil {
			t.Errorf("%q gives %s, %v, %v", document, converted, damaged, err)
		}
	}
}

func TestTheLibraryIsNotGivenMoreThanItCanHold(t *testing.T) {
	if _, err := Convert([]byte("x: [" + strings.Repeat("a,", MaxValues) + "]")); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Error(err)
	}
}

func FuzzConvertList(f *testing.F) {
	f.Add([]byte("apiVersion: v1\nitems:\n- a: 1 # mine\n- b: [\n- c: 3\nkind: List\n"))
	f.Fuzz(func(t *testing.T, document []byte) {
		if converted, _, err := ConvertList(document); err == nil && !json.Valid(converted) {
			t.Errorf("%q gives %s", document, converted)
		}
	})
}

// This package is kept only while the library, fed one item at a time, is more than twice as slow.
func BenchmarkOnePod(b *testing.B) {
	pod, err := os.ReadFile("../../../../test/bench/testdata/pod.yaml")
	if err != nil {
		b.Fatal(err)
	}
	var object any
	if err := yaml.Unmarshal(bytes.TrimSpace(pod), &object); err != nil {
		b.Fatal(err)
	}
	printed, _ := yaml.Marshal(object) // it has just been read
	for name, convert := range map[string]func([]byte) ([]byte, error){"ours": Convert, "library": yaml.YAMLToJSON} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(printed)))
			for b.Loop() {
				if _, err := convert(printed); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
