package collect

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

const (
	pageSize = 500
	// A resumed watch misses nothing, so a break shorter than this only delays a few entries.
	shortestGap = 250 * time.Millisecond
	firstRetry  = 50 * time.Millisecond
	slowRetry   = time.Second
	// The server ends each watch after this long. Past it and a margin, the connection is dead.
	watchLength = 5 * time.Minute
)

// watcher follows one kind. It is not an informer, because an informer backs
// off for up to a minute after an outage and does not say when it was blind.
type watcher struct {
	kind   *kinds.Kind
	client rest.Interface
	out    *recording.Writer
	// secrets is shared by the watchers of pods and events, and nil for the others.
	secrets *podSecrets
	// configMapLock is set for the watcher of the ConfigMap that is recorded as a Lease.
	configMapLock bool
	// nodeLeases is set for the watcher of the nodes' heartbeats, which the other watcher of Leases leaves out.
	nodeLeases bool
	pingEvery  time.Duration

	// version is where the next watch resumes; empty means that a list comes first.
	version string
	known   map[types.UID]memory
	// held says since when each lease has had a renewal that is known but not recorded.
	held map[types.UID]time.Time
	gap  *recording.Gap
	conn atomic.Pointer[conn]
}

func (w *watcher) request(options metav1.ListOptions) *rest.Request {
	request := w.client.Get()
	options.LabelSelector = w.kind.LabelSelector
	switch {
	case w.configMapLock:
		options.FieldSelector = "metadata.name=version"
		request.Namespace(acknowledgement.Namespace).Resource("configmaps")
	case w.nodeLeases:
		request.Namespace(corev1.NamespaceNodeLease).Resource(w.kind.Resource)
	case w.kind == kinds.Lease:
		options.FieldSelector = "metadata.namespace!=" + corev1.NamespaceNodeLease
		fallthrough
	default:
		request.Resource(w.kind.Resource)
	}
	return request.SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

// list records the difference between what the cluster has and what is known.
func (w *watcher) list(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var added []kinds.Object
	// Objects are recorded as they come where that is safe, so that a large list is never all in memory.
	// A new one waits for the deletions, since its name may have been used again, and for the end of a list that is allowed to fail.
	newOnesWait := len(w.known) > 0 || !w.kind.Required
	listed := map[types.UID]bool{}
	options := metav1.ListOptions{Limit: pageSize}
	var version string
	for first := true; first || options.Continue != ""; first = false {
		page, err := w.request(options).Do(ctx).Get()
		if err != nil {
			return err
		}
		if err := meta.EachListItem(page, func(item runtime.Object) error {
			object := w.prepare(item.(kinds.Object))
			listed[object.GetUID()] = true
			if _, known := w.known[object.GetUID()]; known || !newOnesWait {
				w.record(object, false)
			} else if !routine(object) {
				added = append(added, object)
			}
			return nil
		}); err != nil {
			return err
		}
		pageMeta, err := meta.ListAccessor(page)
		if err != nil {
			return err
		}
		options.Continue = pageMeta.GetContinue()
		version = pageMeta.GetResourceVersion()
	}
	for uid, known := range w.known {
		if !listed[uid] {
			w.record(known.recall(uid), true)
		}
	}
	for _, object := range added {
		w.record(object, false)
	}
	w.version = version
	return nil
}

func (w *watcher) prepare(object kinds.Object) kinds.Object {
	if lock, ok := object.(*corev1.ConfigMap); ok {
		object = cluster.LeaseOf(lock)
	}
	if w.secrets != nil {
		w.secrets.apply(object)
	}
	return w.kind.Redact(object)
}

// record skips a change that lies wholly in the fields that Redact dropped.
func (w *watcher) record(object kinds.Object, deleted bool) {
	if w.known == nil {
		w.known = map[types.UID]memory{}
	}
	if w.held == nil {
		w.held = map[types.UID]time.Time{}
	}
	entry := recording.Entry{Type: recording.TypeModified, Object: object}
	uid := object.GetUID()
	before, known := w.known[uid]
	now := remember(object)
	_, isLease := object.(*coordinationv1.Lease)
	switch {
	case !known && routine(object):
		return
	case deleted:
		entry.Type = recording.TypeDeleted
	case !known:
		entry.Type = recording.TypeAdded
	case before.same(now):
		return
	case isLease && !w.nodeLeases && heartbeat(before.recall(uid), object):
		w.known[uid] = now
		w.held[uid] = time.Now()
		return
	}
	w.release(uid)
	w.known[uid] = now
	if deleted {
		delete(w.known, uid)
	}
	w.out.Append(entry)
}

// follow watches until ctx ends, and records each time that it could not.
func (w *watcher) follow(ctx context.Context) {
	defer w.releaseOverdue(true)
	for delay := firstRetry; ctx.Err() == nil; {
		began := time.Now()
		err := w.watch(ctx)
		silence := min(w.conn.Load().silence(), time.Since(began))
		// A quiet connection is pinged only now and then, so at the end only a longer silence is a gap.
		if ctx.Err() != nil && silence <= w.pingEvery+time.Second {
			break
		}
		if w.gap == nil {
			w.gap = &recording.Gap{Kind: w.kind.Kind, From: w.out.Now().Add(-silence).Truncate(time.Microsecond)}
		}
		if err != nil && w.gap.Error == "" {
			w.gap.Error = redact.Text(err.Error())
		}
		// Until a gap is known, the cluster would seem to have gone quiet. It is
		// announced at the first sign, since the next attempt may hang.
		if (err != nil || w.out.Now().Sub(w.gap.From) >= shortestGap) && !w.gap.Open {
			w.announceGap()
		}
		if apierrors.IsResourceExpired(err) || apierrors.IsGone(err) {
			w.version = ""
		}
		if time.Since(began) > slowRetry {
			delay = firstRetry
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(delay):
		}
		delay = min(2*delay, slowRetry)
	}
	if w.gap != nil && !w.gap.Open && w.out.Now().Sub(w.gap.From) >= shortestGap {
		w.announceGap()
	}
}

// broke leaves the kind unwatched for good.
func (w *watcher) broke(bug string) {
	w.gap = &recording.Gap{Kind: w.kind.Kind, From: w.out.Now(), Error: "its watcher " + bug}
	w.announceGap()
}

func (w *watcher) announceGap() {
	w.gap.To = w.out.Now()
	w.gap.Open = true
	w.out.Append(recording.Entry{Type: recording.TypeGap, Gap: new(*w.gap)})
}

func (w *watcher) watch(ctx context.Context) error {
	w.conn.Store(nil)
	if w.version == "" {
		if err := w.list(ctx); err != nil {
			return err
		}
		w.closeGap(true)
	}
	ctx, cancel := context.WithTimeout(tracing(ctx, &w.conn), watchLength+time.Minute)
	defer cancel()
	stream, err := w.request(metav1.ListOptions{
		Watch: true, ResourceVersion: w.version, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(watchLength.Seconds())),
	}).MaxRetries(0).Watch(ctx)
	if err != nil {
		return err
	}
	defer stream.Stop()

	// client-go turns some failures into a watch that is already closed, and an
	// expired version fails only in the stream. So a watch has to last to count.
	established := time.After(shortestGap / 2)
	var review <-chan time.Time
	if w.kind == kinds.Lease {
		review = time.Tick(time.Second)
	}
	for {
		select {
		case <-review:
			w.releaseOverdue(false)
		case <-established:
			w.closeGap(false)
		case event, open := <-stream.ResultChan():
			if !open {
				return nil
			}
			if err := w.handle(event); err != nil {
				return err
			}
		}
	}
}

func (w *watcher) handle(event watch.Event) error {
	if event.Type == watch.Error {
		return apierrors.FromObject(event.Object)
	}
	object, ok := event.Object.(kinds.Object)
	if !ok {
		return errors.New("the watch sent something that is not an object")
	}
	w.version = object.GetResourceVersion()
	if event.Type != watch.Bookmark {
		w.record(w.prepare(object), event.Type == watch.Deleted)
	}
	return nil
}

// closeGap always records a gap that ended in a list, since states in between are lost.
func (w *watcher) closeGap(relisted bool) {
	if gap := w.gap; gap != nil {
		announced := gap.Open
		gap.To = w.out.Now()
		gap.Open = false
		if announced || relisted || gap.To.Sub(gap.From) >= shortestGap {
			w.out.Append(recording.Entry{Type: recording.TypeGap, Gap: gap})
		}
		w.gap = nil
	}
}
