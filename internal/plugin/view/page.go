package view

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// Style says what the output goes to. The zero value suits a pipe.
type Style struct {
	// Width and Height are the room there is. Zero is no limit.
	Width, Height int
	Color         bool
}

type color string

const (
	plain  color = ""
	bold   color = "1"
	faint  color = "2"
	red    color = "31"
	green  color = "32"
	yellow color = "33"
)

// page collects lines. All text goes through add, which makes it safe for a terminal.
type page struct {
	Style
	lines []string
}

// add writes a label and then a body, which wraps under its own start. In a limited height, the
// body gets at most limit lines.
func (p *page) add(c color, label, body string, limit int) {
	label = text.Inline(label)
	indent := utf8.RuneCountInString(label)
	room := 0
	if p.Width > 0 {
		room = max(p.Width-indent, 10)
	}
	lines := wrap(text.Printable(body), room)
	if p.Height > 0 && len(lines) > limit {
		last := []rune(lines[limit-1])
		lines = append(lines[:limit-1], string(last[:min(len(last), max(room-4, 0))])+" ...")
	}
	for _, line := range lines {
		runes := []rune(strings.TrimRight(label+line, " "))
		if p.Width > 0 {
			runes = runes[:min(len(runes), p.Width)]
		}
		if line = string(runes); p.Color && c != plain {
			line = "\x1b[" + string(c) + "m" + line + "\x1b[0m"
		}
		p.lines, label = append(p.lines, line), strings.Repeat(" ", indent)
	}
}

// command writes one that can be pasted, so it is never wrapped or cut. Where the room is fixed, one
// that does not fit is left out.
func (p *page) command(command string) {
	if line := "    " + text.Inline(command); p.Height == 0 || p.Width == 0 || len(line) <= p.Width {
		p.lines = append(p.lines, line)
	}
}

func (p *page) gap() { p.lines = append(p.lines, "") }

// wrap breaks text at spaces, and within words that are too long. Width zero keeps its own lines.
func wrap(s string, width int) (lines []string) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(s), "\n") {
		rest := []rune(strings.Join(strings.Fields(paragraph), " "))
		for width > 0 && len(rest) > width {
			end := width
			for end > 0 && rest[end] != ' ' {
				end--
			}
			if end == 0 {
				lines, rest = append(lines, string(rest[:width])), rest[width:]
			} else {
				lines, rest = append(lines, string(rest[:end])), rest[end+1:]
			}
		}
		if len(rest) > 0 || len(lines) == 0 {
			lines = append(lines, string(rest))
		}
	}
	return lines
}

// formatDuration gives a duration in its two largest units.
func formatDuration(d time.Duration) string {
	switch s := int(max(d, 0).Round(time.Second).Seconds()); {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	case s < 48*3600:
		return fmt.Sprintf("%dh%02dm", s/3600, s/60%60)
	default:
		return fmt.Sprintf("%dd%02dh", s/86400, s/3600%24)
	}
}

// roughly gives an estimate in seconds, from two minutes on in whole minutes, and from two hours on in two units.
func roughly(seconds int) string {
	if seconds < 120 {
		return fmt.Sprintf("%ds", seconds)
	} else if seconds >= 7200 {
		return formatDuration(time.Duration(seconds) * time.Second)
	}
	return fmt.Sprintf("%dm", (seconds+30)/60)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
