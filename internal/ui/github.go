package ui

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/config"
	"retryx/internal/engine"
	"retryx/internal/policy"
)

const (
	summaryHeading = "| retryx | Outcome | Attempts | Time | Last failure |\n| --- | --- | --- | --- | --- |\n"
	// longestCell keeps long evidence out of the summary, which GitHub limits to 1 MiB a step.
	longestCell = 200
)

// Annotate leaves an annotation and a summary row under GitHub Actions, for any
// run but a first-try success. Under --quiet, a run that recovered gets only the row.
// Both name no argument: one may be a secret that has no shape to be known by.
func (p *Printer) Annotate(o *engine.Outcome) {
	if uneventful(o) || os.Getenv("GITHUB_ACTIONS") != "true" {
		return
	}
	level, name := "error", o.Name
	if o.ExitCode == 0 || o.Kind == engine.OutcomeDeferred {
		level = "warning"
	}
	_, lead, rest := ending(o)
	if o.Kind == engine.OutcomeSuccess {
		rest = clauses(rest, "the last failure was "+lastFailure(o))
	}
	if !p.Quiet || o.Kind != engine.OutcomeSuccess {
		// Printable text has no line breaks, which leaves only what the runner would take for an escape.
		escapes := strings.NewReplacer("%25", "%2525", "%0A", "%250A", "%0D", "%250D")
		p.line("::" + level + " title=retryx::" + escapes.Replace(printable(strings.TrimPrefix(name+": "+lead+" "+rest, ": "))))
	}
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := appendSummary(path, summaryRow(name, o)); err != nil {
			p.Warn("cannot write the step summary: " + err.Error())
		}
	}
}

func uneventful(o *engine.Outcome) bool {
	switch {
	case o.Mode == config.Wrap, o.Kind == engine.OutcomeCancelled, o.Reason == policy.ReaderGone:
		return true
	case o.Kind == engine.OutcomeSuccess:
		return len(o.Attempts) == 1 || o.Mode == config.Wait
	default:
		return len(o.Attempts) == 1 && o.Mode == config.Step
	}
}

func lastFailure(o *engine.Outcome) string {
	last := o.Detail
	for _, attempt := range o.Attempts {
		if attempt.Finding.Failed() {
			last = describe(attempt)
		}
	}
	return last
}

func summaryRow(name string, o *engine.Outcome) string {
	outcome := fmt.Sprintf("%s (exit %s)", o.Kind, classify.ExitText(o.ExitCode))
	if o.Kind == engine.OutcomeSuccess {
		outcome = "recovered"
	}
	return markdownRow(codeCell(maskable(name)), outcome, strconv.Itoa(len(o.Attempts)), duration(o.Elapsed), codeCell(maskable(lastFailure(o))))
}

// maskable prepares text for a cell so that every word of it stands as it was
// printed, since GitHub masks only exact copies of the secrets that it knows. A word
// that would have to be cut short or escaped is left out.
func maskable(text string) string {
	var kept []string
	room := longestCell
	for word := range strings.FieldsSeq(text) {
		if room -= len(word) + 1; room < 0 {
			kept = append(kept, "…")
			break
		}
		if word != "|" && strings.Contains(word, "|") {
			word = "…"
		}
		kept = append(kept, word)
	}
	return strings.Join(kept, " ")
}

// appendSummary continues retryx's table if the summary ends with it, and else starts one.
func appendSummary(path, row string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	const summaryLimit = 1 << 20
	// ReadAt fails on a pipe or a terminal, such as /dev/stdout, where Read would take the command's output and hang.
	written, _ := io.ReadAll(io.NewSectionReader(file, 0, summaryLimit))
	if at := bytes.LastIndex(written, []byte(summaryHeading)); at < 0 || !onlyRows(written[at:]) {
		row = "\n\n" + summaryHeading + row
	}
	_, err = file.WriteString(row)
	return errors.Join(err, file.Close())
}

func onlyRows(text []byte) bool {
	for line := range bytes.Lines(text) {
		if !bytes.HasPrefix(line, []byte("| ")) || !bytes.HasSuffix(line, []byte(" |\n")) {
			return false
		}
	}
	return true
}
