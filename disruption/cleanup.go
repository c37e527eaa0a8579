package disruption

import (
	"context"
	"sync"

	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
)

// Leftover is what became of one earlier run's things.
type Leftover struct {
	Run string `json:"run"`
	// Result is removed, alive, abandoned (in a dry run) or failed.
	Result string `json:"result"`
	Error  string `json:"error,omitempty"`
}

// Cleanup undoes the faults of every run that has died, and removes what it created.
// The image, if not empty, is that of the pods that do so on nodes.
func Cleanup(ctx context.Context, c *cluster.Cluster, image string, dryRun bool) ([]Leftover, error) {
	found, err := workspace.Find(ctx, c.Kubernetes, image)
	if err != nil {
		return nil, err
	}
	leftovers := make([]Leftover, len(found))
	var running sync.WaitGroup
	for i, w := range found {
		running.Go(func() {
			result, err := clean(ctx, w, dryRun)
			leftovers[i] = (Leftover{Run: w.Run, Result: result})
			if err != nil {
				leftovers[i].Result = "failed"
				leftovers[i].Error = err.Error()
			}
		})
	}
	running.Wait()
	return leftovers, ctx.Err()
}

func clean(ctx context.Context, w *workspace.Workspace, dryRun bool) (string, error) {
	if alive, err := w.Alive(ctx); alive || err != nil {
		return "alive", err
	}
	if dryRun {
		return "abandoned", nil
	}
	if err := w.Remove(ctx, undoTimeout); err != nil {
		return "", err
	}
	return "removed", w.AwaitGone(ctx, undoTimeout)
}
