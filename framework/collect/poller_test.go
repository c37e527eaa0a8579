package collect

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

func TestAPollerTakesAnyAnswerOfTheAPIButAServerError(t *testing.T) {
	for status, want := range map[int]recording.ProbeResult{200: recording.ProbeUp, 401: recording.ProbeUp, 503: recording.ProbeDown} {
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		if got := (Poller{API: server.Listener.Addr().String()}).askAPI(t.Context()); got.result != want {
			t.Errorf("%d gives %+v", status, got)
		}
		server.Close()
	}
}

func TestOnePeerThatAnswersIsEnough(t *testing.T) {
	there := httptest.NewServer(nil)
	defer there.Close()
	gone := httptest.NewServer(nil)
	gone.Close()
	for peers, want := range map[string]recording.ProbeResult{
		"":                            recording.ProbeUnknown,
		gone.Listener.Addr().String(): recording.ProbeDown,
		gone.Listener.Addr().String() + " " + there.Listener.Addr().String(): recording.ProbeUp,
	} {
		poller := Poller{PeersFile: filepath.Join(t.TempDir(), "peers")}
		if err := os.WriteFile(poller.PeersFile, []byte(peers), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := poller.reachPeers(t.Context()); got.result != want {
			t.Errorf("%q gives %+v", peers, got)
		}
	}
}
