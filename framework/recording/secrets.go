package recording

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const mask = "[redacted]"

const secretWords = `(?:password|passwd|passphrase|pwd|secret|token|credentials?|signature|(?:api|access|account|certificate|private|secret)[_-]?key|key[_-]?data)`

var secretPatterns = []struct {
	// hints are words, one of which it needs. The patterns are slow, and most text has none.
	hints   []string
	pattern *regexp.Regexp
	keep    string
}{
	{[]string{"private key"}, regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`), mask},
	{[]string{"://"}, regexp.MustCompile(`(://)[^/\s@"]+@`), "${1}" + mask + "@"},
	{[]string{"authorization", "bearer "}, regexp.MustCompile(`(?i)(authorization\\?"?\s*[:=]\s*\[?\\?"?(?:\w+ )?|\bbearer )[\w.~+/=-]{8,}`), "${1}" + mask},
	{[]string{"eyj", "sha256~", "akia", "asia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, regexp.MustCompile(`\beyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*|sha256~[\w-]{20,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bgh[pousr]_\w{20,}`), mask},
	// A quoted value, as in JSON, and a value after "=".
	{nameHints, regexp.MustCompile(`(?i)((?:` + secretWords + `|"auth)\\?["']?\s*[:=]\s*\\?["'])[^"'\\]+`), "${1}" + mask},
	{nameHints, regexp.MustCompile(`(?i)(` + secretWords + `\s?=\s?|--[\w-]*(?:password|token|secret|certificate-key) )[^\s"'&\\]+`), "${1}" + mask},
	// After a colon, prose such as "cannot read token: no such file" must survive,
	// so only a password, or a value that looks generated, is taken.
	{nameHints, regexp.MustCompile(`(?i)((?:password|passwd|passphrase):\s*)[^\s"'\\]+`), "${1}" + mask},
	{nameHints, regexp.MustCompile(`(?i)(` + secretWords + `:\s*)[\w.~+/-]{16,}=*`), "${1}" + mask},
}

var nameHints = []string{"pass", "pwd", "secret", "token", "credential", "signature", "key", "auth"}

func holdsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// RedactText masks what looks like a credential in free text. It is best
// effort: a secret with no telling name or shape gets through.
func RedactText(text string) string {
	lower := strings.ToLower(text)
	for _, secret := range secretPatterns {
		if holdsAny(lower, secret.hints) {
			text = secret.pattern.ReplaceAllString(text, secret.keep)
		}
	}
	return text
}

// RedactOutput masks a pod's own output. Beyond RedactText, it takes out the
// values of those of the pod's variables whose names suggest a credential.
func RedactOutput(text string, spec corev1.PodSpec) string {
	if text == "" {
		return text
	}
	for _, container := range SecretVariables(spec).Containers {
		for _, variable := range container.Env {
			text = strings.ReplaceAll(text, variable.Value, mask)
		}
	}
	return RedactText(text)
}

// SecretVariables is all of a spec that RedactOutput needs. It must never be recorded.
func SecretVariables(spec corev1.PodSpec) (kept corev1.PodSpec) {
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, variable := range container.Env {
			if name := strings.ToLower(variable.Name); len(variable.Value) >= 6 && (holdsAny(name, nameHints) || strings.Contains(name, "dsn")) {
				kept.Containers = append(kept.Containers, corev1.Container{Env: []corev1.EnvVar{variable}})
			}
		}
	}
	return kept
}
