package pull

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// network answers for every address from memory, so that none is dialled.
type network http.HandlerFunc

func (n network) RoundTrip(req *http.Request) (*http.Response, error) {
	recorded := httptest.NewRecorder()
	n(recorded, req)
	resp := recorded.Result()
	resp.Request = req
	return resp, nil
}

func TestPrivateAddresses(t *testing.T) {
	reg := newRegistry(t)
	img := imageOf([]string{"manifests/a=1"})
	reg.push("release:x", img)
	const host = "registry.test"
	mirrored := Config{Mirrors: []MirrorRule{{Source: "source.test", Mirrors: []string{host + "/release"}}}}
	for _, tc := range []struct {
		cfg     Config
		address string
		// refusal is a part of the error, if there is to be one.
		refusal string
	}{
		{mirrored, "10.1.2.3:9000", ""},
		{mirrored, "[fd12::3]", ""},
		{Config{Insecure: []string{host}}, "192.168.1.2", ""},
		{Config{RegistryCAs: map[string]string{host: ""}}, "172.16.1.2", ""},
		{Config{NamedByUser: true}, "10.1.2.3", ""},
		{Config{}, "10.1.2.3", "as a mirror"},
		{Config{Mirrors: []MirrorRule{{Source: host, Mirrors: []string{"other.test"}}}}, "[::ffff:10.1.2.3]", "as a mirror"},
		{mirrored, "127.0.0.1", "link-local"},
		{mirrored, "169.254.1.2", "link-local"},
		{mirrored, "[::ffff:169.254.1.2]", "link-local"},
		{mirrored, "[fe80::1]", "link-local"},
		{mirrored, "[fd00:ec2::254]", "link-local"},
	} {
		for _, role := range []string{"realm", "storage"} {
			at := map[string]string{"realm": host, "storage": "storage.test"}
			at[role] = tc.address
			var reached []string
			fake := network(func(w http.ResponseWriter, r *http.Request) {
				reached = append(reached, r.URL.Host)
				user, _, _ := r.BasicAuth()
				switch login := r.Header.Get("Authorization"); {
				case r.Host != "" && r.Host != r.URL.Host:
					t.Errorf("%s got a request for %s", r.URL.Host, r.Host)
				case r.URL.Host == at["realm"] && r.URL.Path == "/token" && user == "me":
					_, _ = io.WriteString(w, `{"token":"granted"}`)
				case r.URL.Host == at["storage"] && login == "" && r.URL.RawQuery == "signature=a%2Fb":
					reg.handler.ServeHTTP(w, r)
				case login != "Bearer granted":
					w.Header().Set("WWW-Authenticate", `Bearer realm="https://`+at["realm"]+`/token",service="registry"`)
					w.WriteHeader(http.StatusUnauthorized)
				default:
					http.Redirect(w, r, "https://"+at["storage"]+r.URL.Path+"?signature=a%2Fb", http.StatusTemporaryRedirect)
				}
			})
			_, err := remote.Get(must(name.ParseReference(host+"/release:x")),
				remote.WithTransport(tc.cfg.guarded(host+"/release", fake)), remote.WithAuth(&authn.Basic{Username: "me", Password: "secret"}))
			if allowed := tc.refusal == ""; (err == nil) != allowed || slices.Contains(reached, tc.address) != allowed || !strings.Contains(fmt.Sprint(err), tc.refusal) {
				t.Errorf("%s at %s, with %+v: reached %v with the error %v", role, tc.address, tc.cfg, reached, err)
			}
		}
	}
}
