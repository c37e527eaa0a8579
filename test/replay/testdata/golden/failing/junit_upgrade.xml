<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="Cluster upgrade" tests="20" failures="3" errors="0" id="0" skipped="3" time="7200.000" timestamp="2026-01-05T10:00:00Z">
	<testcase name="[sig-cluster-lifecycle] Cluster version operator acknowledges upgrade" classname="upgrade" time="10.000">
		<system-out><![CDATA[the request for 4.20.1 was accepted after 10s]]></system-out>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] Cluster completes upgrade" classname="upgrade" time="1250.000">
		<failure message="cause=PodAddressMismatch: pod web/router-b is unreachable, which blocks the drain of w1" type="fail"><![CDATA[cause=PodAddressMismatch: pod web/router-b is unreachable, which blocks the drain of w1
  ClusterVersion said: Cluster version is 4.20.1
  1. Pool worker has 0 of 2 nodes updated.
  2. Node w1 has been draining for 1h37m.
  3. Pod web/router-a on w1 cannot be evicted: PDB router needs 1 healthy pod and has 1.
  4. Pod web/router-b on w2 has been unready for 1h40m: it is Running but not ready.
  5. Its status.podIP is 10.129.2.49, but OVN programmed 10.129.2.67.
  Also:   w1
  Check:  oc -n web describe pod router-b
          oc -n web get pod router-b -o yaml
  Try:    oc -n web delete pod router-b   (it serves no traffic now, and its replacement gets a new address; leave any PDB alone; its logs and any emptyDir data go with it)

the upgrade to 4.20.1 stalled: nothing has progressed for 1h37m, although ClusterVersion says Completed]]></failure>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] cluster upgrade should complete in a reasonable time" classname="upgrade" time="1250.000">
		<system-out><![CDATA[the upgrade to 4.20.1 took 20m50s]]></system-out>
	</testcase>
	<testcase name="Operator upgrade dns" classname="upgrade" time="240.000">
		<system-out><![CDATA[dns reached 4.20.1 in 4m, after 8m50s queued]]></system-out>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] clusteroperator/dns stays available and not degraded" classname="upgrade" time="0.000">
		<system-out><![CDATA[dns stayed available and not Degraded]]></system-out>
	</testcase>
	<testcase name="Operator upgrade etcd" classname="upgrade" time="360.000">
		<system-out><![CDATA[etcd reached 4.20.1 in 6m, after 50s queued]]></system-out>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] clusteroperator/etcd stays available and not degraded" classname="upgrade" time="0.000">
		<system-out><![CDATA[etcd stayed available and not Degraded]]></system-out>
	</testcase>
	<testcase name="Operator upgrade machine-config" classname="upgrade" time="420.000">
		<system-out><![CDATA[machine-config reached 4.20.1 in 7m, after 13m50s queued]]></system-out>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] clusteroperator/machine-config stays available and not degraded" classname="upgrade" time="0.000">
		<system-out><![CDATA[machine-config stayed available and not Degraded]]></system-out>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] ClusterOperators are available and not degraded after upgrade" classname="upgrade" time="0.000">
		<skipped message="the upgrade did not finish"></skipped>
	</testcase>
	<testcase name="[sig-api-machinery] disruption/kube-api connection/new should be available throughout the test" classname="upgrade" time="0.000">
		<system-out><![CDATA[kube-api answered all 119 samples over new connections]]></system-out>
	</testcase>
	<testcase name="[sig-api-machinery] disruption/kube-api connection/reused should be available throughout the test" classname="upgrade" time="0.000">
		<system-out><![CDATA[kube-api answered all 119 samples over reused connections]]></system-out>
	</testcase>
	<testcase name="[sig-mco] Node drains are not blocked" classname="upgrade" time="5820.000">
		<failure message="cause=PodAddressMismatch: pod web/router-b is unreachable, which blocks the drain of w1" type="fail"><![CDATA[cause=PodAddressMismatch: pod web/router-b is unreachable, which blocks the drain of w1
  ClusterVersion said: Cluster version is 4.20.1
  1. Pool worker has 0 of 2 nodes updated.
  2. Node w1 has been draining for 1h37m.
  3. Pod web/router-a on w1 cannot be evicted: PDB router needs 1 healthy pod and has 1.
  4. Pod web/router-b on w2 has been unready for 1h40m: it is Running but not ready.
  5. Its status.podIP is 10.129.2.49, but OVN programmed 10.129.2.67.
  Also:   w1
  Check:  oc -n web describe pod router-b
          oc -n web get pod router-b -o yaml
  Try:    oc -n web delete pod router-b   (it serves no traffic now, and its replacement gets a new address; leave any PDB alone; its logs and any emptyDir data go with it)

w1 is still draining after 1h37m (web/router-a left), over the limit of 1h00m]]></failure>
	</testcase>
	<testcase name="[sig-mco] Machine config pools complete upgrade" classname="upgrade" time="6240.000">
		<failure message="cause=PodAddressMismatch: pod web/router-b is unreachable, which blocks the drain of w1" type="fail"><![CDATA[cause=PodAddressMismatch: pod web/router-b is unreachable, which blocks the drain of w1
  ClusterVersion said: Cluster version is 4.20.1
  1. Pool worker has 0 of 2 nodes updated.
  2. Node w1 has been draining for 1h37m.
  3. Pod web/router-a on w1 cannot be evicted: PDB router needs 1 healthy pod and has 1.
  4. Pod web/router-b on w2 has been unready for 1h40m: it is Running but not ready.
  5. Its status.podIP is 10.129.2.49, but OVN programmed 10.129.2.67.
  Also:   w1
  Check:  oc -n web describe pod router-b
          oc -n web get pod router-b -o yaml
  Try:    oc -n web delete pod router-b   (it serves no traffic now, and its replacement gets a new address; leave any PDB alone; its logs and any emptyDir data go with it)

pool worker has 0 of 2 nodes updated after 1h44m, over the limit of 1h00m for 2 rounds, from the default for other platforms and compact clusters]]></failure>
	</testcase>
	<testcase name="[sig-node] Nodes go unready at most once and only while being updated" classname="upgrade" time="0.000">
		<system-out><![CDATA[1 of 3 nodes went unready, each once and while being updated]]></system-out>
	</testcase>
	<testcase name="[sig-architecture] platform containers should not restart excessively" classname="upgrade" time="0.000">
		<system-out><![CDATA[no platform container kept exiting]]></system-out>
	</testcase>
	<testcase name="[sig-arch] events should not repeat pathologically" classname="upgrade" time="0.000">
		<system-out><![CDATA[no event about the platform kept repeating]]></system-out>
	</testcase>
	<testcase name="[sig-instrumentation] No unexpected alert fires during or after the upgrade" classname="upgrade" time="0.000">
		<skipped message="alerts were not collected"></skipped>
	</testcase>
	<testcase name="[sig-apps] Workloads stay available during upgrade" classname="upgrade" time="0.000">
		<system-out><![CDATA[no workload lost its last ready pod to a drain]]></system-out>
	</testcase>
	<testcase name="[sig-apps] Workloads are ready after upgrade" classname="upgrade" time="0.000">
		<skipped message="the upgrade did not finish"></skipped>
	</testcase>
</testsuite>
