package cluster

import (
	"context"
	"net/http"
	"time"

	"k8s.io/client-go/rest"
)

// tolerableSkew is more than an answer's date, which is in whole seconds, can be off by.
const tolerableSkew = 1500 * time.Millisecond

func (c *Cluster) measureSkew(ctx context.Context) time.Duration {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	client := c.Kubernetes.Discovery().RESTClient().(*rest.RESTClient)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, client.Get().AbsPath("/version").URL().String(), nil)
	if err != nil {
		return 0
	}
	sent := time.Now()
	response, err := client.Client.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	date, err := http.ParseTime(response.Header.Get("Date"))
	doubt := time.Since(sent) / 2
	if skew := date.Add(time.Second / 2).Sub(sent.Add(doubt)); err == nil && skew.Abs() > tolerableSkew+doubt {
		return skew.Round(time.Millisecond)
	}
	return 0
}
