package main

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
)

// terminalOf is nil for a stream that is not a terminal, or is one that cannot move its cursor.
func terminalOf(w io.Writer) *run.Terminal {
	file := fileOf(w)
	if file == nil || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return &run.Terminal{Palette: os.Getenv("NO_COLOR") == "", Rows: func() int {
		if _, rows, err := term.GetSize(int(file.Fd())); err == nil && rows > 0 {
			return rows
		}
		return 24
	}}
}

func paletteOf(w io.Writer) report.Palette {
	terminal := terminalOf(w)
	return terminal != nil && terminal.Palette
}
