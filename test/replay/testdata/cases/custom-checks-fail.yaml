# No single lapse is longer than what is tolerated.
follows: 32m
end: 33m
ended: finished
config:
  checks:
    - {name: smoke, when: after, run: ./smoke.sh}
    - {name: few errors, when: always, failWhen: errors > 0, tolerate: 30s}
outcomes:
  smoke: {32m30s: "the command ended with exit status 1: no till"}
  few errors: {0s: "", 5m: "the query returns {} = 3", 5m20s: "", 9m: "the query returns {} = 4", 9m15s: ""}
want:
  exit: 1
  checks: {"[custom] smoke": fail, few errors: fail}
  causes: [CheckFailed smoke likely, CheckFailed few errors likely healed]
  says: [no till, did not hold for 35s in all, At that moment the upgrade was updating etcd.]
