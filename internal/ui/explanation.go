package ui

import (
	"fmt"

	"retryx/internal/classify"
	"retryx/internal/engine"
)

type explanationJSON struct {
	Retry      bool             `json:"retry"`
	Verdict    classify.Verdict `json:"verdict"`
	Class      classify.Class   `json:"class"`
	Code       classify.Code    `json:"code"`
	Evidence   string           `json:"evidence"`
	RetryAfter float64          `json:"retry_after_s,omitempty"`
}

// ShowExplanation writes what `retryx classify` prints.
func (s Screen) ShowExplanation(e engine.Explanation, asJSON bool) error {
	found, paint := e.Finding, s.painter()
	if asJSON {
		return writeJSON(s.File, explanationJSON{!e.Stops(), found.Class.Verdict(), found.Class, found.Code, found.Evidence, seconds(found.RetryAfter)})
	}
	if !found.Failed() {
		return s.write(paint(good, "success:") + " nothing to retry\n")
	}
	t, decision := good, "retried"
	if e.Stops() {
		t, decision = bad, "not retried: "+whyNotRetried(e.Reason, e.Detail, found, e.RetryOn)
	} else if found.RetryAfter > 0 {
		decision += ", after at least " + duration(found.RetryAfter)
	}
	return s.write(fmt.Sprintf("%s %s (%s): %s\n%s\n", paint(t, string(found.Class.Verdict())+":"), found.Class, found.Code,
		printable(found.Evidence), printable(decision)))
}
