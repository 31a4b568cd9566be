ecosystem: Kratix

# Kratix decodes a Pipeline from its Promise and runs it as a Job. It has no CRD.
lookAlikes: ["platform.kratix.io/Pipeline"]

rules:
  # They are written to a state store, from which the destinations apply them.
  - name: kratix-dependencies
    source: syntasso/kratix api/v1alpha1/work_types.go
    holders: &promises ["platform.kratix.io/Promise{,Revision}"]
    paths: ["spec{,.promiseSpec}.dependencies"]
    role: remote

  # It is decoded as a CRD of v1, whatever type it states.
  - name: kratix-api
    source: syntasso/kratix api/v1alpha1/promise_types.go
    holders: *promises
    paths: ["spec{,.promiseSpec}.api"]
    role: skip
