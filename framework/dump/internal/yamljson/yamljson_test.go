package yamljson

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// printed are documents of the kinds that must not need the library as a whole.
var printed = []string{
	"apiVersion: v1\nitems:\n- kind: Pod\n  metadata:\n    labels: {}\n    name: a\n  spec:\n    containers:\n    - args:\n      - --v=2\n      - -c\n      name: b\n- kind: Node\nkind: List\n",
	"a: true\nb: null\nc:\nd: 12\ne: 1.5\nf: 0x1F\ng: 010\nh: yes\ni: \"7\"\nj: 4.20.1\nk: 100m\nl: ~\nm: -3\no: 2026-01-05T10:00:00Z\n",
	"message: a long line\n  that goes on\n\n  and on\nnext: 'it''s: quoted\n  over lines'\n",
	"message: \"an escape\\n\\\n  \\ and \\\"more\\\" \\u00e9\"\nplain: café a#b c:d\n",
	"script: |\n  one\n\n    \ttwo\n\nstripped: |-\n  three\nindented: |2\n    four\n  five\nkept: |+\n  six\n\nlast: []\n",
	"f:spec:\n  .: {}\n  k:{\"name\":\"x\"}: {}\nlist:\n  - indented\n  - 'a: b'\n",
}

func sameAsTheLibrary(t *testing.T, document []byte) (fast bool) {
	t.Helper()
	ours, fast := convertPrinted(document)
	if !fast {
		return false
	}
	theirs, err := yaml.YAMLToJSON(document)
	var got, want any
	if err != nil || json.Unmarshal(ours, &got) != nil || json.Unmarshal(theirs, &want) != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%.500q gives\n%.500s\nand the library\n%.500s (%v)", document, ours, theirs, err)
	}
	return true
}

func TestWhatKubectlPrintsTakesTheFastPath(t *testing.T) {
	for _, document := range printed {
		if !sameAsTheLibrary(t, []byte(document)) {
			t.Errorf("%q needs the library", document)
		}
	}
}

func TestRealFilesAreReadAsTheLibraryReadsThem(t *testing.T) {
	data := os.Getenv("UPGRADECHECK_DATA")
	if data == "" {
		t.Skip("UPGRADECHECK_DATA does not name the folder of real dumps")
	}
	all, fast := 0, 0
	if err := filepath.WalkDir(data, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(path)
		if all++; sameAsTheLibrary(t, []byte(strings.TrimPrefix(string(text), "---\n"))) {
			fast++
		} else {
			t.Log("by the library:", path)
		}
		return err
	}); err != nil || fast < all*9/10 || all == 0 {
		t.Errorf("%d of %d files took the fast path (%v)", fast, all, err)
	}
}

func FuzzConvert(f *testing.F) {
	for _, document := range append(printed, "a: &x [1]\nb: *x\n", "a: b # c\n", "a:\n- - b\n", "? a\n: b\n", "a: >\n  b\n", "a: 'b\n") {
		f.Add([]byte(document))
	}
	for _, nearANumber := range []string{"-c", "-e1", "-inf", "-.inf", "-0xa", "7c49", "0xac", "1e3", "1e3f", "1_0a"} {
		f.Add([]byte("a: " + nearANumber + "\n"))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		sameAsTheLibrary(t, document)
		if converted, err := Convert(document); err == nil && !json.Valid(converted) {
			t.Errorf("%q gives %s", document, converted)
		}
	})
}

func TestLimits(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	var deep strings.Builder
	for i := range 2 * MaxDepth {
		deep.WriteString(strings.Repeat(" ", i) + "a:\n")
	}
	for document, want := range map[string]string{
		laughs: "aliases expand",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 100) + "]": "aliases expand",
		deep.String(): "levels deep",
		"a: &a [*a]":  "levels deep",
	} {
		if _, err := Convert([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", document, err, want)
		}
	}
}
