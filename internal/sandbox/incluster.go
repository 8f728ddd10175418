package sandbox

import (
	"context"
	"fmt"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/node"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
)

// UseOperator pushes an operator's image with the given program in it, as s.OperatorImage. Releases
// added from then on are built on that image.
func (s *Sandbox) UseOperator(ctx context.Context, program string) error {
	base, err := node.Base(nil, program)
	if err != nil {
		return err
	}
	if s.Registry.Base, err = operatorimage.Build(base, program); err != nil {
		return fmt.Errorf("building the operator's image: %w", err)
	}
	s.OperatorImage, err = s.Registry.PushImage(ctx, s.Registry.Base)
	return err
}

// AdoptRelease is AddRelease for an image that someone else has pushed. dir holds its payload.
func (s *Sandbox) AdoptRelease(dir, image string) (*release.Release, error) {
	r, err := release.Load(dir, image, s.opts.FeatureSet)
	if err != nil {
		return nil, fmt.Errorf("release %s: %w", dir, err)
	}
	s.Releases = append(s.Releases, r)
	if s.standIns != nil {
		s.standIns.Learn(r)
	}
	return r, nil
}

// startNode hands the operator's Deployment from the stand-in that only reports to one that runs it.
func (s *Sandbox) startNode(ctx context.Context) (err error) {
	if err := s.SetBehavior(ctx, standin.Workload("Deployment", names.Operator), standin.Manual); err != nil {
		return err
	}
	s.Node, err = node.Start(s.Plane.Group, s.Plane.Config(controlplane.StandIn), Namespace, names.Operator)
	return err
}
