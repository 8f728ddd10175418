apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: updatesettings.cvo.openshift.io
  annotations:
    include.release.openshift.io/ibm-cloud-managed: "true"
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  group: cvo.openshift.io
  scope: Cluster
  names:
    kind: UpdateSettings
    listKind: UpdateSettingsList
    plural: updatesettings
    singular: updatesettings
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: >-
          UpdateSettings configures what ClusterVersion has no field for.
          It is optional, and must be named cluster.
        type: object
        x-kubernetes-validations:
        - rule: self.metadata.name == 'cluster'
          message: the only UpdateSettings that the operator reads is named cluster
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            type: object
            properties:
              autoUpdate:
                description: >-
                  Takes the newest recommended update without being asked, as the operator's
                  --enable-auto-update does.
                type: boolean
              paused:
                description: >-
                  Holds an update before its next run level, starts no other, and stops repairs.
                  Status stays live.
                type: boolean
              trust:
                description: >-
                  Widens which releases pass verification. Unlike force, it waives no
                  precondition. ClusterVersion history records each use of a key or digest.
                type: object
                properties:
                  keys:
                    description: A valid signature by any one of these keys verifies a release.
                    type: array
                    maxItems: 32
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [name]
                    items:
                      type: object
                      required: [name, publicKey]
                      properties:
                        name:
                          description: What history calls the key.
                          type: string
                          minLength: 1
                          maxLength: 253
                        publicKey:
                          description: An armored OpenPGP public key, RSA or ECDSA.
                          type: string
                          maxLength: 65536
                          x-kubernetes-validations:
                          - rule: self.contains('-----BEGIN PGP PUBLIC KEY BLOCK-----') && !self.contains('PRIVATE KEY')
                            message: must be a public key, as gpg --export --armor prints it
                  digests:
                    description: Release images that need no signature.
                    type: array
                    maxItems: 256
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [digest]
                    items:
                      type: object
                      required: [digest]
                      properties:
                        digest:
                          description: The digest in the release's pull spec.
                          type: string
                          pattern: ^sha256:[0-9a-f]{64}$
                        reason:
                          description: Why it is trusted, for the history.
                          type: string
                          maxLength: 1024
                  signatureStores:
                    description: Stores that are searched as well as the usual ones.
                    type: array
                    maxItems: 32
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [url]
                    items:
                      type: object
                      required: [url]
                      properties:
                        url:
                          description: Signatures are read from URL/sha256=HEX/signature-N.
                          type: string
                          maxLength: 2048
                          pattern: ^(https?://[^/\s]|file:///)\S*$
                        ca:
                          description: PEM certificates trusted for this store in place of the usual roots.
                          type: string
                          maxLength: 262144
