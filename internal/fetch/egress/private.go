package egress

import (
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// AllowPrivate lets go-containerregistry follow a registry to private IP addresses, in redirects and
// token realms. That library refuses such an address and has no option for it, but it takes any name.
// So it is shown a name under .invalid in place of each address, and next gets the address again.
//
// The library goes on refusing link-local addresses, and loopback ones unless the registry has one too.
func AllowPrivate(next http.RoundTripper) http.RoundTripper { return &aliasing{next: next} }

type aliasing struct {
	next http.RoundTripper
	// hosts maps each alias that has been given out to the host that it stands for.
	hosts sync.Map
}

var realm = regexp.MustCompile(`(?i)\b(realm="?)([^",\s]+)`)

func (a *aliasing) RoundTrip(req *http.Request) (*http.Response, error) {
	sent := req
	if host := a.realHost(req.URL.Host); host != req.URL.Host {
		sent = req.Clone(req.Context())
		sent.URL.Host, sent.Host = host, host
	}
	resp, err := a.next.RoundTrip(sent)
	if err != nil {
		return nil, err
	}
	resp.Request = req
	origin := FirstRequest(req).URL
	// The origin keeps its address however its port is written: the library sends the login by that.
	if location, err := url.Parse(resp.Header.Get("Location")); err == nil && location.Host != "" && location.Hostname() != origin.Hostname() {
		resp.Header.Set("Location", a.alias(resp.Header.Get("Location"), origin.Host))
	}
	challenges := resp.Header.Values("WWW-Authenticate")
	for i, challenge := range challenges {
		challenges[i] = realm.ReplaceAllStringFunc(challenge, func(parameter string) string {
			parts := realm.FindStringSubmatch(parameter)
			return parts[1] + a.alias(parts[2], origin.Host)
		})
	}
	return resp, nil
}

func (a *aliasing) realHost(host string) string {
	if stored, ok := a.hosts.Load(host); ok {
		host, _ = stored.(string)
	}
	return host
}

// alias returns a URL with a name in place of its address, if a request to origin may lead there.
func (a *aliasing) alias(target, origin string) string {
	u, err := url.Parse(target)
	if err != nil || u.Host == origin {
		return target
	}
	address, _ := netip.ParseAddr(u.Hostname())
	if !IsPrivate(u.Host) && (!address.IsLoopback() || !IsLoopback(a.realHost(origin))) {
		return target
	}
	alias := strings.ReplaceAll(address.WithZone("").String(), ":", "-") + ".invalid"
	if port := u.Port(); port != "" {
		alias += ":" + port
	}
	a.hosts.Store(alias, u.Host)
	u.Host = alias
	return u.String()
}

// IsPrivate reports whether host, with or without a port, is an IP address for private networks.
// Those of EC2's and Google's metadata services do not count: they serve as link-local ones.
func IsPrivate(host string) bool {
	address, _ := netip.ParseAddr((&url.URL{Host: host}).Hostname())
	plain := address.WithZone("").String()
	return address.IsPrivate() && plain != "fd00:ec2::254" && plain != "fd20:ce::254"
}

// FirstRequest returns the request whose redirects led to req, or req itself.
func FirstRequest(req *http.Request) *http.Request {
	for req.Response != nil && req.Response.Request != nil {
		req = req.Response.Request
	}
	return req
}
