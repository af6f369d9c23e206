package acpx

import (
	"strconv"
)

// LongestTurn returns how long acpx may wait on a number of prompts, or 0 if the
// command has no --timeout of its own. That starts again for each prompt, and acpx
// pauses for 1, 2, 4, 8 and then 10 seconds between them.
func (i Invocation) LongestTurn(prompts int) (seconds float64) {
	timeout, err := strconv.ParseFloat(i.flags.Value("--timeout"), 64)
	if err != nil || timeout <= 0 {
		return 0
	}
	const doublings, longestPause = 4, 10
	growing := min(prompts-1, doublings)
	pauses := (1<<growing - 1) + (prompts-1-growing)*longestPause
	return float64(prompts)*timeout + float64(pauses)
}
