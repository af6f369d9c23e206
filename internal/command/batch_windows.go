package command

import (
	"errors"
	"strings"
	"unicode"
)

// BatchWord writes an argument of a batch file. Two parsers read it: cmd.exe, once
// or more, and then the program that the file hands it to. An operator must be in
// quotes for the first and a space for the second, and they disagree on where
// quotes are, since only the program takes \" for text. A % is left to the caller.
func BatchWord(arg string) (string, error) {
	switch {
	case strings.ContainsAny(arg, "\r\n\x00"):
		return "", errors.New("cmd.exe would cut it at the line break")
	case strings.Count(arg, `"`)%2 != 0:
		return "", errors.New("cmd.exe would read on past its unpaired quote")
	case arg != "" && !strings.ContainsFunc(arg, needsBatchQuotes):
		return arg, nil
	}
	word := []byte{'"'}
	quotedForCmd, quotedForProgram, backslashes := true, true, 0
	// The program halves the backslashes that come before a quote.
	addQuote := func(quote string) {
		word = append(word, strings.Repeat(`\`, backslashes)+quote...)
		quotedForCmd, backslashes = !quotedForCmd, 0
	}
	for _, c := range []byte(arg) {
		switch {
		case c == '"':
			addQuote(`\"`)
			continue
		case !quotedForCmd && strings.IndexByte("&|<>^()", c) >= 0, !quotedForProgram && (c == ' ' || c == '\t'):
			addQuote(`"`)
			quotedForProgram = !quotedForProgram
		}
		if word, backslashes = append(word, c), backslashes+1; c != '\\' {
			backslashes = 0
		}
	}
	if quotedForProgram {
		addQuote(`"`)
	}
	return string(word), nil
}

func needsBatchQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`#$*+-./:?@\_~`, r)
}
