follows: 1m
timeline:
  1m1s:
    ClusterVersion version: {ReleaseAccepted: "False VerifyPayloadVersion: release image version 4.19.0 does not match the expected upstream version 4.20.1"}
end: 1m8s
want: {exit: 3, state: rejected, live: [RequestInvalid], checks: {acknowledges: inconclusive}}
