package command

import (
	"strconv"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Quote writes argv as one printable line that bash reads back byte for byte.
func Quote(argv ...string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		// The library quotes every "=", which is needed only in the first word.
		if arg != "" && !strings.ContainsFunc(arg, needsQuotes) && (i > 0 || !IsAssignment(arg)) {
			words[i] = arg
		} else if quoted, err := syntax.Quote(arg, syntax.LangBash); err == nil {
			words[i] = quoted
		} else {
			words[i] = strconv.Quote(arg)
		}
	}
	return strings.Join(words, " ")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+./:,@%=", r)
}
