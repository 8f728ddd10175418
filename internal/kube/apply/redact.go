package apply

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
)

// redactor removes the confidential values of some objects from a server's words about them.
type redactor struct {
	// isSecret is set if one of them is a Secret, of which the server may quote more than we hold.
	isSecret bool
	replacer *strings.Replacer
}

func newRedactor(objects []*unstructured.Unstructured) redactor {
	var r redactor
	var forms []string
	for _, object := range objects {
		if object != nil {
			r.isSecret = r.isSecret || redact.IsSecret(object.Object)
			for _, value := range redact.Texts(redact.Mark(object.Object)) {
				decoded, _ := base64.StdEncoding.DecodeString(value) // Not every value is in base64.
				forms = slices.Concat(forms, redact.Forms(value), redact.Forms(string(decoded)))
			}
		}
	}
	// The longest goes first, so that a value is not left half shown because it starts with another.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, form := range forms {
		// Hiding these would garble a message, and protect nothing.
		if len(form) >= 3 && form != "true" && form != "false" {
			pairs = append(pairs, form, "[hidden]")
		}
	}
	r.replacer = strings.NewReplacer(pairs...)
	return r
}

// mistypedValue matches the value at the end of a complaint that it does not fit the schema.
var mistypedValue = regexp.MustCompile(`(?s), got .*`)

// message redacts the text of an error.
func (r redactor) message(err error) string {
	message := err.Error()
	if r.isSecret && isSchemaMismatch(err) {
		message = mistypedValue.ReplaceAllString(message, "")
	}
	return r.replacer.Replace(message)
}

// cause redacts one cause of a validation error. Some read "Invalid value: VALUE: why".
func (r redactor) cause(cause metav1.StatusCause) (field, message string) {
	message = cause.Message
	quoting := []metav1.CauseType{metav1.CauseTypeFieldValueInvalid, metav1.CauseTypeTypeInvalid,
		metav1.CauseTypeFieldValueNotSupported, metav1.CauseTypeFieldValueDuplicate, metav1.CauseTypeFieldValueNotFound}
	if r.isSecret && slices.Contains(quoting, cause.Type) {
		problem, rest, _ := strings.Cut(message, ": ")
		message = problem + afterValue(rest)
	}
	return r.replacer.Replace(cause.Field), r.replacer.Replace(message)
}

// afterValue returns what follows the quoted or JSON value that s starts with, or nothing if the
// value's end cannot be found.
func afterValue(s string) string {
	if quoted, err := strconv.QuotedPrefix(s); err == nil {
		return s[len(quoted):]
	}
	if decoder := json.NewDecoder(strings.NewReader(s)); decoder.Decode(new(any)) == nil {
		return s[decoder.InputOffset():]
	}
	return ""
}
