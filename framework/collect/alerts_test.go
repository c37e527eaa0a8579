package collect

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestAPartialAnswerOfThanosIsAskedForAgain(t *testing.T) {
	began := time.Unix(1000, 0)
	now := began.Add(time.Minute)
	var starts []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "query_range") {
			fmt.Fprintf(w, `{"status":"success","data":{"result":[%d,"0"]}}`, now.Unix())
			return
		}
		starts = append(starts, r.URL.Query().Get("start"))
		if len(starts) == 1 {
			fmt.Fprint(w, `{"status":"success","warnings":["No StoreAPIs matched for this query"],"data":{"result":[]}}`)
			return
		}
		fmt.Fprint(w, `{"status":"success","warnings":["one store is away"],"data":{"result":[{"metric":{"alertname":"Watchdog"},"values":[[1000,"1"]]}]}}`)
	}))
	defer server.Close()
	reader := &alertReader{target: target{locate: fixed(server.URL)}, token: fixed(""), step: 15 * time.Second, client: server.Client().Transport}
	clock := func() time.Time { return now }

	if _, _, err := reader.read(t.Context(), began, clock); err == nil || !strings.Contains(err.Error(), "No StoreAPIs") {
		t.Errorf("the partial answer gives %v", err)
	}
	firing, _, err := reader.read(t.Context(), began, clock)
	if err != nil || len(firing) != 1 || starts[0] != starts[1] {
		t.Errorf("the second answer gives %v and %v, and the queries began at %v", firing, err, starts)
	}
}
