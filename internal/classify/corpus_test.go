package classify_test

import (
	"testing"
	"time"

	"retryx/internal/classify"
	"retryx/internal/testkit"
	"retryx/internal/tool"
)

func TestCorporaAreDecidedAsLabelled(t *testing.T) {
	t.Parallel()
	testkit.CheckCorpora(t, func(_ *testing.T, c testkit.LabelledFailure) testkit.Judgement {
		known := tool.Identify(c.Argv, "").Tool
		found := classify.Classify(classify.Failure{
			Profile: known.Profile, ExitCode: c.Exit, Stdout: []byte(c.Stdout), Stderr: []byte(c.Stderr),
			Now: time.Date(2030, time.March, 4, 12, 0, 0, 0, time.UTC),
		}, nil)
		selected := found.Class.Verdict() == classify.Transient || found.Class == classify.Unknown && !known.Defaults.TransientOnly
		return testkit.Judgement{
			Retry:   selected && found.RetryAfter <= 5*time.Minute,
			Verdict: string(found.Class.Verdict()), Code: string(found.Code), Evidence: found.Evidence,
			RetryAfter: found.RetryAfter.Seconds(),
		}
	})
}
