package tool

import (
	"slices"
	"strings"

	"retryx/internal/command"
)

// spelledOut completes the long flags that are given by their first letters.
// Where several fit it takes the first: the program refuses the flag, or is too old to have the others.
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

// isOn reports whether one of a switch's flags is used, and not undone by its value or by a later --no- form.
func isOn(args command.Arguments, flags command.Words) (on bool) {
	for _, option := range args.Options {
		if flags.Has(option.Flag) {
			on = !command.Words("off no 0").Has(strings.ToLower(option.Value))
		} else if name, negated := strings.CutPrefix(option.Flag, "--no-"); negated && flags.Has("--"+name) {
			on = false
		}
	}
	return on
}

// firstFlag returns the first of flags that is used, or "".
func firstFlag(args command.Arguments, flags command.Words) string {
	if at := slices.IndexFunc(args.Options, func(o command.Option) bool { return flags.Has(o.Flag) }); at >= 0 {
		return args.Options[at].Flag
	}
	return ""
}
