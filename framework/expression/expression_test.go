package expression

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func why(t *testing.T, text, objectJSON string) string {
	t.Helper()
	e, err := Compile(text)
	if err != nil {
		t.Fatal(err)
	}
	var object unstructured.Unstructured
	if err := object.UnmarshalJSON([]byte(objectJSON)); err != nil {
		t.Fatal(err)
	}
	return e.Why(&object)
}

func TestOnlyTrueHolds(t *testing.T) {
	const deployment = `{"kind": "Deployment", "spec": {"replicas": 2, "password": "hunter2"}, "status": {"readyReplicas": 1}}`
	for text, want := range map[string]string{
		"object.status.readyReplicas >= 1":                    "",
		"object.status.readyReplicas > 0.5":                   "",
		"object.status.?updatedReplicas.orValue(0) == 0":      "",
		"object.status.readyReplicas == object.spec.replicas": "the expression is false, since status.readyReplicas is 1 and spec.replicas is 2",
		"object.spec.password == ''":                          "the expression is false",
		"object.status.updatedReplicas > 0":                   "the expression gives an error: no such key: updatedReplicas",
		"object.spec.replicas":                                "the expression gives neither true nor false",
	} {
		if got := why(t, text, deployment); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnErrorQuotesNothingOfASecret(t *testing.T) {
	const secret = `{"kind": "Secret", "data": {"key": "aHVudGVyMg"}}`
	if got := why(t, "object.data[object.data.key] == ''", secret); got != "the expression gives an error" {
		t.Errorf("got %q", got)
	}
}

func TestMistakesAreFoundWithNoObject(t *testing.T) {
	for text, want := range map[string]string{
		"objet.spec.replicas > 1":  "undeclared reference to 'objet'",
		"object.spec.replicas = 1": "at character 22",
		"size(object.spec)":        "type int, and not true or false",
	} {
		if _, err := Compile(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
