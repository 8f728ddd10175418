package apply

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// The reasons that a refused request gives ClusterVersion's Failing condition.
const (
	ReasonNotFound     = "UpdatePayloadResourceNotFound"
	ReasonConflict     = "UpdatePayloadResourceConflict"
	ReasonInvalid      = "UpdatePayloadResourceInvalid"
	ReasonForbidden    = "UpdatePayloadResourceForbidden"
	ReasonTerminating  = "UpdatePayloadResourceTerminating"
	ReasonTypeMissing  = "UpdatePayloadResourceTypeMissing"
	ReasonClusterDown  = "UpdatePayloadClusterDown"
	ReasonClusterError = "UpdatePayloadClusterError"
	ReasonUnauthorized = "UpdatePayloadClusterUnauthorized"
	ReasonOverloaded   = "UpdatePayloadClusterOverloaded"
	ReasonFailed       = "UpdatePayloadFailed"
)

// Refusal is an error as status reports it.
type Refusal struct {
	Reason, Message string
	// LacksNamespace is set if the object's namespace does not exist.
	LacksNamespace bool
}

// Classify describes the error of a request about an object, which may be nil. The message is one
// line, and holds no confidential value of the object, nor of the other states of it that are given.
func Classify(err error, object *unstructured.Unstructured, others ...*unstructured.Unstructured) Refusal {
	refusal := Refusal{Reason: reason(err), Message: text.Line(describe(err, newRedactor(append(others, object))), 700)}
	if details := status(err).Details; apierrors.IsNotFound(err) && details != nil {
		refusal.LacksNamespace = details.Kind == "namespaces"
	}
	if refusal.Reason == ReasonTypeMissing && object != nil {
		refusal.Message = "the server does not serve kind " + object.GetKind() + " in " + object.GetAPIVersion()
	}
	return refusal
}

func reason(err error) string {
	var network net.Error
	switch {
	case meta.IsNoMatchError(err), apierrors.IsNotFound(err) && !isAbsent(err):
		return ReasonTypeMissing
	case apierrors.IsNotFound(err), apierrors.IsAlreadyExists(err):
		return ReasonNotFound
	case apierrors.IsConflict(err):
		return ReasonConflict
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), isSchemaMismatch(err):
		return ReasonInvalid
	case apierrors.IsForbidden(err):
		return ReasonForbidden
	case apierrors.IsUnauthorized(err):
		return ReasonUnauthorized
	case apierrors.IsServerTimeout(err), apierrors.IsTooManyRequests(err):
		return ReasonOverloaded
	case isServerError(err):
		return ReasonClusterError
	case apierrors.IsTimeout(err), apierrors.IsServiceUnavailable(err), apierrors.IsUnexpectedServerError(err),
		errors.Is(err, context.DeadlineExceeded), errors.As(err, &network):
		return ReasonClusterDown
	}
	return ReasonFailed
}

// describe shortens each cause of a validation error, whose quoted value may be a whole pod template.
func describe(err error, hide redactor) string {
	var parts []string
	for _, cause := range causes(err) {
		field, message := hide.cause(cause)
		if end := strings.LastIndex(message, ": "); end > 200 {
			message = strings.ToValidUTF8(message[:80], "") + "..." + message[end:]
		}
		if field != "" {
			message = field + ": " + message
		}
		parts = append(parts, message)
	}
	if isSchemaMismatch(err) {
		return wrappedValue.ReplaceAllString(hide.message(err), "$1, which needs quotes if it is text")
	}
	if !apierrors.IsInvalid(err) || len(parts) == 0 {
		return hide.message(err)
	}
	return strings.Join(parts, "; ")
}

func status(err error) metav1.Status {
	var known apierrors.APIStatus
	if errors.As(err, &known) {
		return known.Status()
	}
	return metav1.Status{}
}

func causes(err error) []metav1.StatusCause {
	if details := status(err).Details; details != nil {
		return details.Causes
	}
	return nil
}

// IsOverQuota reports whether a ResourceQuota refused a request. Quotas are checked last, so the
// request has passed validation and every other admission. The server gives this refusal no type.
func IsOverQuota(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(err.Error(), "exceeded quota: ")
}

// IsDenial reports whether validation or admission has refused an object for its content.
func IsDenial(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) && !IsOverQuota(err)
}

func isServerError(err error) bool { return status(err).Code == http.StatusInternalServerError }

// isAbsent tells a missing object from a missing API, whose 404 names nothing.
func isAbsent(err error) bool {
	details := status(err).Details
	return apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) && details != nil && details.Name != ""
}
