package pollers

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	informers "k8s.io/client-go/informers/core/v1"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const requestTimeout = 10 * time.Second

// watchPods reads the log of each node's poller, and tells each its peers, until ctx ends.
func (p *Pollers) watchPods(ctx context.Context) {
	namespace := p.workspace.Namespace()
	informer := informers.NewPodInformer(p.cluster.Kubernetes, namespace, 0, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	p.pods = listers.NewPodLister(informer.GetIndexer()).Pods(namespace)
	// An informer that waits out an outage is slow to stop, and nothing depends on its end.
	go informer.RunWithContext(ctx)
	followed := map[types.UID]bool{}
	p.running.Go(func() {
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			addressed := slices.DeleteFunc(p.listPods(), func(pod *corev1.Pod) bool { return pod.Status.PodIP == "" })
			for i, pod := range addressed {
				if !followed[pod.UID] {
					followed[pod.UID] = true
					p.running.Go(func() { p.follow(ctx, pod) })
				}
				p.tellPeers(ctx, pod, peersOf(addressed, i))
			}
		}, time.Second)
	})
}

// listPods has them in the order of their nodes, without those that are being deleted.
func (p *Pollers) listPods() []*corev1.Pod {
	pods, _ := p.pods.List(labels.Everything()) // a cache cannot fail
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return cmp.Compare(a.Spec.NodeName, b.Spec.NodeName) })
	return pods
}

// peersOf picks pods that are far apart in the list, since nodes with like names are updated together.
func peersOf(pods []*corev1.Pod, own int) (addresses []string) {
	count := min(recording.PeersOfAPoller, len(pods)-1)
	for n := 1; n <= count; n++ {
		peer := pods[(own+n*len(pods)/(count+1))%len(pods)]
		addresses = append(addresses, net.JoinHostPort(peer.Status.PodIP, port))
	}
	return addresses
}

func (p *Pollers) tellPeers(ctx context.Context, pod *corev1.Pod, peers []string) {
	wanted := strings.Join(peers, " ")
	if pod.Annotations[peersAnnotation] == wanted {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, peersAnnotation, wanted)
	_, _ = p.cluster.Kubernetes.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{}) // the next round tries again
}

func (p *Pollers) readerOf(node string) *reader {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.readers[node] == nil {
		p.readers[node] = newReader(node, p.out)
	}
	return p.readers[node]
}

// follow reads a pod's log for as long as the pod exists. The kubelet keeps the log while the API is away.
func (p *Pollers) follow(ctx context.Context, pod *corev1.Pod) {
	r := p.readerOf(pod.Spec.NodeName)
	var since time.Time
	_ = wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (gone bool, _ error) {
		if err := p.stream(ctx, pod, r, &since); err != nil {
			r.noteError(err)
		}
		_, err := p.pods.Get(pod.Name)
		return err != nil, nil
	})
}

// stream takes the lines after a time by the node's clock, and moves that on.
func (p *Pollers) stream(ctx context.Context, pod *corev1.Pod, r *reader, since *time.Time) error {
	// A poller prints a line for every five samples, so a longer silence is that of a dead connection.
	silence := requestTimeout + 10*p.interval
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silence, cancel)
	defer watchdog.Stop()
	options := &corev1.PodLogOptions{Follow: true, Timestamps: true}
	if !since.IsZero() {
		options.SinceTime = &metav1.Time{Time: *since}
	}
	log, err := p.cluster.Kubernetes.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).Stream(ctx)
	if err != nil {
		return err
	}
	defer log.Close()
	r.reconnected()
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		watchdog.Reset(silence)
		stamp, line, _ := strings.Cut(lines.Text(), " ")
		if at, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
			*since = at
		}
		r.take(line)
	}
	return lines.Err()
}
