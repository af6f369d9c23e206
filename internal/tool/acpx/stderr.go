package acpx

import (
	"strings"

	"retryx/internal/plaintext"
)

// stderrParts is acpx's stderr, sorted by what each line is.
type stderrParts struct {
	// fault is an error that is surely acpx's, by its tag or its wording.
	fault fault
	// other is whatever is neither that nor a passing notice.
	other string
	// resent counts the prompts that acpx said it would send again.
	resent    int
	inSession bool
}

func readStderr(stderr []byte) stderrParts {
	var other strings.Builder
	var r stderrParts
	for line := range strings.Lines(plaintext.Of(stderr)) {
		bare := fault{message: strings.TrimSpace(line)}
		switch tagged, isTagged := strings.CutPrefix(bare.message, "[acpx] error: "); {
		case isTagged:
			r.fault.message = withoutCodes(tagged)
		case strings.HasPrefix(line, "[acpx] prompt failed ("):
			r.resent++
		case strings.HasPrefix(line, "[acpx] session "):
			r.inSession = true
		case bare.known() != nil:
			r.fault = bare
		case !isNotice(line):
			other.WriteString(line)
		}
	}
	r.other = strings.TrimSpace(other.String())
	return r
}

// withoutCodes drops the code, and the detail code if any, that lead an error in quiet.
func withoutCodes(tagged string) string {
	_, message, _ := strings.Cut(tagged, " ")
	detail, rest, _ := strings.Cut(message, " ")
	if detail == "AUTH_REQUIRED" && (fault{message: rest}).known() != &authRequired {
		return "Authentication required: " + rest
	}
	if isCode(detail) && strings.Contains(detail, "_") {
		return rest
	}
	return message
}

// isNotice reports whether a line can also come from a run that goes well. A
// parse failure quotes the agent, whose words must not be judged.
func isNotice(line string) bool {
	notices := []string{"[acpx] ", "hint: ", "Failed to parse JSON message:", "    at ", "npm warn", "npm WARN", "npm notice", "(node:", "(Use `node"}
	return hasAnyPrefix(line, notices)
}
