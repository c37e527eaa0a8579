package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// suiteName is on Sippy's allow list; any other would be dropped.
const suiteName = "Cluster upgrade"

// WriteJUnit writes one bare suite, since ci-search puts the name of a wrapped one before each test's. It uses only <failure>, with the explanation in
// its body, since ci-search reads no attribute and Sippy reads <error> as a pass.
func (r *Report) WriteJUnit(w io.Writer, formats Formats) error {
	suite := junit.Testsuite{Name: suiteName, Time: fmt.Sprintf("%.3f", r.To.Sub(r.From).Seconds())}
	suite.SetTimestamp(r.From)
	checks := r.Checks
	if r.Verdict == check.Inconclusive && !slices.ContainsFunc(checks, func(c Check) bool { return c.Result == check.Inconclusive }) {
		checks = append(slices.Clone(checks), Check{Name: "[sig-cluster-lifecycle] The upgrade is recorded to its end", Result: r.Verdict, Message: strings.Join(r.Missing, "\n")})
	}
	for _, c := range checks {
		passing := junit.Testcase{Name: words.Plain(c.Name), Classname: "upgrade", Time: fmt.Sprintf("%.3f", c.Seconds)}
		testcase := passing
		body := words.Plain(r.explanation(c))
		firstLine, _, _ := strings.Cut(body, "\n")
		flake := c.Result == check.Warn && !formats.NoFlakes
		switch {
		case c.Result == check.Pass || (c.Result == check.Warn && !flake):
			testcase.SystemOut = &junit.Output{Data: body}
		case c.Result == check.Skip:
			testcase.Skipped = &junit.Result{Message: body}
		default:
			testcase.Failure = &junit.Result{Message: firstLine, Type: string(c.Result), Data: body}
		}
		suite.AddTestcase(testcase)
		// One name that both fails and passes is a flake: shown, but not failing the job.
		if flake {
			suite.AddTestcase(passing)
		}
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "\t")
	if err := encoder.EncodeElement(suite, xml.StartElement{Name: xml.Name{Local: "testsuite"}}); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// explanation leads with the first cause, and then gives what the check itself found.
// The body of every failure starts with a cause code, so that one search finds them all.
func (r *Report) explanation(c Check) string {
	var parts []string
	for _, i := range c.Causes {
		parts = append(parts, r.Causes[i].String())
	}
	unknown := diagnose.Cause{Code: diagnose.Unknown, Summary: c.Message}
	switch {
	case c.Result == check.Inconclusive:
		unknown.Summary = "inconclusive: " + c.Message
		parts = slices.Insert(parts, 0, unknown.FirstLine())
	case len(parts) == 0 && c.Result.Worse(check.Pass):
		parts = append(parts, unknown.FirstLine())
	default:
		parts = append(parts, c.Message)
	}
	return strings.Join(parts, "\n\n")
}
