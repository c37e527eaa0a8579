package controlplane

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/pace"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/process"
)

const startTimeout = 5 * time.Minute

// server is one control-plane program. Like a static pod, it is restarted
// whenever it exits, until it is stopped.
type server struct {
	program string
	args    []string
	// started is called for each process, with a context that ends when it is stopped or has exited.
	started func(ctx context.Context, address string)
	ready   func(ctx context.Context, address string) bool
	pace    *pace.Monitor
	log     process.Log

	mu      sync.Mutex
	binDir  string // empty while the server is meant to be down
	current *process.Process
	address string
	exited  context.CancelFunc
}

// start runs the program from binDir and waits until it is ready.
func (s *server) start(ctx context.Context, binDir string) error {
	done := s.pace.Launch("the start of " + s.program)
	defer done()
	s.mu.Lock()
	s.binDir = binDir
	s.mu.Unlock()
	launches := 0
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, startTimeout, true, func(poll context.Context) (bool, error) {
		address, launched, err := s.ensure(ctx)
		if launched {
			launches++
		}
		if launches > 5 {
			err = errors.New("it keeps exiting")
		}
		return err == nil && s.ready(poll, address), err
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s did not start: %w; its log ends:\n%s", s.program, err, s.log.Tail(5))
	}
	return err
}

// ensure launches a process if one is wanted and none runs.
func (s *server) ensure(ctx context.Context) (address string, launched bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil || s.binDir == "" || (s.current != nil && !s.current.Exited()) {
		return s.address, false, ctx.Err()
	}
	if s.exited != nil {
		s.exited()
	}
	port, err := freePort(ctx)
	if err != nil {
		return "", false, err
	}
	s.current, err = process.Start(&s.log, filepath.Join(s.binDir, s.program), append([]string{"--secure-port=" + port}, s.args...)...)
	if err != nil {
		return "", false, err
	}
	s.address = net.JoinHostPort("127.0.0.1", port)
	ctx, s.exited = context.WithCancel(ctx)
	if s.started != nil {
		s.started(ctx, s.address)
	}
	return s.address, true, nil
}

func (s *server) stop(grace time.Duration) {
	s.mu.Lock()
	current := s.current
	exited := s.exited
	s.binDir = ""
	s.mu.Unlock()
	if current != nil {
		// The balancer lets go first, since on a busy machine its next check could come after the shutdown delay.
		exited()
		current.Stop(grace)
	}
}

// freePort picks below the range of outgoing connections, one of which could
// otherwise take the port in the seconds before the server binds it.
func freePort(ctx context.Context) (string, error) {
	for range 100 {
		port := strconv.Itoa(12000 + rand.IntN(18000))
		if listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", errors.New("no free port on 127.0.0.1")
}

func answers(ctx context.Context, client *http.Client, url string) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
