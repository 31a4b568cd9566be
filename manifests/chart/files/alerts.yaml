groups:
  - name: gvkguard
    rules:
      # From the API server's own metrics. Its series only appears with the first failure.
      - alert: GvkguardFailingOpen
        expr: |
          sum(
            increase(apiserver_admission_webhook_fail_open_count{name=~".+\\.gvkguard\\.io"}[10m]) > 0
            or (
              apiserver_admission_webhook_fail_open_count{name=~".+\\.gvkguard\\.io"} > 0
              unless apiserver_admission_webhook_fail_open_count offset 10m
            )
          ) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: The API server is failing open past gvkguard, so writes go unchecked.
      - alert: GvkguardDown
        expr: absent(gvkguard_catalog_kinds)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: No gvkguard replica is reporting.
      - alert: GvkguardCatalogStale
        expr: max(gvkguard_catalog_age_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: gvkguard cannot read what the cluster serves, and warns where it would deny. Its log says why.
      - alert: GvkguardCertificateExpiring
        expr: min(gvkguard_certificate_expiry_timestamp_seconds) - time() < 6 * 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: gvkguard's certificate ends within six hours, and has not been renewed.
      - alert: GvkguardStandingFaults
        expr: max by (reason, api) (gvkguard_audit_faults) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} references to {{ $labels.api }} are broken ({{ $labels.reason }}). `gvkguard audit` names them."
      # It takes three denials or more. A series that is new has not increased yet.
      - alert: GvkguardRepeatedDenials
        expr: |
          count by (cluster, object_namespace, kind, api, release) (
            increase(gvkguard_denials_total{verdict="denied"}[20m]) > 0
            or (gvkguard_denials_total{verdict="denied"} unless gvkguard_denials_total offset 20m)
          )
        for: 45m
        labels: { severity: warning }
        annotations:
          summary: 'Writes of a {{ $labels.kind }} in "{{ $labels.object_namespace }}" keep being denied for {{ $labels.api }}. Something may be stuck retrying.'
      - alert: GvkguardConfigBroken
        expr: max(gvkguard_config_broken) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: gvkguard's config file is broken. Running replicas keep the old one, and new ones cannot start. The log says why.
