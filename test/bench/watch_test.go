//go:build linux

package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
)

// BenchmarkWatchLargeLab watches an upgrade of 250 nodes and 5,000 pods.
func BenchmarkWatchLargeLab(b *testing.B) {
	const apps, replicas, pods = 225, 20, 5000
	binary, ctx := build(b), b.Context()
	dir := labUp(b, binary, "--workers", "247")
	c := must(cluster.Connect(ctx, filepath.Join(dir, "kubeconfig"), ""))
	for i := range apps {
		deploy(ctx, c.Kubernetes, fmt.Sprint("app-", i), replicas)
	}
	await(b, "the pods", func() bool {
		ready := int32(0)
		for _, d := range must(c.Kubernetes.AppsV1().Deployments("default").List(ctx, metav1.ListOptions{})).Items {
			ready += d.Status.ReadyReplicas
		}
		return ready == apps*replicas
	})
	if n := len(must(c.Kubernetes.CoreV1().Pods("").List(ctx, metav1.ListOptions{})).Items); n < pods {
		b.Fatalf("the lab has only %d pods", n)
	}
	patch := func(path, body string) {
		must(c.Kubernetes.Discovery().RESTClient().Patch(types.MergePatchType).AbsPath(path).Body([]byte(body)).DoRaw(ctx))
	}
	patch("/apis/machineconfiguration.openshift.io/v1/machineconfigpools/worker", `{"spec":{"maxUnavailable":5}}`)

	watch := start(b, binary, "watch", "--kubeconfig", filepath.Join(dir, "kubeconfig")).says("waiting for an upgrade")
	patch("/apis/config.openshift.io/v1/clusterversions/version", `{"spec":{"desiredUpdate":{"version":"4.20.1"}}}`)
	r := watch.report()
	if r.State != "completed" || r.Hops[0].Pools[1].Updated != 247 {
		b.Fatal(watch.log())
	}
	took := time.Since(watch.began)
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(float64(must(os.Stat(filepath.Join(watch.dir, "recording.jsonl"))).Size())/1e6, "file-MB")
	atMost(b, watch.peakMB(), 200, "peak-MB")
	atMost(b, float64(watch.ProcessState.UserTime()+watch.ProcessState.SystemTime())/float64(took), 0.25, "cores")
}

func deploy(ctx context.Context, client kubernetes.Interface, name string, replicas int32) {
	own := map[string]string{"app": name}
	must(client.AppsV1().Deployments("default").Create(ctx, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: appsv1.DeploymentSpec{
		Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: own},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: own}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "registry.invalid/app:1"}}}},
	}}, metav1.CreateOptions{}))
}

// BenchmarkAbort times the way from Prow's two signals to the exit, in the worst case: a fault cuts the runner itself off from the API, so nothing can be undone.
func BenchmarkAbort(b *testing.B) {
	binary := build(b)
	dir := labUp(b, binary, "--scenario", "endpoints")
	run := start(b, binary, "run", "--kubeconfig", filepath.Join(dir, "kubeconfig"),
		"--to", "4.20.1", "--canaries", "--fault", "cut-api@accepted,for=1m,target=all,mode=drop").says("fires")
	await(b, "the cut", func() bool {
		return bytes.Contains(must(os.ReadFile(filepath.Join(run.dir, "recording.jsonl"))), []byte(`"result":"down"`))
	})
	signalled := time.Now()
	must(0, errors.Join(run.Process.Signal(os.Interrupt), run.Process.Signal(syscall.SIGTERM)))
	if r := run.report(); r.ExitCode() != 3 || run.ProcessState.ExitCode() != 3 {
		b.Fatal(run.log())
	}
	atMost(b, time.Since(signalled).Seconds(), 10, "s")
}
