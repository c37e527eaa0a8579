package upgrade

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

const (
	tailLines   = 30
	longestLine = 64 << 10
)

// commandLog redacts a command's output line by line, and remembers the end of it.
type commandLog struct {
	mu       sync.Mutex
	out      io.Writer
	partial  []byte
	redactor redact.LineRedactor
	tail     []string
}

// Write never fails: a full disk is no reason to break an upgrade off with SIGPIPE.
func (l *commandLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for part := range bytes.Lines(p) {
		l.partial = append(l.partial, part...)
		if bytes.HasSuffix(part, []byte("\n")) || len(l.partial) > longestLine {
			l.flush()
		}
	}
	return len(p), nil
}

func (l *commandLog) flush() {
	line, keep := l.redactor.Redact(strings.TrimRight(string(l.partial), "\r\n"))
	l.partial = l.partial[:0]
	if !keep {
		return
	}
	line = words.Plain(line)
	fmt.Fprintln(l.out, line)
	// A stack trace would push the error that it belongs to out of the tail.
	if messages.StackFrame(line) {
		return
	}
	l.tail = append(l.tail[max(0, len(l.tail)-tailLines+1):], words.Excerpt(line))
}

func (l *commandLog) finish() (tail string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.partial) > 0 {
		l.flush()
	}
	return strings.Join(l.tail, "\n")
}
