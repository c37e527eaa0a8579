// Package expression evaluates a user's CEL expression on an object.
package expression

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// mostCost stops an expression that would take more than about a second.
const mostCost = 10_000_000

// Expression has been compiled.
type Expression struct {
	text    string
	program cel.Program
}

var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.Variable("object", cel.DynType), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings(), ext.Sets())
})

// Compile finds all the mistakes that need no object.
func Compile(text string) (*Expression, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	tree, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("%s, at character %d", first.Message, first.Location.Column()+1)
	}
	if output := tree.OutputType(); output != cel.BoolType && output != cel.DynType {
		return nil, fmt.Errorf("it gives a value of type %s, and not true or false", output)
	}
	program, err := env.Program(tree, cel.CostLimit(mostCost))
	return &Expression{text: text, program: program}, err
}

// Why says why the expression does not hold for an object, or is "". It never has anything of a Secret's content.
func (e *Expression) Why(object *unstructured.Unstructured) string {
	value, _, err := e.program.Eval(map[string]any{"object": object.Object})
	isSecret := object.GetKind() == "Secret"
	switch {
	case err != nil && isSecret:
		return "the expression gives an error"
	case err != nil:
		return "the expression gives an error: " + redact.Text(err.Error())
	}
	holds, isBool := value.Value().(bool)
	switch {
	case !isBool:
		return "the expression gives neither true nor false"
	case holds:
		return ""
	case isSecret:
		return "the expression is false"
	}
	return "the expression is false" + e.figures(object)
}

var fieldPath = regexp.MustCompile(`\bobject((?:\.\w+)+)`)

// figures quotes the fields that the expression reads, if they are numbers or booleans. A text could be a credential.
func (e *Expression) figures(object *unstructured.Unstructured) string {
	var quoted []string
	for _, match := range fieldPath.FindAllStringSubmatch(e.text, -1) {
		path := strings.TrimPrefix(match[1], ".")
		value, _, _ := unstructured.NestedFieldNoCopy(object.Object, strings.Split(path, ".")...) // a missing field is not quoted
		switch value.(type) {
		case int64, float64, bool:
			if figure := fmt.Sprintf("%s is %v", path, value); !slices.Contains(quoted, figure) {
				quoted = append(quoted, figure)
			}
		}
	}
	if len(quoted) == 0 {
		return ""
	}
	return ", since " + words.List(quoted)
}
