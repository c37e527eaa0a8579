package redact

import (
	"regexp"
	"slices"
	"strings"
)

// The patterns of a name and its value are slow to search a long script with. So they are tried only where a secret's name is assigned.

// nameEnds are how a name that matches secretWords can end.
var nameEnds = []string{"password", "passwd", "passphrase", "pass", "pwd", "secret", "token", "credential", "credentials", "signature", "json", "dockercfg", "key", "data", "auth"}

// nameCharacters are all that a pattern can match up to the end of a name.
const nameCharacters = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.?&"-`

// assignment is a word that ends in a secret's name, and the colon or the equals sign after it.
type assignment struct{ word, sign int }

func assignments(text string) (found []assignment) {
	for i := range len(text) {
		if text[i] != ':' && text[i] != '=' {
			continue
		}
		name := strings.TrimRight(text[:i], " \t\n\f\r\"'\\")
		endsIn := func(end string) bool { return strings.EqualFold(name[max(0, len(name)-len(end)):], end) }
		if slices.ContainsFunc(nameEnds, endsIn) {
			found = append(found, assignment{word: len(strings.TrimRight(name, nameCharacters)), sign: i})
		}
	}
	return found
}

// withinFirstWord lets a match begin only in the word that a text begins with.
const withinFirstWord = `\A[` + nameCharacters + `]*?`

func atAssignment(expression string) *regexp.Regexp {
	return regexp.MustCompile(withinFirstWord + expression)
}

// matchesAtAssignments has the groups that FindAllStringSubmatchIndex would give for the plain expression.
func matchesAtAssignments(expression *regexp.Regexp, text string) (matches [][]int) {
	done := 0
	for _, a := range assignments(text) {
		if a.sign < done {
			continue
		}
		from := max(a.word, done)
		match := expression.FindStringSubmatchIndex(text[from:])
		if match == nil {
			continue
		}
		for i := range match {
			if match[i] >= 0 {
				match[i] += from
			}
		}
		matches = append(matches, match)
		done = match[1]
	}
	return matches
}
