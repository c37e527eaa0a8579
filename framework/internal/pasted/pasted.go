// Package pasted undoes what shells and editors do to a file on its way to us.
package pasted

import (
	"bytes"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 decodes a stream that begins with head. UTF-16, which a PowerShell
// redirect writes, is known by its byte-order mark or by its zero bytes.
func UTF8(head []byte, stream io.Reader) io.Reader {
	switch {
	case len(head) < 4:
	case head[0] >= 0xEF:
		return transform.NewReader(stream, unicode.BOMOverride(transform.Nop))
	case head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return transform.NewReader(stream, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder())
	case head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return transform.NewReader(stream, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder())
	}
	return stream
}

var colour = regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]`)

// Clean takes out carriage returns, a terminal's colours, and the byte-order marks of files that were joined.
func Clean(text []byte) []byte {
	for _, pair := range [][2]string{{"\r\n", "\n"}, {"\n\ufeff", "\n"}} {
		if bytes.Contains(text, []byte(pair[0])) {
			text = bytes.ReplaceAll(text, []byte(pair[0]), []byte(pair[1]))
		}
	}
	if bytes.IndexByte(text, 0x1b) >= 0 {
		text = colour.ReplaceAll(text, nil)
	}
	return text
}

var chatter = regexp.MustCompile("^(?:(?i:warning|error)[: ]|[IWE]\\d{4} \\d\\d:|```|[$%>❯➜](?: |$)|PS .*>|(?:\\(\\S+\\) )?\\[?[\\w.-]+@[^#$%]*[#$%](?: |$)|[\\w.-]+[#$](?: |$))")

// Chatter says whether a line is a shell's prompt, a client's warning or a Markdown fence.
func Chatter(line []byte) bool { return chatter.Match(line) }
