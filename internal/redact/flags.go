package redact

import (
	"slices"
	"strings"

	"retryx/internal/command"
	"retryx/internal/tool"
)

// flagReader follows a command line word by word.
type flagReader struct {
	active   []tool.SecretFlags
	previous string
}

// The places of a secret that are not within the word that was read.
const (
	nowhere    = -1
	inNextWord = -2
)

// next returns where in word a secret begins.
func (r *flagReader) next(word string) (start int) {
	previous := r.previous
	r.previous = word
	for i, known := range r.active {
		if start = flagValue(known.Flags, known, word); start != nowhere {
			if known.Once {
				r.active = slices.Delete(r.active, i, i+1)
			}
			return start
		}
		if start = secretField(known, previous, word); start != nowhere {
			return start
		}
	}
	isFlag := strings.HasPrefix(word, "-")
	if known := secretFlagsAfter(word); !isFlag && known != (tool.SecretFlags{}) && !slices.Contains(r.active, known) {
		r.active = append(r.active, known)
	}
	// The second form is `npm config set _authToken VALUE`.
	if (isFlag && !strings.Contains(word, "=") || !isFlag && previous == "set" && strings.ContainsAny(word, "_.")) && isSecretName(word) {
		return inNextWord
	}
	return nowhere
}

// secretFlagsAfter returns the flags that take a secret once word, a program or a subcommand, has been seen.
func secretFlagsAfter(word string) tool.SecretFlags {
	switch name := command.NameOf(word); name {
	case "login":
		return tool.SecretFlags{Flags: "-p"}
	case "secret":
		return tool.SecretFlags{Flags: "-b --body --value"}
	default:
		return tool.Named(name).Secrets
	}
}

// flagValue returns where the value begins if word is one of flags.
func flagValue(flags command.Words, f tool.SecretFlags, word string) int {
	if len(word) < len("-x") || word[0] != '-' || f.AttachedOnly && flags.Has(word) {
		return nowhere
	}
	long, value, _ := strings.Cut(word, "=")
	letters := strings.TrimLeft(word[1:], f.After)
	switch {
	case flags.Has(long) && value == "":
		return inNextWord
	case flags.Has(long):
		return len(long) + 1
	case letters == "" || !flags.Has("-"+letters[:1]):
		return nowhere
	case len(letters) == 1:
		return inNextWord
	}
	return len(word) - len(letters) + 1
}

// secretField returns where the value begins if word gives a request a secret field, as in -d key=VALUE.
func secretField(f tool.SecretFlags, previous, word string) int {
	start := 0
	if flagValue(f.Fields, f, previous) != inNextWord {
		start = flagValue(f.Fields, f, word)
	}
	// A + or % before the name says how the field is to be sent or filled in.
	if name, _, ok := strings.Cut(word[max(0, start):], "="); ok && start >= 0 && isSecretParameter(strings.TrimLeft(name, "+%")) {
		return start + len(name) + 1
	}
	return nowhere
}

var assignment = pattern{keywords: []string{"="}, source: `^([\w.-]+)=((?s).+)`}

// inArgs finds, for each argument, the secrets whose extent only the bounds of
// the arguments show.
func inArgs(argv []string) [][]span {
	found := make([][]span, len(argv))
	var reader flagReader
	for i, arg := range argv {
		if start := reader.next(arg); start >= 0 {
			found[i] = append(found[i], span{start, len(arg)})
		} else if start == inNextWord && i+1 < len(argv) && isFlagValue(argv[i+1]) {
			found[i+1] = append(found[i+1], span{0, len(argv[i+1])})
		}
		// In a script, an assignment ends at the first space.
		isScript := i == 0 || command.Words("-c -ec -lc -xc -exc -euc").Has(argv[i-1])
		for _, m := range assignment.findAll(arg) {
			found[i] = append(found[i], m.last().onlyIf(!isScript && holdsSecret(m.group(1), m.group(2))))
		}
	}
	return found
}

func isFlagValue(word string) bool {
	return !strings.HasPrefix(word, "--") && !isSetting(word) && !command.Words("- < | && || ;").Has(word)
}

// commandWord is a word of a command line in a text, with the quote that opens
// it and what parts it from the next, as in: 'a' b, or ['a', 'b'].
var commandWord = pattern{keywords: []string{" ", "\t"}, source: `(["'\x60]?)([^\x00- "'\x60(\[|;]+)(?:["'\x60][,\s])?[ \t]*`}

// afterFlags finds the secrets of command lines that stand in a text: a script,
// a trace or an exception's list of arguments.
func afterFlags(s string) []span {
	var found []span
	var reader flagReader
	done := 0
	for _, m := range commandWord.findAll(s) {
		word, next := m.span(2), m.span(0).end
		if word.start < done {
			continue
		}
		if strings.ContainsAny(s[done:word.start], "\n|;") && !strings.HasSuffix(s[:done], `\`) || word.of(s) == "&&" {
			reader = flagReader{}
		}
		var value span
		// With its quote, -p'secret' is not the bare -p that prompts.
		attached := ""
		if len(word.of(s)) == len("-x") && next == word.end && strings.ContainsAny(s[next:min(next+1, len(s))], quotes) {
			attached = s[next : next+1]
		}
		switch start := reader.next(word.of(s) + attached); {
		case start >= 0:
			value = valueAt(s, word.start+start, spaces)
			if quote := m.group(1); quote != "" {
				value.end = max(value.end, upTo(s, value.start, quote+"\n").end)
			}
		case start == inNextWord:
			value = valueIf(s, next, spaces, func(at span) bool { return isFlagValue(at.of(s)) })
		}
		found, done = append(found, value), max(word.end, value.end)
	}
	return found
}
