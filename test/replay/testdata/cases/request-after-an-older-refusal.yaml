# The refusal of the earlier request lingers, and is not this one's.
follows: 32m
timeline:
  0s:
    ClusterVersion version: {request: 4.20.9, ReleaseAccepted: "False RetrievePayload: image=\"example.com/release@sha256:4.20.9\" cannot be verified"}
  1m10s:
    ClusterVersion version: {ReleaseAccepted: true}
end: 33m
ended: finished
want: {exit: 0, checks: {acknowledges: pass}}
