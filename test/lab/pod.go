package lab

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/cvo"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/operator"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/scenario"
)

// operatorSettings are passed to the pod of a real cluster that plays all its operators.
type operatorSettings struct {
	Scenarios []string
	Seed      uint64
	Shape     payload.Shape
	Real      *kube.Real
}

// RunPod is the body of each process that the lab starts for a stand-in. Its arguments are a part to play, and that part's settings.
func RunPod(ctx context.Context, args []string) error {
	var cvoSettings cvo.Settings
	var settings operatorSettings
	padded := slices.Concat(args, []string{"", ""})
	switch part, text := padded[0], padded[1]; {
	case part == "exit":
	case part == "idle":
		<-ctx.Done()
	case part == "cvo" && json.Unmarshal([]byte(text), &cvoSettings) == nil:
		return cvo.Run(ctx, cvoSettings)
	case part == "operators" && json.Unmarshal([]byte(text), &settings) == nil:
		return runOperators(ctx, settings)
	default:
		return errors.New("the lab starts this command itself")
	}
	return nil
}

func runOperators(ctx context.Context, settings operatorSettings) error {
	plan, planErr := scenario.Arrange(settings.Scenarios, settings.Seed, defaultWorkers)
	clients, err := kube.Connect("")
	if err := errors.Join(planErr, err); err != nil {
		return err
	}
	plan.Shape = settings.Shape
	clients.Real = settings.Real
	cluster, err := kube.Watch(ctx, clients)
	if err != nil {
		return err
	}
	startOperators(ctx, cluster, plan, map[string]operator.Extension{}, nil, func(string, string) io.Writer { return os.Stderr })
	<-ctx.Done()
	return nil
}
