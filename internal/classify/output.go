package classify

import (
	"bytes"
	"slices"
	"strings"

	"retryx/internal/classify/phrase"
	"retryx/internal/plaintext"
)

// How many lines are read at each end of a stream. The first ones may be a
// response's status and headers, above a long body.
const (
	firstLines = 60
	lastLines  = 500
)

// messageLines returns the lines of both streams that may be messages, with
// stderr last, where the final cause is looked for. It leaves out the lines that
// only show code or help, such as a stack trace's frames.
func messageLines(stdout, stderr []byte) []string {
	return appendMessages(appendMessages(nil, plain(stdout)), plain(stderr))
}

func appendMessages(lines []string, text string) []string {
	all := strings.Split(text, "\n")
	if len(all) > firstLines+lastLines {
		all = slices.Delete(all, firstLines, len(all)-lastLines)
	}
	previous, keptPrevious := "", false
	for _, line := range all {
		line = withoutLogPrefix(line)
		if keptPrevious && pointsAtCode(line) {
			lines = lines[:len(lines)-1]
		}
		if keptPrevious = phrase.HasWords(line) && !showsCode(line, previous); keptPrevious {
			lines = append(lines, line)
		}
		previous = line
	}
	return lines
}

// plain drops a stream's terminal codes. A carriage return ends a
// line, so that progress never hides the message printed over it.
func plain(stream []byte) string {
	stream = bytes.ReplaceAll(stream, []byte("\r\n"), []byte("\n"))
	return plaintext.Of(bytes.ReplaceAll(stream, []byte("\r"), []byte("\n")))
}

// withoutLogPrefix drops what BuildKit ("#8 3.21 ", or "3.21 " in its summary)
// or a CI log (a UTC timestamp) puts before each line of another program.
func withoutLogPrefix(line string) string {
	prefix, message, _ := strings.Cut(line, " ")
	if trimDigits(prefix) == "#" {
		prefix, message, _ = strings.Cut(message, " ")
	}
	if trimDigits(prefix) == "." || strings.HasSuffix(prefix, "Z") && strings.Trim(prefix, "0123456789-:.T") == "Z" {
		return message
	}
	return line
}

func trimDigits(text string) string { return strings.Trim(text, "0123456789") }

// pointsAtCode recognises the carets that underline the source line above.
func pointsAtCode(line string) bool {
	return strings.Contains(line, "^") && strings.Trim(line, "^~ \t") == ""
}

// showsCode recognises quoted source, stack frames, a shell's trace, a commit's
// subject and the options in a help text.
func showsCode(line, previous string) bool {
	body := unindent(line)
	if gutter, _, ok := strings.Cut(body, " | "); ok && gutter != "" && trimDigits(strings.TrimPrefix(gutter, "> ")) == "" {
		return true
	}
	if body == line {
		return strings.HasPrefix(line, "+ ") || strings.HasPrefix(line, "++ ") || strings.HasPrefix(line, "$ ") ||
			summarisesCommit(line)
	}
	const pythonFrame = `File "`
	above := unindent(previous)
	return strings.HasPrefix(body, "at ") && strings.ContainsAny(body, "(/") ||
		strings.HasPrefix(body, "from ") && strings.Contains(body, ":in") ||
		strings.HasPrefix(body, "-") && strings.Contains(body, "--") && strings.Contains(body, "  ") ||
		strings.HasPrefix(body, pythonFrame) ||
		strings.HasPrefix(above, pythonFrame) && len(line)-len(body) > len(previous)-len(above)
}

// summarisesCommit recognises git's "[main 1a2b3c4] Subject".
func summarisesCommit(line string) bool {
	const shortestHash = 7
	if line[0] != '[' {
		return false
	}
	label, _, _ := strings.Cut(line, "] ")
	_, hash, _ := strings.Cut(label, " ")
	return len(hash) >= shortestHash && strings.Trim(hash, "0123456789abcdef") == ""
}

func unindent(line string) string { return strings.TrimLeft(line, " \t") }
