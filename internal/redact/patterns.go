package redact

import (
	"regexp"
	"slices"
	"strings"
)

// The sets of patterns that secret scanners keep are made for source code. They know tokens by their
// shape, and miss a password after a flag or in a URL, which is how one gets into a log.

// pattern finds one form of credential. The secret is the one of its groups that matched.
type pattern struct {
	// hints are words, one of which it needs. The expressions are slow, and most text has none.
	hints []string
	// byName stands in place of hints for a pattern of a name and its value. Its expression comes from atAssignment.
	byName     bool
	expression *regexp.Regexp
	// spares, if set, tells a match that is no secret.
	spares func(value string) bool
}

const (
	secretWords = `(?:password|passwd|passphrase|[_.-]pass|\bpass|[_.-]pwd|secret|token|credentials?|signature|dockerconfigjson|dockercfg|tls\.key|` +
		`(?:api|access|account|certificate|private|secret)[_-]?key|key[_-]?data)`
	// quoted takes a value in quotes, which may themselves be escaped. argument takes one with or without.
	quoted   = `\\"([^"]*?)\\"|"((?:[^"\\\n]|\\.)*)"?|'([^'\n]*)'?`
	argument = `(?:` + quoted + `|([^\s"']+))`
	// sameCommand passes over the other arguments of one command.
	sameCommand = `(?: +[^\s;|&]+)*? +`
)

var flagHints = []string{"password ", "passphrase ", "token ", "secret ", "api-key ", "certificate-key "}

var patterns = []pattern{
	{hints: []string{"private key"}, expression: regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$))`)},
	{hints: []string{"certificate key"}, expression: regexp.MustCompile(`(?i)certificate key:\s*([0-9a-f]{64})\b`)},

	// A password in a URL may have @ and / in it, so it runs to the last @.
	{hints: []string{"://"}, expression: regexp.MustCompile(`://([^\s"/@:\[]*:[^\s"]*)@[\w\[]`), spares: hasPort},
	{hints: []string{"://"}, expression: regexp.MustCompile(`://([^/\s@"]+)@`)},
	{hints: []string{"sig="}, expression: regexp.MustCompile(`[?&]sig=([^\s"'&\\]+)`)},
	{hints: []string{"authorization", "bearer "}, expression: regexp.MustCompile(`(?i)(?:authorization\\?"?\s*[:=]\s*\[?\\?"?(?:\w+ )?|\bbearer )([\w.~+/=-]{8,})`)},

	{
		hints: []string{"eyj", "sha256~", "akia", "asia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "ya29.", "aiza", "hvs.", "ls0tls1crudjti"},
		expression: regexp.MustCompile(`(\beyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*|sha256~[\w-]{20,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bgh[pousr]_\w{20,}|` +
			`\b(?:github_pat_|glpat-|xox[abeprs]-|ya29\.|hvs\.)[\w.-]{8,}|\bAIza[\w-]{30,}|\bLS0tLS1CRUdJTi[\w+/]+=*)`),
	},

	// Arguments. A short flag means a password only to some programs.
	{hints: flagHints, expression: regexp.MustCompile(`(?i)--[\w-]*(?:password|passphrase|token|secret|api-key|certificate-key) +` + argument), spares: isFlag},
	{hints: []string{"--from-literal"}, expression: regexp.MustCompile(`--from-literal[= ][\w.-]+=` + argument)},
	{hints: []string{"login", "sshpass"}, expression: regexp.MustCompile(`(?:\b(?:oc|az|docker|podman|buildah|skopeo|registry|rosa|ibmcloud) login` + sameCommand + `|\bsshpass +)-p[ =]?` + argument)},
	{hints: []string{"mysql", "mariadb"}, expression: regexp.MustCompile(`\b(?:mysql|mariadb)\w*` + sameCommand + `-p` + argument)},
	{hints: []string{"redis-cli"}, expression: regexp.MustCompile(`\bredis-cli` + sameCommand + `-a +` + argument)},
	{hints: []string{"curl", "creds"}, expression: regexp.MustCompile(`(?:\bcurl` + sameCommand + `(?:-[a-zA-Z]*u|--user|--proxy-user)|--(?:src-|dest-)?creds)[ =]?["']?[^\s:"']*:([^\s"']+)`)},

	// Keys and their values. Only in a URL's query does & end one.
	{byName: true, expression: atAssignment(`(?i)[?&][\w-]*` + secretWords + `=([^\s"'&\\]+)`)},
	{byName: true, expression: atAssignment(`(?i)(?:` + secretWords + `|"auth)(?:\\?["'])?\s*[:=]\s*(?:` + quoted + `)`)},
	{byName: true, expression: atAssignment(`(?i)` + secretWords + `(?:=| = )([^\s"'\\]+)`), spares: isPath},
	// After a colon, prose such as "cannot read token: no such file" must survive,
	// so only a password, or a value that looks generated, is taken.
	{byName: true, expression: atAssignment(`(?i)(?:password|passwd|passphrase|[_.-]pass|dockerconfigjson|tls\.key):[ \t]*([^\s"'\\]+)`), spares: isProse},
	{byName: true, expression: atAssignment(`(?i)` + secretWords + `:\s*([\w.~+/-]{16,}=*)`), spares: isPath},
}

var (
	port     = regexp.MustCompile(`^[^:]*:\d+(?:/|$)`)
	filePath = regexp.MustCompile(`^(?:/[a-z0-9_.-]+){2,}[:,;]?$`)
)

// hasPort tells "registry:5000/image" in front of a digest from a user and a password.
func hasPort(value string) bool {
	return port.MatchString(value) && strings.Contains(value, "/")
}

func isPath(value string) bool { return filePath.MatchString(value) }

func isFlag(value string) bool { return strings.HasPrefix(value, "--") }

// isProse knows how an error about a file goes on after the file's name.
func isProse(value string) bool {
	return slices.Contains([]string{"no", "permission", "is", "not"}, value)
}

// maskPatterns also returns what it masked.
func maskPatterns(text string) (masked string, values []string) {
	lower := strings.ToLower(text)
	assigns := len(assignments(text)) > 0
	for _, p := range patterns {
		hinted := slices.ContainsFunc(p.hints, func(hint string) bool { return strings.Contains(lower, hint) })
		if mayMatch := hinted || (p.byName && assigns); !mayMatch {
			continue
		}
		var found []string
		text, found = p.mask(text)
		values = append(values, found...)
	}
	return text, values
}

func (p pattern) mask(text string) (masked string, values []string) {
	var out strings.Builder
	done := 0
	for _, match := range p.matches(text) {
		from, to := matchedGroup(match)
		value := text[from:to]
		if value == "" || strings.HasPrefix(value, mask) || (p.spares != nil && p.spares(value)) {
			continue
		}
		out.WriteString(text[done:from] + mask)
		values = append(values, value)
		done = to
	}
	if done == 0 {
		return text, nil
	}
	return out.String() + text[done:], values
}

func (p pattern) matches(text string) [][]int {
	if p.byName {
		return matchesAtAssignments(p.expression, text)
	}
	return p.expression.FindAllStringSubmatchIndex(text, -1)
}

func matchedGroup(match []int) (from, to int) {
	for group := range slices.Chunk(match[2:], 2) {
		if group[0] >= 0 {
			return group[0], group[1]
		}
	}
	return match[1], match[1]
}
