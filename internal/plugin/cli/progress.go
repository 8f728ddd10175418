package cli

import (
	"fmt"
	"io"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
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
		text := got.Message
		if got.Status == c.quiet {
			text = ""
		} else if text != "" && c.name != configv1.OperatorProgressing {
			text = fmt.Sprintf("%s=%s: %s", c.name, got.Status, text)
		}
		if text != "" && text != p.said[c.name] {
			p.line(text)
		}
		p.said[c.name] = text
	}
}

// trouble says that the cluster cannot be read, once for each outage. A nil error ends the outage.
func (p *progress) trouble(err error) {
	if err != nil && !p.unreadable {
		p.line("Still trying: " + err.Error())
	}
	p.unreadable = err != nil
}

func (p *progress) line(text string) {
	fmt.Fprintf(p.out, "%6.1fs  %s\n", time.Since(p.began).Seconds(), printable(text))
}
