package command

import (
	"slices"
	"strings"
)

// Arguments are a command's words, read as getopt_long would.
type Arguments struct {
	Operands []string
	Options  []Option
	// Ended means that "--" ended the options.
	Ended bool
}

// Option is one use of a flag. A cluster such as -sS is one Option for each letter.
type Option struct {
	Flag, Value string
	// At is the place of its word among the arguments.
	At int
}

// Scan sorts args into options and operands. Those in valueFlags take a value.
func Scan(args []string, valueFlags Words) Arguments {
	var all Arguments
	for at := 0; at < len(args); at++ {
		if at = all.readOptions(args, at, valueFlags); all.Ended {
			all.Operands = append(all.Operands, args[at:]...)
			break
		}
		if at < len(args) {
			all.Operands = append(all.Operands, args[at])
		}
	}
	return all
}

// ScanLeading is Scan for a program whose options end at its first operand.
func ScanLeading(args []string, valueFlags Words) Arguments {
	var leading Arguments
	leading.Operands = args[leading.readOptions(args, 0, valueFlags):]
	return leading
}

// readOptions returns the place of the next word that is no option.
func (a *Arguments) readOptions(args []string, at int, valueFlags Words) int {
	for ; at < len(args) && len(args[at]) > 1 && args[at][0] == '-'; at++ {
		if args[at] == "--" {
			a.Ended = true
			return at + 1
		}
		if a.readWord(args[at], at, valueFlags) && at+1 < len(args) {
			at++
			a.Options[len(a.Options)-1].Value = args[at]
		}
	}
	return at
}

// readWord reports whether the word's last option takes the next word.
func (a *Arguments) readWord(word string, at int, valueFlags Words) (takesNext bool) {
	// Some programs have long flags with one dash.
	if flag, value, joined := strings.Cut(word, "="); word[1] == '-' || len(flag) > len("-x") && valueFlags.Has(flag) {
		a.Options = append(a.Options, Option{flag, value, at})
		return !joined && valueFlags.Has(flag)
	}
	for i := 1; i < len(word); i++ {
		flag := "-" + word[i:i+1]
		if valueFlags.Has(flag) {
			a.Options = append(a.Options, Option{flag, word[i+1:], at})
			return i+1 == len(word)
		}
		a.Options = append(a.Options, Option{Flag: flag, At: at})
	}
	return false
}

// Has reports whether any of flags is used.
func (a Arguments) Has(flags Words) bool {
	return slices.ContainsFunc(a.Options, func(o Option) bool { return flags.Has(o.Flag) })
}

// Values returns what each use of any of flags was given.
func (a Arguments) Values(flags Words) []string {
	var values []string
	for _, option := range a.Options {
		if flags.Has(option.Flag) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Value returns what the last use of any of flags was given, or "".
func (a Arguments) Value(flags Words) string {
	if values := a.Values(flags); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Operand returns the operand at a place, or "".
func (a Arguments) Operand(at int) string {
	if at < len(a.Operands) {
		return a.Operands[at]
	}
	return ""
}
