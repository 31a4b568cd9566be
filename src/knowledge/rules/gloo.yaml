# What Gloo reads in a route is among the rules for Gateway API.
ecosystem: Gloo

rules:
  # Group and kind are compared as text, and the options do nothing for a target that differs.
  - name: gloo-option-targets
    source: solo-io/gloo projects/gateway2/translator/plugins/utils/plugin_utils.go
    holders: ["gateway.solo.io/{HttpListener,Listener,Route,VirtualHost}Option"]
    paths: ["spec.targetRefs[]"]
    fields: { group: group, kind: kind }
    case: strict
