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
