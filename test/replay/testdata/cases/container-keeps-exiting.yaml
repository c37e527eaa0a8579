follows: 32m
end: 33m
ended: finished
timeline:
  0s:
    Pod openshift-insights/gatherer-a: {owner: Deployment/gatherer, status.containerStatuses: [{name: c, restartCount: 1}]}
    Pod openshift-insights/tidy-a: {owner: Deployment/tidy}
    Pod shop/app-a: {owner: Deployment/app}
  5m:
    Pod openshift-insights/gatherer-a: {status.containerStatuses: [{name: c, restartCount: 3, lastState: {terminated: {exitCode: 2, reason: Error, message: out of luck}}}]}
    Pod openshift-insights/tidy-a: {status.containerStatuses: [{name: c, restartCount: 9, lastState: {terminated: {exitCode: 0, reason: Error, message: out of luck}}}]}
    Pod shop/app-a: {status.containerStatuses: [{name: c, restartCount: 9, lastState: {terminated: {exitCode: 2, reason: Error, message: out of luck}}}]}
  9m:
    Pod openshift-insights/gatherer-a: {status.containerStatuses: [{name: c, restartCount: 6, lastState: {terminated: {exitCode: 2, reason: Error, message: out of luck}}}]}
  10m:
    Pod openshift-insights/gatherer-a: {deleted: true}
want: {exit: 1, checks: {restart excessively: fail}, causes: [ContainerRestarting openshift-insights/gatherer-a confirmed healed], says: [with an error 5 times, out of luck]}
