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
		case skip(name, 0, isName) == len(name) && holdsSecret(name, value) && !isScript(argv, i):
			found[i] = append(found[i], span{len(name) + 1, len(arg)})
		}
	}
	return found
}

// isScript reports whether an argument is a whole command line, in which an
// assignment ends at the first space.
func isScript(argv []string, at int) bool {
	return at == 0 || listed(argv[at-1], "-c -ec -lc -xc -exc -euc")
}

func isFlagValue(word string) bool {
	return !strings.HasPrefix(word, "--") && !isSetting(word) && !listed(word, "- < | && || ;")
}

// afterFlags finds the secrets of command lines that stand in a text: a script,
// a trace or an exception's list of arguments. It finds "Bearer X" as well.
func afterFlags(s string) []span {
	var found []span
	var reader flagReader
	done := 0
	for _, run := range runs(s, func(c byte) bool { return c > ' ' && !isOneOf(c, quotes+"([|;") }) {
		if run.start < done {
			continue
		}
		if gap := s[done:run.start]; strings.ContainsAny(gap, "\n|;") && !strings.HasSuffix(s[:done], `\`) ||
			run.of(s) == "&&" {
			reader = flagReader{}
		}
		done = run.end
		if value, ok := reader.secretAt(s, run); ok {
			found = append(found, value)
			done = max(done, value.end)
		}
	}
	return found
}

func (r *flagReader) secretAt(s string, run span) (span, bool) {
	word := run.of(s)
	// With its quote, -p'secret' is not the bare -p that prompts.
	if word[0] == '-' && len(word) == len("-x") && run.end < len(s) && isOneOf(s[run.end], quotes) && !inList(s, run.end) {
		word = s[run.start : run.end+1]
	}
	start, announced := r.next(word)
	switch {
	case announced && start < len(word):
		value, _ := valueAt(s, run.start+start, spaces)
		return value, true
	case announced:
		value, _ := valueAt(s, nextWord(s, run.end), spaces)
		return value, isFlagValue(value.of(s))
	case strings.EqualFold(word, "bearer"), word == "Basic":
		at := skip(s, run.end, isBlank)
		value := span{at, skip(s, at, func(c byte) bool { return isBase64(c) || isOneOf(c, ".~=") })}
		return value, looksGenerated(value.of(s)) || switches(value.of(s)) > 1
	}
	return span{}, false
}

// inList reports whether a quoted item of a list such as ['a', 'b'] ends at end.
func inList(s string, end int) bool {
	return end+1 < len(s) && isOneOf(s[end], quotes) && s[end+1] == ','
}

// nextWord returns where the word after the one that ends at end begins.
func nextWord(s string, end int) int {
	if inList(s, end) {
		end += len(`",`)
	} else if end+1 < len(s) && isOneOf(s[end], quotes) && isOneOf(s[end+1], spaces) {
		end++
	}
	return skip(s, end, isBlank)
}
