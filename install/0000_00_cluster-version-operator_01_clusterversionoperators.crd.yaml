apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    api-approved.openshift.io: https://github.com/openshift/api/pull/2044
    api.openshift.io/merged-by-featuregates: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
    include.release.openshift.io/self-managed-high-availability: "true"
    release.openshift.io/feature-set: CustomNoUpgrade,DevPreviewNoUpgrade,TechPreviewNoUpgrade
  name: clusterversionoperators.operator.openshift.io
spec:
  group: operator.openshift.io
  names:
    kind: ClusterVersionOperator
    listKind: ClusterVersionOperatorList
    plural: clusterversionoperators
    singular: clusterversionoperator
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ClusterVersionOperator holds cluster-wide information about the Cluster Version Operator.

          Compatibility level 4: No compatibility is provided, the API can change at any point for any reason. These capabilities should not be used by applications needing long term support.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec is the specification of the desired behavior of the
              Cluster Version Operator.
            properties:
              operatorLogLevel:
                default: Normal
                description: |-
                  operatorLogLevel is an intent based logging for the operator itself.  It does not give fine grained control, but it is a
                  simple way to manage coarse grained logging choices that operators have to interpret for themselves.

                  Valid values are: "Normal", "Debug", "Trace", "TraceAll".
                  Defaults to "Normal".
                enum:
                - ""
                - Normal
                - Debug
                - Trace
                - TraceAll
                type: string
            type: object
          status:
            description: status is the most recently observed status of the Cluster
              Version Operator.
            properties:
              observedGeneration:
                description: |-
                  observedGeneration represents the most recent generation observed by the operator and specifies the version of
                  the spec field currently being synced.
                format: int64
                type: integer
                x-kubernetes-validations:
                - message: observedGeneration must only increase
                  rule: self >= oldSelf
            type: object
        required:
        - metadata
        - spec
        type: object
        x-kubernetes-validations:
        - message: ClusterVersionOperator is a singleton; the .metadata.name field
            must be 'cluster'
          rule: self.metadata.name == 'cluster'
    served: true
    storage: true
    subresources:
      status: {}
