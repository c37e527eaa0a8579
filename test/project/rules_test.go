package project

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
)

// ruleFiles is the source of a package of rules, by the name of each file.
type ruleFiles map[string]*ast.File

func parseRules(t *testing.T) ruleFiles {
	t.Helper()
	paths, err := filepath.Glob("../../framework/diagnose/rules/*.go")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no rules: %v", err)
	}
	files := ruleFiles{}
	for _, path := range paths {
		files[filepath.Base(path)] = parse(t, path, nil)
	}
	return files
}

func parse(t *testing.T, path string, source any) *ast.File {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// functions maps the name of each to its file.
func (files ruleFiles) functions() map[string]string {
	declaredIn := map[string]string{}
	for name, file := range files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil {
				declaredIn[function.Name.Name] = name
			}
		}
	}
	return declaredIn
}

// looks has the Look function of each rule that is declared.
func (files ruleFiles) looks() (names []string) {
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if field, ok := node.(*ast.KeyValueExpr); ok && types.ExprString(field.Key) == "Look" {
				names = append(names, types.ExprString(field.Value))
			}
		}
	}
	return names
}

// forbiddenCalls lists each call of a rule, of the walker, or of a function of another file.
func (files ruleFiles) forbiddenCalls() (calls []string) {
	functions := files.functions()
	looks := files.looks()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for node := range ast.Preorder(files[name]) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			callee := types.ExprString(call.Fun)
			isRule := slices.Contains(looks, callee) || strings.HasSuffix(callee, ".Look") || strings.HasPrefix(callee, "Walker.")
			isForeign := functions[callee] != "" && functions[callee] != name
			if isRule || isForeign {
				calls = append(calls, fmt.Sprintf("%s calls %s", name, callee))
			}
		}
	}
	return calls
}

func TestNoRuleCallsARule(t *testing.T) {
	tangled := ruleFiles{
		"a.go": parse(t, "", "package rules; var a = Rule{Look: findA}; func findA() { findA(); b.Look(); helper() }"),
		"b.go": parse(t, "", "package rules; func helper() { helper() }"),
	}
	if got := tangled.forbiddenCalls(); !slices.Equal(got, []string{"a.go calls findA", "a.go calls b.Look", "a.go calls helper"}) {
		t.Fatalf("this test would not notice: %q", got)
	}
	for _, call := range parseRules(t).forbiddenCalls() {
		t.Error(call)
	}
}

func TestEveryRuleIsListed(t *testing.T) {
	if declared := len(parseRules(t).looks()); declared != len(rules.All) {
		t.Errorf("%d rules are declared, and rules.All lists %d", declared, len(rules.All))
	}
}
