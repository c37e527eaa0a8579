package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheQuickTestPassesOverNothingThatAPatternMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := strings.Fields(`password PASSWD passphrase db_pass pass x.pwd secret Token credential credentials signature dockerconfigjson dockercfg
		tls.key apiKey access-key account_key certificatekey private-key secret_key key-data keyData "auth name`)
	before := []string{"", "?", "&x-", `"`, "--"}
	between := []string{"", "", " ", "\t", "\n", `"`, `\"`, "'", `" `}
	after := []string{"=", ":", "= ", ": ", `="`, `: "`, `:\"`, ": '"}
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	matched := 0
	for range 5000 {
		text := pick(before) + pick(names) + pick(between) + pick(after) + "abcdefghijklmnopqrstuvwxyz"
		for _, p := range patterns {
			if !p.byName || !p.expression.MatchString(text) {
				continue
			}
			matched++
			if !assignsSecretName(strings.ToLower(text)) {
				t.Fatalf("%q is passed over, and matches %s", text, p.expression)
			}
		}
	}
	if matched < 1000 {
		t.Errorf("only %d matches were tried", matched)
	}
}
