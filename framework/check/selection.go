package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2/types"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// Selection chooses checks as Ginkgo chooses specs. The zero value chooses all.
type Selection struct {
	LabelFilter string
	// Focus and Skip are regular expressions over a check's name.
	Focus, Skip []string
}

// SelectionOf is the one that a recording was made with.
func SelectionOf(header *recording.Header) Selection {
	if header == nil {
		return Selection{}
	}
	return Selection{LabelFilter: header.LabelFilter, Focus: header.Focus, Skip: header.Skip}
}

// Record is the inverse of SelectionOf.
func (s Selection) Record(header *recording.Header) {
	header.LabelFilter = s.LabelFilter
	header.Focus = s.Focus
	header.Skip = s.Skip
}

// Of narrows a source. Its error names the flag that is wrong.
func (s Selection) Of(source Source) (Source, error) {
	hasLabels, err := types.ParseLabelFilter(s.LabelFilter)
	if err != nil {
		return nil, fmt.Errorf("--label-filter %q is not a label expression, such as \"operator && !health\"", s.LabelFilter)
	}
	focus, focusErr := compile("--focus", s.Focus)
	skip, skipErr := compile("--skip", s.Skip)
	if err := cmp.Or(focusErr, skipErr); err != nil {
		return nil, err
	}
	return Each(func(u *Upgrade) (chosen []Check) {
		for _, c := range source.For(u) {
			focused := len(focus) == 0 || matchesAny(focus, c.Name)
			if hasLabels(c.Labels) && focused && !matchesAny(skip, c.Name) {
				chosen = append(chosen, c)
			}
		}
		return chosen
	}), nil
}

// String gives the flags, for a message.
func (s Selection) String() string {
	var flags []string
	if s.LabelFilter != "" {
		flags = append(flags, fmt.Sprintf("--label-filter %q", s.LabelFilter))
	}
	for _, pattern := range s.Focus {
		flags = append(flags, fmt.Sprintf("--focus %q", pattern))
	}
	for _, pattern := range s.Skip {
		flags = append(flags, fmt.Sprintf("--skip %q", pattern))
	}
	return strings.Join(flags, " ")
}

func compile(flag string, patterns []string) (compiled []*regexp.Regexp, err error) {
	for _, pattern := range patterns {
		expression, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("%s %q is not a regular expression: %w", flag, pattern, err)
		}
		compiled = append(compiled, expression)
	}
	return compiled, nil
}

func matchesAny(expressions []*regexp.Regexp, name string) bool {
	return slices.ContainsFunc(expressions, func(e *regexp.Regexp) bool { return e.MatchString(name) })
}
