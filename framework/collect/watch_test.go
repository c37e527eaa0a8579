package collect

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

func nodeJSON(name string, version int, extra string) string {
	return fmt.Sprintf(`{"kind":"Node","apiVersion":"v1","metadata":{"name":%q,"uid":%[1]q,"resourceVersion":"%d"}%s}`, name, version, extra)
}

// A lab cannot be made to expire a watch on cue, so these are canned replies.
func TestWatcherResumesRelistsAndOwnsUpToGaps(t *testing.T) {
	const cordoned = `,"spec":{"unschedulable":true}`
	script := []struct{ query, reply string }{
		{"limit=500", `{"kind":"NodeList","apiVersion":"v1","metadata":{"continue":"more"},"items":[` + nodeJSON("a", 1, "") + `]}`},
		{"continue=more", `{"kind":"NodeList","apiVersion":"v1","metadata":{"resourceVersion":"2"},"items":[` + nodeJSON("b", 2, "") + `]}`},
		{"resourceVersion=2", `{"type":"MODIFIED","object":` + nodeJSON("a", 3, `,"status":{"images":[{}]}`) + `}{"type":"MODIFIED","object":` + nodeJSON("a", 4, cordoned) + `}`},
		{"resourceVersion=4", `{"type":"ERROR","object":{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Expired","message":"too old","code":410}}`},
		{"limit=500", `{"kind":"NodeList","apiVersion":"v1","metadata":{"resourceVersion":"9"},"items":[` + nodeJSON("a", 4, cordoned) + "," + nodeJSON("c", 9, "") + `]}`},
		{"resourceVersion=9", ""},
	}
	ctx, cancel := context.WithCancel(t.Context())
	var step atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		i := int(step.Add(1)) - 1
		if i >= len(script) {
			cancel()
			<-r.Context().Done()
			return
		}
		if !strings.Contains(r.URL.RawQuery, script[i].query) {
			t.Errorf("request %d is %s, want %s", i, r.URL, script[i].query)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, script[i].reply)
	}))
	defer server.Close()

	kind := kinds.Node
	w := &watcher{kind: kind, client: kubernetes.NewForConfigOrDie(&rest.Config{Host: server.URL}).CoreV1().RESTClient(), out: recording.NewWriter(io.Discard)}
	if err := w.list(ctx); err != nil {
		t.Fatal(err)
	}
	w.follow(ctx)

	entries, _, _ := w.out.Unread()
	var got []string
	for _, entry := range entries {
		if node, ok := entry.Object.(*corev1.Node); ok {
			got = append(got, string(entry.Type)+" "+node.Name)
		} else if strings.Contains(entry.Gap.Error, "too old") {
			got = append(got, fmt.Sprintf("gap open=%t", entry.Gap.Open))
		}
	}
	if want := []string{"ADDED a", "ADDED b", "MODIFIED a", "gap open=true", "DELETED b", "ADDED c", "gap open=false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
