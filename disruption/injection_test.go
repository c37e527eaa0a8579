package disruption

import (
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/fault"
)

func TestEveryKindOfFaultCanBeInjected(t *testing.T) {
	for _, kind := range fault.All() {
		if methods[kind] == nil && kind != fault.Random {
			t.Errorf("no file here injects %s", kind.Name)
		}
	}
}
