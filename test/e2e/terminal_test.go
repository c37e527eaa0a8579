//go:build e2e

package e2e

import (
	"fmt"
	"io"

	"github.com/creack/pty"
)

// answering runs with a terminal as its input.
func (p *process) answering(answer string) *process {
	p.t.Helper()
	terminal, tty, err := pty.Open()
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _, _ = terminal.Close(), tty.Close() })
	p.cmd.Stdin = tty
	p.start().says("Upgrade this cluster?")
	fmt.Fprintln(terminal, answer)
	return p
}

// onTerminal runs with a terminal as its standard error.
func (p *process) onTerminal(env string) *process {
	p.t.Helper()
	terminal, tty, err := pty.Open()
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _, _ = terminal.Close(), tty.Close() })
	p.cmd.Stderr, p.cmd.Env = tty, append(p.cmd.Env, "TERM=xterm", env)
	go func() { _, _ = io.Copy(&p.stderr, terminal) }()
	return p.start()
}
