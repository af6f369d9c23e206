package ui

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/history"
	"retryx/internal/policy"
)

// Format is how stats are written.
type Format int

// The formats.
const (
	AsTable Format = iota
	AsJSON
	AsMarkdown
)

// mostGroups keeps a table readable, and a step summary within its limit. JSON has them all.
const mostGroups = 50

type groupJSON struct {
	Name      string        `json:"name"`
	Runs      int           `json:"runs"`
	Recovered int           `json:"recovered"`
	Failed    int           `json:"failed"`
	Retries   int           `json:"retries"`
	LostMS    int64         `json:"lost_ms"`
	Cause     classify.Code `json:"cause,omitempty"`
}

// ShowStats writes what is flaky, worst first.
func (s Screen) ShowStats(stats *history.Stats, format Format) error {
	flaky, clean := stats.Groups()
	if format == AsJSON {
		return writeJSONList(s.File, groupsJSON(flaky, clean))
	}
	report := totals(stats, flaky, clean) + "\n"
	if shown := flaky[:min(len(flaky), mostGroups)]; len(shown) > 0 && format == AsMarkdown {
		report = "\n" + report + "\n" + statsTable(stats, shown).markdown() + "\n"
	} else if len(shown) > 0 {
		report += "\n" + statsTable(stats, shown).renderWithin(s.painter(), s.columns(pageWidth))
	}
	if len(flaky) > mostGroups {
		report += fmt.Sprintf("%d more had failures; --json lists them all.\n", len(flaky)-mostGroups)
	}
	_, err := s.File.WriteString(report)
	return err
}

func groupsJSON(flaky []*history.Group, clean iter.Seq2[string, int]) iter.Seq[groupJSON] {
	return func(yield func(groupJSON) bool) {
		for _, g := range flaky {
			if !yield(groupJSON{g.Name, g.Runs, g.Recovered, g.GaveUp, g.Retries, g.Lost.Milliseconds(), g.Cause()}) {
				return
			}
		}
		for name, runs := range clean {
			if !yield(groupJSON{Name: name, Runs: runs}) {
				return
			}
		}
	}
}

func totals(stats *history.Stats, flaky []*history.Group, clean iter.Seq2[string, int]) string {
	var runs, recovered, gaveUp int
	var lost time.Duration
	for _, g := range flaky {
		runs, recovered, gaveUp, lost = runs+g.Runs, recovered+g.Recovered, gaveUp+g.GaveUp, lost+g.Lost
	}
	for _, count := range clean {
		runs += count
	}
	counted := Count(runs, "run") + " in " + lastPeriod(stats.Period)
	if len(flaky) == 0 {
		return counted + ", and no failure."
	}
	return fmt.Sprintf("%s: %d recovered, %d gave up, %s lost.", counted, recovered, gaveUp, roughSpan(lost))
}

func statsTable(stats *history.Stats, groups []*history.Group) *table {
	chartName := "BY DAY"
	if stats.DaysPerBar > 1 {
		chartName = fmt.Sprintf("BY %d DAYS", stats.DaysPerBar)
	}
	list := newTable(strings.ToUpper(string(stats.By)), "RUNS", "RETRIED", "RECOVERED", "GAVE UP", "LOST", chartName, "CAUSE")
	list.numeric = []int{1, 2, 3, 4, 5}
	for _, g := range groups {
		list.add(text(jobName(policy.Key(g.Name), g.Tool, g.Dir)), number(g.Runs), text(share(g.Retried, g.Runs)), countCell(g.Recovered, good),
			countCell(g.GaveUp, bad), text(roughSpan(g.Lost)), cell{chart(g.Bars), wary}, text(string(g.Cause())))
	}
	return list
}

func countCell(n int, t tone) cell {
	if n == 0 {
		t = faint
	}
	return cell{number(n).text, t}
}

// share never rounds some to none, or most to all.
func share(part, whole int) string {
	switch percent := (100*part + whole/2) / max(1, whole); {
	case percent == 0 && part > 0:
		return "<1%"
	case percent == 100 && part < whole:
		return ">99%"
	default:
		return fmt.Sprint(percent, "%")
	}
}

// chart draws a bar for each count, scaled to the largest, and a dot for none.
func chart(counts []int32) string {
	bars, most := []rune("·▁▂▃▄▅▆▇█"), max(1, int(slices.Max(counts)))
	drawn := make([]rune, len(counts))
	for i, count := range counts {
		drawn[i] = bars[(int(count)*(len(bars)-1)+most-1)/most]
	}
	return string(drawn)
}

// writeJSONList writes a list as one line, item by item, so that a long one is never in memory whole.
func writeJSONList[T any](w io.Writer, items iter.Seq[T]) error {
	out, separator := bufio.NewWriter(w), ""
	var encoded bytes.Buffer
	_ = out.WriteByte('[')
	for item := range items {
		encoded.Reset()
		encoded.WriteString(separator)
		if err := writeJSON(&encoded, item); err != nil {
			return err
		}
		_, _ = out.Write(bytes.TrimSpace(encoded.Bytes()))
		separator = ","
	}
	_, _ = out.WriteString("]\n")
	return out.Flush()
}
