// Package pasted undoes what shells and editors do to a file on its way to us.
package pasted

import (
	"bytes"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Text decodes UTF-8, and UTF-16 with a byte-order mark, which PowerShell writes. A byte that is neither becomes U+FFFD.
func Text(stream io.Reader) io.Reader {
	return transform.NewReader(stream, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// ErrZeroBytes is the error for text that has any.
var ErrZeroBytes = errors.New("it has zero bytes, as an unfinished download does, and UTF-16 that was appended or has no byte-order mark; save it as UTF-8")

// Clean takes out carriage returns, a terminal's colours, a web page's no-break spaces, and the byte-order marks of files that were joined.
func Clean(text []byte) []byte {
	for _, pair := range [][2]string{{"\r\n", "\n"}, {"\n\ufeff", "\n"}, {"\u00a0", " "}} {
		if bytes.Contains(text, []byte(pair[0])) {
			text = bytes.ReplaceAll(text, []byte(pair[0]), []byte(pair[1]))
		}
	}
	if bytes.IndexByte(text, words.Escape) >= 0 {
		text = []byte(words.StripEscapes(string(text)))
	}
	return text
}

var chatter = regexp.MustCompile("^(?:(?i:warning|error)[: ]|[IWE]\\d{4} \\d\\d:|```|[$%>❯➜](?: |$)|PS .*>|(?:\\(\\S+\\) )?\\[?[\\w.-]+@[^#$%]*[#$%](?: |$)|[\\w.-]+[#$](?: |$))")

// Chatter says whether a line is a shell's prompt, a client's warning or a Markdown fence.
func Chatter(line []byte) bool { return chatter.Match(line) }
