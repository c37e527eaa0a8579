package collect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	promapi "github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

const (
	firingAlerts = `max by (alertname, severity, namespace, pod, node, name, openShiftUpdatePrecheck) (ALERTS{alertstate="firing"})`
	queryTimeout = 10 * time.Second
	// lastQueryTimeout is short, since the run may have been told to end.
	lastQueryTimeout = 2 * time.Second
	// mostPoints is under Prometheus's limit for one query.
	mostPoints = 10000
)

// alertReader reads Prometheus's own history of alerts, so that it catches up after the route has been down.
type alertReader struct {
	recording.AlertSource
	target
	token  func(context.Context) (string, error)
	step   time.Duration
	client http.RoundTripper

	// since is where a resumed recording left off.
	since time.Time
	// next is the first point that has not been read, by Prometheus's clock, which is ahead of ours by skew.
	next time.Time
	skew time.Duration
}

func findAlerts(ctx context.Context, c *cluster.Cluster, o Options, out *outside) *alertReader {
	r := &alertReader{target: target{outside: out}, step: max(o.Config.Alerts.Interval.Truncate(time.Millisecond), time.Millisecond), token: fixed("")}
	if o.PrometheusURL != "" {
		r.Name = string(o.PrometheusURL.Redacted())
		r.locate = fixed(string(o.PrometheusURL))
	} else if r.locate, r.Absent = findRoute(ctx, c, routes["alerts"], ""); r.Absent != "" {
		r.Absent += "; --prometheus-url names another source of alerts"
	} else {
		r.Name = "route " + routes["alerts"].String()
		r.token = mintedToken(c, o.Config.Alerts.ServiceAccount)
	}
	if o.PrometheusTokenFile != "" {
		r.token = func(context.Context) (string, error) {
			text, err := os.ReadFile(o.PrometheusTokenFile)
			return strings.TrimSpace(string(text)), err
		}
	}
	r.client, _ = r.transport(false, queryTimeout) // only the API server's can fail
	return r
}

// mintedToken gets short-lived tokens of a service account, so that the kubeconfig's own credentials never go to a route.
func mintedToken(c *cluster.Cluster, account string) func(context.Context) (string, error) {
	accounts := []string{"upgradecheck/alerts", "openshift-monitoring/prometheus-k8s"}
	if account != "" {
		accounts = []string{account}
	}
	const life = 10 * time.Minute
	var token string
	var minted time.Time
	return func(ctx context.Context) (_ string, err error) {
		for _, account := range accounts {
			if time.Since(minted) < life/2 {
				break
			}
			namespace, name, _ := strings.Cut(account, "/")
			request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(life.Seconds()))}}
			request, err = c.Kubernetes.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, name, request, metav1.CreateOptions{})
			if err == nil {
				token = request.Status.Token
				minted = time.Now()
			}
		}
		if time.Since(minted) > life {
			return "", fmt.Errorf("no token of service account %s could be had (%w); see alerts.serviceAccount and --prometheus-token-file", strings.Join(accounts, " or "), err)
		}
		return token, nil
	}
}

// AlertsNow records those that fire now, and returns their source.
func AlertsNow(ctx context.Context, c *cluster.Cluster, o Options, out *recording.Writer) *recording.AlertSource {
	r := findAlerts(ctx, c, o, outsideConfig(ctx, c))
	if r.Absent == "" {
		r.record(ctx, out, out.Now(), queryTimeout)
	}
	return &r.AlertSource
}

// run calls asked after each query.
func (r *alertReader) run(ctx context.Context, out *recording.Writer, asked func()) {
	began := timeline.Earliest(r.since, out.Now())
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		r.record(ctx, out, began, queryTimeout)
		asked()
	}, r.step)
	r.record(context.WithoutCancel(ctx), out, began, lastQueryTimeout)
}

func (r *alertReader) record(ctx context.Context, out *recording.Writer, began time.Time, timeout time.Duration) {
	query, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var firing []recording.Firing
	var fresh bool
	var err error
	if bug := panics.Catch(func() { firing, fresh, err = r.read(query, began, out.Now) }); bug != "" {
		err = errors.New("its reader " + bug)
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		out.Append(recording.Entry{Type: recording.TypeAlerts, Alerts: &recording.Alerts{Error: redact.Text(err.Error())}})
	case fresh:
		out.Append(recording.Entry{Type: recording.TypeAlerts, Alerts: &recording.Alerts{Firing: firing}})
	}
}

// read returns what fired since the last reading. Each point stands for the time until the next.
func (r *alertReader) read(ctx context.Context, began time.Time, now func() time.Time) (firing []recording.Firing, fresh bool, err error) {
	var clock model.Scalar
	if _, err := r.get(ctx, "query", url.Values{"query": {"time()"}}, &clock); err != nil {
		return nil, false, err
	}
	end := clock.Timestamp.Time()
	if r.next.IsZero() {
		r.skew = end.Sub(now())
		r.next = began.Add(r.skew - r.step).Truncate(time.Millisecond)
	}
	if end.Before(r.next) {
		return nil, false, nil
	}
	points := min(end.Sub(r.next)/r.step+1, mostPoints)
	stamp := func(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
	var all model.Matrix
	warnings, err := r.get(ctx, "query_range", url.Values{
		"query": {firingAlerts}, "start": {stamp(r.next)}, "end": {stamp(r.next.Add((points - 1) * r.step))}, "step": {fmt.Sprintf("%dms", r.step.Milliseconds())},
	}, &all)
	if err != nil {
		return nil, false, err
	}
	// With no store in reach, Thanos answers with success, warnings and no series. The same time is then asked for again.
	hasWatchdog := slices.ContainsFunc(all, func(series *model.SampleStream) bool { return series.Metric["alertname"] == noise.Watchdog })
	if len(warnings) > 0 && !hasWatchdog {
		return nil, false, fmt.Errorf("it gave a partial answer: %s", warnings[0])
	}
	r.next = r.next.Add(points * r.step)
	for _, series := range all {
		label := func(name model.LabelName) string { return redact.Text(string(series.Metric[name])) }
		alert := recording.Alert{Name: label("alertname"), Severity: label("severity"), Namespace: label("namespace"), Pod: label("pod"), Node: label("node"), Object: label("name")}
		alert.Precheck = label("openShiftUpdatePrecheck") == "true"
		for _, point := range series.Values {
			from := point.Timestamp.Time().Add(-r.skew).UTC()
			if last := len(firing) - 1; last < 0 || firing[last].Alert != alert || firing[last].To.Before(from) {
				firing = append(firing, recording.Firing{Alert: alert, From: from})
			}
			firing[len(firing)-1].To = from.Add(r.step)
		}
	}
	return firing, true, nil
}

// get follows no redirect, which could take the token elsewhere.
func (r *alertReader) get(ctx context.Context, call string, values url.Values, result any) (warnings []string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "/api/v1/"+call+"?"+values.Encode(), nil)
	if err != nil {
		return nil, err
	}
	response, err := r.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer struct {
		Status, Error string
		Warnings      []string
		Data          struct{ Result json.RawMessage }
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, 64<<20)).Decode(&answer); err != nil || answer.Status != "success" {
		return nil, fmt.Errorf("it answered %s, with %s", response.Status, cmp.Or(answer.Error, "no result of a query"))
	}
	return answer.Warnings, json.Unmarshal(answer.Data.Result, result)
}

// Prometheus is the source of the alerts, for other queries. If there is none, the error says why.
func Prometheus(ctx context.Context, c *cluster.Cluster, o Options) (promv1.API, error) {
	r := findAlerts(ctx, c, o, outsideConfig(ctx, c))
	if r.Absent != "" {
		return nil, errors.New(r.Absent)
	}
	// RoundTrip fills the address in.
	client, err := promapi.NewClient(promapi.Config{Client: &http.Client{Transport: r, CheckRedirect: refuseRedirect}})
	return promv1.NewAPI(client), err
}

func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// RoundTrip sends a request that has only a path and a query to the source, with its token.
func (r *alertReader) RoundTrip(request *http.Request) (*http.Response, error) {
	base, locateErr := r.locate(request.Context())
	token, tokenErr := r.token(request.Context())
	address, err := url.Parse(base)
	if err := cmp.Or(locateErr, tokenErr, err); err != nil {
		return nil, err
	}
	values := request.URL.Query()
	maps.Copy(values, address.Query())
	address.Path = path.Join("/", address.Path, request.URL.Path)
	address.RawQuery = values.Encode()
	request = request.Clone(request.Context())
	request.URL = address
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return r.client.RoundTrip(request)
}
