package custom

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/expression"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// objects is a check of a CEL expression. The objects themselves are never recorded.
type objects struct {
	config.CheckObject
	expression *expression.Expression
	client     dynamic.Interface
	resource   schema.GroupVersionResource
}

func newObjects(ctx context.Context, c *cluster.Cluster, own config.Check) (*objects, error) {
	o := &objects{CheckObject: own.Object}
	served, err := findResource(c, own.Object)
	switch {
	case err != nil:
		return nil, err
	case served.Namespaced && o.Namespace == "" && o.Name != "":
		return nil, fmt.Errorf("a %s has a namespace, and the object names none", o.Kind)
	case !served.Namespaced && o.Namespace != "":
		return nil, fmt.Errorf("a %s has no namespace", o.Kind)
	}
	o.resource = schema.FromAPIVersionAndKind(o.APIVersion, o.Kind).GroupVersion().WithResource(served.Name)
	needs := []cluster.Permission{{Verb: "list", Group: o.resource.Group, Resource: served.Name, Namespace: o.Namespace, Name: o.Name}}
	if own.When == config.Always {
		needs = append(needs, needs[0])
		needs[1].Verb = "watch"
	}
	if err := c.Require(ctx, needs...); err != nil {
		return nil, err
	}
	o.expression, err = expression.Compile(string(own.CEL))
	if err != nil {
		return nil, err
	}
	o.client, err = dynamic.NewForConfig(c.REST)
	return o, err
}

func findResource(c *cluster.Cluster, object config.CheckObject) (metav1.APIResource, error) {
	list, err := c.Kubernetes.Discovery().ServerResourcesForGroupVersion(object.APIVersion)
	if apierrors.IsNotFound(err) {
		return metav1.APIResource{}, fmt.Errorf("the cluster does not serve the apiVersion %s", object.APIVersion)
	} else if err != nil {
		return metav1.APIResource{}, err
	}
	var known []string
	for _, served := range list.APIResources {
		if strings.Contains(served.Name, "/") {
			continue
		}
		if served.Kind == object.Kind {
			return served, nil
		}
		known = append(known, served.Kind)
	}
	return metav1.APIResource{}, fmt.Errorf("%s has no kind %q; %s", object.APIVersion, object.Kind, words.DidYouMean(object.Kind, known))
}

func (o *objects) narrow(options *metav1.ListOptions) {
	options.LabelSelector = o.Selector
	if o.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", o.Name).String()
	}
}

func (o *objects) once(ctx context.Context) recording.Outcome {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var options metav1.ListOptions
	o.narrow(&options)
	list, err := o.client.Resource(o.resource).Namespace(o.Namespace).List(ctx, options)
	if err != nil {
		return unknown(err)
	}
	verdicts := verdicts{}
	for i := range list.Items {
		verdicts[nameOf(&list.Items[i])] = o.expression.Why(&list.Items[i])
	}
	return o.outcome(verdicts)
}

// verdicts has, for each object, why the expression does not hold for it, or "".
type verdicts map[string]string

func nameOf(object *unstructured.Unstructured) string {
	return ref.Object{Namespace: object.GetNamespace(), Name: object.GetName()}.String()
}

func (o *objects) outcome(all verdicts) recording.Outcome {
	switch {
	case len(all) == 0 && o.Name != "":
		return recording.Outcome{Why: fmt.Sprintf("%s %s does not exist", o.Kind, ref.Object{Namespace: o.Namespace, Name: o.Name})}
	case len(all) == 0:
		return recording.Outcome{Why: fmt.Sprintf("no %s matches %s", o.Kind, o.Selector)}
	}
	var first string
	for name, why := range all {
		if why != "" && (first == "" || name < first) {
			first = name
		}
	}
	if first == "" {
		return recording.Outcome{}
	}
	return recording.Outcome{Why: fmt.Sprintf("for %s %s, %s", o.Kind, first, all[first])}
}

// follow evaluates every version of each object, so that no brief state is missed. After an outage of the API, those come late.
func (o *objects) follow(ctx context.Context, now func() time.Time, report func(recording.Outcome)) {
	var mu sync.Mutex
	all := verdicts{}
	listed := false
	update := func(change func()) {
		mu.Lock()
		defer mu.Unlock()
		change()
		if listed {
			outcome := o.outcome(all)
			outcome.At = now()
			report(outcome)
		}
	}
	evaluate := func(item any) {
		object := item.(*unstructured.Unstructured)
		update(func() { all[nameOf(object)] = o.expression.Why(object) })
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(o.client, o.resource, o.Namespace, 0, nil, o.narrow).Informer()
	// Only an informer that has been stopped refuses a handler.
	handler, _ := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    evaluate,
		UpdateFunc: func(_, item any) { evaluate(item) },
		DeleteFunc: func(item any) {
			name, _ := cache.DeletionHandlingMetaNamespaceKeyFunc(item) // every object has a name
			update(func() { delete(all, name) })
		},
	})
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(ctx) })
	soon, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if !cache.WaitForCacheSync(soon.Done(), handler.HasSynced) {
		report(recording.Outcome{At: now(), Unknown: true, Why: "its objects could not be listed"})
	}
	if cache.WaitForCacheSync(ctx.Done(), handler.HasSynced) {
		update(func() { listed = true })
	}
	running.Wait()

	// The watch may have been broken, and an informer does not say so.
	last, cancelLast := context.WithTimeout(context.WithoutCancel(ctx), lastTimeout)
	defer cancelLast()
	outcome := o.once(last)
	outcome.At = now()
	report(outcome)
}
