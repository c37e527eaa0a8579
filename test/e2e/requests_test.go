//go:build e2e

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/client-go/tools/clientcmd"
)

func realCRDs(t *testing.T) (args []string) {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/openshift/api").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{
		"config/v1/zz_generated.crd-manifests/0000_00_cluster-version-operator_01_clusterversions-Default.crd.yaml",
		"config/v1/zz_generated.crd-manifests/0000_00_cluster-version-operator_01_clusteroperators.crd.yaml",
		"config/v1/zz_generated.crd-manifests/0000_10_config-operator_01_infrastructures-Default.crd.yaml",
		"machineconfiguration/v1/zz_generated.crd-manifests/0000_80_machine-config_01_machineconfigpools-SelfManagedHA.crd.yaml",
	} {
		args = append(args, "--crd", filepath.Join(string(bytes.TrimSpace(dir)), file))
	}
	return args
}

func aRunThatCannotStartChangesNothing(l *standingLab) {
	t := l.t
	l.serves("v1.33.4")

	nobody, err := clientcmd.LoadFromFile(filepath.Join(l.dir, "kubeconfig"))
	if err != nil {
		t.Fatal(err)
	}
	nobody.AuthInfos["admin"].Impersonate = "nobody"
	if err := clientcmd.WriteToFile(*nobody, filepath.Join(l.dir, "nobody")); err != nil {
		t.Fatal(err)
	}
	l.start("run", "--to-image", l.target, "--kubeconfig", filepath.Join(l.dir, "nobody")).exits(2).says("missing permissions").says("patch clusterversions.config.openshift.io")
	l.start("run", "--to", "4.20.0").exits(2).says("already at 4.20.0").says("watch")
	l.start("run", "--to", "4.99.0").exits(2).says("the cluster offers 4.20.1, 4.21.0")
	l.start("run", "--to-image", l.target, "--artifact-dir", filepath.Join(l.dir, "target", "below-a-file")).exits(2).says("artifact folder")
	l.start("preflight").exits(0)
	l.start("watch", "--timeout", "1s").exits(3).says("no upgrade began")
	dry := l.start("run", "--to-image", l.target, "--dry-run").exits(0).says(l.Server).says("not forced")
	declined := l.prepare("run", "--to-image", l.target).answering("n").exits(2).says("nothing was changed")
	for _, p := range []*process{dry, declined} {
		if files, _ := os.ReadDir(p.dir); len(files) > 0 {
			t.Errorf("%s wrote %v", p.cmd.Args, files)
		}
	}
	if cv := l.version(); cv.Generation != 1 {
		t.Fatalf("the cluster was changed: %+v", cv.Spec)
	}
}

func runAndWatchOnTerminals(l *standingLab) {
	t := l.t
	gently := "--config=" + l.configWith(gentleProbes)
	watch := l.prepare("watch", gently).onTerminal("NO_COLOR=1").says("waiting for an upgrade")
	coloured := l.prepare("watch", gently).onTerminal("NO_COLOR=").says("waiting for an upgrade")
	run := l.prepare("run", "--to", "4.20.1").answering("y").says("accepted after")
	l.start("run", "--to", "4.21.0").exits(2).says("already upgrading").says("watch")
	run.exits(0).keepsPromises()
	watch.exits(0).keepsPromises()
	for _, part := range []string{"updating operators", "[############", "waiting on operator", "drains", "disruption kube-api new", "\x1b[J"} {
		watch.says(part)
	}
	colour := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	if colour.MatchString(watch.stderr.String()) || !colour.MatchString(coloured.exits(0).stderr.String()) || strings.Contains(run.stderr.String()+run.stdout.String(), "\x1b") {
		t.Error("want colour only on a terminal, and there only without NO_COLOR")
	}
	if r := watch.report(); r.State != "completed" || r.Hops[0].Acknowledgement.AcceptedSeconds == nil || len(r.Causes) > 0 {
		t.Errorf("watch reports %+v", r)
	}
	if got := *l.version().Spec.DesiredUpdate; got.Version != "4.20.1" || got.Image != l.target || got.Force {
		t.Errorf("the request was %+v", got)
	}
	l.serves("v1.34.3")
}

func aRefusedRequestIsWithdrawnAndAnAcceptedOneIsNot(l *standingLab) {
	t := l.t
	l.start("preflight").exits(1).says("cause=PreconditionFailed")
	l.start("preflight", "--to", "4.20.1").exits(0)
	l.start("run", "--to-image", l.target, "--require-preflight").exits(1).says("Nothing was changed")
	l.start("run", "--to-image", l.target, "--require-preflight", "--skip", "would accept", "--dry-run").exits(0).says("dry run")
	if cv := l.version(); cv.Generation != 1 {
		t.Fatalf("the cluster was changed: %+v", cv.Spec)
	}

	l.start("run", "--to-image", l.target, "--fail-fast").exits(1).says("--fail-fast").says("back as it was")
	if got := l.version().Spec.DesiredUpdate; got != nil {
		t.Fatalf("the request stays armed: %+v", got)
	}
	l.start("run", "--to-image", l.target, "--fail-fast", "--keep-request").exits(1).says("stays in place")
	l.start("cleanup").exits(0).says("is still armed").says("oc --kubeconfig " + l.kubeconfig() + " adm upgrade --clear")
	unknown := "example.com/release@sha256:" + strings.Repeat("0", 64)
	second := l.start("run", "--to-image", unknown).says("cause=PayloadUnverified")
	interrupt(second).exits(1).says("back as it was")
	if got := l.version().Spec.DesiredUpdate; got == nil || got.Image != l.target || len(second.report().Hops) != 1 {
		t.Fatalf("the earlier request was not restored: %+v", got)
	}

	eventually(t, "the restored request to be refused", func() bool {
		return slices.ContainsFunc(l.version().Status.Conditions, func(c configv1.ClusterOperatorStatusCondition) bool { return c.Reason == "PreconditionChecks" })
	})
	forced := l.widened().start("run", "--to-image", l.target, "--force").says("FORCED").says("accepted after")
	interrupt(forced).exits(3).says("goes on without us")
	joined := l.start("watch").says("joining an upgrade").exits(0)
	if r := joined.report(); r.State != "completed" || r.Hops[0].To != "4.21.0" || r.Hops[0].Acknowledgement.AcceptedSeconds != nil {
		t.Errorf("watch reports %+v", r)
	}
}
