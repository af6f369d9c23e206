// Package redact keeps secrets out of what retryx stores and prints. It masks
// by shape, with the rules in rules.go, and by value, having learnt the secrets
// in the environment and the commands. Both see through escapes.
package redact

import (
	"cmp"
	"index/suffixarray"
	"slices"
	"strings"
	"sync"
)

const mask = "***"

// Redactor masks secrets. It is safe for concurrent use.
type Redactor struct {
	known  func() []secret
	pieces func() *suffixarray.Index
}

// New returns a Redactor that knows the secrets in environ (NAME=value pairs)
// and in commands. It reads neither until it is first used.
func New(environ []string, commands ...[]string) *Redactor {
	known := sync.OnceValue(func() []secret { return learn(environ, commands) })
	return &Redactor{known, sync.OnceValue(func() *suffixarray.Index { return indexPieces(known()) })}
}

// Text returns s with *** for each whole secret.
func (r *Redactor) Text(s string) string { return cover(s, inBothReadings(s, r.whole)) }

// Output is Text for what a command printed, which may have been cut short, so
// it masks pieces of known secrets too. That would be too eager for names.
func (r *Redactor) Output(s string) string {
	return cover(s, inBothReadings(s, func(text string) []span {
		return append(r.whole(text), findPieces(r.pieces(), text)...)
	}))
}

// Args returns a copy of argv with *** for each secret.
func (r *Redactor) Args(argv []string) []string {
	masked := make([]string, len(argv))
	for i, spans := range inArgs(argv) {
		masked[i] = cover(argv[i], append(spans, inBothReadings(argv[i], r.whole)...))
	}
	return masked
}

func (r *Redactor) whole(s string) []span {
	return slices.Concat(labelled(s), findByRules(tokenRules, s), findKnown(r.known(), s))
}

// labelled finds the secrets that are given away by what stands around them.
func labelled(s string) []span {
	return slices.Concat(findByRules(addressRules, s), findByRules(pairRules, s), afterFlags(s))
}

// span is the place of a secret in a text.
type span struct{ start, end int }

func (at span) of(s string) string { return s[at.start:at.end] }

// cover masks spans, which may overlap. Those that touch share one mask.
func cover(s string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, at := range spans {
		if at.start >= at.end {
			continue
		}
		if at.start > done || done == 0 {
			out.WriteString(s[done:at.start] + mask)
		}
		done = max(done, at.end)
	}
	return out.String() + s[done:]
}
