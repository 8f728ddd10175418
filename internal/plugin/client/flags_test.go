package client

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const kubeconfig = `
current-context: one
contexts: [{name: one, context: {cluster: one, user: ann}}, {name: two, context: {cluster: two, user: bob}}]
clusters: [{name: one, cluster: {server: "https://127.0.0.1:1"}}, {name: two, cluster: {server: "https://127.0.0.1:2"}}]
users: [{name: ann, user: {token: ann}}, {name: bob, user: {token: bob}}]`

func TestFlags(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config")
	testenv.Must(t, os.WriteFile(file, []byte(kubeconfig), 0o600))
	t.Setenv("KUBECONFIG", file)
	for args, want := range map[string]string{
		"":                                 "https://127.0.0.1:1 ann  35s",
		"--context two":                    "https://127.0.0.1:2 bob  35s",
		"--cluster two --as eve":           "https://127.0.0.1:2 ann eve 35s",
		"--user bob --request-timeout 2s":  "https://127.0.0.1:1 bob  2s",
		"-s https://127.0.0.1:3 --token t": "https://127.0.0.1:3 t  35s",
		"--context three":                  `context "three" does not exist`,
		"--kubeconfig " + file + "x":       "configx",
		"--request-timeout soon":           `--request-timeout: "soon"`,
		"--request-timeout -1s":            `--request-timeout: "-1s"`,
		"--namespace default":              "unknown flag",
	} {
		var f Flags
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		f.Bind(flags)
		var c *Client
		err := flags.Parse(strings.Fields(args))
		if err == nil {
			c, err = f.Connect()
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintln(c.Host(), c.config.BearerToken, c.config.Impersonate.UserName, c.config.Timeout)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	if got, err := new(Flags).Contexts(); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("the contexts are %q, %v", got, err)
	}
}

func TestACommandKeepsItsOwnAs(t *testing.T) {
	var f Flags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	own := flags.String("as", "", "")
	added := f.Bind(flags)
	testenv.Must(t, flags.Parse([]string{"--as", "eve"}))
	if *own != "eve" || f.overrides.AuthInfo.Impersonate != "" || slices.Contains(added, "as-uid") || !slices.Contains(added, "kubeconfig") {
		t.Errorf("the command got %q, and the flags %q were added", *own, added)
	}
}

func TestFlagsHoldForAPodsServiceAccount(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "absent"))
	var f Flags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.Bind(flags)
	testenv.Must(t, flags.Parse(strings.Fields("--as eve --as-group a --as-group b --as-uid 7 --request-timeout 2s")))
	c, err := f.connect(&rest.Config{Host: "https://127.0.0.1:1", BearerToken: "pod"})
	testenv.Must(t, err)
	as := c.config.Impersonate
	if got, want := fmt.Sprintln(as.UserName, as.Groups, as.UID, c.config.Timeout), "eve [a b] 7 2s\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
