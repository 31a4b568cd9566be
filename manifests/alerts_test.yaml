# promtool test rules manifests/alerts_test.yaml
rule_files: [chart/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: failing open fires from the first failure, ends after the last, and ignores other webhooks
    interval: 1m
    input_series:
      - { series: 'apiserver_admission_webhook_fail_open_count{name="objects.gvkguard.io"}', values: _x20 1+0x30 2+1x10 }
      - { series: 'apiserver_admission_webhook_fail_open_count{name="other.example.org"}', values: 0+1x60 }
    alert_rule_test:
      - { eval_time: 15m, alertname: GvkguardFailingOpen }
      - eval_time: 23m
        alertname: GvkguardFailingOpen
        exp_alerts: &failing-open
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The API server is failing open past gvkguard, so writes go unchecked." }
      - { eval_time: 45m, alertname: GvkguardFailingOpen }
      - { eval_time: 56m, alertname: GvkguardFailingOpen, exp_alerts: *failing-open }

  - name: no replica is left
    interval: 1m
    input_series:
      - { series: 'gvkguard_catalog_kinds{pod="a"}', values: 60+0x5 stale }
      - { series: 'gvkguard_catalog_kinds{pod="b"}', values: 60+0x20 stale }
    alert_rule_test:
      - { eval_time: 19m, alertname: GvkguardDown }
      - eval_time: 28m
        alertname: GvkguardDown
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: No gvkguard replica is reporting. }

  - name: one replica falls behind
    interval: 1m
    input_series:
      - { series: 'gvkguard_catalog_age_seconds{pod="a"}', values: 30+0x30 }
      - { series: 'gvkguard_catalog_age_seconds{pod="b"}', values: 30+0x10 90+60x20 }
    alert_rule_test:
      - { eval_time: 14m, alertname: GvkguardCatalogStale }
      - eval_time: 25m
        alertname: GvkguardCatalogStale
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "gvkguard cannot read what the cluster serves, and warns where it would deny. Its log says why." }

  - name: a certificate is not renewed
    interval: 1m
    input_series:
      - { series: gvkguard_certificate_expiry_timestamp_seconds, values: 22800+0x60 }
    alert_rule_test:
      - { eval_time: 19m, alertname: GvkguardCertificateExpiring }
      - eval_time: 30m
        alertname: GvkguardCertificateExpiring
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "gvkguard's certificate ends within six hours, and has not been renewed." }

  - name: a fault that stands fires, and one that is mended does not
    interval: 1m
    input_series:
      - { series: 'gvkguard_audit_faults{reason="removed",api="batch/v1beta1/CronJob"}', values: 2+0x60 }
      - { series: 'gvkguard_audit_faults{reason="group-not-served",api="example.org/v1/Thing"}', values: 1+0x10 stale }
    alert_rule_test:
      - { eval_time: 20m, alertname: GvkguardStandingFaults }
      - eval_time: 35m
        alertname: GvkguardStandingFaults
        exp_alerts:
          - exp_labels: { severity: warning, reason: removed, api: batch/v1beta1/CronJob }
            exp_annotations: { summary: "2 references to batch/v1beta1/CronJob are broken (removed). `gvkguard audit` names them." }

  - name: denials that repeat every ten minutes fire, and single ones and would-be ones do not
    interval: 1m
    input_series:
      - series: gvkguard_denials_total{verdict="denied",dry_run="true",object_namespace="shop",kind="Cart",api="v1/Gone"}
        values: _x5 1x9 2x9 3x9 4x9 5x9 6x60
      - series: gvkguard_denials_total{verdict="denied",object_namespace="once",kind="Cart",api="v1/Gone"}
        values: _x5 1x120
      - series: gvkguard_denials_total{verdict="would_deny",object_namespace="warned",kind="Cart",api="v1/Gone"}
        values: 1+1x120
    alert_rule_test:
      - { eval_time: 40m, alertname: GvkguardRepeatedDenials }
      - eval_time: 52m
        alertname: GvkguardRepeatedDenials
        exp_alerts:
          - exp_labels: { severity: warning, object_namespace: shop, kind: Cart, api: v1/Gone }
            exp_annotations: { summary: 'Writes of a Cart in "shop" keep being denied for v1/Gone. Something may be stuck retrying.' }
      - { eval_time: 90m, alertname: GvkguardRepeatedDenials }

  - name: a config file stays broken
    interval: 1m
    input_series:
      - { series: gvkguard_config_broken, values: 0x5 1x2 0x5 1x20 }
    alert_rule_test:
      - { eval_time: 13m, alertname: GvkguardConfigBroken }
      - eval_time: 25m
        alertname: GvkguardConfigBroken
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "gvkguard's config file is broken. Running replicas keep the old one, and new ones cannot start. The log says why." }
