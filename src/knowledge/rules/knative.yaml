ecosystem: Knative

rules:
  # With the kreference-group flag, a group may stand in place of the apiVersion.
  - name: knative-subscription-by-group
    source: knative/pkg kref/knative_reference.go
    holders: [messaging.knative.dev/Subscription]
    paths: [spec.channel, spec.subscriber.ref]
    when: { ./apiVersion: [""], ./group: ["?*"] }
    fields: { group: group, kind: kind }

  - name: knative-destinations
    source: knative/pkg resolver/addressable_resolver.go; knative/eventing pkg/apis/duck/v1/delivery_types.go
    holders: ["{sources,eventing,messaging,flows}.knative.dev/*"]
    paths:
      - "spec.{sink,subscriber,reply,steps[]}.ref"
      - "spec.branches[].{filter,subscriber,reply}.ref"
      - "spec{,.steps[],.branches[]}.delivery.deadLetterSink.ref"
    <<: &guessed
      when: { ./apiVersion: ["?*"] }
      resolve: guess
      coreAliases: []

  - name: knative-subscription-channel
    source: knative/eventing pkg/reconciler/subscription/subscription.go, pkg/duck/listable.go
    holders: [messaging.knative.dev/Subscription]
    paths: [spec.channel]
    <<: *guessed

  - name: knative-channel-template
    source: knative/eventing pkg/reconciler/channel/, pkg/reconciler/sequence/, pkg/reconciler/parallel/
    holders: [messaging.knative.dev/Channel, "flows.knative.dev/{Sequence,Parallel}"]
    paths: [spec.channelTemplate]
    role: created
    <<: *guessed

  - name: knative-watched-resources
    source: knative/eventing pkg/reconciler/apiserversource/resources/receive_adapter.go
    holders: [sources.knative.dev/ApiServerSource]
    paths: ["spec.resources[]"]
    <<: *guessed

  - name: knative-watched-owner
    source: knative/eventing pkg/adapter/apiserver/filter.go
    holders: [sources.knative.dev/ApiServerSource]
    paths: [spec.owner]
    role: selector
    defaults: { group: "*" }
    case: strict

  - name: knative-binding-subject
    source: knative/pkg webhook/psbinding/reconciler.go, apis/kind2resource.go
    holders: [sources.knative.dev/SinkBinding]
    paths: [spec.subject]
    resolve: guess-simple
    coreAliases: []

  # The channel-based broker reads only the kind. What other broker classes do is not known.
  - name: knative-broker-config
    source: knative/eventing pkg/reconciler/broker/broker.go
    holders: [eventing.knative.dev/Broker]
    paths: [spec.config]
    defaults: { group: "*" }
    resolve: any-version
    warnOnly: true
