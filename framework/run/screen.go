package run

import (
	"fmt"
	"io"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/report"
)

// Terminal describes a progress stream that is one.
type Terminal struct {
	Palette report.Palette
	// Rows is asked each time, since a window can be resized.
	Rows func() int
}

// screen keeps a live view under the lines that scroll by.
type screen struct {
	Terminal
	out   io.Writer
	shown int
}

func (s *screen) erase() string {
	if s.shown == 0 {
		return ""
	}
	up := s.shown
	s.shown = 0
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", up)
}

// Write takes whole lines, and leaves it to the next show to put the view back.
func (s *screen) Write(lines []byte) (int, error) {
	_, err := io.WriteString(s.out, s.erase()+string(lines))
	return len(lines), err
}

// show replaces the view. Wrapping is off meanwhile, so that a line is one row however wide it is.
func (s *screen) show(lines []string) {
	text := s.erase()
	lines = lines[:min(len(lines), max(s.Rows()-2, 0))]
	if len(lines) > 0 {
		text = text + "\x1b[?7l\n" + strings.Join(lines, "\n") + "\n\x1b[?7h"
		s.shown = len(lines) + 1
	}
	fmt.Fprint(s.out, text)
}
