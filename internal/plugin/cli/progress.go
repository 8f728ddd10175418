package cli

import (
	"fmt"
	"io"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// progress prints what a ClusterVersion says, each time that changes.
type progress struct {
	out   io.Writer
	began time.Time
	// unreadable is set while the cluster cannot be read.
	unreadable bool
	said       map[configv1.ClusterStatusConditionType]string
}

func newProgress(out io.Writer) *progress {
	return &progress{out: out, began: time.Now(), said: map[configv1.ClusterStatusConditionType]string{}}
}

func (p *progress) show(cv *configv1.ClusterVersion) {
	p.unreadable = false
	for _, c := range []struct {
		name configv1.ClusterStatusConditionType
		// quiet is the status in which the condition is not worth a line.
		quiet configv1.ConditionStatus
	}{{cvstatus.ReleaseAccepted, configv1.ConditionTrue}, {cvstatus.Failing, configv1.ConditionFalse}, {configv1.OperatorProgressing, ""}} {
		got := cvstatus.Find(cv.Status, c.name)
		message := got.Message
		if got.Status == c.quiet {
			message = ""
		} else if message != "" && c.name != configv1.OperatorProgressing {
			message = fmt.Sprintf("%s=%s: %s", c.name, got.Status, message)
		}
		if message != "" && message != p.said[c.name] {
			p.line(message)
		}
		p.said[c.name] = message
	}
}

// trouble says that the cluster cannot be read, once for each outage. A nil error ends the outage.
func (p *progress) trouble(err error) {
	if err != nil && !p.unreadable {
		p.line("Still trying: " + err.Error())
	}
	p.unreadable = err != nil
}

func (p *progress) line(message string) {
	fmt.Fprintf(p.out, "%6.1fs  %s\n", time.Since(p.began).Seconds(), text.Inline(message))
}
