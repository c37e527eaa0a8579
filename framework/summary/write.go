package summary

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// table has its heading as the first row. The name is the last column, so that long ones push nothing aside.
type table struct {
	title string
	rows  [][]string
}

func moment(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.UTC().Format("2006-01-02 15:04")
}

func (s *Summary) headline() string {
	return fmt.Sprintf("%s from %s to %s UTC: %d passed, %d failed, %d inconclusive", words.Count(s.Runs, "run"), moment(s.From), moment(s.To), s.Passed, s.Failed, s.Inconclusive)
}

func countTable(title, what string, counts []Count) table {
	t := table{title, [][]string{{"runs", "failed", "rate", "share", "warned", "inconclusive", "first failed", "last failed", "trend", what}}}
	for _, c := range counts {
		if c.Failures+c.Warnings+c.Inconclusive > 0 {
			t.rows = append(t.rows, []string{
				strconv.Itoa(c.Runs), strconv.Itoa(c.Failures), fmt.Sprintf("%.0f%%", 100*c.FailureRate), fmt.Sprintf("%.0f%%", 100*c.Share),
				strconv.Itoa(c.Warnings), strconv.Itoa(c.Inconclusive), moment(c.FirstFailure), moment(c.LastFailure), cmp.Or(string(c.Trend), "-"), c.Name,
			})
		}
	}
	return t
}

// runsTable names the latest runs behind each row of another.
func runsTable(counts ...[]Count) table {
	t := table{"The runs that failed, the latest first", [][]string{{"of"}}}
	for _, c := range slices.Concat(counts...) {
		latestFirst := slices.Clone(c.FailedIn)
		slices.Reverse(latestFirst)
		if c.Failures > 0 {
			t.rows = append(t.rows, []string{c.Name + ": " + words.List(latestFirst)})
		}
	}
	return t
}

func (s *Summary) tables() []table {
	times := table{"Times", [][]string{{"samples", "p50", "p95", "max", "of"}}}
	add := func(prefix string, spreads ...Spread) {
		for _, t := range spreads {
			if t.Samples > 0 {
				times.rows = append(times.rows, []string{strconv.Itoa(t.Samples), words.Seconds(t.P50), words.Seconds(t.P95), words.Seconds(t.Max), prefix + t.Name})
			}
		}
	}
	add("", s.Acknowledgement, s.Completion)
	add("disruption of ", s.Disruption...)
	add("operator ", s.Operators...)
	changes := table{"Against the baseline", [][]string{{"p50 then", "p50 now", "slower", "operator"}}}
	for _, c := range s.Baseline {
		slower := "no"
		if c.Slower {
			slower = "by " + words.Seconds(c.P50-c.BaselineP50)
		}
		changes.rows = append(changes.rows, []string{words.Seconds(c.BaselineP50), words.Seconds(c.P50), slower, c.Name})
	}
	unread := table{"Not read", [][]string{{"folder"}}}
	for _, why := range s.Unread {
		unread.rows = append(unread.rows, []string{why})
	}
	all := []table{
		countTable("Causes", "cause", s.Causes), countTable("Causes by subject", "cause and subject", s.Subjects),
		countTable("Checks that did not always pass", "check", s.Checks), runsTable(s.Subjects, s.Checks), changes, times, unread,
	}
	return slices.DeleteFunc(all, func(t table) bool { return len(t.rows) == 1 })
}

func cells(row []string, clean func(string) string) []string {
	cleaned := make([]string, len(row))
	for i, cell := range row {
		cleaned[i] = clean(words.Excerpt(cell))
	}
	return cleaned
}

// WriteText is for a terminal.
func (s *Summary) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, s.headline())
	for _, t := range s.tables() {
		fmt.Fprintf(out, "\n%s\n", t.title)
		for _, row := range t.rows {
			fmt.Fprintln(out, "  "+strings.Join(cells(row, strings.TrimSpace), "\t"))
		}
	}
	return out.Flush()
}

// WriteMarkdown is for an issue or a job's summary page.
func (s *Summary) WriteMarkdown(w io.Writer) error {
	text := "**" + s.headline() + "**\n"
	for _, t := range s.tables() {
		text += "\n### " + t.title + "\n\n"
		for i, row := range t.rows {
			text += "| " + strings.Join(cells(row, words.Markdown), " | ") + " |\n"
			if i == 0 {
				text += strings.Repeat("|--:", len(row)-1) + "|---|\n"
			}
		}
	}
	_, err := io.WriteString(w, text)
	return err
}

// WriteBudgets writes a config under which none of the runs would have failed for its times.
func (s *Summary) WriteBudgets(w io.Writer) error {
	if s.Acknowledgement.Samples+s.Completion.Samples+len(s.Operators) == 0 {
		return errors.New("no run has a measured time to make a budget from")
	}
	text := "# From " + s.headline() + ".\n# Each warns at 1.5 times the 95th percentile, and fails at twice that or 1.5 times the maximum, whichever is more.\nbudgets:\n"
	line := func(key string, t Spread, least config.Budget) {
		warn := max(wholeSeconds(1.5*t.P95), least.Warn.Duration, time.Second)
		if t.Samples > 0 {
			text += fmt.Sprintf("  %s: {warn: %s, fail: %s} # %s, p95 %s, max %s\n",
				key, warn, max(2*warn, wholeSeconds(1.5*t.Max), least.Fail.Duration), words.Count(t.Samples, "sample"), words.Seconds(t.P95), words.Seconds(t.Max))
		}
	}
	line("acknowledgement", s.Acknowledgement, config.Budget{})
	line("completion", s.Completion, config.Budget{})
	worst := map[string]Spread{}
	for _, d := range s.Disruption {
		backend, _, _ := strings.Cut(d.Name, " ")
		w := worst[backend]
		worst[backend] = Spread{Samples: max(w.Samples, d.Samples), P95: max(w.P95, d.P95), Max: max(w.Max, d.Max)}
	}
	// A history with no outage is no reason to fail on the first lost sample.
	line("disruption", worst[recording.KubeAPI], config.OpenShift().Plain.APIs)
	delete(worst, recording.KubeAPI)
	if len(worst) > 0 {
		text += "  backends:\n"
	}
	for _, backend := range slices.Sorted(maps.Keys(worst)) {
		line("  "+strconv.Quote(backend), worst[backend], config.OpenShift().Plain.APIs)
	}
	if len(s.Operators) > 0 {
		text += "  operators:\n"
	}
	for _, o := range slices.SortedFunc(slices.Values(s.Operators), func(a, b Spread) int { return strings.Compare(a.Name, b.Name) }) {
		line("  "+strconv.Quote(o.Name), o, config.Budget{})
	}
	_, err := io.WriteString(w, text)
	return err
}

func wholeSeconds(s float64) time.Duration { return time.Duration(math.Ceil(s)) * time.Second }
