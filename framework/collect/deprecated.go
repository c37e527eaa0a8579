package collect

import (
	"bytes"
	"context"
	"strings"

	apiserverv1 "github.com/openshift/api/apiserver/v1"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const deprecatedAPIsMetric = "apiserver_requested_deprecated_apis"

// DeprecatedAPIs records those that one API server has been asked for since it started. It is for a cluster
// with no APIRequestCounts. If the metrics cannot be read it records nothing, and the kind reads as not collected.
func DeprecatedAPIs(ctx context.Context, c *cluster.Cluster, out *recording.Writer) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	metrics, err := c.Kubernetes.Discovery().RESTClient().Get().AbsPath("/metrics").SetHeader("Accept", "text/plain").DoRaw(ctx)
	if err != nil {
		return
	}
	counts, err := requestCounts(metrics)
	if err != nil {
		return
	}
	for _, count := range counts {
		out.Append(recording.Entry{Type: recording.TypeAdded, Object: kinds.APIRequestCount.Redact(count)})
	}
	out.Append(recording.Entry{Type: recording.TypeListed, Listed: &recording.Listed{Kind: kinds.APIRequestCount.Kind}})
}

func requestCounts(metrics []byte) (counts []*apiserverv1.APIRequestCount, err error) {
	// The other metrics are megabytes long.
	var own bytes.Buffer
	for line := range bytes.Lines(metrics) {
		if bytes.HasPrefix(line, []byte(deprecatedAPIsMetric+"{")) {
			own.Write(line)
		}
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(&own)
	if err != nil {
		return nil, err
	}
	for _, series := range families[deprecatedAPIsMetric].GetMetric() {
		label := map[string]string{}
		for _, pair := range series.GetLabel() {
			label[pair.GetName()] = pair.GetValue()
		}
		count := &apiserverv1.APIRequestCount{}
		count.Name = strings.TrimSuffix(label["resource"]+"."+label["version"]+"."+label["group"], ".")
		count.Annotations = map[string]string{kinds.FromMetric: "true"}
		count.Status.RemovedInRelease = label["removed_release"]
		count.Status.RequestCount = 1
		counts = append(counts, count)
	}
	return counts, nil
}
