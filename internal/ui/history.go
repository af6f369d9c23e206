package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/history"
	"retryx/internal/policy"
)

const whenLayout = "Jan _2 15:04"

type runJSON struct {
	Time     time.Time         `json:"time"`
	Dir      string            `json:"dir"`
	Key      policy.Key        `json:"key"`
	Tool     policy.Tool       `json:"tool"`
	Target   policy.TargetName `json:"target"`
	Codes    []classify.Code   `json:"codes"`
	Attempts int               `json:"attempts"`
	LostMS   int64             `json:"lost_ms"`
	Outcome  history.Outcome   `json:"outcome"`
	Requeued bool              `json:"requeued,omitempty"`
	Logs     []string          `json:"logs,omitempty"`
}

// ShowHistory writes the runs of a period as a table, or as JSON.
func (s Screen) ShowHistory(runs []history.Run, period time.Duration, asJSON bool) error {
	if asJSON {
		list := newJSONList[runJSON](s.File)
		for _, r := range runs {
			codes := append([]classify.Code{}, r.Codes...)
			list.add(runJSON{r.At.UTC(), r.Dir, r.Key, r.Tool, r.Target, codes, r.Attempts, r.Lost.Milliseconds(), r.Outcome, r.Result == history.Requeued, r.Logs})
		}
		return list.close()
	}
	list, limit := newTable("WHEN", "TOOL", "OUTCOME", "TRIES", "LOST", "CAUSE"), s.width(pageWidth)
	list.name, list.numeric = 1, []int{3, 4}
	list.empty = "No run failed or was retried in " + lastPeriod(period) + "."
	for _, run := range runs {
		list.add(text(run.At.Local().Format(whenLayout)), text(run.Tool), outcomeCell(run), number(run.Attempts),
			text(roughDuration(run.Lost)), text(causes(run.Codes)))
		list.note(elide(runDetails(run), limit-len(whenLayout)-2*columnGap))
		list.note(shortFolder(globOf(run.Logs)))
	}
	return s.write(list.render(s.painter(), limit))
}

func outcomeCell(run history.Run) cell {
	switch {
	case run.Result == history.Recovered:
		return cell{"recovered", good}
	case run.Result == history.Requeued:
		return cell{"requeued", caution}
	case run.Outcome == "failure":
		return cell{"gave up", bad}
	default:
		return cell{string(run.Outcome), caution}
	}
}

// causes names the last code, and counts the different ones before it.
func causes(codes []classify.Code) string {
	if len(codes) == 0 {
		return ""
	}
	last := string(codes[len(codes)-1])
	if others := len(slices.Compact(slices.Sorted(slices.Values(codes)))) - 1; others > 0 {
		return fmt.Sprintf("%s +%d", last, others)
	}
	return last
}

func runDetails(run history.Run) string {
	var parts []string
	if !run.Hashed && run.Key != "" {
		parts = append(parts, "key "+string(run.Key))
	}
	if run.Target != "" {
		parts = append(parts, "to "+string(run.Target))
	}
	if run.Dir != "" {
		parts = append(parts, "in "+shortFolder(run.Dir))
	}
	return strings.Join(parts, ", ")
}

// globOf returns one pattern for a run's logs, whose names differ only at the end.
func globOf(paths []string) string {
	if len(paths) < 2 {
		return strings.Join(paths, "")
	}
	prefix, last := slices.Min(paths), slices.Max(paths)
	for !strings.HasPrefix(last, prefix) {
		prefix = prefix[:len(prefix)-1]
	}
	return prefix + "*"
}

// jobName names a hashed key by its tool and folder.
func jobName(key policy.Key, tool policy.Tool, dir string) string {
	if tool != "" && dir != "" {
		return string(tool) + " in " + shortFolder(dir)
	}
	return cmp.Or(string(tool), string(key))
}

func lastPeriod(period time.Duration) string {
	switch period = min(period, history.Retention); {
	case period == history.Day:
		return "the last day"
	case period%history.Day == 0:
		return "the last " + Count(int(period/history.Day), "day")
	default:
		return "the last " + duration(period)
	}
}
