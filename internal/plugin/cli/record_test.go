package cli_test

import (
	"strings"
	"testing"
)

func TestTimelineRefusesAnImpossibleRecord(t *testing.T) {
	update := func(fields string) string { return `{"updates": [{"image": "i", ` + fields + `}]}` }
	many := func(n int, item string) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }
	const started = `"started": "2026-01-01T00:00:00Z"`
	for name, c := range map[string]struct{ record, want string }{
		"an empty update":          {`{"updates":[{}]}`, "no image or no start time"},
		"a null update":            {`{"updates":[null]}`, "no image or no start time"},
		"another type":             {`{"updates":{}}`, "cannot unmarshal"},
		"no updates":               {`null`, "recorded no install or update"},
		"a start long ago":         {update(`"started": "0002-01-01T00:00:00Z"`), "more than 100 years"},
		"a distant end":            {update(started + `, "finished": "9999-01-01T00:00:00Z"`), "more than 100 years"},
		"a group's distant end":    {update(started + `, "groups": [{` + started + `, "finished": "9999-01-01T00:00:00Z"}]`), "more than 100 years"},
		"every wait in each group": {update(started + `, "groups": ` + many(400, "{"+started+"}") + `, "waits": ` + many(400, "{}")), "too many waits"},
	} {
		t.Run(name, func(t *testing.T) {
			useCluster(t, "", "", c.record)
			if stdout, _, err := run(t, "timeline", "-o", "-"); err == nil || !strings.Contains(err.Error(), c.want) || stdout != "" {
				t.Errorf("got %v and %d bytes, want %q", err, len(stdout), c.want)
			}
		})
	}
}

func TestStatusSurvivesAnImpossibleRecord(t *testing.T) {
	const status = `desired: {version: 1.0.0, image: i}, history: [{state: Partial, image: i, startedTime: "2026-01-01T00:00:00Z"}]`
	for record, want := range map[string]string{
		`{"updates":[{}]}`: "no image or no start time",
		`{"updates": [{"image": "i", "started": "2026-01-01T00:00:00Z", "count": {"total": 1, "percent": -50}}]}`: "] 0%",
		`{"updates": [{"image": "i", "started": "2026-01-01T00:00:00Z", "count": {"total": 1, "percent": 500}}]}`: "] 100%",
	} {
		useCluster(t, status, "", record)
		if stdout, _, err := run(t, "status"); err != nil || !strings.Contains(stdout, want) {
			t.Errorf("%s: got %v, and no %q in:\n%s", record, err, want, stdout)
		}
	}
}
