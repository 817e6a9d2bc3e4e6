# A Prometheus rule file, for a Sexton that is scraped as job="sexton".
# Every process reports the same store, so each rule takes the worst of them.
groups:
  - name: sexton
    rules:
      - alert: SextonDown
        expr: >-
          absent(up{job="sexton"} == 1)
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "No process of Sexton's answers, so nothing is known to be recorded."
          runbook_url: docs/runbook.md#sextondown
      - alert: SextonStoreDown
        expr: >-
          min by (job) (sexton_store_up{job="sexton"}) == 0
          or max by (job) (sexton_problem{job="sexton",code="store-unwritable"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Sexton cannot use its store, so it records and deletes nothing."
          runbook_url: docs/runbook.md#sextonstoredown
      - alert: SextonRoleDown
        expr: >-
          max by (job, code) (sexton_problem{job="sexton",code=~"(watcher|planner)-(down|stalled)"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "A role of Sexton's has stopped: {{ $labels.code }}."
          runbook_url: docs/runbook.md#sextonroledown
      - alert: SextonKindBlind
        expr: >-
          max by (job, group, kind) (sexton_kind_state{job="sexton",state="blind"}) == 1
          and on (job) max by (job) (sexton_problem{job="sexton",code="kind-blind"})
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: "Sexton cannot see {{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}."
          runbook_url: docs/runbook.md#sextonkindblind
      - alert: SextonWorkStalled
        expr: >-
          max by (job, code) (sexton_problem{job="sexton",code=~"work-stalled|planner-behind"})
        for: 3m
        labels: { severity: warning }
        annotations:
          summary: "Work is due, and Sexton is not doing it: {{ $labels.code }}."
          runbook_url: docs/runbook.md#sextonworkstalled
      - alert: SextonWritesFailing
        expr: >-
          max by (job, code) (sexton_problem{job="sexton",code=~"deletes-failing|writes-failing|notifications-failing"})
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Requests of Sexton's keep failing: {{ $labels.code }}."
          runbook_url: docs/runbook.md#sextonwritesfailing
      - alert: SextonRuleBroken
        expr: >-
          max by (job, code) (sexton_problem{job="sexton",code=~"rule-invalid|rule-file-broken"})
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A rule of Sexton's cannot be read: {{ $labels.code }}."
          runbook_url: docs/runbook.md#sextonrulebroken
      - alert: SextonRuleTripped
        expr: >-
          max by (job, rule) (sexton_rule_tripped{job="sexton"}) == 1
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "The rule {{ $labels.rule }} is over its budget, and waits for an approval."
          runbook_url: docs/runbook.md#sextonruletripped
      - alert: SextonPaused
        expr: >-
          max by (job) (sexton_paused{job="sexton"}) == 1
        for: 2h
        labels: { severity: warning }
        annotations:
          summary: "Sexton has been paused for two hours."
          runbook_url: docs/runbook.md#sextonpaused
      - alert: SextonUnhealthy
        expr: >-
          max by (job, code) (sexton_problem{job="sexton",code!~"store-unwritable|(watcher|planner)-(down|stalled)|kind-blind|work-stalled|planner-behind|deletes-failing|writes-failing|notifications-failing|rule-invalid|rule-file-broken"})
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Sexton's status has a problem: {{ $labels.code }}."
          runbook_url: docs/runbook.md#sextonunhealthy
