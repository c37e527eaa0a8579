follows: 1m
timeline:
  1m1s:
    ClusterVersion version: {Invalid: "True InvalidClusterVersion: the update must be an available update"}
end: 3m
ended: interrupted
want: {exit: 1, state: rejected, causes: [RequestInvalid version confirmed]}
