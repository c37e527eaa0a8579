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
	for _, prefix := range []string{"Error: ", "flag provided but not defined", "unknown flag"} {
		if bytes.HasPrefix(line, []byte(prefix)) {
			return true
		}
	}
	return bytes.Contains(line, []byte(`"command failed" err=`)) || bytes.Contains(line, []byte(`"level":"fatal"`))
}

// Fatal says whether a line of a container's log is the one that it ended with.
func Fatal(line string) bool { return crash.MatchString(line) || Refusal([]byte(line)) }
