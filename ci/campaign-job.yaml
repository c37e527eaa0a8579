# A fault campaign: one lab and one seed in each pod. It does nothing to the cluster that runs it.
# Afterwards, `upgradecheck summary /results` in any pod with the volume merges the runs.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: upgradecheck-campaign}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 5Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: upgradecheck-campaign}
spec:
  completionMode: Indexed
  completions: 50
  parallelism: 10
  # A failed seed is a finding: it is not tried again, and the others go on.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # On OpenShift, leave out fsGroup.
      securityContext: {runAsNonRoot: true, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: lab
          # An image of ci/Containerfile. Each pod downloads the lab's Kubernetes servers, unless --kube-bin-dir has them.
          image: localhost/upgradecheck:dev
          args: [run, --lab, --seed=$(SEED), "--fault=random,count=3", --timeout=15m, --artifact-dir=/results/seed-$(SEED)]
          env:
            - name: SEED
              valueFrom: {fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}}
          resources: {requests: {cpu: "1", memory: 1500Mi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: results, mountPath: /results}]
      volumes:
        - {name: results, persistentVolumeClaim: {claimName: upgradecheck-campaign}}
