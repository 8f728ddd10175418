package redact

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Forms returns the ways in which a message may quote a value: whole or by the line, and plain, escaped for a
// URL, or in quotes. A log may put quotes around an error that has them already.
func Forms(value string) (forms []string) {
	quoted := func(s string) []string {
		asGo := strconv.Quote(s)
		asJSON, _ := json.Marshal(s) // A string cannot fail.
		return []string{asGo[1 : len(asGo)-1], string(asJSON[1 : len(asJSON)-1])}
	}
	forms = []string{url.QueryEscape(value), url.PathEscape(value)}
	for _, part := range append(strings.Split(value, "\n"), value) {
		part = strings.TrimSpace(part)
		forms = append(forms, part)
		for _, once := range quoted(part) {
			forms = append(append(forms, once), quoted(once)...)
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}
