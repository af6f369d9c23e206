package redact

import (
	"slices"
	"strings"

	"retryx/internal/command"
	"retryx/internal/tool"
)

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

// flagReader follows a command line word by word.
type flagReader struct {
	active   []tool.SecretFlags
	previous string
}

// next reports whether word announces a secret, and where in word that begins:
// at its end if the secret is the following word.
func (r *flagReader) next(word string) (start int, announced bool) {
	previous := r.previous
	r.previous = word
	if !strings.HasPrefix(word, "-") {
		r.activate(word)
		// As in `npm config set _authToken VALUE`.
		return len(word), previous == "set" && strings.ContainsAny(word, "_.") && isSecretName(word)
	}
	for i, known := range r.active {
		if start, announced = matchFlag(known, word); announced {
			if known.Once {
				r.active = slices.Delete(r.active, i, i+1)
			}
			return start, true
		}
	}
	return len(word), !strings.Contains(word, "=") && isSecretName(word)
}

func (r *flagReader) activate(word string) {
	if known := secretFlagsAfter(word); known.Flags != "" && !slices.Contains(r.active, known) {
		r.active = append(r.active, known)
	}
}

func matchFlag(f tool.SecretFlags, word string) (start int, matched bool) {
	for flag := range strings.SplitSeq(string(f.Flags), " ") {
		short := len(flag) == len("-x")
		switch {
		case word == flag:
			return len(word), !f.AttachedOnly
		case strings.HasPrefix(word, flag+"="):
			return len(flag) + 1, true
		case short && strings.HasPrefix(word, flag):
			return len(flag), true
		case short && strings.TrimLeft(word[1:], f.After) == flag[1:]:
			return len(word), true
		}
	}
	return 0, false
}

var plainName = pattern{source: `^[\w.-]+$`}

// inArgs finds, for each argument, the secrets whose extent only the bounds of
// the arguments show.
func inArgs(argv []string) [][]span {
	found := make([][]span, len(argv))
	var reader flagReader
	for i, arg := range argv {
		start, announced := reader.next(arg)
		name, value, _ := strings.Cut(arg, "=")
		switch {
		case announced && start < len(arg):
			found[i] = append(found[i], span{start, len(arg)})
		case announced && i+1 < len(argv) && isFlagValue(argv[i+1]):
			found[i+1] = append(found[i+1], span{0, len(argv[i+1])})
		case value != "" && plainName.regexp().MatchString(name) && holdsSecret(name, value) && !isScript(argv, i):
			found[i] = append(found[i], span{len(name) + 1, len(arg)})
		}
	}
	return found
}

// isScript reports whether an argument is a whole command line, in which an
// assignment ends at the first space.
func isScript(argv []string, at int) bool {
	return at == 0 || command.Words("-c -ec -lc -xc -exc -euc").Has(argv[at-1])
}

func isFlagValue(word string) bool {
	return !strings.HasPrefix(word, "--") && !isSetting(word) && !command.Words("- < | && || ;").Has(word)
}

// commandWord is a word of a command line in a text, with the quote, comma and
// blanks that part it from the next, as in: 'a' b, or ['a', 'b'].
var commandWord = pattern{needs: " \t", source: `([^\x00- "'\x60(\[|;]+)(["'\x60][,\s])?[ \t]*`}

// afterFlags finds the secrets of command lines that stand in a text: a script,
// a trace or an exception's list of arguments. It finds "Bearer X" as well.
func afterFlags(s string) []span {
	var found []span
	var reader flagReader
	done := 0
	for _, m := range commandWord.findAll(s) {
		word := m.span(1)
		if word.start < done {
			continue
		}
		if strings.ContainsAny(s[done:word.start], "\n|;") && !strings.HasSuffix(s[:done], `\`) || word.of(s) == "&&" {
			reader = flagReader{}
		}
		done = word.end
		if value, ok := reader.secretAt(m); ok {
			found = append(found, value)
			done = max(done, value.end)
		}
	}
	return found
}

func (r *flagReader) secretAt(m match) (span, bool) {
	s, word, next := m.text, m.span(1), m.span(0).end
	// With its quote, -p'secret' is not the bare -p that prompts.
	if s[word.start] == '-' && len(word.of(s)) == len("-x") && next == word.end && strings.ContainsAny(s[next:min(next+1, len(s))], quotes) {
		word.end++
	}
	start, announced := r.next(word.of(s))
	switch {
	case announced && word.start+start < word.end:
		return valueAt(s, word.start+start, spaces), true
	case announced:
		value := valueAt(s, next, spaces)
		return value, isFlagValue(value.of(s))
	case strings.EqualFold(word.of(s), "bearer"), word.of(s) == "Basic":
		value := span{next, len(s) - len(strings.TrimLeft(s[next:], base64Alphabet+".~="))}
		return value, looksGenerated(value.of(s)) || switches(value.of(s)) > 1
	}
	return span{}, false
}
