package adopt

import (
	"context"
	"fmt"
	"io"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
)

// Finish removes Helm's records, which must have been saved, and then ends the claim on each object. In that
// order, Helm can delete nothing once an object has been taken, and a repeat finds whatever is left to do.
func (a *Adoption) Finish(ctx context.Context, cluster *kube.Client, out io.Writer) error {
	for _, release := range a.Releases {
		if err := release.remove(ctx, cluster); err != nil {
			return err
		}
		fmt.Fprintf(out, "Removed the records of Helm release %s\n", text.Inline(release.Name))
	}
	for _, e := range a.Claimed {
		if ended, err := endClaims(ctx, cluster, e.Manifest); err != nil {
			return fmt.Errorf("%s; run this again to go on", apply.Classify(err, nil).Message)
		} else if ended {
			fmt.Fprintf(out, "Adopted %s\n", e.ID)
		}
	}
	return nil
}

// remove deletes the oldest record first, so that an interruption leaves Helm's latest revision.
func (r HelmRelease) remove(ctx context.Context, cluster *kube.Client) error {
	if err := r.checkUnchanged(ctx, cluster); err != nil {
		return err
	}
	for _, record := range r.records {
		asSaved := metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &record.uid, ResourceVersion: &record.resourceVersion}}
		if err := cluster.Metadata.Resource(record.resource()).Namespace(record.Namespace).Delete(ctx, record.Name, asSaved); err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("removing %s: %w; run this again to go on", record.ID, err)
		}
	}
	return nil
}

// checkUnchanged fails if Helm has been at work since the survey.
func (r HelmRelease) checkUnchanged(ctx context.Context, cluster *kube.Client) error {
	releases, err := listRecords(ctx, cluster)
	if err == nil && !slices.ContainsFunc(releases, func(records []record) bool { return slices.Equal(records, r.records) }) {
		return fmt.Errorf("the Helm release %s has changed meanwhile; run this again", text.Inline(r.Name))
	}
	return err
}
