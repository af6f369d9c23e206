// Package acpx holds what retryx knows of acpx, the command-line client for
// coding agents: its arguments, its three output formats and its failures.
// The facts are those of acpx 0.19.1, except where an older one is named.
package acpx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"retryx/internal/command"
)

const (
	retriesFlag = "--prompt-retries"

	// valueFlags take the next word.
	valueFlags command.Words = "--agent --cwd --auth-policy --non-interactive-permissions --permission-policy --policy " +
		"--format --model --allowed-tools --max-turns --system-prompt --append-system-prompt " +
		"--prompt-retries --timeout --ttl --mcp-config -s --session -f --file --config-option"

	// agentVerbs may follow an agent's name; topVerbs may only stand in its place.
	agentVerbs command.Words = "prompt exec cancel set-mode set status sessions"
	topVerbs                 = agentVerbs + " compare flow config help"
)

// Line is what is known of an acpx command line.
type Line struct {
	Args []string
	Dir  string
	// InScript means that Args are a shell's unexpanded words, and Opaque that
	// they are those of a script around acpx.
	InScript, Opaque bool
}

// Invocation is an acpx command line, as acpx will understand it.
type Invocation struct {
	line Line
	// opaque means that acpx's real arguments are out of sight, in a script or
	// in a shell variable.
	opaque bool
	// agentWord stands where an agent's name may. It can be a whole prompt.
	agentWord string
	verb      string
	flags     command.Arguments
	config    config
}

// Parse reads a command line, and acpx's config files as seen from its folder.
func Parse(line Line) Invocation {
	i := Invocation{line: line, opaque: line.Opaque}
	if !line.Opaque {
		i.readArgs(line.Args)
	}
	i.config = loadConfig(line.Dir, i.flags.Value("--cwd"))
	return i
}

func (i *Invocation) readArgs(args []string) {
	rest, verbs := command.ScanLeading(args, valueFlags), topVerbs
	i.flags.Options = rest.Options
	if len(rest.Operands) > 0 && !rest.Ended && !verbs.Has(rest.Operand(0)) && !i.flags.Has("--agent") {
		i.agentWord, verbs = rest.Operand(0), agentVerbs
		rest = command.ScanLeading(rest.Operands[1:], valueFlags)
		i.flags.Options = append(i.flags.Options, rest.Options...)
	}
	switch i.verb = "prompt"; {
	case !rest.Ended && verbs.Has(rest.Operand(0)):
		// A subcommand's options may stand anywhere among its words.
		i.verb = rest.Operand(0)
		i.flags.Options = append(i.flags.Options, command.Scan(rest.Operands, valueFlags).Options...)
	case i.line.InScript && strings.HasPrefix(i.agentWord, "$"):
		i.opaque, i.verb = true, ""
	}
}

func (i Invocation) onlyInforms() bool { return i.flags.Has("-h --help -V --version --skill") }

// IsTurn reports whether the command sends a prompt and waits for the answer.
// A script around acpx is taken to.
func (i Invocation) IsTurn() bool {
	return (i.opaque || i.verb == "exec" || i.verb == "prompt") && !i.flags.Has("--no-wait") && !i.onlyInforms()
}

// inSession reports whether the prompt goes to a session's own process, which
// outlives the command.
func (i Invocation) inSession() bool { return i.verb == "prompt" && !i.onlyInforms() }

// Subcommand returns acpx's verb, "prompt" where that is implied, or "" if unknown.
func (i Invocation) Subcommand() string {
	if i.onlyInforms() {
		return ""
	}
	return i.verb
}

// WithPromptRetries returns the arguments with acpx told to resend a failed prompt
// up to n times, unless that is unwanted or unsafe, and how often it may then be sent.
func (i Invocation) WithPromptRetries(n int) (args []string, prompts int) {
	// Before 0.10, the flag turns an agent's name that acpx does not know, and
	// all after it, into a prompt for the default agent.
	misread := i.agentWord != "" && !i.config.knows(i.agentWord)
	if n <= 0 || i.flags.Has(retriesFlag) || !i.IsTurn() || !i.rewritable() || misread {
		// acpx itself reports a value that is not a count.
		own, _ := strconv.Atoi(i.flags.Value(retriesFlag))
		return i.line.Args, max(own, 0) + 1
	}
	return append([]string{retriesFlag, strconv.Itoa(n)}, i.line.Args...), n + 1
}

// LongestTurn returns how long acpx may wait on a number of prompts, or 0 if the
// command has no --timeout of its own. That starts again for each prompt, and acpx
// pauses for 1, 2, 4, 8 and then 10 seconds between them.
func (i Invocation) LongestTurn(prompts int) (seconds float64) {
	timeout, err := strconv.ParseFloat(i.flags.Value("--timeout"), 64)
	if err != nil || timeout <= 0 {
		return 0
	}
	const doublings, longestPause = 4, 10
	growing := min(prompts-1, doublings)
	pauses := (1<<growing - 1) + (prompts-1-growing)*longestPause
	return float64(prompts)*timeout + float64(pauses)
}

// CancelArgs returns the arguments that stop the turn, which in a session goes
// on after its client was killed. They are nil for other commands.
func (i Invocation) CancelArgs() []string {
	if !i.inSession() || !i.IsTurn() || !i.rewritable() {
		return nil
	}
	cancel := slices.Concat(i.repeat("--agent", "--agent"), i.repeat("--cwd", "--cwd"))
	if i.agentWord != "" {
		cancel = append(cancel, i.agentWord)
	}
	return slices.Concat(cancel, []string{"cancel"}, i.repeat("--session", "-s --session"))
}

func (i Invocation) repeat(flag string, spellings command.Words) []string {
	if !i.flags.Has(spellings) {
		return nil
	}
	return []string{flag, i.flags.Value(spellings)}
}

func (i Invocation) rewritable() bool { return !i.opaque && !i.line.InScript }

// Approval names what lets the agent's requests to edit or execute through
// without a question, or is empty.
func (i Invocation) Approval() string {
	switch {
	case i.flags.Has("--approve-all"), i.opaque && slices.Contains(i.line.Args, "--approve-all"):
		return "--approve-all"
	case i.flags.Has("--permission-policy --policy"):
		return "a permission policy"
	case !i.flags.Has("--approve-reads --deny-all") && i.config.DefaultPermissions == "approve-all":
		return "approve-all in acpx's config"
	}
	return ""
}

// Agent returns the name of the agent that the command talks to, or the command
// line that --agent gives in its place. Both are empty if it is unknown.
func (i Invocation) Agent() (name, commandLine string) {
	name = cmp.Or(i.agentWord, i.config.DefaultAgent, "codex")
	switch {
	case i.opaque || i.onlyInforms() || !agentVerbs.Has(i.verb):
		return "", ""
	case i.flags.Has("--agent"):
		return "", i.flags.Value("--agent")
	case !i.config.knows(name):
		return "", ""
	}
	return strings.ToLower(name), ""
}

// Cwd returns the value of --cwd.
func (i Invocation) Cwd() string { return i.flags.Value("--cwd") }

// Model returns the value of --model.
func (i Invocation) Model() string { return i.flags.Value("--model") }

// NamesJSON reports whether the arguments ask for the json format.
func (i Invocation) NamesJSON() bool { return format(i.flags.Value("--format")) == jsonFormat }

// InJSON returns the turn in the json format, unless it names a format or cannot be changed.
func (i Invocation) InJSON() Invocation {
	if i.flags.Has("--format") || !i.IsTurn() || !i.rewritable() {
		return i
	}
	i.line.Args = slices.Concat([]string{"--format", string(jsonFormat)}, i.line.Args)
	return Parse(i.line)
}
