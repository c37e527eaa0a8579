package controlplane

func (c *ControlPlane) servingFlags() []string {
	return []string{
		"--bind-address=127.0.0.1",
		"--tls-cert-file=" + c.path("server.crt"),
		"--tls-private-key-file=" + c.path("server.key"),
		"--profiling=false",
	}
}

func (c *ControlPlane) apiServerFlags() []string {
	return append(c.servingFlags(),
		"--etcd-servers=https://"+c.etcd.Clients[0].Addr().String(),
		"--etcd-cafile="+c.path("ca.crt"),
		"--etcd-certfile="+c.path("server.crt"),
		"--etcd-keyfile="+c.path("server.key"),
		"--client-ca-file="+c.path("ca.crt"),
		"--authorization-mode=RBAC",
		"--kubelet-certificate-authority="+c.path("ca.crt"),
		"--kubelet-client-certificate="+c.path("server.crt"),
		"--kubelet-client-key="+c.path("server.key"),
		"--kubelet-preferred-address-types=InternalIP",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file="+c.path("tokens.key"),
		"--service-account-signing-key-file="+c.path("tokens.key"),
		"--service-cluster-ip-range=172.30.0.0/24",
		"--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none",
		"--allow-privileged",
		// No pod runs code that could use a token.
		"--disable-admission-plugins=ServiceAccount",
		// Both are 2 s by default, which a busy machine can miss.
		"--etcd-healthcheck-timeout=1m", "--etcd-readycheck-timeout=1m",
		"--shutdown-delay-duration=1s",
		"--shutdown-send-retry-after=true",
		"--shutdown-watch-termination-grace-period=1s",
	)
}

func (c *ControlPlane) controllerManagerFlags() []string {
	lease := "137s"
	renewDeadline := "107s" // OpenShift's
	if c.ShortLease {
		lease = "10s"
		renewDeadline = "8s"
	}
	return append(c.servingFlags(),
		"--kubeconfig="+c.InternalKubeconfig,
		"--controllers=deployment,replicaset,daemonset,statefulset,job,ttl-after-finished,disruption,garbagecollector,namespace,nodelifecycle,podgc,resourcequota,serviceaccount",
		"--kube-api-qps=500", "--kube-api-burst=1000",
		"--node-monitor-period=1s", "--node-monitor-grace-period=5m", "--node-startup-grace-period=5m",
		"--leader-elect-lease-duration="+lease, "--leader-elect-renew-deadline="+renewDeadline, "--leader-elect-retry-period=1s",
	)
}

func (c *ControlPlane) schedulerFlags() []string {
	return append(c.servingFlags(),
		"--kubeconfig="+c.InternalKubeconfig,
		"--kube-api-qps=500", "--kube-api-burst=1000",
		"--leader-elect=false",
	)
}
