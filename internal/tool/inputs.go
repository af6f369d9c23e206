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
	if path == "-" && c.Stdin != nil && !c.InScript {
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

// spelledOut completes the long flags that are given by their first letters.
// Where several fit, the program refuses the flag, so any will do.
func spelledOut(args []string, known command.Words) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		flag, _, _ := strings.Cut(arg, "=")
		if len(flag) <= len("--") || !strings.HasPrefix(flag, "--") || known.Has(flag) {
			continue
		}
		if _, rest, found := strings.Cut(" "+string(known), " "+flag); found {
			ending, _, _ := strings.Cut(rest, " ")
			args[i] = flag + ending + arg[len(flag):]
		}
	}
	return args
}

// isOn reports whether the last word on a switch turns it on. The long flag comes last in flags.
func isOn(args command.Arguments, flags command.Words) (on bool) {
	off := "--no-" + string(flags[strings.LastIndex(string(flags), "--")+len("--"):])
	for _, option := range args.Options {
		if flags.Has(option.Flag) || option.Flag == off {
			on = option.Flag != off && !command.Words("off no 0").Has(strings.ToLower(option.Value))
		}
	}
	return on
}
