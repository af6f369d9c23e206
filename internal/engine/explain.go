package engine

import (
	"context"
	"io"
	"time"

	"retryx/internal/capture"
	"retryx/internal/classify"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

// Explanation is how a run would judge a failure.
type Explanation struct {
	Finding classify.Finding
	// Stop says why it would not be retried, and is zero if it would.
	policy.Stop
	RetryOn string
}

// Explain judges a recorded attempt as the first of a run. The answer depends on
// the failure and the settings alone, so the shared state stays out of it.
func Explain(ctx context.Context, job Job, exitCode int, stdout, stderr io.Reader) (Explanation, error) {
	redactor := job.redactor()
	s, by := job.subject(redactor), job.criteria(redactor)
	// With no work tree to look at, --rollback is taken to restore the agent's own folder and no other.
	watch := newWatch(s, tool.Setup{DryRun: true, MayRepeat: s.settings.Rollback && len(s.call.EditFolders()) == 1}, false)
	defer watch.kept.close()
	seen := &observation{ended: time.Now()}
	var err error
	if seen.Stdout, err = replay(stdout, watch.streams.Answer, watch.streams.TapStdout); err == nil {
		seen.Stderr, err = replay(stderr, watch.streams.TapStderr)
	}
	seen.ExitCode = exitCode
	watch.finish(seen, by)
	j := judge(s, seen, by, Attempt{Number: 1})
	if err != nil || !j.Finding.Failed() {
		return Explanation{Stop: policy.Stop{Reason: policy.Success}}, err
	}
	s.code = j.Finding.Code
	settings := s.located(ctx).resolved(job.Config).settings
	return Explanation{j.Finding, j.asFailure(settings).Objection(limitsOf(settings), 1), settings.RetryOn.String()}, nil
}

// replay feeds a recorded stream to its watchers, and returns what a run would have captured.
func replay(stream io.Reader, watchers ...io.Writer) ([]byte, error) {
	var captured capture.Buffer
	all := []io.Writer{&captured}
	for _, watcher := range watchers {
		if watcher != nil {
			all = append(all, watcher)
		}
	}
	_, err := io.Copy(io.MultiWriter(all...), stream)
	return captured.Bytes(), err
}
