// Package messages has all the parsing of what other programs say: their conditions, events, logs and output.
// It is used only where no field carries the fact. Its tests hold real lines, by release.
package messages

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// kubeadmFooter ends the output of every kubeadm that fails.
	kubeadmFooter = "To see the stack trace of this error"
	// trailer is how many lines a script may print after the step that failed.
	trailer = 6
	// mostChecks caps the failed preflight checks that are quoted.
	mostChecks = 3
)

var (
	errorStart     = regexp.MustCompile(`^(?i:error|fatal)\b|^E: |^\[[\w/-]+\] FATAL`)
	preflightError = regexp.MustCompile(`^\[ERROR [^\]]+\]`)
	stackFrame     = regexp.MustCompile(`^(?:\w+\.\w+/[\w./-]+\.[\w.(*)]+|(?:runtime|main)\.\w+|\S+\.(?:go|s):\d+)$`)
)

// CommandError is the line of a failed command's output that says why it failed. It is "" only if there is no output.
func CommandError(output string) string {
	lines := nonEmpty(output)
	footer := lastIndex(lines, func(line string) bool { return strings.HasPrefix(line, kubeadmFooter) })
	if footer > 0 && len(lines)-footer <= trailer {
		return kubeadmError(lines[:footer])
	}
	if failedChecks(lines[max(0, len(lines)-trailer):]) != "" {
		return kubeadmError(lines)
	}
	stated := lastIndex(lines, isError)
	if stated >= 0 && len(lines)-stated <= trailer {
		return withDetails(lines[stated:])
	}
	return LastLine(output)
}

// LastLine is the last one that says anything.
func LastLine(output string) string {
	lines := nonEmpty(output)
	last := lastIndex(lines, func(line string) bool { return !strings.HasPrefix(line, kubeadmFooter) })
	if last < 0 {
		return ""
	}
	return lines[last]
}

// StackFrame says whether a line is part of the stack trace that kubeadm prints with --v=5.
func StackFrame(line string) bool { return stackFrame.MatchString(strings.TrimSpace(line)) }

// isError leaves out the refusals that kubectl drain retries by itself.
func isError(line string) bool {
	return errorStart.MatchString(line) && !strings.Contains(line, "will retry after")
}

// kubeadmError reads the lines above kubeadm's footer. Its failed preflight checks say more than its error does.
func kubeadmError(lines []string) string {
	earlierRun := lastIndex(lines, func(line string) bool { return strings.HasPrefix(line, kubeadmFooter) })
	lines = lines[earlierRun+1:]
	if checks := failedChecks(lines); checks != "" {
		return checks
	}
	if stated := lastIndex(lines, isError); stated >= 0 {
		return withDetails(lines[stated:])
	}
	return LastLine(strings.Join(lines, "\n"))
}

func failedChecks(lines []string) string {
	var checks []string
	for _, line := range lines {
		if preflightError.MatchString(line) && len(checks) < mostChecks {
			checks = append(checks, line)
		}
	}
	return strings.Join(checks, "; ")
}

// withDetails joins an error that ends in a colon to the list under it.
func withDetails(lines []string) string {
	text := lines[0]
	if !strings.HasSuffix(text, ":") {
		return text
	}
	for _, line := range lines[1:] {
		if !strings.HasPrefix(line, "- ") {
			break
		}
		text += " " + strings.TrimPrefix(line, "- ")
	}
	return text
}

func nonEmpty(output string) (lines []string) {
	for line := range strings.Lines(output) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return lines
}

func lastIndex(lines []string, matches func(string) bool) int {
	for i, line := range slices.Backward(lines) {
		if matches(line) {
			return i
		}
	}
	return -1
}
