package custom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/upgrade"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

const (
	defaultTimeout = 5 * time.Minute
	// commandPause lies between two runs of a command that has to hold always.
	commandPause = 10 * time.Second
)

// command is a check that holds when a shell command exits with 0.
type command struct {
	cluster *cluster.Cluster
	line    string
	timeout time.Duration
}

var plainPath = regexp.MustCompile(`^\s*(\.{0,2}/[\w./-]+)(?:\s|$)`)

func newCommand(ctx context.Context, c *cluster.Cluster, own config.Check) (*command, error) {
	// With -n the shell only reads the line.
	if said, err := exec.CommandContext(ctx, "sh", "-n", "-c", own.Run).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("run: %s", cmp.Or(words.Excerpt(string(said)), err.Error()))
	}
	if program := plainPath.FindStringSubmatch(own.Run); program != nil {
		if _, err := exec.LookPath(program[1]); err != nil {
			return nil, fmt.Errorf("run: %w", err)
		}
	}
	return &command{cluster: c, line: own.Run, timeout: cmp.Or(own.Timeout.Duration, defaultTimeout)}, nil
}

func (c *command) once(ctx context.Context) recording.Outcome {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	tail, err := upgrade.RunScript(ctx, c.cluster, c.line)
	switch {
	case err == nil:
		return recording.Outcome{}
	case ctx.Err() != nil:
		return recording.Outcome{Why: "the command did not end in " + words.Duration(c.timeout), Output: tail}
	case !errors.As(err, new(*exec.ExitError)):
		return unknown(err)
	}
	why := "the command ended with " + err.Error()
	if said := cmp.Or(messages.CommandError(tail), messages.LastLine(tail)); said != "" {
		why += ": " + said
	}
	return recording.Outcome{Why: why, Output: tail}
}

func (c *command) follow(ctx context.Context, now func() time.Time, report func(recording.Outcome)) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		outcome := c.once(ctx)
		outcome.At = now()
		if ctx.Err() == nil {
			report(outcome)
		}
	}, commandPause)
}
