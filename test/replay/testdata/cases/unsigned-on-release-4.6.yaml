# Before 4.10 the history names the target at once, and the refusal is a kind of Failing.
follows: 1m10s
timeline:
  1m20s:
    ClusterVersion version: {Failing: "True ImageVerificationFailed: The update cannot be verified: unable to locate a valid signature for one or more sources"}
end: 2h
ended: stalled
want: {exit: 1, checks: {completes upgrade: fail}, causes: [PayloadUnverified version confirmed], says: ["risk: runs an unverified image"]}
