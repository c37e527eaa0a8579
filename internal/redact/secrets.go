// Package redact masks credentials in text, before it reaches a recording, a report or the terminal.
package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/internal/words"
)

const mask = "[redacted]"

// shortestSecret keeps a value such as "true" or "admin" from being masked wherever it stands.
const shortestSecret = 6

// Secrets are values that are known to be credentials, and are masked wherever they stand. They must never be recorded.
type Secrets []string

// Text masks what looks like a credential in free text. A secret with no telling name or shape gets through.
func Text(text string) string { return Secrets(nil).Redact(text) }

// Redact masks the known values, and then what looks like a credential. Colours go first, since one may stand between a key and its value.
func (s Secrets) Redact(text string) string {
	text = words.StripEscapes(text)
	for _, value := range s {
		text = strings.ReplaceAll(text, value, mask)
	}
	masked, _ := maskPatterns(text)
	return masked
}

// With adds values. The longest come first, so that one which holds another is masked whole.
func (s Secrets) With(values ...string) Secrets {
	for _, value := range values {
		// Output is masked line by line.
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(line)
			if len(line) >= shortestSecret && line != mask && !slices.Contains(s, line) {
				s = append(slices.Clip(s), line)
				slices.SortStableFunc(s, func(a, b string) int { return len(b) - len(a) })
			}
		}
	}
	return s
}

// SecretsOfCommand gives those in a command's own line and in its environment.
func SecretsOfCommand(line string, environment []string) (secrets Secrets) {
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		secrets = secrets.withVariable(name, value)
	}
	return secrets.withFound(line, shortestSecret)
}

var (
	secretVariable = regexp.MustCompile(`pass(?:word|wd|phrase)|secret|token|credential|apikey|(?:^|[_.-])(?:pass|key|auth|dsn|pat)(?:$|[_.-])|[_.-]pwd$`)
	// aboutSecret variables say where a secret is, or how it is used.
	aboutSecret = regexp.MustCompile(`[_.-](?:file|path|dir|sock|name|namespace|url|type|mode|method|enabled|ttl)$`)
)

func (s Secrets) withVariable(name, value string) Secrets {
	if len(value) < shortestSecret {
		return s
	}
	name = strings.ToLower(name)
	if secretVariable.MatchString(name) && !aboutSecret.MatchString(name) && !isPath(value) {
		return s.With(value)
	}
	// A proxy's address may hold a password.
	return s.withFound(value, shortestSecret)
}

// generatedLength tells a credential from a word that only stands where one could, such as a Secret's name.
const generatedLength = 24

// objectName is words with dashes or slashes between them.
var objectName = regexp.MustCompile(`^[a-z]+(?:[./-][a-z0-9]{1,16})+$`)

// withFound adds the values that the patterns find in a text.
func (s Secrets) withFound(text string, shortest int) Secrets {
	_, values := maskPatterns(text)
	for _, value := range values {
		// A shell variable's name is not its value.
		variable := strings.HasPrefix(value, "$")
		named := shortest == generatedLength && objectName.MatchString(value)
		if len(value) >= shortest && !variable && !named {
			s = s.With(value)
		}
	}
	return s
}

// mostRemembered bounds what output of any length can add to the known values.
const mostRemembered = 1000

// LineRedactor masks a program's output one line at a time. It remembers what a line says of the next, and the secrets that it has seen.
type LineRedactor struct {
	Secrets Secrets

	inPrivateKey bool
	previous     string
}

// Redact returns false for a line that is to be left out.
func (r *LineRedactor) Redact(line string) (string, bool) {
	line = words.StripEscapes(line)
	skip := r.inPrivateKey
	if strings.Contains(line, "PRIVATE KEY-----") {
		r.inPrivateKey = !strings.Contains(line, "-----END")
	}
	if skip {
		return "", false
	}
	if len(r.Secrets) < mostRemembered && !r.inPrivateKey {
		// kubeadm prints its certificate key on the line after the label.
		r.Secrets = r.Secrets.withFound(r.previous+"\n"+line, generatedLength)
	}
	r.previous = ""
	if strings.HasSuffix(strings.TrimSpace(line), "key:") {
		r.previous = line
	}
	return r.Secrets.Redact(line), true
}
