package kubelet

import (
	"context"
	"io"
	"math"
	"net/http"
	"strconv"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/process"
)

// Log is the output of a container. All pods of a workload share it.
func (k *Kubelet) Log(namespace, container string) *process.Log {
	k.mu.Lock()
	defer k.mu.Unlock()
	key := namespace + "/" + container
	if k.logs[key] == nil {
		k.logs[key] = &process.Log{}
	}
	return k.logs[key]
}

// serveLogs answers the API server's requests for pod logs, and returns the port.
func (k *Kubelet) serveLogs(ctx context.Context) (int, error) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		lines, err := strconv.Atoi(r.URL.Query().Get("tailLines"))
		if err != nil || lines < 0 {
			lines = math.MaxInt
		}
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, k.Log(r.PathValue("namespace"), r.PathValue("container")).Tail(lines))
	})
	return k.Authority.Serve(ctx, mux, true)
}
