//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/upgradecheck/upgradecheck/framework/check"
)

// proxy is an HTTPS proxy that sends every connection to one address.
type proxy struct {
	url   string
	down  atomic.Bool
	mu    sync.Mutex
	conns []net.Conn
}

func startProxy(t *testing.T, to string) *proxy {
	t.Helper()
	p := &proxy{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		far, err := new(net.Dialer).DialContext(t.Context(), "tcp", to)
		if err != nil {
			return
		}
		defer far.Close()
		p.mu.Lock()
		p.conns = append(p.conns, client)
		p.mu.Unlock()
		if r.Method != http.MethodConnect || p.down.Load() {
			return
		}
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, client); _ = far.Close() }()
		_, _ = io.Copy(client, far)
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

func (p *proxy) cut() {
	p.down.Store(true)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		_ = conn.Close()
	}
}

// site answers 503 while it is down, and counts its requests.
type site struct {
	url      string
	down     atomic.Bool
	requests atomic.Int32
}

func startSite(t *testing.T) *site {
	t.Helper()
	s := &site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("a credential was sent to a probed URL")
		}
		if s.requests.Add(1); s.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *site) awaitRequests(t *testing.T, more int32) {
	t.Helper()
	goal := s.requests.Load() + more
	eventually(t, "more samples", func() bool { return s.requests.Load() >= goal })
}

func kubeconfigsAsTheyComeAndTheRunnersOwnNetwork(l *standingLab) {
	t := l.t
	type user = clientcmdapi.AuthInfo
	as := func(u user) string {
		return l.kubeconfigWith(func(_ *clientcmdapi.Cluster, admin *user) { *admin = u })
	}

	// The context is in one file of the list, its user in another, and one file does not exist.
	first := writeFile(t, "first", `{apiVersion: v1, kind: Config, current-context: mine, contexts: [{name: mine, context: {cluster: lab, user: admin}}]}`)
	prepare(t, "preflight").withEnv("KUBECONFIG=" + first + ":absent:" + l.kubeconfig()).start().exits(0)
	plugin := writeFile(t, "plugin", fmt.Sprintf("#!/bin/sh\necho '{\"apiVersion\":\"client.authentication.k8s.io/v1\",\"kind\":\"ExecCredential\",\"status\":{\"token\":\"%s\"}}'\n", l.token("run")))
	byPlugin := as(user{Exec: &clientcmdapi.ExecConfig{APIVersion: "client.authentication.k8s.io/v1", Command: plugin, InteractiveMode: clientcmdapi.NeverExecInteractiveMode}})

	// Tokens are bound to Secrets here, so that deleting one revokes its token.
	bound := func(name string) string {
		l.tool("kubectl", "-n", "upgradecheck", "create", "secret", "generic", name)
		return l.tool("kubectl", "-n", "upgradecheck", "create", "token", "watch", "--bound-object-kind=Secret", "--bound-object-name="+name)
	}
	old, fresh := bound("old"), bound("fresh")
	tokenFile, inline := writeFile(t, "token", old), as(user{Token: old})

	// Go sends no loopback address to a proxy, so the server gets a name that only the proxy knows.
	network, shop, control := startProxy(t, must(url.Parse(l.Server)).Host), startSite(t), startSite(t)
	proxied := l.kubeconfigWith(func(cluster *clientcmdapi.Cluster, _ *user) {
		cluster.Server, cluster.TLSServerName = "https://lab.invalid", "127.0.0.1"
	})
	gently := "--config=" + l.configWith(gentleProbes)
	// The outage lasts for five seconds or more.
	tightOn := func(backend string) string {
		return "--config=" + l.configWith("{probe: {interval: 500ms}, budgets: {backends: {"+backend+": {warn: 1s, fail: 3s}}}}")
	}
	behindProxy := func(args ...string) *process {
		return l.prepare("watch", append(args, tightOn("kube-api"), "--kubeconfig", proxied, "--label-filter", "disruption")...).withEnv("HTTPS_PROXY="+network.url, "NO_PROXY=", "no_proxy=").start().says("waiting for an upgrade")
	}
	controlled, uncontrolled := behindProxy("--control-url", control.url), behindProxy()
	byFile := l.start("watch", gently, "--kubeconfig", as(user{TokenFile: tokenFile})).says("waiting for an upgrade")
	byLogin := l.start("watch", gently, "--kubeconfig", inline).says("waiting for an upgrade")
	run := l.start("run", tightOn("shop"), "--to-image", l.target, "--kubeconfig", byPlugin, "--probe", "shop="+shop.url+"/health?key=hunter2").says("accepted after")

	must(0, errors.Join(os.WriteFile(tokenFile, []byte(fresh), 0o600), os.Rename(as(user{Token: fresh}), inline)))
	l.tool("kubectl", "-n", "upgradecheck", "delete", "secret", "old")
	controlled.says("accepted after")
	uncontrolled.says("accepted after")
	shop.down.Store(true)
	control.down.Store(true)
	network.cut()
	control.awaitRequests(t, 11)
	for _, down := range []*atomic.Bool{&network.down, &control.down, &shop.down} {
		down.Store(false)
	}

	run.exits(1).wantCheck("disruption/shop connection/new", check.Fail, "unavailable").wantCheck("kube-api connection/new", check.Pass, "").wantCauses("EndpointUnavailable")
	if bytes.Contains(run.artifact("recording.jsonl"), []byte("hunter2")) {
		t.Error("a URL's query is in the recording")
	}
	uncontrolled.exits(1).wantCheck("kube-api connection/new", check.Fail, "unavailable")
	controlled.exits(3).wantCheck("kube-api connection/new", check.Inconclusive, "the runner's own network was down").wantCauses()
	for _, p := range []*process{byFile, byLogin} {
		if p.exits(0); bytes.Contains(p.artifact("recording.jsonl"), []byte("Unauthorized")) {
			t.Errorf("%s went on with its revoked token", p.cmd.Args)
		}
	}
	if err := exec.CommandContext(t.Context(), "kubectl", "--kubeconfig", as(user{Token: old}), "--cache-dir", t.TempDir(), "get", "nodes").Run(); err == nil {
		t.Error("the old token still works, so this showed nothing")
	}
}
