package process

import (
	"strings"
	"sync"
)

const logLimit = 256 << 10

// Log keeps the end of a program's output in memory.
type Log struct {
	mu   sync.Mutex
	text []byte
}

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, p...)
	if len(l.text) > 2*logLimit {
		l.text = append([]byte(nil), l.text[len(l.text)-logLimit:]...)
	}
	return len(p), nil
}

// Tail returns at most the last n lines.
func (l *Log) Tail(n int) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines := strings.SplitAfter(string(l.text), "\n")
	if lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines[max(0, len(lines)-n):], "")
}
