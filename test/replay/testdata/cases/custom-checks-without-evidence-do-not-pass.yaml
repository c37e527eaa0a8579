follows: 32m
end: 33m
ended: finished
config:
  checks:
    - {name: smoke, when: after, run: ./smoke.sh}
    - {name: few errors, when: always, failWhen: errors > 0}
outcomes:
  few errors: {0s: "", 20m: "?connection refused"}
want:
  exit: 3
  checks: {"[custom] smoke": inconclusive, few errors: inconclusive}
  says: [connection refused]
