// Package expect checks that a command's output is usable, as it streams past.
package expect

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/plaintext"
	"retryx/internal/suggest"
)

const (
	nonEmpty      = "nonempty"
	oneJSON       = "json"
	jsonLines     = "ndjson"
	patternPrefix = "re:"
	absentPrefix  = "not:"
	runPrefix     = "run:"
	// lineAnchors makes ^ and $ mean what they do in grep.
	lineAnchors = "(?m)"
)

// Expectation is one thing that must be true of the output.
type Expectation struct {
	what    string
	pattern *regexp.Regexp
	argv    []string
}

// NonEmpty expects something other than white space.
func NonEmpty() Expectation { return Expectation{what: nonEmpty} }

// Parse reads nonempty, json, ndjson, re:PATTERN, not:PATTERN or run:STRING.
func Parse(what string) (Expectation, error) {
	if text, found := strings.CutPrefix(what, runPrefix); found {
		argv, err := command.FromString(text)
		return Expectation{what: what, argv: argv}, err
	}
	for _, prefix := range []string{patternPrefix, absentPrefix} {
		if pattern, found := strings.CutPrefix(what, prefix); found {
			return parsePattern(prefix, pattern)
		}
	}
	switch name := strings.ToLower(what); name {
	case nonEmpty, oneJSON, jsonLines:
		return Expectation{what: name}, nil
	}
	hint := suggest.Hint(what, []string{nonEmpty, oneJSON, jsonLines})
	if strings.EqualFold(what, "jsonl") {
		hint = suggest.Hint(jsonLines, []string{jsonLines})
	}
	return Expectation{}, fmt.Errorf("%q is not nonempty, json, ndjson, re:PATTERN, not:PATTERN or run:STRING%s", what, hint)
}

func parsePattern(prefix, pattern string) (Expectation, error) {
	if pattern == "" {
		// Most likely an unset variable, and it would let any output pass.
		return Expectation{}, fmt.Errorf("%q needs a pattern after it", prefix)
	}
	compiled, err := CompileForLines(pattern)
	return Expectation{what: prefix + pattern, pattern: compiled}, err
}

// CompileForLines compiles a user's pattern, in which ^ and $ are a line's ends.
func CompileForLines(pattern string) (*regexp.Regexp, error) {
	// Compiled as typed first, so that an error quotes only the user's own text.
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, err
	}
	return regexp.Compile(lineAnchors + pattern)
}

// Forbids reports whether a match is a failure, in either stream. Its Check passes on a match, as for re:.
func (e Expectation) Forbids() bool { return strings.HasPrefix(e.what, absentPrefix) }

// IsValidator reports whether a command judges the output. A Check leaves that to its caller.
func (e Expectation) IsValidator() bool { return e.argv != nil }

// Command returns a validator's command line.
func (e Expectation) Command() []string { return e.argv }

// String returns the expectation as Parse reads it.
func (e Expectation) String() string { return e.what }

// judge checks one expectation. Its Write never fails.
type judge interface {
	io.Writer
	// finding ends the output.
	finding() classify.Finding
}

// Check is an io.Writer that judges all that is written to it, in constant memory.
type Check struct {
	judges []judge
	// exact judges get every byte, since a parser would. The others get what a
	// person would read.
	exact, readable fanOut
	filter          plaintext.Filter
	content         contentJudge
}

// NewCheck starts a check of one attempt's output. Call Finding to end it.
func NewCheck(all []Expectation) *Check {
	c := &Check{}
	c.filter.To, c.readable = &c.readable, fanOut{&c.content}
	for _, e := range all {
		switch e.what {
		case nonEmpty:
			c.judges = append(c.judges, &c.content)
		case oneJSON:
			c.add(&c.exact, &jsonJudge{})
		case jsonLines:
			c.add(&c.exact, &linesJudge{})
		default:
			if !e.IsValidator() {
				c.add(&c.readable, newPatternJudge(e.pattern))
			}
		}
	}
	return c
}

func (c *Check) add(to *fanOut, j judge) {
	*to, c.judges = append(*to, j), append(c.judges, j)
}

// FromTerminal says, before the first Write, that the command writes to a
// terminal, where colour does not spoil JSON.
func (c *Check) FromTerminal() {
	c.exact, c.readable = nil, append(c.readable, c.exact...)
}

// Write never fails.
func (c *Check) Write(p []byte) (int, error) {
	_, _ = c.exact.Write(p)
	return c.filter.Write(p)
}

// Finding ends the check. It is zero if every expectation holds, and never
// quotes the output.
func (c *Check) Finding() classify.Finding {
	var first classify.Finding
	for _, j := range c.judges {
		if found := j.finding(); !first.Failed() {
			first = found
		}
	}
	if blank := c.content.finding(); first.Failed() && blank.Failed() {
		return blank
	}
	return first
}

// fanOut is an io.MultiWriter that can grow.
type fanOut []judge

func (f *fanOut) Write(p []byte) (int, error) {
	for _, j := range *f {
		_, _ = j.Write(p)
	}
	return len(p), nil
}

// contentJudge looks for anything but white space.
type contentJudge struct{ found bool }

func (j *contentJudge) Write(p []byte) (int, error) {
	j.found = j.found || !plaintext.Blank(p)
	return len(p), nil
}

func (j *contentJudge) finding() classify.Finding {
	if j.found {
		return classify.Finding{}
	}
	return malformed(classify.CodeOutputEmpty, "the output is blank")
}

func malformed(code classify.Code, evidence string) classify.Finding {
	return classify.Finding{Class: classify.MalformedOutput, Code: code, Evidence: evidence}
}
