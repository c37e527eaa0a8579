package operator

import (
	"context"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// Roller is the Extension of an operator that replaces real processes.
type Roller struct {
	// Roll moves the processes to a release, and may take long.
	Roll func(context.Context, payload.Release) error
	// Reached is the release that the processes are on.
	Reached payload.Release

	target  payload.Release
	result  chan error
	problem *Problem
}

// Sync starts a roll when one is needed, and collects its result.
func (r *Roller) Sync(ctx context.Context, release payload.Release) (bool, *Problem) {
	select {
	case err := <-r.result:
		r.result = nil
		r.problem = nil
		if err != nil {
			r.problem = &Problem{"NodeInstaller_InstallerPodFailed", err.Error()}
		} else {
			r.Reached = r.target
		}
	default:
	}
	if r.result == nil && r.Reached != release {
		result := make(chan error, 1)
		r.target = release
		r.result = result
		go func() { result <- r.Roll(ctx, release) }()
	}
	return r.result == nil, r.problem
}
