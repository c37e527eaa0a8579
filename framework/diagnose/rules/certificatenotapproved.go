package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeCertificateNotApproved = Code{
	Name: "CertificateNotApproved", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "a node waits for a certificate signing request to be approved",
}

var certificateNotApproved = Rule{Explains: Kinds{nodeIsDown}, Gives: []Code{codeCertificateNotApproved}, Look: findPendingRequest}

// unknownName stands for that of a request which was saved without its content.
const unknownName = "<unknown>"

// approvalLag is far longer than an automatic approval takes.
const approvalLag = time.Minute

func findPendingRequest(v View, s Symptom) []Finding {
	node := s.Subject.Name
	// A kubelet that reports has a client certificate.
	if timeline.NodeReadiness(facts.Node(v, node)).Status != corev1.ConditionUnknown {
		return nil
	}
	pending := pendingByName(v)
	if requests := pending[node]; len(requests) > 0 {
		latest := requests[len(requests)-1]
		cause := awaitsApproval(v, s, latest, node)
		cause.Confidence = diagnose.Confirmed
		cause.Summary = fmt.Sprintf("the kubelet of %s waits for its certificate, and request %s is not approved", node, latest.Name)
		cause.Remedy = advice.Lines(advice.Try(approve(v, latest.Name), "first check that the request is that machine's; risk: whoever made it can then act as the node"))
		return diagnose.Because(cause)
	}
	for _, name := range slices.Sorted(maps.Keys(pending)) {
		requests := pending[name]
		// A name that asked before this node went down is another machine's.
		if facts.Node(v, name) != nil || requests[0].CreationTimestamp.Time.Before(s.From.Add(-approvalLag)) {
			continue
		}
		latest := requests[len(requests)-1]
		cause := awaitsApproval(v, s, latest, name)
		cause.Summary = fmt.Sprintf("node %s seems to have come back as %s, whose request %s is not approved", node, words.Excerpt(name), latest.Name)
		if name == unknownName {
			cause.Summary = fmt.Sprintf("node %s seems to wait for request %s, which is not approved", node, latest.Name)
			cause.Missing = "the name that it asks for: " + v.CLI.Run("describe csr %s", latest.Name)
			cause.Remedy = "if that name is " + node + ", approve the request; if not, give the machine its name back, and do not approve a name that no Node has"
			return diagnose.Because(cause)
		}
		cause.Remedy = fmt.Sprintf("give the machine its name %s back (DHCP, reverse DNS, /etc/hostname), and restart its kubelet; do not approve a request for a name that no Node has", node)
		return diagnose.Because(cause)
	}
	return nil
}

// pendingByName has the requests for a kubelet's client certificate, the oldest first, by the node's name in them.
func pendingByName(v View) map[string][]*certificatesv1.CertificateSigningRequest {
	all := timeline.At(v.Now, timeline.Of[certificatesv1.CertificateSigningRequest](v.Timeline).In(""))
	slices.SortStableFunc(all, func(a, b *certificatesv1.CertificateSigningRequest) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	})
	pending := map[string][]*certificatesv1.CertificateSigningRequest{}
	for _, request := range all {
		name, ofNode := strings.CutPrefix(cmp.Or(request.Annotations[kinds.CommonName], request.Spec.Username), "system:node:")
		if strings.HasSuffix(name, ":node-bootstrapper") || strings.HasPrefix(name, "system:bootstrap:") {
			name = unknownName
			ofNode = true
		}
		ofClient := request.Spec.SignerName == certificatesv1.KubeAPIServerClientKubeletSignerName || slices.Contains(request.Spec.Usages, certificatesv1.UsageClientAuth)
		waits := len(request.Status.Conditions) == 0 && v.Now.Sub(request.CreationTimestamp.Time) >= approvalLag
		if ofNode && ofClient && waits {
			pending[name] = append(pending[name], request)
		}
	}
	return pending
}

func awaitsApproval(v View, s Symptom, request *certificatesv1.CertificateSigningRequest, name string) *Cause {
	object := ref.Object{Kind: kinds.CertificateSigningRequest.Kind, Name: request.Name}
	return &Cause{
		Code: codeCertificateNotApproved, Confidence: diagnose.Likely, Subject: s.Subject, Group: "nodes", Since: s.From, Urgency: diagnose.AfterPatience,
		Chain: []Link{v.Link(v.CLI.Get(object), "it has no condition",
			"Request %s, for system:node:%s, has been pending for %s.", request.Name, words.Excerpt(name), v.Age(request.CreationTimestamp.Time))},
	}
}

func approve(v View, request string) string {
	if v.Plain() {
		return v.CLI.Run("certificate approve %s", request)
	}
	return v.CLI.Run("adm certificate approve %s", request)
}
