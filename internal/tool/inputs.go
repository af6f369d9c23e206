package tool

import (
	"os"
	"slices"
	"strings"

	"retryx/internal/command"
)

// getenv returns a variable as the program will see it.
func (c Call) getenv(name string) string {
	for _, pair := range slices.Backward(c.Env) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

// longestInput bounds what is read to find an effect.
const longestInput = 4 << 20

// file returns the text of a file that the command line names. It refuses all that
// reading would use up, such as stdin or a pipe, and what is too long to be quick.
func (c Call) file(path string) (text string, ok bool) {
	if path == "" || path == "-" || isOneOf("/dev/std*|/dev/fd/*|/proc/*", path) {
		return "", false
	}
	path = command.Within(c.Dir, path)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longestInput {
		return "", false
	}
	content, err := os.ReadFile(path)
	return string(content), err == nil
}

// input is file for a flag that takes "-" for stdin. A script may give its command another stdin.
func (c Call) input(path string) (text string, ok bool) {
	if isOneOf("-|/dev/stdin|/dev/fd/0", path) && c.Stdin != nil && !c.InScript {
		return c.Stdin(longestInput)
	}
	return c.file(path)
}

// content returns a value, or the text of the file that it names as @FILE.
func (c Call) content(value string) string {
	if path, found := strings.CutPrefix(value, "@"); found {
		value, _ = c.input(path)
	}
	return value
}
