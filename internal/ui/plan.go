package ui

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"retryx/internal/command"
	"retryx/internal/engine"
)

// ShowPlan writes what --dry-run prints.
func (s Screen) ShowPlan(plan engine.Plan) error {
	var out strings.Builder
	paint := s.painter()
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%s %s\n", paint(bold, fmt.Sprintf("%-13s", label+":")), printable(value))
		}
	}
	for i, one := range plan.Commands {
		label := "Command"
		if i > 0 {
			label = "Fallback"
		}
		line(label, command.Quote(one.Command.Masked()...))
		if one.Target != "" {
			line("Target", clauses(string(one.Target), string(one.Health), adaptationName(one.Adaptation)))
		}
		line("Attempts", attempts(one))
		line("Temperatures", strings.Join(one.Temperatures, ", "))
		line("Waits", waits(one))
		out.WriteByte('\n')
	}
	line("Worst case", worstCase(plan))
	line("Key", string(plan.Key))
	for _, fix := range plan.Fixes {
		line("Fix", fmt.Sprintf("%s, after %s: %s", fix.ID, fix.Pattern, strings.Join(fix.Layer.Words(), " ")))
	}
	settings := newTable("SETTING", "VALUE", "SOURCE")
	for _, setting := range plan.Settings {
		settings.add(text("--"+string(setting.Name)), text(strings.Join(setting.Values, ", ")), cell{setting.Origin, faint})
	}
	return s.write(out.String() + "\n" + settings.render(paint, noLimit))
}

func attempts(one engine.CommandPlan) string {
	summary := "at most " + Count(one.Attempts, "attempt")
	if one.Prompts > 0 {
		summary += fmt.Sprintf(" x %s inside %s", Count(one.Prompts, "prompt"), one.Program)
		if !math.IsInf(one.WaitSeconds, 1) {
			summary += " = " + Count(int64(one.Attempts)*int64(one.Prompts), "prompt")
		}
	}
	if !math.IsInf(one.AttemptSeconds, 1) {
		summary += "; each attempt at most " + durationOfSeconds(one.AttemptSeconds)
	}
	return strings.Replace(summary, "at most unlimited", "unlimited", 1)
}

func waits(one engine.CommandPlan) string {
	var each []string
	for _, wait := range one.Waits {
		if wait[0] == wait[1] {
			each = append(each, duration(wait[0]))
		} else {
			each = append(each, duration(wait[0])+"-"+duration(wait[1]))
		}
	}
	if len(each) < one.Attempts-1 {
		each = append(each, "...")
	}
	return cmp.Or(strings.Join(each, ", "), "none")
}

func worstCase(plan engine.Plan) string {
	var waiting float64
	for _, one := range plan.Commands {
		waiting += one.WaitSeconds
	}
	switch {
	case !math.IsInf(plan.WorstSeconds, 1):
		return durationOfSeconds(plan.WorstSeconds) + " in total, not counting hooks, --kill-after or waits that a server names"
	case math.IsInf(waiting, 1):
		return "no limit in total; --deadline sets one"
	default:
		return durationOfSeconds(waiting) + " of waits in total, plus the command's own time; --timeout or --deadline limits that"
	}
}
