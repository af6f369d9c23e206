package ui

import (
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
		return writeGroups(s.File, flaky, clean)
	}
	report := totals(stats, flaky, clean) + "\n"
	if shown := flaky[:min(len(flaky), mostGroups)]; len(shown) > 0 && format == AsMarkdown {
		report = "\n" + report + "\n" + statsTable(stats, shown).markdown() + "\n"
	} else if len(shown) > 0 {
		report += "\n" + statsTable(stats, shown).render(s.painter(), s.width(pageWidth))
	}
	if len(flaky) > mostGroups {
		report += fmt.Sprintf("%d more had failures; --json lists them all.\n", len(flaky)-mostGroups)
	}
	return s.write(report)
}

func writeGroups(w io.Writer, flaky []*history.Group, clean iter.Seq2[string, int]) error {
	list := newJSONList[groupJSON](w)
	for _, g := range flaky {
		list.add(groupJSON{g.Name, g.Runs, g.Recovered, g.GaveUp, g.Retries, g.Lost.Milliseconds(), g.Cause()})
	}
	for name, runs := range clean {
		list.add(groupJSON{Name: name, Runs: runs})
	}
	return list.close()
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
	return fmt.Sprintf("%s: %d recovered, %d gave up, %s lost.", counted, recovered, gaveUp, roughDuration(lost))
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
			countCell(g.GaveUp, bad), text(roughDuration(g.Lost)), cell{chart(g.Bars), caution}, text(g.Cause()))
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
