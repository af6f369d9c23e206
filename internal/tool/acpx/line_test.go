package acpx

import (
	"slices"
	"strings"
)

// words splits a line at spaces; a "_" is a space inside a word.
func words(line string) []string {
	argv := strings.Fields(line)
	for at := range argv {
		argv[at] = strings.ReplaceAll(argv[at], "_", " ")
	}
	return argv
}

func parse(line string) Invocation { return parseArgv(words(line)) }

// parseArgv takes a command without the word acpx for a script around it.
func parseArgv(argv []string) Invocation {
	at := slices.Index(argv, "acpx")
	return Parse(Line{Args: argv[at+1:], Opaque: at < 0})
}
