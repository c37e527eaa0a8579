// Package words turns figures and cluster text into parts of sentences.
package words

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Seconds is Duration for a figure of a report.
func Seconds(s float64) string { return Duration(time.Duration(s * float64(time.Second))) }

// Duration is short and keeps about three figures: 0.4s, 12.3s, 2m21s, 1h05m.
func Duration(d time.Duration) string {
	switch rounded := d.Round(time.Second); {
	case d.Round(100*time.Millisecond) < time.Minute:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", d.Seconds()), ".0") + "s"
	case rounded%time.Minute == 0 && rounded < time.Hour:
		return fmt.Sprintf("%dm", rounded/time.Minute)
	case rounded < time.Hour:
		return fmt.Sprintf("%dm%02ds", rounded/time.Minute, rounded%time.Minute/time.Second)
	default:
		return fmt.Sprintf("%dh%02dm", rounded/time.Hour, rounded%time.Hour/time.Minute)
	}
}

// Clock is a time of day in UTC.
func Clock(t time.Time) string { return t.UTC().Format("15:04:05Z") }

// Count gives "1 pod" or "2 pods".
func Count[N ~int | ~int32](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

const listLimit = 5

// List gives "a, b and c", and counts those past the first few.
func List(items []string) string {
	switch {
	case len(items) == 0:
		return ""
	case len(items) == 1:
		return items[0]
	case len(items) > listLimit:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:listLimit], ", "), len(items)-listLimit)
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

const excerptLimit = 400

// Excerpt puts cluster text on one line, and cuts the middle out of a long one.
func Excerpt(text string) string {
	runes := []rune(strings.Join(strings.Fields(Inert(text)), " "))
	if len(runes) > excerptLimit {
		return string(runes[:excerptLimit/2]) + " … " + string(runes[len(runes)-excerptLimit/2:])
	}
	return string(runes)
}

// Escape begins each of a terminal's escape sequences.
const Escape = '\x1b'

// StripEscapes goes line by line, so that a sequence with no end takes no more than its own line with it.
func StripEscapes(text string) string {
	if !strings.ContainsRune(text, Escape) {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.ContainsRune(line, Escape) {
			lines[i] = ansi.Strip(line)
		}
	}
	return strings.Join(lines, "\n")
}

// Inert keeps text that is not ours from reading as a cause to a search.
func Inert(text string) string { return strings.ReplaceAll(Plain(text), "cause=", "cause =") }

// Plain makes text safe for a terminal and legal in XML. It keeps newlines and tabs.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return -1
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF:
			return unicode.ReplacementChar
		}
		return r
	}, StripEscapes(text))
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./][\w@%+=:,./-]*$`)

// Command fills the %s of a command line with arguments, each quoted as one shell word.
// Quotes do not keep a program from taking an argument for an option, and no object's name begins with a dash.
func Command(format string, args ...string) string {
	quoted := make([]any, len(args))
	for i, arg := range args {
		if strings.HasPrefix(Excerpt(arg), "-") {
			arg = "INVALID-NAME"
		}
		if !shellSafe.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(strings.ReplaceAll(Inert(arg), "\n", " "), "'", `'\''`) + "'"
		}
		quoted[i] = arg
	}
	return fmt.Sprintf(format, quoted...)
}
