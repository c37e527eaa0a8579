<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="Cluster upgrade" tests="20" failures="15" errors="0" id="0" skipped="2" time="720.000" timestamp="2026-01-05T10:00:00Z">
	<testcase name="[sig-cluster-lifecycle] Cluster version operator acknowledges upgrade" classname="upgrade" time="10.000">
		<system-out><![CDATA[the request for 4.20.1 was accepted after 10s]]></system-out>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] Cluster completes upgrade" classname="upgrade" time="650.000">
		<failure message="cause=Unknown: inconclusive: the upgrade to 4.20.1 had not completed after 10m50s; the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: the upgrade to 4.20.1 had not completed after 10m50s; the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] cluster upgrade should complete in a reasonable time" classname="upgrade" time="650.000">
		<failure message="cause=Unknown: inconclusive: the upgrade to 4.20.1 had run for 10m50s; the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: the upgrade to 4.20.1 had run for 10m50s; the recording was interrupted]]></failure>
	</testcase>
	<testcase name="Operator upgrade dns" classname="upgrade" time="120.000">
		<failure message="cause=Unknown: inconclusive: dns reports 4.20.0 after 2m of work on 4.20.1; the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: dns reports 4.20.0 after 2m of work on 4.20.1; the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] clusteroperator/dns stays available and not degraded" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: dns stayed available and not Degraded, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: dns stayed available and not Degraded, but the recording was interrupted]]></failure>
	</testcase>
	<testcase name="Operator upgrade etcd" classname="upgrade" time="360.000">
		<system-out><![CDATA[etcd reached 4.20.1 in 6m, after 50s queued]]></system-out>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] clusteroperator/etcd stays available and not degraded" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: etcd stayed available and not Degraded, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: etcd stayed available and not Degraded, but the recording was interrupted]]></failure>
	</testcase>
	<testcase name="Operator upgrade machine-config" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: machine-config had not started; the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: machine-config had not started; the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] clusteroperator/machine-config stays available and not degraded" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: machine-config stayed available and not Degraded, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: machine-config stayed available and not Degraded, but the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-cluster-lifecycle] ClusterOperators are available and not degraded after upgrade" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: the upgrade had not finished; the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: the upgrade had not finished; the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-api-machinery] disruption/kube-api connection/new should be available throughout the test" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: kube-api answered all 11 samples over new connections, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: kube-api answered all 11 samples over new connections, but the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-api-machinery] disruption/kube-api connection/reused should be available throughout the test" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: kube-api answered all 11 samples over reused connections, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: kube-api answered all 11 samples over reused connections, but the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-mco] Node drains are not blocked" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: no node was drained, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: no node was drained, but the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-mco] Machine config pools complete upgrade" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: pool master had not started; the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: pool master had not started; the recording was interrupted
pool worker had not started; the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-node] Nodes go unready at most once and only while being updated" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: 0 of 3 nodes went unready, each once and while being updated, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: 0 of 3 nodes went unready, each once and while being updated, but the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-architecture] platform containers should not restart excessively" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: no platform container kept exiting, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: no platform container kept exiting, but the recording was interrupted]]></failure>
	</testcase>
	<testcase name="[sig-arch] events should not repeat pathologically" classname="upgrade" time="0.000">
		<failure message="cause=Unknown: inconclusive: no event about the platform kept repeating, but the recording was interrupted" type="inconclusive"><![CDATA[cause=Unknown: inconclusive: no event about the platform kept repeating, but the recording was interrupted]]></failure>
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
