# The same decision for the benchmark's reviews: requirements, owners, and the shapes of custom resources.
# It leaves out rules, images, suggestions and exemptions, and does not read the cluster again, all in OPA's favour.
package system

written := input.request.object

main := {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}

response := {"uid": input.request.uid, "allowed": true} if {
	count(missing) == 0
} else := {"uid": input.request.uid, "allowed": false, "status": {"code": 403, "message": concat(", ", missing)}}

missing contains api if {
	some api in referenced
	not data.served[api]
}

requirements contains written.metadata.annotations["gvkguard.io/requires"]

requirements contains written.spec.template.metadata.annotations["gvkguard.io/requires"]

referenced contains api if {
	some text in requirements
	some api in regex.split(`[,\s]+`, text)
	api != ""
}

referenced contains concat("/", [owner.apiVersion, owner.kind]) if some owner in written.metadata.ownerReferences

referenced contains concat("/", [node.apiVersion, node.kind]) if {
	contains(input.request.kind.group, ".")
	walk(written.spec, [_, node])
}
