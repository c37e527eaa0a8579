//go:build e2e

package e2e

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
)

// prometheus is a real one, whose only target is a file of metrics that the test serves.
type prometheus struct {
	url    string
	broken atomic.Bool
	// shopErrors is a counter, which grows while it is broken.
	shopErrors atomic.Int64
}

func startPrometheus(t *testing.T, rules string) *prometheus {
	t.Helper()
	p := &prometheus{}
	metrics := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4")
		if p.broken.Load() {
			fmt.Fprintln(w, "broken 1")
			p.shopErrors.Add(1)
		}
		fmt.Fprintln(w, "shop_errors_total", p.shopErrors.Load())
	}))
	t.Cleanup(metrics.Close)
	config := writeFile(t, "prometheus.yaml", fmt.Sprintf(`{global: {scrape_interval: 500ms, evaluation_interval: 500ms}, rule_files: [%q], scrape_configs: [{job_name: test, static_configs: [{targets: [%q]}]}]}`,
		writeFile(t, "rules.yaml", "groups: [{name: test, rules: ["+rules+"]}]"), metrics.Listener.Addr()))
	var log output
	cmd := exec.CommandContext(t.Context(), "prometheus", "--config.file", config, "--storage.tsdb.path", t.TempDir(), "--web.listen-address", "127.0.0.1:0")
	cmd.Stderr = &log
	must(0, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	eventually(t, "Prometheus to listen", func() bool {
		match := regexp.MustCompile(`"Listening on" address=(\S+)`).FindStringSubmatch(log.String())
		if match != nil {
			p.url = "http://" + match[1]
		}
		return match != nil
	})
	eventually(t, "an alert to fire", func() bool { return p.fires(t, ".+") })
	return p
}

func (p *prometheus) fires(t *testing.T, name string) bool {
	t.Helper()
	response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, p.url+"/api/v1/query?query="+url.QueryEscape(`ALERTS{alertname=~"`+name+`"}`), nil)))
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return bytes.Contains(must(io.ReadAll(response.Body)), []byte("firing"))
}

// routeTo stands in for the thanos-querier route, which admits only the tokens of the service account for alerts.
func (l *standingLab) routeTo(p *prometheus, down *atomic.Bool) {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(p.url)))
	route := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		review, err := l.Kubernetes.AuthenticationV1().TokenReviews().Create(r.Context(),
			&authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}}, metav1.CreateOptions{})
		switch {
		case err != nil || down.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case review.Status.User.Username != "system:serviceaccount:upgradecheck:alerts":
			l.t.Errorf("the route was shown the credentials of %q", review.Status.User.Username)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	l.t.Cleanup(route.Close)
	client := l.Kubernetes.CoreV1().ConfigMaps("openshift-config-managed")
	bundle := must(client.Get(l.t.Context(), "default-ingress-cert", metav1.GetOptions{}))
	bundle.Data["ca-bundle.crt"] += string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: route.Certificate().Raw}))
	must(client.Update(l.t.Context(), bundle, metav1.UpdateOptions{}))
	l.tool("kubectl", "create", "--validate=false", "-f", writeFile(l.t, "route.yaml", fmt.Sprintf(
		`{"apiVersion":"route.openshift.io/v1","kind":"Route","metadata":{"namespace":"openshift-monitoring","name":"thanos-querier"},"status":{"ingress":[{"host":%q}]}}`, route.Listener.Addr())))
}

func ocStartsAnUpgradeThatIsJudgedWithItsAlerts(l *standingLab) {
	t := l.t
	needs(t, "oc", "prometheus")
	l.start("run", "--upgrade-command", "false").exits(1).wantCauses("CommandFailed")
	l.start("lab", "up", "--on-cluster", "--disposable-cluster", "--dir", t.TempDir()).exits(2).says("a ClusterVersion that is not the lab's")

	const unconfigured = `{alert: AlertmanagerReceiversNotConfigured, expr: vector(1), labels: {severity: warning}}`
	whole := startPrometheus(t, `{alert: Watchdog, expr: vector(1)}, {alert: Broken, expr: broken, labels: {severity: critical}}, `+unconfigured)
	noWatchdog := startPrometheus(t, unconfigured)
	gone := httptest.NewServer(http.NotFoundHandler())
	defer gone.Close()
	var routeDown atomic.Bool
	l.routeTo(whole, &routeDown)

	gently := "--config=" + l.configWith(gentleProbes)
	watch := func(args ...string) *process {
		return l.start("watch", append(args, gently)...).says("waiting for an upgrade")
	}
	byRoute := watch(l.as("watch"), "--strict") // or an alert that ends would only warn
	silent := watch("--prometheus-url", noWatchdog.url)
	failing := watch("--prometheus-url", gone.URL).says("WARNING: alerts cannot be read")
	allowing := l.start("run", gently, "--upgrade-command", "KUBECACHEDIR="+t.TempDir()+" oc adm upgrade --to 4.21.0", "--expect-version", "1.34",
		"--prometheus-url", whole.url, "--allow-alert", "Broken")
	byRoute.says("accepted after")
	// The alert comes and goes while the route is down, so only Prometheus's history has it.
	routeDown.Store(true)
	whole.broken.Store(true)
	allowing.says("operator kube-apiserver done")
	eventually(t, "the alert to be read", func() bool { return bytes.Contains(allowing.artifact("recording.jsonl"), []byte(`{"name":"Broken"`)) })
	whole.broken.Store(false)
	eventually(t, "the alert to end", func() bool { return !whole.fires(t, "Broken") })
	routeDown.Store(false)

	allowing.exits(0).wantCheck("alert", check.Pass, "").wantCheck("acknowledges", check.Pass, "accepted after").wantCheck("completes upgrade", check.Pass, "4.21.0").
		wantCheck("expected version", check.Pass, "")
	byRoute.exits(1).wantCheck("alert", check.Fail, "alert Broken (critical)").wantCauses("AlertFiring").keepsPromises()
	silent.exits(3).wantCheck("alert", check.Inconclusive, "no Watchdog")
	failing.exits(3).wantCheck("alert", check.Inconclusive, "404 Not Found")
	if bytes.Contains(byRoute.artifact("recording.jsonl"), []byte("eyJ")) {
		t.Error("a token is in the recording")
	}
}
