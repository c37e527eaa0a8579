package fault_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/fault"
)

func plan(t *testing.T, text string, options fault.DrawOptions) []fault.Spec {
	t.Helper()
	spec, err := fault.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	options.Longest = config.Default().Budgets.Allowances.Reconnect.Duration
	drawn, err := fault.Plan([]fault.Spec{spec}, options)
	if err != nil {
		t.Fatal(err)
	}
	return drawn
}

func TestARandomPlanIsReplayableAndDrawsOnlyWhatIsAllowed(t *testing.T) {
	for text, want := range map[string][]string{
		"random,count=4": {"block-drain", "cut-api", "delete-pods", "kill-cvo"},
		`random,count=4,"kinds=rollback,reboot-node"`: {"reboot-node", "rollback"},
	} {
		var drawn []string
		for seed := range uint64(200) {
			c := config.Default()
			c.Faults = plan(t, text, fault.DrawOptions{Seed: seed})
			recorded, err := config.Default().With("the recording", c.Effective())
			if len(c.Faults) != 4 || err != nil || !slices.Equal(recorded.Faults, c.Faults) {
				t.Fatalf("seed %d draws %v, which is read back as %v (%v)", seed, c.Faults, recorded.Faults, err)
			}
			for _, spec := range c.Faults {
				drawn = append(drawn, spec.Kind.Name)
			}
		}
		slices.Sort(drawn)
		if !slices.Equal(slices.Compact(drawn), want) {
			t.Errorf("%s does not draw exactly %v", text, want)
		}
	}
}

// People keep a seed to play a failure again.
func TestASeedDrawsWhatTheFirstReleaseDrew(t *testing.T) {
	for _, c := range []struct {
		text    string
		options fault.DrawOptions
		want    string
	}{
		{`random,count=5`, fault.DrawOptions{Seed: 7},
			"[delete-pods@percent:66,operator=dns,count=2 block-drain@drain,for=1m9s block-drain@drain,for=1m5s cut-api@percent:35,for=54s,target=all,mode=drop delete-pods@operator:dns,operator=dns,count=2]"},
		{`random,count=5`, fault.DrawOptions{Seed: 8, Plain: true},
			"[delete-pods@drain,namespace=kube-system,count=1 block-drain@drain,for=1m7s cut-api@drain,for=1m29s,target=all,mode=drop cut-api@accepted,for=1m13s,target=all,mode=drop cut-api@request,for=1m27s,target=all,mode=drop]"},
		{`random,count=4,"kinds=rollback,reboot-node"`, fault.DrawOptions{Seed: 3},
			"[reboot-node@percent:52,mode=graceful reboot-node@percent:67,mode=forced rollback@accepted reboot-node@percent:17,mode=graceful]"},
	} {
		if got := fmt.Sprint(plan(t, c.text, c.options)); got != c.want {
			t.Errorf("%s with %+v draws\n%s, want\n%s", c.text, c.options, got, c.want)
		}
	}
}

func TestAFaultsVictimsDependNeitherOnItsPlaceNorOnItsLength(t *testing.T) {
	identityOfLast := func(texts ...string) uint64 {
		var specs []fault.Spec
		for _, text := range texts {
			spec, err := fault.Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			specs = append(specs, spec)
		}
		return fault.Identity(specs, len(specs)-1)
	}
	const cut = "cut-api@drain,for=8s,target=node"
	alone := identityOfLast(cut)
	if identityOfLast("kill-cvo@request", cut) != alone || identityOfLast("cut-api@drain,for=2s,target=node") != alone {
		t.Error("cutting a plan down changes a fault's victims")
	}
	if identityOfLast(cut, cut) == alone || identityOfLast("cut-api@accepted,for=8s,target=node") == alone {
		t.Error("two faults of a plan have to have the same victims")
	}
}
