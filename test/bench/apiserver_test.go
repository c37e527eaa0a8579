//go:build linux

package bench

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
	restwatch "k8s.io/client-go/rest/watch"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// apiServer serves lists and watches to one client, in the encodings and pages of a real one.
// The lab's controllers cannot keep up with 15,000 pods on two cores.
type apiServer struct {
	kubeconfig string
	types      *runtime.Scheme
	codecs     serializer.CodecFactory
	// listed has the objects that exist at the start. No list is answered until filled is closed.
	listed  map[*kinds.Kind][]runtime.Object
	filled  chan struct{}
	changes map[*kinds.Kind]chan watch.Event
}

func startAPIServer(b *testing.B) *apiServer {
	b.Helper()
	s := &apiServer{types: runtime.NewScheme(), listed: map[*kinds.Kind][]runtime.Object{}, filled: make(chan struct{}), changes: map[*kinds.Kind]chan watch.Event{}}
	must(0, scheme.AddToScheme(s.types))
	s.codecs = serializer.NewCodecFactory(s.types)

	routes := http.NewServeMux()
	resources := map[string][]metav1.APIResource{}
	for _, kind := range kinds.All() {
		if !kind.Required {
			continue
		}
		if kind.Install != nil {
			must(0, kind.Install(s.types))
		}
		s.changes[kind] = make(chan watch.Event, 1000)
		group := groupPath(kind.GroupVersion())
		resources[group] = append(resources[group], metav1.APIResource{Name: kind.Resource})
		routes.HandleFunc(path.Join(group, kind.Resource), func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, kind) })
	}
	for group, served := range resources {
		routes.Handle(group, answerWith(metav1.APIResourceList{APIResources: served}))
	}
	routes.Handle("/apis", answerWith(metav1.APIGroupList{}))
	routes.Handle("/api/v1/namespaces/default", answerWith(metav1.PartialObjectMetadata{}))
	allowed := authorizationv1.SelfSubjectAccessReview{Status: authorizationv1.SubjectAccessReviewStatus{Allowed: true}}
	routes.Handle("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", answerWith(allowed))

	server := httptest.NewUnstartedServer(routes)
	server.EnableHTTP2 = true
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	b.Cleanup(server.Close)
	s.kubeconfig = writeKubeconfig(b, server)
	return s
}

func writeKubeconfig(b *testing.B, server *httptest.Server) string {
	b.Helper()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	config := clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"bench": {Server: server.URL, CertificateAuthorityData: authority}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"bench": {Token: "bench"}},
		Contexts:       map[string]*clientcmdapi.Context{"bench": {Cluster: "bench", AuthInfo: "bench"}},
		CurrentContext: "bench",
	}
	file := filepath.Join(b.TempDir(), "kubeconfig")
	must(0, clientcmd.WriteToFile(config, file))
	return file
}

func groupPath(version schema.GroupVersion) string {
	if version.Group == "" {
		return "/api/v1"
	}
	return "/apis/" + version.String()
}

func answerWith[T any](body T) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", runtime.ContentTypeJSON)
		_ = json.NewEncoder(w).Encode(body) // the client may have gone
	}
}

func (s *apiServer) serve(w http.ResponseWriter, r *http.Request, kind *kinds.Kind) {
	// Custom resources have no protobuf.
	mediaType := runtime.ContentTypeProtobuf
	if kind.Install != nil {
		mediaType = runtime.ContentTypeJSON
	}
	format, _ := runtime.SerializerInfoForMediaType(s.codecs.SupportedMediaTypes(), mediaType)
	encoder := s.codecs.WithoutConversion().EncoderForVersion(format.Serializer, kind.GroupVersion())
	w.Header().Set("Content-Type", mediaType)
	if !r.URL.Query().Has("watch") {
		_ = encoder.Encode(s.page(r, kind), w) // the client may have gone
		return
	}

	frames := streaming.NewEncoder(format.StreamSerializer.NewFrameWriter(w), format.StreamSerializer.Serializer)
	events := restwatch.NewEncoder(frames, encoder)
	timeout := time.After(time.Duration(numberIn(r, "timeoutSeconds")) * time.Second)
	for http.NewResponseController(w).Flush() == nil {
		select {
		case change := <-s.changes[kind]:
			_ = events.Encode(&change) // the next flush fails too
		case <-timeout:
			return
		case <-r.Context().Done():
			return
		}
	}
}

func (s *apiServer) page(r *http.Request, kind *kinds.Kind) runtime.Object {
	<-s.filled
	all := s.listed[kind]
	from := numberIn(r, "continue")
	to := min(from+numberIn(r, "limit"), len(all))
	page := must(s.types.New(kind.GroupVersion().WithKind(kind.Kind + "List")))
	must(0, meta.SetList(page, all[from:to]))
	list := must(meta.ListAccessor(page))
	list.SetResourceVersion("1")
	if to < len(all) {
		list.SetContinue(strconv.Itoa(to))
	}
	return page
}

// numberIn is zero for a parameter that is absent.
func numberIn(r *http.Request, parameter string) int {
	number, _ := strconv.Atoi(r.URL.Query().Get(parameter))
	return number
}
