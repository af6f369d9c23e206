package tool

import (
	"context"
	"slices"
	"strings"
	"sync"

	"retryx/internal/command"
	"retryx/internal/policy"
)

// Call is the program that a command line really runs, and how.
type Call struct {
	// Argv is the whole command line.
	Argv []string
	Name command.Name
	// Tool is the one that the call is judged as.
	Tool *Tool
	// Path is the program's word as it was written, and Args are those after it.
	Path string
	Args []string
	// Env holds the NAME=value words in front of it, and Dir is the folder that it runs in.
	Env []string
	Dir string
	// Wrappers are the programs in front of it, such as sudo, the outermost first.
	Wrappers []command.Name
	// InScript means that it stands inside `sh -c`. Its words are then
	// unexpanded: good for reading, not for running.
	InScript bool
	// Redirected means that the script sends its stdout elsewhere.
	Redirected bool
	// Outputs are the files that the script sends its streams to.
	Outputs []string
	// Script is the string of `sh -c`, if the command line has one.
	Script command.Script

	// Stdin, if set, returns the program's whole input once that is known, up to a limit.
	Stdin func(limit int64) (text string, known bool)

	// own is the Tool of Name, which differs from Tool under --tool.
	own *Tool
	// tools is the table. A tool that named the variable would be part of its own initialisation.
	tools []*Tool
}

// Identify finds the program behind env, sudo, npx and their kin, and behind a
// shell that was given one command. dir is where argv runs.
func Identify(argv []string, dir string) Call {
	return Call{Argv: argv, Dir: dir, tools: table}.entering(argv)
}

// entering returns the call that words make, which are the rest of c's command line.
func (c Call) entering(words []string) Call {
	if len(words) == 0 {
		c.Tool, c.own = &unknown, &unknown
		return c
	}
	c.Name, c.Path, c.Args = command.NameOf(words[0]), words[0], words[1:]
	c.own = find(c.tools, c.Name)
	c.Tool = c.own
	if inner, wraps := c.unwrapped(); wraps {
		return inner
	}
	if script := command.ScriptIn(words); script != "" {
		c.Script = script
		if only, found := script.OnlyCommand(); found {
			c.InScript, c.Redirected, c.Outputs = true, c.Redirected || only.Redirected, slices.Concat(c.Outputs, only.Outputs)
			c.Env, c.Dir = slices.Concat(c.Env, only.Env), command.AfterCd(c.Dir, only.Dir)
			return c.entering(only.Words)
		}
	}
	return c
}

// inScript returns the call that one of the commands of c's script makes.
func (c Call) inScript(words []string) Call {
	return Call{Argv: words, Dir: c.Dir, InScript: true, tools: c.tools}.entering(words)
}

// As returns the call, judged as the named program unless name is empty.
func (c Call) As(name command.Name) Call {
	if name != "" {
		c.Tool = find(c.tools, name)
	}
	return c
}

// Opaque reports whether the command is a script that only stands for its Tool,
// whose real arguments are out of sight.
func (c Call) Opaque() bool { return c.Tool != c.own }

// IsKnown reports whether the program is in the table.
func (c Call) IsKnown() bool { return c.own != &unknown }

// Rewritable reports whether WithArgs can change the arguments.
func (c Call) Rewritable() bool { return !c.InScript && !c.Opaque() }

// WithArgs returns the command line with other arguments for the program.
func (c Call) WithArgs(args []string) []string {
	return slices.Concat(c.Argv[:len(c.Argv)-len(c.Args)], args)
}

// Scan sorts the program's arguments by its ValueFlags.
func (c Call) Scan() command.Arguments { return command.Scan(c.Args, c.own.ValueFlags) }

// Subcommand returns the program's subcommand, or "".
func (c Call) Subcommand() string {
	if c.own.Subcommand != nil {
		return c.own.Subcommand(c)
	}
	if at := slices.IndexFunc(c.Args, c.own.Subcommands.Has); at >= 0 {
		return c.Args[at]
	}
	return ""
}

// Label names the program and its subcommand: "git push", "curl". A whole command
// line or an assignment, given by mistake as the program, keeps only its first word.
func (c Call) Label() policy.Tool {
	name := string(c.Name)
	if end := strings.IndexAny(name, " \t\r\n=?"); end >= 0 {
		name = name[:end]
	}
	return policy.Tool(strings.TrimSpace(name + " " + c.Subcommand()))
}

// Target returns the target that the command line itself names.
func (c Call) Target() policy.TargetName {
	switch {
	case c.own.Lookup != nil, c.Opaque() && c.IsAgent():
		return ""
	case c.own.Target != nil:
		return c.own.Target(c)
	}
	return ofAnyURL(c.Args)
}

// Lookup returns the function that finds a target which takes a process to find, or nil.
func (c Call) Lookup() func(context.Context) policy.TargetName {
	if c.own.Lookup == nil {
		return nil
	}
	return c.own.Lookup(c)
}

// Effect says whether the call is safe to repeat.
func (c Call) Effect() Effect {
	switch {
	case c.own.Effect != nil:
		return c.own.Effect(c)
	case c.own.Agent != nil:
		// It is left to the attempt to tell what a turn has changed.
		return Effect{Repeat: Harmless}
	}
	return c.action().effect()
}

// EffectWithin is Effect, made once-only by any such command of the call's script,
// other than a step that will report for itself. hasShim is nil if steps are off.
func (c Call) EffectWithin(hasShim func(command.Name) bool) Effect {
	if c.Script != "" && !c.InScript {
		// This parses the script, which most have no need of.
		keepsShims := sync.OnceValue(func() bool { return hasShim != nil && !c.Script.MayChangePath() })
		for _, words := range slices.Concat(c.Script.Commands()) {
			inner := c.inScript(words)
			if effect := inner.Effect(); effect.Repeat == OnceOnly && (!keepsShims() || !inner.meetsShim(hasShim)) {
				effect.Partial = effect.Partial || !c.Script.IsOnePipeline()
				return effect
			}
		}
	}
	return c.Effect()
}

// meetsShim reports whether the call is a step that is looked for on the script's PATH, and has a shim there.
func (c Call) meetsShim(hasShim func(command.Name) bool) bool {
	// With these, env and command search a PATH of the system's.
	const otherPath command.Words = "- -i --ignore-environment -p"
	leading := c.Argv[:len(c.Argv)-len(c.Args)]
	if !c.IsStep() || slices.ContainsFunc(leading, func(word string) bool {
		return otherPath.Has(word) || !command.IsAssignment(word) && strings.ContainsAny(word, `/\`)
	}) {
		return false
	}
	names := append(slices.Clip(c.Wrappers), c.Name)
	first := slices.IndexFunc(names, func(name command.Name) bool { return find(c.tools, name).IsShimmed() })
	return first >= 0 && hasShim(names[first])
}

// IsStep reports whether the call is one that talks to a server, which is retried in place inside a script.
func (c Call) IsStep() bool {
	if c.own.IsStep == nil {
		return c.action().Kind != NoStep
	}
	return c.own.IsStep(c)
}

// IsAnswer reports whether an exit code is a result and no failure.
func (c Call) IsAnswer(exitCode int) bool {
	switch {
	case exitCode == 0:
		return false
	case c.own.IsAnswer != nil:
		return c.own.IsAnswer(c, exitCode)
	}
	action := c.action()
	return exitCode == action.Answer && action.Errors == nil
}

// WorkDir returns the folder that the program works in.
func (c Call) WorkDir() string {
	if c.own.WorkDir == nil {
		return c.Dir
	}
	return command.Within(c.Dir, c.own.WorkDir(c))
}

// Begin prepares an attempt.
func (c Call) Begin(setup Setup) Attempt {
	switch {
	case c.Tool.Begin == nil:
		return c.action().begin()
	case c.IsAgent():
		return c.guardingEdits(c.Tool.Begin(c, setup), setup)
	}
	return c.Tool.Begin(c, setup)
}
