# What operators do about their own PDBs when a node is drained. The first entry that matches a PDB holds.
# A config's budgetOwners come before these.
#
# An entry matches by all of these that it has:
#   owner    the Kind.group of the PDB's owner
#   name     a glob for the PDB's name
#   selects  labels that the PDB's selector demands
#
# lifts says when the operator lets a pod go that the PDB holds:
#   always, never, maybe
#   withStandby     a ready pod with the same value of standbyLabel is on another node
#   withWebhook     the webhook is installed, and has a server
#   byMigration     the pod's VM can migrate
#   whenReplicated  the node has no Longhorn volume's last healthy replica

# cloudnative-pg: pkg/specs/poddisruptionbudget.go, internal/controller/replicas.go
- operator: CloudNativePG
  owner: Cluster.postgresql.cnpg.io
  name: "*-primary"
  lifts: withStandby
  standbyLabel: cnpg.io/cluster
  remedy: raise spec.instances so that a ready replica runs on another node, or set spec.enablePDB to false and accept that the database is down while its node drains

# kubevirt: docs/handling-eviction-requests.md. From 1.6 it makes no PDB.
- operator: KubeVirt
  name: kubevirt-disruption-budget-*
  lifts: byMigration
  remedy: make the VM migratable, or stop it for the upgrade

# strimzi-kafka-operator: PodDisruptionBudgetUtils; drain-cleaner: README.md
- operator: Strimzi
  owner: Kafka.kafka.strimzi.io
  lifts: withWebhook
  webhook: strimzi-drain-cleaner.strimzi.io
  remedy: run the Strimzi Drain Cleaner, or set template.podDisruptionBudget.maxUnavailable to 1

# longhorn-manager: controller/instance_manager_controller.go
- operator: Longhorn
  selects: longhorn.io/component=instance-manager
  lifts: whenReplicated
  remedy: give the volume a second healthy replica, or set node-drain-policy to block-for-eviction-if-contains-last-replica, which moves it first

# rook: design/ceph/ceph-managed-disruptionbudgets.md
- operator: Rook
  name: rook-ceph-osd
  lifts: always
- operator: Rook
  name: rook-ceph-osd-*
  lifts: maybe
  remedy: get Ceph healthy, with every OSD up and every placement group clean; Rook then removes this PDB

# cloud-on-k8s: pkg/controller/elasticsearch/pdb
- operator: Elastic Cloud on Kubernetes
  owner: Elasticsearch.elasticsearch.k8s.elastic.co
  lifts: never
  remedy: get the Elasticsearch cluster's health green, and give it more than one master, data and ingest node

# postgres-operator: pkg/controller/node.go. It does not lift while the node keeps a node_readiness_label.
- operator: Zalando's Postgres operator
  selects: spilo-role=master
  lifts: always
  remedy: have the node lose the operator's node_readiness_label when it is cordoned, or unset that option

# istio: the chart's defaults before 1.28
- operator: Istio's chart
  name: istiod*
  selects: app=istiod
  lifts: never
  remedy: set the chart's autoscaleMin to 2; its HorizontalPodAutoscaler would undo a scale by hand
