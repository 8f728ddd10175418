package timeline

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

// The layout, in pixels.
const (
	width, margin       = 960, 16
	nameLeft            = 52
	plotLeft, plotRight = 300, 870
	top, rowHeight      = 116, 20
)

const (
	ink, muted, grid, band = "#1f2328", "#59636e", "#d8dee4", "#f3f5f7"
	working, waiting       = "#2f6fbd", "#f6cf7d"
	critical, paused       = "#b3261e", "#d9cdf2"
	gated                  = "#9ad3b5"
)

// SVG draws an update. If it is unfinished, it is drawn up to end. all gives every component a row.
// It refuses an update that no operator could have recorded.
func SVG(u progress.Update, end time.Time, all bool) ([]byte, error) {
	c, err := arrange(u, end, all)
	if err != nil {
		return nil, err
	}
	d := &drawing{chart: c}
	bottom := top + (len(d.rows)+len(d.gates))*rowHeight
	title := "Install of " + u.Version
	if u.Rollback {
		title = "Rollback to " + u.Version
	} else if u.Mode == order.Update {
		title = fmt.Sprintf("Update from %s to %s", cmp.Or(u.From, "an unknown version"), u.Version)
	}
	fmt.Fprintf(d, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="Helvetica, Arial, sans-serif" font-size="12" role="img">`+"\n<title>%s</title>\n",
		width, bottom+margin, escape(title))
	d.rect(0, 0, width, float64(bottom+margin), `fill="#fff"`, "")
	d.text(margin, 28, ink, `font-size="17" font-weight="bold"`, title)
	d.text(margin, 48, muted, "", d.summary(u))
	d.legend()
	d.levels()
	for _, pause := range d.pauses {
		d.span(pause, top, float64(bottom-top), `fill="`+paused+`"`, "Paused for "+short(length(pause)))
	}
	d.axis(bottom)
	d.path()
	for i, r := range d.rows {
		d.row(r, float64(top+i*rowHeight))
	}
	for i, gate := range d.gates {
		d.gate(gate, float64(top+(len(d.rows)+i)*rowHeight))
	}
	d.WriteString("</svg>\n")
	return d.Bytes(), nil
}

type drawing struct {
	chart
	bytes.Buffer
}

func (d *drawing) x(t time.Time) float64 {
	return plotLeft + (plotRight-plotLeft)*min(max(t.Sub(d.Started).Seconds()/length(d.Span).Seconds(), 0), 1)
}

func escape(s string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text.Line(s, 400))) // A Builder cannot fail.
	return escaped.String()
}

func (d *drawing) text(x, y float64, fill, attributes, s string) {
	fmt.Fprintf(d, `<text x="%.1f" y="%.1f" fill="%s" %s>%s</text>`+"\n", x, y, fill, attributes, escape(s))
}

func (d *drawing) rect(x, y, w, h float64, attributes, tip string) {
	if tip != "" {
		tip = "<title>" + escape(tip) + "</title>"
	}
	fmt.Fprintf(d, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" %s>%s</rect>`+"\n", x, y, w, h, attributes, tip)
}

func (d *drawing) span(s progress.Span, y, h float64, attributes, tip string) {
	d.rect(d.x(s.Started), y, max(d.x(s.Finished)-d.x(s.Started), 1.5), h, attributes, tip)
}

func (d *drawing) summary(u progress.Update) string {
	took := "Took " + short(length(d.Span))
	if u.Finished.IsZero() {
		took = "Unfinished after " + short(length(d.Span))
	}
	var held time.Duration
	for _, pause := range d.pauses {
		held += length(pause)
	}
	if held > 0 {
		took += ", of which " + short(held) + " paused"
	}
	if early := u.Started.Sub(d.Started); early > 0 {
		took += ", with " + short(early) + " at gates before the start"
	}
	manifests := 0
	for _, g := range u.Groups {
		manifests += g.Total
	}
	return fmt.Sprintf("%s. %d manifests. Started %s.", took, manifests, u.Started.UTC().Format("2006-01-02 15:04:05 MST"))
}

const outline = `fill="none" stroke="` + critical + `" stroke-width="1.5"`

func (d *drawing) legend() {
	keys := [][2]string{{"Applying", `fill="` + working + `"`}, {"Waiting", `fill="` + waiting + `"`}, {"Critical path", outline}}
	if len(d.pauses) > 0 {
		keys = append(keys, [2]string{"Paused", `fill="` + paused + `"`})
	}
	if len(d.gates) > 0 {
		keys = append(keys, [2]string{"Gate", `fill="` + gated + `"`})
	}
	x := float64(margin)
	for _, key := range keys {
		d.rect(x, 62, 18, 11, key[1], "")
		d.text(x+24, 72, muted, "", key[0])
		x += 44 + 6.5*float64(len(key[0]))
	}
}

func (d *drawing) levels() {
	d.text(margin, top-8, muted, "", "Run level and component")
	d.text(width-margin, top-8, muted, `text-anchor="end"`, "Took")
	shaded := false
	for i, r := range d.rows {
		y := float64(top + i*rowHeight)
		if i > 0 && r.level == d.rows[i-1].level {
			continue
		}
		count := 1
		for i+count < len(d.rows) && d.rows[i+count].level == r.level {
			count++
		}
		if shaded = !shaded; shaded {
			d.rect(margin/2, y, width-margin, float64(count*rowHeight), `fill="`+band+`"`, "")
		}
		d.text(margin, y+14, ink, `font-weight="bold"`, text.Clip(r.level, 5))
	}
}

func (d *drawing) axis(bottom int) {
	step := tick(length(d.Span))
	for at := time.Duration(0); at <= length(d.Span); at += step {
		x := d.x(d.Started.Add(at))
		d.rect(x-0.5, top-4, 1, float64(bottom-top+4), `fill="`+grid+`"`, "")
		d.text(x, top-8, muted, `text-anchor="middle"`, trim(at))
	}
}

// tick returns a round interval that divides a length into at most eight.
func tick(total time.Duration) time.Duration {
	for _, unit := range []time.Duration{10 * time.Millisecond, time.Second, time.Minute, time.Hour} {
		for _, n := range []time.Duration{1, 2, 5, 10, 20, 50} {
			if n == 50 && unit > time.Second/2 {
				n = 30
			}
			if total <= 8*n*unit {
				return n * unit
			}
		}
	}
	return (total/8/(24*time.Hour) + 1) * 24 * time.Hour
}

// path joins the end of each critical bar to the start of the next.
func (d *drawing) path() {
	type point struct {
		progress.Span
		y float64
	}
	var points []point
	for i, r := range d.rows {
		for _, b := range r.bars {
			if b.critical {
				points = append(points, point{b.Span, float64(top + i*rowHeight + rowHeight/2)})
			}
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return a.Started.Compare(b.Started) })
	for i := 1; i < len(points); i++ {
		from, to := points[i-1], points[i]
		fmt.Fprintf(d, `<path d="M%.1f %.1fV%.1fH%.1f" fill="none" stroke="%s"/>`+"\n", d.x(from.Finished), from.y, to.y, d.x(to.Started), critical)
	}
}

func (d *drawing) row(r row, y float64) {
	weight, fill, took := "", ink, short(r.busy())
	if r.critical() {
		weight = `font-weight="bold"`
	}
	if len(r.bars) == 0 {
		fill, took = muted, "not started"
	}
	d.text(nameLeft, y+14, fill, weight, text.Clip(r.name, 38))
	for _, b := range r.bars {
		d.span(b.Span, y+3, 14, `fill="`+working+`"`, fmt.Sprintf("%s: %s, from %s", r.name, short(length(b.Span)), short(b.Started.Sub(d.Started))))
		for _, w := range b.waits {
			d.span(progress.Span{Started: w.Since, Finished: w.Until}, y+3, 14, `fill="`+waiting+`"`, fmt.Sprintf("Waited %s on %s", short(w.Until.Sub(w.Since)), w.ID()))
		}
		if len(b.waits) > 0 {
			longest := slices.MaxFunc(b.waits, func(a, b progress.Wait) int { return cmp.Compare(a.Until.Sub(a.Since), b.Until.Sub(b.Since)) })
			room := d.x(longest.Until) - d.x(longest.Since) - 8
			labels := []string{"on " + longest.Kind + " " + longest.Name, "on " + longest.Name}
			if i := slices.IndexFunc(labels, func(label string) bool { return 5.6*float64(len(label)) < room }); i >= 0 && !r.folded {
				d.text(d.x(longest.Since)+4, y+13.5, ink, `font-size="10" pointer-events="none"`, labels[i])
			}
		}
		if b.critical {
			d.span(b.Span, y+3, 14, outline, "")
		}
		if b.unfinished {
			took = "over " + short(r.busy())
		}
	}
	d.text(width-margin, y+14, fill, `text-anchor="end" `+weight, took)
}

func (d *drawing) gate(g progress.Gate, y float64) {
	took := short(length(g.Span))
	d.text(margin, y+14, ink, `font-weight="bold"`, "Gate")
	d.text(nameLeft, y+14, ink, "", text.Clip(g.Name+" "+g.Place, 38))
	d.span(g.Span, y+3, 14, `fill="`+gated+`"`, fmt.Sprintf("The gate %s %s held the update for %s: %s", g.Name, g.Place, took, g.State))
	d.text(width-margin, y+14, ink, `text-anchor="end"`, took)
}

// short rounds a duration to about three digits.
func short(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return trim(d.Round(time.Second))
	}
	return trim(d.Round(time.Minute))
}

// trim leaves out the units at the end that are zero.
func trim(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
