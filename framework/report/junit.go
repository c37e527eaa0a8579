package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
)

// suiteName is on Sippy's allow list; any other would be dropped.
const suiteName = "Cluster upgrade"

// WriteJUnit writes one bare suite, since ci-search puts the name of a wrapped one before each test's. It uses only <failure>, with the explanation in
// its body, since ci-search reads no attribute and Sippy reads <error> as a pass.
func (r *Report) WriteJUnit(w io.Writer, formats Formats) error {
	suite := junit.Testsuite{Name: suiteName, Time: fmt.Sprintf("%.3f", r.To.Sub(r.From).Seconds())}
	suite.SetTimestamp(r.From)
	checks := r.Checks
	if r.Verdict == invariant.Inconclusive && !slices.ContainsFunc(checks, func(c Check) bool { return c.Result == invariant.Inconclusive }) {
		checks = append(slices.Clone(checks), Check{Name: "[sig-cluster-lifecycle] The upgrade is recorded to its end", Result: r.Verdict, Message: strings.Join(r.Missing, "\n")})
	}
	for _, check := range checks {
		passing := junit.Testcase{Name: words.Plain(check.Name), Classname: "upgrade", Time: fmt.Sprintf("%.3f", check.Seconds)}
		testcase, body := passing, words.Plain(r.explanation(check))
		firstLine, _, _ := strings.Cut(body, "\n")
		flake := check.Result == invariant.Warn && !formats.NoFlakes
		switch {
		case check.Result == invariant.Pass || (check.Result == invariant.Warn && !flake):
			testcase.SystemOut = &junit.Output{Data: body}
		case check.Result == invariant.Skip:
			testcase.Skipped = &junit.Result{Message: body}
		default:
			testcase.Failure = &junit.Result{Message: firstLine, Type: string(check.Result), Data: body}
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
func (r *Report) explanation(check Check) string {
	var parts []string
	for _, i := range check.Causes {
		parts = append(parts, r.Causes[i].String())
	}
	unknown := diagnose.Cause{Code: diagnose.Unknown, Summary: check.Message}
	switch {
	case check.Result == invariant.Inconclusive:
		unknown.Summary = "inconclusive: " + check.Message
		parts = slices.Insert(parts, 0, unknown.FirstLine())
	case len(parts) == 0 && check.Result.Worse(invariant.Pass):
		parts = append(parts, unknown.FirstLine())
	default:
		parts = append(parts, check.Message)
	}
	return strings.Join(parts, "\n\n")
}
