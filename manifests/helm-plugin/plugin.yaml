# No apiVersion, since Helm 3 refuses that key. Helm 4 reads this form too.
name: gvkguard
version: 0.1.0
usage: Upgrade a chart's CRDs safely, and then the release
description: "`helm gvkguard upgrade` and `helm gvkguard install` take Helm's own arguments. gvkguard must be on PATH."
platformCommand:
  - command: gvkguard
    args: [helm]
