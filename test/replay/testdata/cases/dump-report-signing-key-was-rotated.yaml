# https://github.com/okd-project/okd/issues/1572
# The release is signed with a new key that the running version does not trust.
follows: 1m
timeline:
  1m30s:
    ClusterVersion version: {ReleaseAccepted: "False RetrievePayload: Retrieving payload failed version=\"4.20.1\" image=\"example.com/release@sha256:4.20.1\" failure=The update cannot be verified: unable to verify sha256:4.20.1 against keyrings: verifier-public-key-ci"}
end: 3h
dump: {everything: true, exit: 1, causes: ["PayloadUnverified version confirmed"], says: ["verifier-public-key-ci"]}
