<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="Cluster upgrade" tests="20" failures="0" errors="0" id="0" skipped="1" time="1980.000" timestamp="2026-01-05T10:00:00Z">
	<testcase name="[sig-cluster-lifecycle] Cluster version operator acknowledges upgrade" classname="upgrade" time="10.000">
		<system-out><![CDATA[the request for 4.20.1 was accepted after 10s]]></system-out>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] Cluster completes upgrade" classname="upgrade" time="1250.000">
		<system-out><![CDATA[the upgrade to 4.20.1 completed in 20m50s]]></system-out>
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
		<system-out><![CDATA[every operator settled within 0s]]></system-out>
	</testcase>
	<testcase name="[sig-api-machinery] disruption/kube-api connection/new should be available throughout the test" classname="upgrade" time="0.000">
		<system-out><![CDATA[kube-api answered all 32 samples over new connections]]></system-out>
	</testcase>
	<testcase name="[sig-api-machinery] disruption/kube-api connection/reused should be available throughout the test" classname="upgrade" time="0.000">
		<system-out><![CDATA[kube-api answered all 32 samples over reused connections]]></system-out>
	</testcase>
	<testcase name="[sig-mco] Node drains are not blocked" classname="upgrade" time="60.000">
		<system-out><![CDATA[3 drains, the longest 1m]]></system-out>
	</testcase>
	<testcase name="[sig-mco] Machine config pools complete upgrade" classname="upgrade" time="960.000">
		<system-out><![CDATA[pool master took 5m and pool worker took 16m]]></system-out>
	</testcase>
	<testcase name="[sig-node] Nodes go unready at most once and only while being updated" classname="upgrade" time="0.000">
		<system-out><![CDATA[3 of 3 nodes went unready, each once and while being updated]]></system-out>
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
		<system-out><![CDATA[no workload is left with fewer ready pods than it had]]></system-out>
	</testcase>
</testsuite>
