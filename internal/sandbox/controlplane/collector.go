package controlplane

import (
	"errors"
	"os/exec"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/process"
)

// CollectGarbage starts the real kube-controller-manager, with only the controllers that delete:
// those for owner references and for namespaces. It notices a new CRD within half a minute.
func (c *ControlPlane) CollectGarbage(program string) (*process.Child, error) {
	if program == "" {
		return nil, errors.New("kube-controller-manager was not found")
	}
	return c.Group.Start("kube-controller-manager", exec.Command(program,
		"--kubeconfig="+c.Kubeconfig(StandIn), "--controllers=garbagecollector,namespace",
		"--secure-port=0", "--leader-elect=false", "--kube-api-qps=200", "--kube-api-burst=400"))
}
