package messages

import (
	"regexp"
	"strings"
)

// These read the errors of Go's own HTTP client, as a probe records them.

var (
	failedLookup = regexp.MustCompile(`\blookup \S+?(?: on \S+)?: `)
	httpStatus   = regexp.MustCompile(`^\d{3}\b`)
)

// ResolverFailed says whether the runner's resolver gave no answer. That a name does not exist is an answer.
func ResolverFailed(failure string) bool {
	return failedLookup.MatchString(failure) && !strings.Contains(failure, "no such host")
}

// HostAnswered says whether a request that failed did reach the other end.
func HostAnswered(failure string) bool {
	refused := strings.Contains(failure, "connection refused") && !ResolverFailed(failure)
	return refused || httpStatus.MatchString(failure) || strings.Contains(failure, "x509:")
}
