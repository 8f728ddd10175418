package leader

import (
	"context"
	"strings"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// podLock shows a lease as free if an earlier container of the same pod holds it. A kubelet starts a
// container again only once the last has ended, so that holder cannot be alive.
type podLock struct {
	resourcelock.Interface
	pod string
}

func (l podLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if err == nil && record.HolderIdentity != l.Identity() && strings.HasPrefix(record.HolderIdentity, l.pod+"_") {
		record.HolderIdentity = ""
	}
	return record, raw, err
}
