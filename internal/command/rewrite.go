package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Rewrite shows edit the script's commands in order, and puts the words that it
// returns, if any, in a command's place. It stops at a loop, a subshell or
// anything else after which the folder is not known.
func (s Script) Rewrite(edit func(Simple) (words []string, goOn bool)) Script {
	var rewritten strings.Builder
	var dir string
	var env []string
	copied, goOn := 0, true
	syntax.Walk(&syntax.File{Stmts: s.statements()}, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.File, *syntax.Stmt, *syntax.BinaryCmd, *syntax.IfClause, *syntax.Block:
			return goOn
		case *syntax.Redirect, *syntax.TestClause:
		case *syntax.DeclClause:
			env = append(env, s.assignments(node.Args)...)
		case *syntax.CallExpr:
			words := s.words(node.Args)
			switch {
			case !goOn || len(words) == 0:
			case Words("cd pushd popd").Has(words[0]):
				dir, goOn = AfterCd(dir, words[len(words)-1]), len(words) == 2 && words[1] != "-"
			default:
				if words, goOn = edit(Simple{Words: words, Env: slices.Concat(env, s.assignments(node.Assigns)), Dir: dir}); words != nil {
					start, end := int(node.Args[0].Pos().Offset()), int(node.End().Offset())
					rewritten.WriteString(string(s[copied:start]) + Quote(words...))
					copied = end
				}
			}
		default:
			goOn = false
		}
		return false
	})
	return Script(rewritten.String()) + s[copied:]
}
