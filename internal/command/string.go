// Package command reads and writes command lines: it turns a command string
// into arguments, scans arguments, reads scripts, and quotes arguments back.
package command

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"mvdan.cc/sh/v3/syntax"
)

// OwnShell is the name under which retryx runs a string itself, on Windows without bash.
const OwnShell = "retryx-sh"

// ShimFolderPrefix begins the name of every folder of shims.
const ShimFolderPrefix = "retryx-shims-"

// putShimsFirst goes before a string for bash on Windows. Git's puts its own git
// and curl at the head of PATH, and they would then not be steps.
const putShimsFirst = "if [[ $PATH =~ [^:]*" + ShimFolderPrefix + "[^:]* ]]; then PATH=$BASH_REMATCH:$PATH; fi; "

// trySetPipefail goes before a string for sh, which may lack the option.
// "command" keeps that from ending the shell.
const trySetPipefail = "command set -o pipefail 2>/dev/null || :; "

// FromString returns the arguments that run text as a shell would. Plain words
// and quotes run directly; anything else goes to a shell that stops at the
// first failure, so that no part of the string can fail unseen.
func FromString(text string) ([]string, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the command is empty")
	}
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("the command holds a NUL byte")
	}
	words, splitErr := shellwords.NewParser().Parse(text)
	script, err := parse(text)
	switch {
	case splitErr != nil && err != nil && !strings.Contains(text, "\n") && strings.Contains(err.Error(), "closing quote"):
		return nil, fmt.Errorf("a quote is not closed: %w", splitErr)
	case splitErr != nil || err != nil || !isPlain(script, text) || len(words) == 0 || needsShell(words[0]):
		return inShell(text), nil
	}
	return words, nil
}

// isPlain reports whether a script is only words and quotes, which go-shellwords reads as a shell does.
func isPlain(script *syntax.File, text string) bool {
	plain := len(script.Stmts) == 1 && !strings.ContainsAny(text, "\\\r")
	quoted := map[syntax.Node]bool{}
	syntax.Walk(script, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.File, *syntax.CallExpr, *syntax.Word:
		case *syntax.Stmt:
			// This leaves out "!", "&", ";" and a comment.
			plain = plain && node.Cmd != nil && text[node.Cmd.Pos().Offset():node.Cmd.End().Offset()] == strings.Trim(text, " \t")
		case *syntax.SglQuoted:
			plain = plain && !node.Dollar
		case *syntax.DblQuoted:
			plain = plain && !node.Dollar
			for _, part := range node.Parts {
				quoted[part] = true
			}
		case *syntax.Lit:
			plain = plain && (quoted[node] || !strings.ContainsAny(node.Value, "$*?[]{}~#!"))
		default:
			plain = false
		}
		return plain
	})
	return plain
}

// MeantForShell reports whether a word that could not be run as a program looks
// like a command line, an assignment or a builtin.
func MeantForShell(word string) bool {
	return strings.ContainsAny(word, " \t\n") || needsShell(word)
}

// needsShell reports whether a first word is an assignment, a job, or a builtin or keyword of bash.
func needsShell(first string) bool {
	const builtins Words = ". : alias bg bind break builtin caller cd command compgen complete compopt continue " +
		"declare dirs disown echo enable eval exec exit export false fc fg getopts hash help history jobs kill " +
		"let local logout mapfile popd printf pushd pwd read readarray readonly return set shift shopt source " +
		"suspend test times trap true type typeset ulimit umask unalias unset wait"
	return first == "" || first[0] == '%' || strings.Contains(first, "=") || builtins.Has(first) || syntax.IsKeyword(first)
}

// AsFunction returns the arguments that call an exported bash function, if argv
// names one. A program of that name comes first, since the function may be what
// called retryx.
func AsFunction(argv []string) (call []string, isFunction bool) {
	if os.Getenv("BASH_FUNC_"+argv[0]+"%%") == "" {
		return argv, false
	}
	if _, err := exec.LookPath(argv[0]); err == nil {
		return argv, false
	}
	return slices.Concat([]string{"bash", "-c", `"$0" "$@"`}, argv), true
}

func inBash(bash, text string) []string { return []string{bash, "-eo", "pipefail", "-c", text} }
