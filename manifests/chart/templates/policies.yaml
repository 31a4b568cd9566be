{{- if include "gvkguard.hasPolicies" . }}
{{- $builtInGroups := (.Files.Get "files/holders.yaml" | fromYaml).builtInGroups }}
{{- $isCustom := printf "g.contains('.') && !(g in %s)" (toJson $builtInGroups) }}
{{- if include "gvkguard.keepsRole" . }}
---
# gvkguard may write one role, and this holds that role to `list` on custom groups.
{{ include "gvkguard.policy" (list . "gvkguard-role" "rbac.authorization.k8s.io" "clusterroles") }}
    - message: gvkguard may not aggregate roles into its own.
      expression: "!has(object.aggregationRule)"
    - message: gvkguard may grant itself only `list`, and only on custom API groups.
      expression: >-
        !has(object.rules) || object.rules == null || object.rules.all(rule,
          rule.verbs == ["list"] && !has(rule.nonResourceURLs) && rule.apiGroups.all(g, {{ $isCustom }}))
{{- end }}
{{- if include "gvkguard.keepsWebhooks" . }}
---
# gvkguard may write its caBundles and one list of custom groups, so it cannot have Secrets sent to it.
{{ include "gvkguard.policy" (list . "gvkguard-webhooks" "admissionregistration.k8s.io" "validatingwebhookconfigurations") }}
    - message: gvkguard may change nothing in its webhooks but each caBundle, and the rules for custom resources.
      expression: >-
        object.webhooks.size() == oldObject.webhooks.size() && object.webhooks.all(new, oldObject.webhooks.exists(old,
          new.name == old.name
          {{- range list "admissionReviewVersions" "failurePolicy" "matchConditions" "matchPolicy" "namespaceSelector" "objectSelector" "sideEffects" "timeoutSeconds" }}
          && new.?{{ . }} == old.?{{ . }}
          {{- end }}
          && new.clientConfig.?url == old.clientConfig.?url
          && new.clientConfig.?service == old.clientConfig.?service
          && (new.name == "custom-resources.gvkguard.io" || new.?rules == old.?rules)))
    - message: gvkguard may have only custom API groups sent to it.
      expression: >-
        object.webhooks.all(webhook, webhook.name != "custom-resources.gvkguard.io" || !has(webhook.rules)
          || webhook.rules.all(rule, rule.apiGroups.all(g, {{ $isCustom }})))
{{- end }}
{{- end }}
