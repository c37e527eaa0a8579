package kubelet

import (
	"context"
	_ "embed"
	"io"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	nodefast "sigs.k8s.io/kwok/kustomize/stage/node/fast"
	podfast "sigs.k8s.io/kwok/kustomize/stage/pod/fast"
	"sigs.k8s.io/kwok/pkg/apis/internalversion"
	"sigs.k8s.io/kwok/pkg/config"
	"sigs.k8s.io/kwok/pkg/kwok/controllers"
	kwoklog "sigs.k8s.io/kwok/pkg/log"
	"sigs.k8s.io/kwok/pkg/utils/client"
)

//go:embed pod-start.yaml
var podStartStage string

// startKwok has kwok bring nodes up, and start and remove ordinary pods.
func (k *Kubelet) startKwok(ctx context.Context, kubeconfig string, logPort int) error {
	stages := map[internalversion.StageResourceRef][]*internalversion.Stage{}
	for _, text := range []string{nodefast.DefaultNodeInit, podStartStage, podfast.DefaultPodDelete} {
		stage, err := config.UnmarshalWithType[*internalversion.Stage](text)
		if err != nil {
			return err
		}
		if stage.Spec.ResourceRef.Kind == "Node" {
			// Otherwise kwok would at once revive a node that is rebooting.
			stage.Spec.Selector.MatchAnnotations = map[string]string{powerAnnotation: "on"}
		}
		stages[stage.Spec.ResourceRef] = append(stages[stage.Spec.ResourceRef], stage)
	}
	clientset, err := client.NewClientset("", kubeconfig)
	if err != nil {
		return err
	}
	restConfig, err := clientset.ToRESTConfig()
	if err != nil {
		return err
	}
	restClient, err := rest.RESTClientFor(restConfig)
	if err != nil {
		return err
	}
	mapper, err := clientset.ToRESTMapper()
	if err != nil {
		return err
	}
	dynamicClient, err := dynamic.NewForConfig(restConfig)
	if err != nil {
		return err
	}
	controller, err := controllers.NewController(controllers.Config{
		TypedClient: k.cluster.Interface, DynamicClient: dynamicClient, RESTClient: restClient, RESTMapper: mapper,
		ManageAllNodes: true, LocalStages: stages,
		ID: "kwok", CIDR: "10.128.0.0/14", NodeIP: "127.0.0.1", NodePort: logPort,
		NodePlayStageParallelism: 4, PodPlayStageParallelism: 4, PodsOnNodeSyncParallelism: 1,
	})
	if err != nil {
		return err
	}
	return controller.Start(kwoklog.NewContext(ctx, kwoklog.NewLogger(io.Discard, kwoklog.LevelError)))
}
