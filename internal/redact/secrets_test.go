package redact

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

const secret = "hunter2hunter2hunter2"

func TestEachFormOfCredentialIsMasked(t *testing.T) {
	for _, form := range []string{
		"Authorization: Bearer $", "authorization=Basic $", "with bearer $", "password=$", "DB_PASSWORD: $", `{"client_secret":"$"}`, `{\"token\": \"$\"}`,
		`"auth": "$"`, "https://x/?a=1&access_token=$&b=2", "postgres://me:$@db/x", "--password $", "--api-key=$", "token: $", "client-key-data: $", "sha256~$",
		"eyJhbGciOi.$.c2ln", "-----BEGIN EC PRIVATE KEY-----\n$\n-----END EC PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----\n$",
		"oc login -u kubeadmin -p $", "oc login https://api:6443 -p '$ x'", "sshpass -p $ ssh a", "sshpass -p$ ssh a", "curl -sS -u admin:$ https://x", "curl -ku 'admin:$'",
		"az login --service-principal -u id -p $", "podman login -p $ quay.io", "mysql -h db -p$", "redis-cli -h a -a $ ping", "skopeo copy --src-creds me:$ a b",
		"--password '$'", `--token "$"`, "--password 'a $'", `password="it's $"`, "DB_PASS=$", "MYSQL_PWD=$", "PASSWORD=x&$", "https://b/x?sv=1&sig=$", "--from-literal=a=$",
		".dockerconfigjson: $", "tls.key: $", "http://svc:a/b@$@proxy:3128", "http://svc:$/b@proxy", "https://$@example.com/repo",
		"github_pat_$", "glpat-$", "xoxb-$", "ya29.$", "\x1b[34mtoken\x1b[0m=$", "password=\x1b[0m\"$\"",
	} {
		if got := Text(strings.ReplaceAll(form, "$", secret)); strings.Contains(got, secret) {
			t.Errorf("%q keeps its secret: %s", form, got)
		}
	}
}

func TestEvidenceSurvivesMasking(t *testing.T) {
	digest := "sha256:" + strings.Repeat("c4988c3b", 8)
	for _, harmless := range []string{
		`secret "router-certs" not found`, "cannot read token: no such file", "unauthorized: authentication required",
		`Payload loaded version="4.20.1" image="example.com/release@` + digest + `"`, "docker://example.com/release@" + digest, "docker://registry.example:5000/release@" + digest,
		"unable to locate a valid signature for one or more sources", "--discovery-token-ca-cert-hash " + digest, "containerd://" + strings.Repeat("46a1833a", 8),
		"open /etc/tls/tls.key: no such file or directory", "cannot read token: /var/run/secrets/kubernetes.io/serviceaccount/token", "PWD=/home/me",
		"uid 79393b83-6428-4b4a-9757-187a3fc925aa", "mkdir -p /tmp/a && oc login --help; ssh -p 22 host", "podman login --password-stdin quay.io", "the tests pass: all of them",
		`Get "https://[fd00::1]:6443/api?who=me@example.com": EOF`,
	} {
		if got := Text(harmless); got != harmless {
			t.Errorf("%q became %q", harmless, got)
		}
	}
	const want = `invalid proxy "http://[redacted]@proxy.example.com:3128", with ?a=1&token=[redacted]&b=2`
	if got := Text(`invalid proxy "http://svc:a/x@b@proxy.example.com:3128", with ?a=1&token=abc&b=2`); got != want {
		t.Errorf("got %s", got)
	}
}

func TestKnownValuesAreMaskedWhereverTheyStand(t *testing.T) {
	environment := []string{
		"MY_CLOUD_TOKEN=first-value", "HTTPS_PROXY=http://me:second-value@proxy", "PWD=/srv/checkout", "SSH_AUTH_SOCK=agent-socket",
		"GIT_AUTHOR_NAME=Somebody", "TOKEN_FILE=token.txt", "KEYBOARD=qwertz", "API_KEY=third-line\nfourth-line",
	}
	secrets := SecretsOfCommand(`up --password fifth-value --token "$MY_CLOUD_TOKEN"`, environment)
	const kept = "/srv/checkout agent-socket Somebody token.txt qwertz $MY_CLOUD_TOKEN"
	got := secrets.Redact("first-value me:second-value third-line fourth-line fifth-value " + kept)
	if want := strings.Repeat(mask+" ", 5) + kept; got != want {
		t.Errorf("got %s", got)
	}

	spec := corev1.PodSpec{Containers: []corev1.Container{{Env: []corev1.EnvVar{{Name: "REDIS_PASSWORD", Value: secret}, {Name: "SECRET_NAME", Value: "router-certs"}}}}}
	if got := SecretsOf(spec).Redact(secret + " router-certs"); got != mask+" router-certs" {
		t.Errorf("got %s", got)
	}
}

func TestKubeadmsCertificateKeyIsMaskedOnItsOwnLineAndFromThenOn(t *testing.T) {
	key := strings.Repeat("0f", 32)
	containerID := strings.Repeat("a1", 32)
	var redactor LineRedactor
	var got []string
	for _, line := range []string{"[upload-certs] Using certificate key:", key, containerID, "saved " + key} {
		masked, _ := redactor.Redact(line)
		got = append(got, masked)
	}
	if want := "[upload-certs] Using certificate key:|" + mask + "|" + containerID + "|saved " + mask; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}
