package fault

import (
	"strings"
	"testing"
	"time"
)

func TestFaultsAreReadAsWritten(t *testing.T) {
	selected := Spec{Kind: DeletePods, Trigger: Trigger{Phase: "drain"}, Selector: "a=b,c in (d,e)", Count: 2}
	for text, want := range map[string]Spec{
		"kill-cvo@request":                                    {Kind: KillCVO, Trigger: Trigger{Phase: "request"}},
		"cut-api@operator:dns, for=3s, target=all":            {Kind: CutAPI, Trigger: Trigger{Phase: "operator", Operator: "dns"}, For: 3 * time.Second, Target: "all"},
		"reboot-node@after:90s,mode=force":                    {Kind: RebootNode, Trigger: Trigger{Phase: "after", After: 90 * time.Second}, Mode: "forced"},
		"rollback@percent:100":                                {Kind: Rollback, Trigger: Trigger{Phase: "percent", Percent: 100}},
		`delete-pods@drain,"selector=a=b,c in (d,e)",count=2`: selected,
		`delete-pods@drain,selector="a=b,c in (d,e)",count=2`: selected,
	} {
		got, err := Parse(text)
		if again, _ := Parse(got.String()); err != nil || got != want || again != want {
			t.Errorf("%s gives %+v (%v), and is written %s", text, got, err, got)
		}
	}
}

func TestABadFaultSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                                        "is not a kind of fault",
		"kill@request":                            "the kinds are kill-cvo",
		"kill-cvo":                                "is not a trigger",
		"kill-cvo@request:1":                      "is not a trigger",
		"kill-cvo@operator:":                      "is not a trigger",
		"kill-cvo@operator:a;b":                   "is not the name of an object",
		"kill-cvo@percent:0":                      "from 1 to 100",
		"kill-cvo@percent:101":                    "from 1 to 100",
		"kill-cvo@after:10":                       "is not a duration",
		"kill-cvo@request,for=1s":                 `no key "for"; it takes mode`,
		"kill-cvo@request,mode=drop":              "not one of hard, graceful",
		"kill-cvo@request,mode":                   "needs a value",
		"kill-cvo@request,mode=hard,mode=hard":    "given twice",
		"cut-api@request":                         "needs for=DURATION",
		"cut-api@request,for=16m":                 "from 1s to 15m",
		"cut-api@request,for=1s,node=a":           "needs target=node",
		"block-drain@drain":                       "needs for=DURATION",
		"reboot-node@drain,node=a,role=worker":    "not both",
		"delete-pods@drain":                       "needs a scope",
		"delete-pods@drain,selector=a=b,c=d":      "needs quotes",
		`delete-pods@drain,"selector=a=b`:         "not closed",
		"delete-pods@drain,selector=a in":         "selector: ",
		"delete-pods@drain,namespace=a,count=101": "from 1 to 100",
		"rollback@request":                        "nothing to roll back",
		"random@request":                          "draws its own triggers",
		"random,kinds=random":                     "cannot draw itself",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
