package collect

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const (
	// connectTimeout ends before TCP would send its first packet again, so that a sample speaks only of the moment at which it was sent.
	// A kernel accepts connections at once, however busy the server is.
	connectTimeout = 900 * time.Millisecond
	// lookupLimit ends before the resolver would ask again.
	lookupLimit = 3 * time.Second
	// answerTimeout is upstream's for its pollers.
	answerTimeout = 15 * time.Second
)

// Poller probes from inside a cluster. It runs in a pod, and has no credentials.
type Poller struct {
	Interval time.Duration
	// API is the host and port of the API's Service, and Name one that the cluster's DNS has.
	API, Name string
	// PeersFile lists the addresses of some other nodes' pollers. It may change.
	PeersFile string
	// Listener is what those connect to.
	Listener net.Listener
}

// Run prints PROBE lines of the recording's format until ctx ends. Their times are by its own clock.
func (p Poller) Run(ctx context.Context, stdout io.Writer) error {
	out := recording.NewWriter(stdout)
	settings := config.Probe{Interval: config.Duration{Duration: p.Interval}, MaxInFlight: int(answerTimeout/p.Interval) + 2}
	var running sync.WaitGroup
	for name, take := range map[string]func(context.Context) sample{
		recording.InClusterAPI: p.askAPI, recording.InClusterDNS: p.lookUp, recording.InClusterPods: p.reachPeers,
	} {
		running.Go(func() { newProber(recording.Backend{Name: name, Connection: "new"}, settings, take, out).run(ctx) })
	}
	running.Go(func() { out.NoticePauses(ctx) })
	running.Go(p.answerPeers)
	// The writer keeps what has not been read.
	wait.UntilWithContext(ctx, func(context.Context) { _, _, _ = out.Unread() }, time.Minute)
	err := p.Listener.Close()
	running.Wait()
	return err
}

func (p Poller) answerPeers() {
	for {
		peer, err := p.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err == nil {
			peer.Close()
		}
	}
}

// outcomeOf never marks a sample as refused, since quick samples from every node would add up.
func outcomeOf(err error) sample {
	if err != nil {
		return sample{result: recording.ProbeDown, failure: localPort.ReplaceAllString(err.Error(), "")}
	}
	return sample{result: recording.ProbeUp}
}

// askAPI takes a refusal of anonymous clients for an answer.
func (p Poller) askAPI(ctx context.Context) sample {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	client := &http.Transport{
		DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext, DisableKeepAlives: true,
		// It sends nothing secret, and reads only the status.
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+p.API+"/version", nil)
	if err != nil {
		return outcomeOf(err)
	}
	response, err := client.RoundTrip(request)
	if err != nil {
		return outcomeOf(err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return outcomeOf(errors.New(response.Status))
	}
	return outcomeOf(nil)
}

func (p Poller) lookUp(ctx context.Context) sample {
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	// One resolver would give lookups that overlap the same answer.
	resolver := &net.Resolver{PreferGo: true, StrictErrors: true}
	_, err := resolver.LookupNetIP(ctx, p.family(), p.Name)
	return outcomeOf(err)
}

// family is that of the API's Service, which has a record of no other.
func (p Poller) family() string {
	if strings.HasPrefix(p.API, "[") {
		return "ip6"
	}
	return "ip4"
}

// reachPeers is up if any of them answers, since each is away for its own node's update.
func (p Poller) reachPeers(ctx context.Context) sample {
	listed, _ := os.ReadFile(p.PeersFile) // a file that is missing lists none
	peers := strings.Fields(string(listed))
	if len(peers) == 0 {
		return sample{result: recording.ProbeUnknown, failure: "no pod on another node is known yet"}
	}
	results := make(chan error, len(peers))
	for _, peer := range peers {
		go func() {
			conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, "tcp", peer)
			if err == nil {
				conn.Close()
			}
			results <- err
		}()
	}
	var last error
	for range peers {
		last = <-results
		if last == nil {
			break
		}
	}
	if failed := new(net.OpError); errors.As(last, &failed) {
		// Without the address, every sample of an outage has the same words.
		last = errors.New("no pod on another node answers: " + failed.Err.Error())
	}
	return outcomeOf(last)
}
