package classify

import (
	"cmp"
	"strings"
)

// Classify judges a failed command. The user's rules are tried in order before
// the built-in ones. When nothing fits, the class is Unknown.
func Classify(f Failure, userRules []UserRule) Finding { return builtIn().classify(f, userRules) }

func (t tables) classify(f Failure, userRules []UserRule) Finding {
	r := read(t, messageLines(f.messagesOnStdout(), f.Stderr))
	found, byUser := applyUserRules(f, userRules)
	if !byUser {
		found = r.judge(f)
	}
	found.RetryAfter = r.namedWait(found, f.Now)
	if byUser {
		return found
	}
	return found.asLimit()
}

// judge goes by the exit code where the output says nothing weightier.
func (r *reading) judge(f Failure) Finding {
	byExit, best := f.Profile.explainExit(f.ExitCode), heaviest(r.candidates())
	if best.weight > 0 && best.weight >= byExit.weight {
		return Finding{Class: best.class, Code: best.code, Evidence: r.quote(best, f.Mask), Work: r.work(best)}
	}
	found := Finding{Class: byExit.class, Code: byExit.code, Evidence: "exit status " + ExitText(f.ExitCode)}
	if line := r.closingLine(); line >= 0 {
		found.Evidence = f.Excerpt(r.lines[line])
	}
	switch {
	case r.anyFollowsRequest():
		found.Work = WorkInDoubt
	case found.Code == "TLS.INTERRUPTED": // only curl's exit code for a failed handshake gives this
		found.Work = WorkNotBegun
	}
	return found
}

// quote returns the evidence for a match: its line, and the next if it runs on.
func (r *reading) quote(m match, mask Mask) string {
	if m.class == Contention {
		// The advice about a lock comes after the line that has its path.
		for at := m.start.Line; at >= max(0, m.start.Line-causeReach); at-- {
			if column := strings.Index(r.lines[at], ".lock"); column >= 0 {
				return excerpt(r.lines[at], column, mask)
			}
		}
	}
	text := r.lines[m.start.Line]
	if m.end.Line == m.start.Line+1 {
		text += "\n" + r.lines[m.end.Line]
	}
	return excerpt(text, m.start.Column, mask)
}

// closingLine returns the last error near the end, or else the last line.
func (r *reading) closingLine() int {
	if at := r.lastError(); at >= 0 && at >= len(r.lines)-causeReach {
		return at
	}
	return len(r.lines) - 1
}

func applyUserRules(f Failure, rules []UserRule) (Finding, bool) {
	if len(rules) == 0 || couldNotStart(f.ExitCode) {
		return Finding{}, false
	}
	streams := []string{plain(f.Stderr), plain(f.Stdout)}
	for _, rule := range rules {
		for _, text := range streams {
			if at := rule.Match.FindStringIndex(text); at != nil {
				start := strings.LastIndexByte(text[:at[0]], '\n') + 1
				line, _, _ := strings.Cut(text[start:], "\n")
				return Finding{Class: rule.Class, Code: cmp.Or(rule.Code, codeUserRule), Evidence: excerpt(line, at[0]-start, f.Mask)}, true
			}
		}
	}
	return Finding{}, false
}
