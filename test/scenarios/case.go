// Package scenarios says what a run of each lab scenario must give. Its own test judges a
// saved recording of each. test/e2e holds live runs to the same cases, and saves the recordings.
package scenarios

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
)

// Case is one run on the lab, and what it must give.
type Case struct {
	// Name is that of its recording.
	Name string
	// Lab has its scenarios, with commas, if that is not Name.
	Lab    string
	Faults []Fault
	Flags  []string
	Exit   int

	state string
	// cause is the only one. A case with several lists them in causes.
	cause  string
	causes []string
	// kind is the subject's; its name must begin with the scenario's culprit, unless subject is given.
	kind, subject string
	// check is part of the name of a junit case that must carry the explanation.
	check string
	// headline is what ClusterVersion must have said, and says what the explanation must.
	headline      string
	says, victims []string
	// witness is text that must have been recorded from a log.
	witness string
	// knockOn is a true consequence that the run may print on its way.
	knockOn string
	// gathered is what a must-gather of the stuck lab gives instead of the cause, since it leaves users' namespaces out.
	gathered string
	// more checks what only this case shows.
	more func(*testing.T, Run)
}

// Fault is a value of --fault, and a part of the proof that it must give.
type Fault struct{ Spec, Proof string }

// Run is what a run gave, live or when its recording is judged again.
type Run struct {
	Report           *report.Report
	JUnit, Recording []byte
	// Announced are the causes that were printed while it went on.
	Announced []string
	// Culprit is the name of what the first scenario broke.
	Culprit string
}

// Named returns the case of that name, which must exist.
func Named(name string) Case {
	return All[slices.IndexFunc(All, func(c Case) bool { return c.Name == name })]
}

// Scenarios are those that the lab plays.
func (c Case) Scenarios() []string { return strings.Split(cmp.Or(c.Lab, c.Name), ",") }

// Args are the flags of `upgradecheck run`, but for those that name the cluster and the target.
func (c Case) Args() []string {
	args := slices.Clone(c.Flags)
	for _, fault := range c.Faults {
		args = append(args, "--fault", fault.Spec)
	}
	return args
}

// StaysStuck says whether the cause is still there when the run ends, for a snapshot to find.
func (c Case) StaysStuck() bool {
	return c.cause != "" && c.state != "completed" && c.cause != "APIUnavailable" && len(c.Faults) == 0
}

// Verify holds a run to the case.
func (c Case) Verify(t *testing.T, run Run) {
	t.Helper()
	r := run.Report
	if r.ExitCode() != c.Exit {
		t.Errorf("exit %d, want %d", r.ExitCode(), c.Exit)
	}
	if c.state != "" && r.State != c.state {
		t.Errorf("state %s, want %s", r.State, c.state)
	}
	causes := c.causes
	if c.cause != "" {
		causes = []string{c.cause}
	}
	expect.Causes(t, r, causes...)
	for _, code := range run.Announced {
		if !slices.Contains(causes, code) && code != c.knockOn {
			t.Errorf("a wrong cause was printed during the run: %s", code)
		}
	}
	c.verifyFaults(t, r)
	if t.Failed() {
		return
	}
	if c.cause != "" {
		c.verifyCause(t, run)
		c.verifyJUnit(t, run)
	}
	if c.more != nil {
		c.more(t, run)
	}
}

func (c Case) verifyFaults(t *testing.T, r *report.Report) {
	t.Helper()
	if len(r.Faults) != len(c.Faults) {
		t.Fatalf("the faults are %+v, want %+v", r.Faults, c.Faults)
	}
	for i, fault := range r.Faults {
		tookPlace := fault.Landed && fault.Undone && fault.From != nil
		if !tookPlace || !strings.Contains(fault.Proof, c.Faults[i].Proof) {
			t.Errorf("fault %+v, want the proof %q", fault, c.Faults[i].Proof)
		}
	}
}

func (c Case) verifyCause(t *testing.T, run Run) {
	t.Helper()
	cause := run.Report.Causes[0]
	rightSubject := cause.Subject.Kind == c.kind && strings.HasPrefix(cause.Subject.Name, cmp.Or(c.subject, run.Culprit))
	if !rightSubject || !strings.Contains(cause.String(), run.Culprit) {
		t.Errorf("the subject is %+v, want the %s of %s", cause.Subject, c.kind, run.Culprit)
	}
	for _, victim := range c.victims {
		if !slices.Contains(cause.Victims, ref.Object{Kind: "ClusterOperator", Name: victim}) {
			t.Errorf("%s is not among the victims %v", victim, cause.Victims)
		}
	}
	if !cause.Healed && !slices.Contains(run.Announced, c.cause) {
		t.Errorf("%s was not printed during the run", c.cause)
	}
	for _, text := range []string{c.headline, c.witness} {
		if !bytes.Contains(run.Recording, []byte(text)) {
			t.Errorf("the recording lacks %q", text)
		}
	}
}

func (c Case) verifyJUnit(t *testing.T, run Run) {
	t.Helper()
	testcases := run.suite(t).Testcases
	i := slices.IndexFunc(testcases, func(tc junit.Testcase) bool { return strings.Contains(tc.Name, c.check) && tc.Failure != nil })
	if i < 0 {
		t.Fatalf("no junit case with %q fails", c.check)
	}
	body := testcases[i].Failure.Data
	if !strings.HasPrefix(body, run.Report.Causes[0].FirstLine()+"\n") {
		t.Errorf("the junit failure does not begin with the cause: %s", body)
	}
	for _, phrase := range c.says {
		if !strings.Contains(body, phrase) {
			t.Errorf("the junit failure lacks %q: %s", phrase, body)
		}
	}
}

func (r Run) suite(t *testing.T) (suite junit.Testsuite) {
	t.Helper()
	if err := xml.Unmarshal(r.JUnit, &suite); err != nil {
		t.Fatal(err)
	}
	return suite
}

// VerifySnapshot holds the report on a snapshot of the stuck lab to the case. A must-gather has only the platform's namespaces.
func (c Case) VerifySnapshot(t *testing.T, r *report.Report, culprit string, mustGather bool) {
	t.Helper()
	if len(r.Causes) != 1 || !r.Snapshot {
		t.Fatalf("want a snapshot with one cause, got %v", r.Causes)
	}
	cause := r.Causes[0]
	code := c.cause
	if mustGather && c.gathered != "" {
		code = c.gathered
		if !strings.Contains(cause.Missing, "not in the dump") {
			t.Errorf("the cause does not say what the dump lacks: %v", cause)
		}
	}
	if cause.Code.Name != code || !strings.Contains(cause.String(), culprit) {
		t.Errorf("want %s on %s, got %v", code, culprit, cause)
	}
	if r.ExitCode() != c.Exit || (c.state != "" && r.State != c.state) {
		t.Errorf("exit %d and state %s, want %d and %q", r.ExitCode(), r.State, c.Exit, c.state)
	}
}
