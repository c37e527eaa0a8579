package messages

import (
	"slices"
	"strings"
	"unicode"
)

// Names splits a message into the words that could be names of objects.
func Names(message string) []string {
	withoutFullStops := strings.ReplaceAll(message+" ", ". ", " ")
	return strings.FieldsFunc(withoutFullStops, func(r rune) bool { return !inName(r) })
}

func inName(r rune) bool {
	alphanumeric := r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	return alphanumeric || r == '-' || r == '.'
}

// Mentions says whether a message holds a name as a whole word.
func Mentions(message, name string) bool { return slices.Contains(Names(message), name) }
