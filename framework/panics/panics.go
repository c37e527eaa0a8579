// Package panics keeps a bug in one part from ending a run that has taken hours.
package panics

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Catch runs a function. If that panics, it returns a phrase that says so and where.
func Catch(run func()) (bug string) {
	defer func() {
		if value := recover(); value != nil {
			bug = fmt.Sprintf("panicked, which is a bug in upgradecheck: %v%s", value, origin())
		}
	}()
	run()
	return ""
}

// origin is the innermost line of our own.
func origin() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.Contains(frame.Function, "/upgradecheck/") {
			return fmt.Sprintf(" (%s:%d)", path.Base(frame.File), frame.Line)
		}
	}
	return ""
}
