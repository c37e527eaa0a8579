package messages

import (
	"bytes"
	"regexp"
)

// crash is a Go panic or a klog fatal line, which a stack trace follows.
var crash = regexp.MustCompile(`^(?:panic: |fatal error: |F\d{4} )`)

// Refusal says whether a line is the one with which a Kubernetes server or etcd refuses to start. Hundreds of lines
// of usage text may follow it. It is asked of every line of a dump's logs, so it uses no regular expression.
func Refusal(line []byte) bool {
	line = line[stampLength(line):]
	for _, prefix := range []string{"Error: ", "flag provided but not defined", "unknown flag"} {
		if bytes.HasPrefix(line, []byte(prefix)) {
			return true
		}
	}
	return bytes.Contains(line, []byte(`"command failed" err=`)) || bytes.Contains(line, []byte(`"level":"fatal"`))
}

// Fatal says whether a line of a container's log is the one that it ended with.
func Fatal(line string) bool { return crash.MatchString(WithoutStamp(line)) || Refusal([]byte(line)) }

var (
	failure = regexp.MustCompile(`(?i)^E\d{4} |level=(?:error|fatal)|"level":"(?:error|fatal)"|\b(?:error|fatal|failed|invalid|denied|cannot|unable)\b`)
	hint    = regexp.MustCompile(`^\s|^(?:Try|Run|Use|See) |^[Uu]sage\b|^goroutine `)
)

// Failure says whether a line of a container's log tells of one, and is no usage text.
func Failure(line string) bool {
	line = WithoutStamp(line)
	return failure.MatchString(line) && !hint.MatchString(line)
}

// WithoutStamp takes off the time that a collector has put before a line.
func WithoutStamp(line string) string { return line[stampLength(line):] }

func stampLength[Text string | []byte](line Text) int {
	const shortest = len("2006-01-02T15:04:05Z")
	if len(line) <= shortest || line[4] != '-' || line[10] != 'T' {
		return 0
	}
	for i := shortest; i < len(line); i++ {
		if line[i] == ' ' {
			return i + 1
		}
	}
	return 0
}
