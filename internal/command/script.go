package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Script is the text that a shell is given to run.
type Script string

// Simple is one command of a script. Its words have lost their quotes but are
// not expanded: good for reading, not for running.
type Simple struct {
	Words []string
	// Env holds the NAME=value words before it, and Dir the folder that cd has changed to.
	Env []string
	Dir string
	// Redirected means that its stdout is not the script's.
	Redirected bool
	// Outputs are the files that it is redirected to.
	Outputs []string
}

// ScriptIn returns the STRING of `sh -c STRING`, or "".
func ScriptIn(argv []string) Script {
	const shells Words = "sh bash dash zsh " + OwnShell
	if len(argv) == 0 || !shells.Has(string(NameOf(argv[0]))) {
		return ""
	}
	if args := ScanLeading(argv[1:], "-o -O --rcfile --init-file"); args.Has("-c") {
		return Script(strings.TrimPrefix(strings.TrimPrefix(args.Operand(0), trySetPipefail), putShimsFirst))
	}
	return ""
}

func parse(text string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// statements are none if the script cannot be parsed, which is for the shell to report.
func (s Script) statements() []*syntax.Stmt {
	if file, err := parse(string(s)); err == nil {
		return file.Stmts
	}
	return nil
}

// OnlyCommand returns the script's command, if all before it merely sets the folder, variables or options.
func (s Script) OnlyCommand() (only Simple, found bool) {
	for _, statement := range sequence(s.statements()) {
		if len(only.Words) > 0 || statement.Negated || statement.Background {
			return Simple{}, false
		}
		switch node := statement.Cmd.(type) {
		case *syntax.DeclClause:
			only.Env = append(only.Env, s.assignments(node.Args)...)
		case *syntax.CallExpr:
			only.Env = append(only.Env, s.assignments(node.Assigns)...)
			switch words := s.words(node.Args); {
			case len(words) == 0 || words[0] == "set":
			case words[0] == "cd" && len(words) == 2:
				only.Dir = AfterCd(only.Dir, words[1])
			default:
				only.Words, only.Redirected = words, slices.ContainsFunc(statement.Redirs, redirectsStdout)
				only.Outputs = s.outputs(statement.Redirs)
			}
		default:
			return Simple{}, false
		}
	}
	return only, len(only.Words) > 0
}

// LastCommand returns the words of the command that ends the script and its last pipeline, or nil.
// It looks past the copiers at the end of that pipeline, which pass on what they read.
func (s Script) LastCommand(copiers Words) []string {
	all := sequence(s.statements())
	if len(all) == 0 {
		return nil
	}
	last := all[len(all)-1].Cmd
	for {
		pipe, ok := last.(*syntax.BinaryCmd)
		if !ok || pipe.Op != syntax.Pipe {
			return s.wordsOf(last)
		}
		if words := s.wordsOf(pipe.Y.Cmd); len(words) == 0 || !copiers.Has(words[0]) {
			return words
		}
		last = pipe.X.Cmd
	}
}

func (s Script) wordsOf(node syntax.Command) []string {
	if call, ok := node.(*syntax.CallExpr); ok {
		return s.words(call.Args)
	}
	return nil
}

// sequence flattens "a && b; c" into its statements.
func sequence(statements []*syntax.Stmt) []*syntax.Stmt {
	var flat []*syntax.Stmt
	for _, statement := range statements {
		if both, ok := statement.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt && !statement.Background {
			flat = append(flat, sequence([]*syntax.Stmt{both.X, both.Y})...)
		} else {
			flat = append(flat, statement)
		}
	}
	return flat
}

func (s Script) outputs(redirects []*syntax.Redirect) (files []string) {
	for _, r := range redirects {
		if strings.Contains(r.Op.String(), ">") && r.Op != syntax.DplOut {
			files = append(files, s.unquoted(r.Word.Parts))
		}
	}
	return files
}

// IsOnePipeline reports whether the script is a single pipeline of simple commands.
func (s Script) IsOnePipeline() bool {
	statements := s.statements()
	return len(statements) == 1 && isPipeline(statements[0])
}

func isPipeline(statement *syntax.Stmt) bool {
	if both, ok := statement.Cmd.(*syntax.BinaryCmd); ok {
		return (both.Op == syntax.Pipe || both.Op == syntax.PipeAll) && isPipeline(both.X) && isPipeline(both.Y)
	}
	_, isSimple := statement.Cmd.(*syntax.CallExpr)
	return isSimple
}

func redirectsStdout(r *syntax.Redirect) bool {
	if r.N != nil {
		return r.N.Value == "1"
	}
	return strings.Contains(r.Op.String(), ">") && r.Op != syntax.RdrInOut
}

// Commands returns the words of the script's commands. Handled are those whose
// failure it carries on from: in a condition, or before an "||", with no exit to follow.
func (s Script) Commands() (required, handled [][]string) {
	var visit func(statements []*syntax.Stmt, into *[][]string)
	visit = func(statements []*syntax.Stmt, into *[][]string) {
		syntax.Walk(&syntax.File{Stmts: statements}, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok {
				*into = append(*into, s.words(call.Args))
			}
			tested, rest := splitTest(node)
			if len(tested) == 0 || exits(node) {
				return true
			}
			visit(tested, &handled)
			visit(rest, into)
			return false
		})
	}
	visit(s.statements(), &required)
	return required, handled
}

// MayChangePath reports whether the script may set PATH or one of retryx's variables, itself or in code that it reads.
func (s Script) MayChangePath() (found bool) {
	const readers Words = ". source eval"
	isOurs := func(name string) bool { return name == "PATH" || strings.HasPrefix(name, "RETRYX_") }
	syntax.Walk(&syntax.File{Stmts: s.statements()}, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			found = found || node.Name != nil && isOurs(node.Name.Value)
		case *syntax.CallExpr:
			found = found || len(node.Args) > 0 && readers.Has(node.Args[0].Lit())
		case *syntax.Word:
			// This covers unset and env.
			name, _, _ := strings.Cut(s.unquoted(node.Parts), "=")
			found = found || isOurs(name)
		}
		return !found
	})
	return found
}

// splitTest returns the statements whose status a node tests, and those that depend on it.
func splitTest(node syntax.Node) (tested, rest []*syntax.Stmt) {
	switch node := node.(type) {
	case *syntax.IfClause:
		if rest = slices.Clone(node.Then); node.Else != nil {
			rest = append(rest, &syntax.Stmt{Cmd: node.Else})
		}
		return node.Cond, rest
	case *syntax.WhileClause:
		return node.Cond, node.Do
	case *syntax.BinaryCmd:
		if node.Op == syntax.OrStmt {
			return []*syntax.Stmt{node.X}, []*syntax.Stmt{node.Y}
		}
	}
	return nil, nil
}

func exits(root syntax.Node) (found bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" {
			found = len(call.Args) == 1 || call.Args[1].Lit() != "0"
		}
		return true
	})
	return found
}

func (s Script) assignments(all []*syntax.Assign) []string {
	var env []string
	for _, assign := range all {
		if assign.Name != nil && assign.Value != nil {
			env = append(env, assign.Name.Value+"="+s.unquoted(assign.Value.Parts))
		}
	}
	return env
}

func (s Script) words(all []*syntax.Word) []string {
	words := make([]string, len(all))
	for i, word := range all {
		words[i] = s.unquoted(word.Parts)
	}
	return words
}

func (s Script) unquoted(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(s.unquoted(part.Parts))
		case *syntax.Lit:
			text.WriteString(part.Value)
		default:
			text.WriteString(string(s[min(int(part.Pos().Offset()), len(s)):min(int(part.End().Offset()), len(s))]))
		}
	}
	return text.String()
}
