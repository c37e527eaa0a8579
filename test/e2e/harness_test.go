//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/test/internal/expect"
)

// hang is how long a test waits before it calls something hung. Nothing should come near it.
const hang = 10 * time.Minute

// defaultSeed is that of a lab with no --seed.
const defaultSeed = 1

var binary string

// binaryVariable hands the binary on to a test that runs itself again.
const binaryVariable = "UPGRADECHECK_BINARY"

func TestMain(m *testing.M) {
	if binary = os.Getenv(binaryVariable); binary != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "upgradecheck-bin-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	install := exec.CommandContext(context.Background(), "go", "install", "../../cmd/upgradecheck")
	install.Env = append(os.Environ(), "GOBIN="+dir, "CGO_ENABLED=0")
	if output, err := install.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("go install: %v\n%s", err, output))
	}
	binary = filepath.Join(dir, "upgradecheck")
	m.Run()
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// process is the binary, run in a folder of its own outside the checkout.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
	dir, temp      string
	done           chan struct{}
}

func prepare(t *testing.T, args ...string) *process {
	t.Helper()
	p := &process{t: t, dir: t.TempDir(), temp: t.TempDir(), done: make(chan struct{})}
	p.cmd = exec.CommandContext(t.Context(), binary, args...)
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = p.dir, &p.stdout, &p.stderr
	p.cmd.Env = append(os.Environ(), "TMPDIR="+p.temp, "ARTIFACT_DIR=", "KUBECONFIG="+filepath.Join(p.dir, "none"))
	p.cmd.SysProcAttr = childAttributes()
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(os.Interrupt) }
	p.cmd.WaitDelay = time.Minute
	return p
}

func (p *process) start() *process {
	p.t.Helper()
	if err := p.cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait() // exits checks the code
	}()
	p.t.Cleanup(func() {
		if <-p.done; p.t.Failed() {
			p.t.Logf("%s\n%s%s", p.cmd.Args, &p.stderr, &p.stdout)
		}
	})
	return p
}

func start(t *testing.T, args ...string) *process {
	t.Helper()
	return prepare(t, args...).start()
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	if err := wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, hang, true, func(context.Context) (bool, error) { return holds(), nil }); err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}

func (p *process) exits(code int) *process {
	p.t.Helper()
	eventually(p.t, "the exit", p.exited)
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%s: exit %d, want %d", p.cmd.Args, got, code)
	}
	return p
}

// says waits for a phrase on either stream.
func (p *process) says(phrase string) *process {
	p.t.Helper()
	said := func() bool { return strings.Contains(p.stderr.String()+p.stdout.String(), phrase) }
	if eventually(p.t, phrase, func() bool { return said() || p.exited() }); !said() {
		p.t.Fatalf("%s did not say %q", p.cmd.Args, phrase)
	}
	return p
}

// artifacts is the folder that the run made by default.
func (p *process) artifacts() string {
	p.t.Helper()
	dirs, err := filepath.Glob(filepath.Join(p.dir, "artifacts", "*"))
	if err != nil || len(dirs) != 1 {
		p.t.Fatalf("want one artifact folder, got %v (%v)", dirs, err)
	}
	return dirs[0]
}

func (p *process) artifact(name string) []byte {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.artifacts(), name))
	if err != nil {
		p.t.Fatal(err)
	}
	return content
}

func (p *process) report() *report.Report {
	p.t.Helper()
	r := &report.Report{}
	if err := json.Unmarshal(p.artifact("report.json"), r); err != nil {
		p.t.Fatal(err)
	}
	return r
}

func (p *process) junit() junit.Testsuite {
	p.t.Helper()
	var suite junit.Testsuite
	if err := xml.Unmarshal(p.artifact("junit_upgrade.xml"), &suite); err != nil {
		p.t.Fatal(err)
	}
	return suite
}

// children are the lab's processes, known by its folder in their command lines.
func (p *process) children() (found []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(p.temp)) {
			found = append(found, strings.Split(string(line), "\x00")[0])
		}
	}
	return found
}

func (p *process) leavesNothing() {
	p.t.Helper()
	if files, err := os.ReadDir(p.temp); err != nil || len(files) > 0 || len(p.children()) > 0 {
		p.t.Errorf("left files %v and processes %v (%v)", files, p.children(), err)
	}
}

// keepsPromises checks what holds for every finished run.
func (p *process) keepsPromises() {
	p.t.Helper()
	replay := start(p.t, "explain", filepath.Join(p.artifacts(), "recording.jsonl"), "--artifact-dir", "artifacts/again").exits(p.cmd.ProcessState.ExitCode())
	for i, name := range []string{"recording.jsonl", "report.json", "junit_upgrade.xml", "upgrade-summary.html", "upgrade-summary.md"} {
		if i > 0 && !bytes.Equal(replay.artifact(name), p.artifact(name)) {
			p.t.Errorf("explain gives another %s than the live run", name)
		}
		expect.NoSecret(p.t, name, p.artifact(name))
	}
	p.leavesNothing()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
