package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// mostInMarkdown is how many causes, checks or nodes are listed. GitHub cuts a comment off at 64 KB.
const mostInMarkdown = 15

// markdown builds a document from blocks.
type markdown struct{ strings.Builder }

// block escapes every argument.
func (m *markdown) block(format string, args ...string) {
	m.line(format, args...)
	m.WriteString("\n")
}

func (m *markdown) line(format string, args ...string) {
	escaped := make([]any, len(args))
	for i, arg := range args {
		escaped[i] = words.Markdown(arg)
	}
	fmt.Fprintf(m, format+"\n", escaped...)
}

func (m *markdown) code(text string) { m.WriteString(words.MarkdownCode(text) + "\n") }

// WriteMarkdown writes upgrade-summary.md, for a ticket or a pull request. The verdict, the first cause and its remedy come first.
func (r *Report) WriteMarkdown(w io.Writer) error {
	m := &markdown{}
	m.block("## %s: %s", strings.ToUpper(string(r.Verdict)), r.title())
	m.block("State %s; %s.", r.State, r.counts())
	if len(r.Causes) > 0 {
		m.cause(r.Causes[0])
	}
	if len(r.Causes) > 1 {
		m.block("### Other causes")
		m.list(len(r.Causes)-1, func(i int) { m.line("- **%s**: %s", r.Causes[i+1].Code.Name, r.Causes[i+1].Summary) })
	}
	if checks := r.unpassed(); len(checks) > 0 {
		m.block("### Checks that did not pass")
		m.list(len(checks), func(i int) { m.line("- **%s** %s: %s", string(checks[i].Result), checks[i].Name, checks[i].Message) })
	}
	if forecast := r.Forecast.text(r.Causes); forecast != "" {
		m.block("### Forecast")
		m.code(strings.TrimRight(words.Inert(forecast), "\n"))
	}
	for _, note := range r.quarantineNotes() {
		m.block("%s", note)
	}
	if r.Verdict == check.Inconclusive && len(r.Missing) > 0 {
		m.block("### Missing evidence")
		m.list(len(r.Missing), func(i int) { m.line("- Missing: %s", r.Missing[len(r.Missing)-1-i]) })
	}
	if r.Verdict == check.Fail && r.Rerun != "" {
		m.block("### Play it again")
		m.code(r.Rerun)
	}
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

func (r *Report) title() string {
	if r.Preflight != nil {
		return r.Preflight.title()
	}
	var hops []string
	for _, hop := range r.Hops {
		hops = append(hops, hop.From+" to "+hop.To)
	}
	if len(hops) == 0 {
		return "the cluster at " + r.To.Format(time.DateTime+" MST")
	}
	return "upgrade from " + strings.Join(hops, ", then ")
}

func (m *markdown) list(length int, item func(int)) {
	for i := range min(length, mostInMarkdown) {
		item(i)
	}
	if length > mostInMarkdown {
		m.line("- and %s more", strconv.Itoa(length-mostInMarkdown))
	}
	m.WriteString("\n")
}

func (m *markdown) cause(c diagnose.Cause) {
	m.block("**%s** (%s): %s", c.Code.Name, string(c.Confidence), c.Summary)
	for i, link := range c.Chain {
		m.line("%s. %s", strconv.Itoa(i+1), link.Statement)
	}
	m.WriteString("\n")
	if len(c.Victims) > 0 {
		m.block("Victims, not causes: %s.", words.List(ref.Names(c.Victims)))
	}
	if c.Missing != "" {
		m.block("Not in the evidence: %s", c.Missing)
	}
	m.block("What to try, least destructive first:")
	m.code(c.Remedy)
}
