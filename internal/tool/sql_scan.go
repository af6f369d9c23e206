package tool

import (
	"regexp"
	"slices"
	"strings"
)

// dialect is the pattern for a SQL client's comments and quoted text.
type dialect string

const (
	standardSQL dialect = `--.*|/\*(?s:.*?)\*/|\b[eE]'(?:[^'\\]|\\(?s:.)|'')*'|'[^']*'|"[^"]*"|` + "`[^`]*`"
	// In MySQL a backslash escapes, and /*! begins code.
	mySQL dialect = `--\s.*|#.*|/\*[^!](?s:.*?)\*/|'(?:[^'\\]|\\(?s:.))*'|"(?:[^"\\]|\\(?s:.))*"|` + "`[^`]*`"
)

// statements cuts text at its semicolons. A client's own command, which begins
// with a backslash or a dot, is a statement that lasts to the end of its line.
func (d dialect) statements(text string) []statement {
	token := regexp.MustCompile(`(` + string(d) + `)|(\$\w*\$)|(\\.*|(?m:^)\.[a-z].*)|[\w$]+|[;=:]`)
	var all []statement
	var current statement
	finish := func() {
		if len(current) > 0 {
			all, current = append(all, current), nil
		}
	}
	for at := token.FindStringSubmatchIndex(text); at != nil; at = token.FindStringSubmatchIndex(text) {
		word := text[at[0]:at[1]]
		text = text[at[1]:]
		switch quoted, dollarQuote, own := at[2] >= 0, at[4] >= 0, at[6] >= 0; {
		case quoted:
			if _, body, isString := strings.Cut(word, "'"); isString {
				d.noteBody(current, strings.ReplaceAll(body, "''", "'"))
			}
		case dollarQuote:
			if body, after, closed := strings.Cut(text, word); closed {
				d.noteBody(current, body)
				text = after
			}
		case own && word[0] == '.' && len(current) > 0: // A column after its table.
			text = word[1:] + text
		case own:
			finish()
			current = strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return strings.ContainsRune(" \t\r();", r) })
			finish()
		case word == ";":
			finish()
		default:
			current = append(current, strings.ToLower(word))
		}
	}
	finish()
	return all
}

// noteBody makes a CALL of a DO block that may commit, by itself or in a procedure.
func (d dialect) noteBody(s statement, body string) {
	if len(s) == 0 || s[0] != "do" {
		return
	}
	if words := slices.Concat(d.statements(body)...); slices.Contains(words, "commit") || slices.Contains(words, "call") {
		s[0] = "call"
	}
}
