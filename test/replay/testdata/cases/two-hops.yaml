# The second hop's failure is not hidden by the first hop's pass.
follows: 32m
timeline:
  40m: {ClusterVersion version: {request: 4.20.2}}
  41m: {ClusterVersion version: {ReleaseAccepted: "False RetrievePayload: unable to verify sha256:4.20.2"}}
end: 55m
ended: timeout
want: {exit: 1, state: rejected, checks: {acknowledges: fail, Operator upgrade dns: pass}, causes: [PayloadUnverified version confirmed], says: ["4.20.1 to 4.20.2: the request"]}
