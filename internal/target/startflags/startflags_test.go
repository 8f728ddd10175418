package startflags

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestTheDaemonAndThePluginReadTheSame(t *testing.T) {
	dir := t.TempDir()
	args := []string{"start", "--mirrors=old.test", "--hypershift", "--always-enable-capabilities", "Ingress", "--flags-dir", dir}
	configMap := &corev1.ConfigMap{
		Data:       map[string]string{"mirrors": "\ufeffnew.test\r\n", "always-enable-capabilities": "Console", "..data": ""},
		BinaryData: map[string][]byte{"insecure-registries": []byte("\xff\xfea\x00,\x00b\x00")},
	}
	for name, content := range configMap.Data {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	for name, content := range configMap.BinaryData {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	var daemon Flags
	flags := pflag.NewFlagSet("start", pflag.ContinueOnError)
	daemon.Register(flags)
	testenv.Must(t, flags.Parse(args))
	testenv.Must(t, SetFromDir(flags, daemon.FlagsDir))
	if got := fmt.Sprint(daemon.Outside.Mirrors, daemon.AlwaysEnableCapabilities, daemon.Outside.InsecureRegistries); got != "new.test[Ingress Console] [a b]" {
		t.Errorf("the daemon read %s", got)
	}
	plugin, _, err := FromContainer(corev1.Container{Command: []string{"/operator"}, Args: args}, configMap)
	if err != nil || !reflect.DeepEqual(plugin, daemon) {
		t.Errorf("the plugin read %+v, %v\nand the daemon %+v", plugin, err, daemon)
	}
}

func TestFromContainer(t *testing.T) {
	for name, c := range map[string]struct {
		args           string
		files          map[string]string
		mirrors, fails string
	}{
		"unknown flags":              {args: "--v=2 -v 4 --later --release-image=r --other value --mirrors m", mirrors: "m"},
		"a value of the wrong type":  {args: "--lease-duration=$(LEASE) --release-image=r --mirrors=m", mirrors: "m", fails: "--lease-duration"},
		"a flag without its value":   {args: "--release-image=r --mirrors", fails: "--mirrors"},
		"files that are not mounted": {args: "--release-image=r", files: map[string]string{"mirrors": "m"}},
		"an unknown file":            {args: "--release-image=r --flags-dir=/f", files: map[string]string{"later": "x", "mirrors": "m"}, mirrors: "m"},
		"the release in a file":      {args: "--release-image=r --flags-dir=/f", files: map[string]string{"release-image": "x"}, fails: "only on the command line"},
	} {
		f, _, err := FromContainer(corev1.Container{Args: strings.Fields("start " + c.args)}, &corev1.ConfigMap{Data: c.files})
		if f.ReleaseImage != "r" || f.Outside.Mirrors != c.mirrors || (err == nil) != (c.fails == "") || !strings.Contains(fmt.Sprint(err), c.fails) {
			t.Errorf("%s: got the release %q, the mirrors %q and %v", name, f.ReleaseImage, f.Outside.Mirrors, err)
		}
	}
}

func TestEnvironment(t *testing.T) {
	for name, c := range map[string]struct {
		env  []corev1.EnvVar
		want Environment
	}{
		"unset":          {nil, Environment{Profile: payload.DefaultProfile}},
		"set and empty":  {[]corev1.EnvVar{{Name: "CLUSTER_PROFILE"}}, Environment{}},
		"from elsewhere": {[]corev1.EnvVar{{Name: "CLUSTER_PROFILE", ValueFrom: &corev1.EnvVarSource{}}}, Environment{Profile: payload.DefaultProfile}},
		"given twice":    {[]corev1.EnvVar{{Name: "CLUSTER_PROFILE", Value: "a"}, {Name: "CLUSTER_PROFILE", Value: "b"}, {Name: "EXCLUDE_MANIFESTS", Value: "c"}}, Environment{"b", "c"}},
	} {
		if _, got, err := FromContainer(corev1.Container{Env: c.env}, nil); got != c.want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
