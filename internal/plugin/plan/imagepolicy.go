package plan

import (
	"context"
	"errors"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
)

// checkImagePolicies asks whether nodes would pull the target. There is no check where no policy covers it.
func (p *planner) checkImagePolicies(ctx context.Context) error {
	if p.plan.Purpose == ForSettings || p.target.Directory || p.isAccepted() || p.choice().Local {
		return nil
	}
	add := func(verdict Verdict, message string) {
		p.plan.Checks = append(p.plan.Checks, Check{Name: "ImagePolicy", Verdict: verdict, Message: text.Line(message, 2000)})
	}
	policies := signature.Covering(p.egress.ImagePolicies, p.target.Image)
	if len(policies) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, verifyTimeout)
	defer cancel()
	err := policies.Check(ctx, p.target.Image, p.egress.Pull)
	switch _, violated := errors.AsType[*signature.PolicyViolation](err); {
	case violated:
		add(Fails, err.Error())
	case err != nil:
		add(Unchecked, err.Error())
	case len(policies.Unchecked()) > 0:
		add(Unchecked, strings.Join(policies.Unchecked(), " "))
	default:
		add(Passes, "")
	}
	return nil
}
