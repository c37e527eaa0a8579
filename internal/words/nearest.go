package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest finds the name that is most like a given one, and says whether it is near enough to be what was meant.
func Nearest(given string, names []string) (nearest string, near bool) {
	if len(names) == 0 {
		return "", false
	}
	given = strings.ToLower(given)
	distance := func(name string) int { return levenshtein.ComputeDistance(given, strings.ToLower(name)) }
	sorted := slices.Sorted(slices.Values(names))
	nearest = slices.MinFunc(sorted, func(a, b string) int { return distance(a) - distance(b) })
	// Two edits swap two letters. Fewer are allowed in a name so short that any other would do.
	const mostEdits = 2
	return nearest, distance(nearest) <= min(mostEdits, len(given)/2)
}

// DidYouMean words the nearest name for an error.
func DidYouMean(given string, names []string) string {
	nearest, _ := Nearest(given, names)
	return fmt.Sprintf("did you mean %q?", nearest)
}
