# The tests give both images.
webImage: ""
workerImage: ""

replicas: 1
resources:
  limits: {memory: 32Mi}
domain: example.com
greeting: hello
password: changeme
readOnly: true
args: []
env: []
nodeSelector: {}
serviceAnnotations: {}
mountConfig: false
autoscale: false
reports: false
