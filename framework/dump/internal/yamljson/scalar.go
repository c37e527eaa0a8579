package yamljson

import (
	"bytes"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// scalar converts a value that begins on the current line, and goes on over the lines indented beyond parent.
func (p *printer) scalar(first []byte, parent int) bool {
	switch string(first) {
	case "{}", "[]":
		p.out = append(p.out, first...)
		p.next()
		return p.indent <= parent
	case "|", "|-":
		return p.literal(len(first) == 1, parent)
	}
	if first[0] == '|' || first[0] == '"' && bytes.IndexByte(first, '\\') >= 0 {
		return p.byLibrary(first, parent)
	}
	text := first
	start := *p
	for p.next(); p.indent > parent; p.next() {
		if last := text[len(text)-1]; last == ' ' || last == '\t' || p.text[0] == '\t' {
			return false
		}
		if len(text) == len(first) {
			text = slices.Clone(text)
		}
		text = append(text, strings.Repeat("\n", p.blanks)...)
		if p.blanks == 0 {
			text = append(text, ' ')
		}
		text = append(text, p.text...)
	}
	if unquoted, ok := unquote(text); ok {
		p.out = appendString(p.out, unquoted)
		return true
	}
	switch {
	case isLiteralJSON(text):
		p.out = append(p.out, text...)
	case plainText(text) && surelyString(text):
		p.out = appendString(p.out, text)
	default:
		*p = start
		return p.byLibrary(first, parent)
	}
	return true
}

// unquote takes single quotes, and double quotes with no escape in them.
func unquote(text []byte) ([]byte, bool) {
	if len(text) < 2 || text[0] != text[len(text)-1] {
		return nil, false
	}
	switch inner := text[1 : len(text)-1]; {
	case text[0] == '"':
		return inner, !bytes.ContainsAny(inner, `"\`)
	case text[0] == '\'' && bytes.Count(inner, []byte("'")) == 2*bytes.Count(inner, []byte("''")):
		return bytes.ReplaceAll(inner, []byte("''"), []byte("'")), true
	}
	return nil, false
}

func isLiteralJSON(text []byte) bool {
	switch string(text) {
	case "true", "false", "null", "0":
		return true
	}
	return len(text) < 16 && text[0] != '0' && !slices.ContainsFunc(text, func(c byte) bool { return c < '0' || c > '9' })
}

// plainText holds nothing that would end an unquoted scalar.
func plainText(text []byte) bool {
	for i, c := range text {
		last := i+1 == len(text)
		if c == '\t' || (c == ' ' && last) || (c == ':' && (last || text[i+1] <= ' ')) || (c == '#' && i > 0 && text[i-1] <= ' ') {
			return false
		}
	}
	return len(text) > 0
}

// surelyString is false of all that YAML 1.1 might read as another type, or as syntax.
func surelyString(text []byte) bool {
	switch c := text[0]; {
	case isLetter(c):
		return len(text) > 5 || !slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(string(text)))
	case c >= '1' && c <= '9' && bytes.ContainsAny(text, "acdf"):
		// A hash. A hexadecimal number would begin with 0x.
		return true
	case c >= '0' && c <= '9':
		// An address, a version, a UID or a quantity.
		return bytes.Count(text, []byte(".")) > 1 || (len(text) == 36 && text[8] == '-' && text[13] == '-') || bytes.ContainsAny(text, "/%imsh")
	case c == '-' && len(text) > 1 && isLetter(text[1]):
		// A short option.
		return true
	case c == '-':
		return len(text) > 3 && text[1] == '-' && text[2] != '-' && text[2] != ' '
	}
	return text[0] == '/' || text[0] == '$' || text[0] == '_'
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func (p *printer) literal(keepsNewline bool, parent int) bool {
	indent := indentOf(p.rest)
	if line, _ := cutLine(p.rest); indent <= parent || indent == len(line) || line[indent] == '\t' {
		return false
	}
	var text []byte
	for len(p.rest) > 0 {
		line, rest := cutLine(p.rest)
		if n := indentOf(line); n < indent && n < len(line) {
			break
		}
		if rest == nil {
			return false // no line break at the end
		}
		text = append(append(text, line[min(indent, len(line)):]...), '\n')
		p.rest = rest
	}
	text = bytes.TrimRight(text, "\n")
	if keepsNewline {
		text = append(text, '\n')
	}
	p.out = appendString(p.out, text)
	p.next()
	return p.indent <= parent
}

// byLibrary hands over one scalar, as the only value of a document.
func (p *printer) byLibrary(first []byte, parent int) bool {
	if bytes.ContainsAny(first[:1], "&*!?[{#%@` \t") || bytes.HasPrefix(first, []byte("- ")) || string(first) == "-" {
		return false
	}
	rest := p.rest
	for p.next(); p.indent > parent; {
		p.next()
	}
	end := len(rest) - len(p.rest)
	if p.indent >= 0 {
		end = len(rest) - len(p.here)
		for range p.blanks {
			end += bytes.IndexByte(rest[end:], '\n') + 1
		}
	}
	lineBreak := "\n"
	if rest == nil {
		lineBreak = ""
	}
	converted, err := yaml.YAMLToJSON(slices.Concat([]byte(strings.Repeat(" ", parent)+"v: "), first, []byte(lineBreak), rest[:end]))
	if err != nil {
		return false
	}
	p.out = append(p.out, converted[len(`{"v":`):len(converted)-1]...)
	return true
}

func appendString(out, text []byte) []byte {
	out = append(out, '"')
	start := 0
	for i, c := range text {
		var escaped byte
		switch c {
		case '"', '\\':
			escaped = c
		case '\n':
			escaped = 'n'
		case '\t':
			escaped = 't'
		default:
			continue
		}
		out = append(append(out, text[start:i]...), '\\', escaped)
		start = i + 1
	}
	return append(append(out, text[start:]...), '"')
}
