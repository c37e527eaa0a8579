# https://github.com/RedHat-EMEA-SSA-Team/hetzner-ocp4/issues/96
# An NFS provisioner's account was added to a default SCC, so kube-apiserver is not upgradeable. The refusal is in today's form.
follows: 1m
timeline:
  0s:
    ClusterOperator kube-apiserver: {version: 4.20.0, Available: true, Degraded: false, Progressing: false, Upgradeable: "False DefaultSecurityContextConstraints_Mutated: DefaultSecurityContextConstraintsUpgradeable: Default SecurityContextConstraints object(s) have mutated [hostmount-anyuid]"}
  1m20s:
    ClusterVersion version: {ReleaseAccepted: "False PreconditionChecks: Preconditions failed for payload loaded version=\"4.20.1\" image=\"example.com/release@sha256:4.20.1\": Precondition \"ClusterVersionUpgradeable\" failed because of \"DefaultSecurityContextConstraints_Mutated\": Cluster operator kube-apiserver cannot be upgraded: DefaultSecurityContextConstraintsUpgradeable: Default SecurityContextConstraints object(s) have mutated [hostmount-anyuid]"}
end: 3h
dump: {everything: true, exit: 1, causes: ["PreconditionFailed kube-apiserver confirmed preexisting"], says: ["hostmount-anyuid"]}
