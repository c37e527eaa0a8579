follows: 32m
end: 33m
ended: finished
config:
  checks:
    - {name: smoke, when: after, run: ./smoke.sh}
    - {name: backup, when: before, run: ./backup.sh}
    - {name: few errors, when: always, failWhen: errors > 0, tolerate: 30s}
outcomes:
  smoke: {32m30s: ""}
  backup: {0s: ""}
  few errors: {0s: "", 5m: "the query returns {} = 3", 5m20s: ""}
want:
  exit: 0
  checks: {"[custom] smoke": pass, "[custom] backup": pass, few errors: warn}
  causes: [CheckFailed few errors likely healed]
  says: [within the 30s that it tolerates]
