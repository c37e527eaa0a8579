package redact

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestAssignmentsHoldAllThatASearchOfTheWholeTextFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := strings.Fields(`password PASSWD passphrase db_pass pass x.pwd secret Token credential credentials signature dockerconfigjson dockercfg
		tls.key apiKey access-key account_key certificatekey private-key secret_key key-data keyData "auth name`)
	before := []string{"", "?", "&x-", `"`, "--", " ", "é", "\n{"}
	between := []string{"", "", " ", "\t", "\n", `"`, `\"`, "'", `" `}
	signs := []string{"=", ":", "= ", ": ", `="`, `: "`, `:\"`, ": '"}
	values := []string{"abcdefghijklmnopqrstuvwxyz ", "", `a b"`, `a\" `, "a'"}
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	sameGroups := func(a, b []int) bool { return slices.Equal(a[2:], b[2:]) }

	for _, p := range patterns {
		if !p.byName {
			continue
		}
		plain := regexp.MustCompile(strings.TrimPrefix(p.expression.String(), withinFirstWord))
		matched := 0
		for range 3000 {
			var text strings.Builder
			for range 3 {
				text.WriteString(pick(before) + pick(names) + pick(between) + pick(signs) + pick(values))
			}
			want := plain.FindAllStringSubmatchIndex(text.String(), -1)
			matched += len(want)
			if got := p.matches(text.String()); !slices.EqualFunc(got, want, sameGroups) {
				t.Fatalf("in %q, %s finds %v, and a whole search %v", &text, plain, got, want)
			}
		}
		if matched < 20 {
			t.Errorf("only %d matches of %s were tried", matched, plain)
		}
	}
}
