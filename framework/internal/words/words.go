// Package words turns figures and cluster text into parts of sentences.
package words

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
)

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
	runes := []rune(strings.Join(strings.Fields(Plain(text)), " "))
	if len(runes) > excerptLimit {
		return string(runes[:excerptLimit/2]) + " … " + string(runes[len(runes)-excerptLimit/2:])
	}
	return string(runes)
}

var escapeSequence = regexp.MustCompile(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)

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
	}, escapeSequence.ReplaceAllString(text, ""))
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./][\w@%+=:,./-]*$`)

// Command fills the %s of a command line with arguments, each quoted as one shell word.
func Command(format string, args ...string) string {
	quoted := make([]any, len(args))
	for i, arg := range args {
		if !shellSafe.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(Excerpt(arg), "'", `'\''`) + "'"
		}
		quoted[i] = arg
	}
	return fmt.Sprintf(format, quoted...)
}
