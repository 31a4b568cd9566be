- id: gvkguard
  name: gvkguard
  description: Checks that manifests refer only to APIs which the cluster serves
  language: rust
  entry: gvkguard check --skip-non-manifests
  files: \.(ya?ml|json)$
  # One run sees all files, so that a CRD in one counts for the others.
  require_serial: true
