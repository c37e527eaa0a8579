package yamljson

import (
	"bytes"
	"unicode/utf8"
)

// printer reads block YAML line by line. It gives up, for the library to take over, at anything that kubectl would not print.
type printer struct {
	// text is the current line after its indent, which is -1 at the end. blanks counts the empty lines before it.
	text           []byte
	indent, blanks int
	// rest begins with the next line, and here with the current one's blanks.
	rest, here []byte
	out        []byte
	depth      int
}

func convertPrinted(document []byte) ([]byte, bool) {
	if !ordinary(document) {
		return nil, false
	}
	p := printer{rest: document, out: make([]byte, 0, len(document))}
	p.next()
	if _, _, isKey := splitKey(p.text); p.indent != 0 || !isKey || !p.mapping(0) || p.indent >= 0 {
		return nil, false
	}
	return p.out, true
}

// ordinary text has no character that YAML forbids or takes for a line break.
func ordinary(text []byte) bool {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(text[i:])
			if r < 0xA0 || r == 0x2028 || r == 0x2029 || r == 0xFEFF || size == 1 || r == 0xFFFE || r == 0xFFFF {
				return false
			}
			i += size - 1
		case c == 0x7F || (c < ' ' && c != '\n' && c != '\t'):
			return false
		}
	}
	return true
}

func indentOf(line []byte) (n int) {
	for n < len(line) && line[n] == ' ' {
		n++
	}
	return n
}

func cutLine(text []byte) (line, rest []byte) {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return text[:i], text[i+1:]
	}
	return text, nil
}

func (p *printer) next() {
	for p.here, p.blanks = p.rest, 0; len(p.rest) > 0; p.blanks++ {
		var line []byte
		line, p.rest = cutLine(p.rest)
		p.indent = indentOf(line)
		if p.indent < len(line) {
			p.text = line[p.indent:]
			return
		}
	}
	p.text = nil
	p.indent = -1
}

func (p *printer) atItem() bool { return len(p.text) > 2 && p.text[0] == '-' && p.text[1] == ' ' }

// splitKey takes only keys with no quotes.
func splitKey(text []byte) (key, value []byte, ok bool) {
	if len(text) == 0 || text[0] == '\'' || text[0] == '"' || text[0] == '{' || text[0] == '[' {
		return nil, nil, false
	}
	for i, c := range text {
		if c == ':' && (i+1 == len(text) || text[i+1] == ' ') {
			return text[:i], text[min(i+2, len(text)):], true
		}
	}
	return nil, nil, false
}

const longestKey = 1000

func (p *printer) mapping(indent int) bool {
	p.depth++
	if p.depth > MaxDepth/2 {
		return false
	}
	p.out = append(p.out, '{')
	for first := true; p.indent == indent; first = false {
		key, value, ok := splitKey(p.text)
		if !ok || len(key) > longestKey || !plainText(key) || (!surelyString(key) && string(key) != ".") {
			return false
		}
		if !first {
			p.out = append(p.out, ',')
		}
		p.out = append(appendString(p.out, key), ':')
		if len(value) > 0 {
			ok = p.scalar(value, indent)
		} else {
			ok = p.nested(indent)
		}
		if !ok {
			return false
		}
	}
	p.out = append(p.out, '}')
	p.depth--
	return p.indent < indent
}

// nested is the value of a key with nothing after it.
func (p *printer) nested(parent int) bool {
	switch p.next(); {
	case p.indent >= parent && p.atItem():
		return p.sequence(p.indent)
	case p.indent > parent:
		return p.mapping(p.indent)
	}
	p.out = append(p.out, "null"...)
	return true
}

func (p *printer) sequence(indent int) bool {
	p.out = append(p.out, '[')
	for first := true; p.indent == indent && p.atItem(); first = false {
		if !first {
			p.out = append(p.out, ',')
		}
		p.text = p.text[2:]
		p.indent = indent + 2
		if _, _, isKey := splitKey(p.text); isKey && !p.mapping(p.indent) || !isKey && !p.scalar(p.text, indent) {
			return false
		}
	}
	p.out = append(p.out, ']')
	return p.indent <= indent
}
