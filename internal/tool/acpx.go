package tool

import (
	"path"
	"strings"

	"github.com/mattn/go-shellwords"

	"retryx/internal/command"
	"retryx/internal/policy"
	"retryx/internal/tool/acpx"
)

var acpxTool = Tool{
	Names:      "acpx",
	Defaults:   agentDefaults,
	Codes:      acpx.Codes,
	Subcommand: func(c Call) string { return parseAcpx(c).Subcommand() },
	WorkDir:    func(c Call) string { return parseAcpx(c).Cwd() },
	Target:     acpxTarget,
	IsStep:     func(c Call) bool { return parseAcpx(c).IsTurn() },
	Begin:      beginAcpx,
	Agent: &Agent{
		model:        func(c Call) string { return parseAcpx(c).Model() },
		printsEvents: func(c Call) bool { return parseAcpx(c).NamesJSON() },
		edits:        editRules{flag: func(c Call) (string, bool) { return parseAcpx(c).Approval(), true }},
	},
}

func parseAcpx(c Call) acpx.Invocation {
	return acpx.Parse(acpx.Line{Args: c.Args, Dir: c.Dir, InScript: c.InScript, Opaque: c.Opaque()})
}

func beginAcpx(c Call, setup Setup) Attempt {
	if c.Redirected {
		return Attempt{}
	}
	invocation := parseAcpx(c)
	if setup.WholeFormat {
		invocation = invocation.InJSON()
	}
	if setup.Plain {
		setup.PromptRetries = 0
	}
	reader := invocation.NewReader(setup.Answer)
	attempt := Attempt{Stdout: reader, Read: func(end End) Reading { return readAcpx(reader, end) }}
	args, prompts := invocation.WithPromptRetries(setup.PromptRetries)
	if c.Rewritable() {
		attempt.Argv = c.WithArgs(args)
	}
	if cancel := invocation.CancelArgs(); cancel != nil {
		attempt.Cancel = c.WithArgs(cancel)
	}
	if invocation.IsTurn() {
		attempt.Prompts, attempt.LongestSeconds = prompts, invocation.LongestTurn(prompts)
	}
	return attempt
}

func readAcpx(reader *acpx.Reader, end End) Reading {
	if end.Stopped {
		hazard, allowed := reader.CutShort()
		return Reading{Hazard: hazard, Allowed: allowed}
	}
	outcome := reader.Outcome(end.Failure, end.Rules)
	reading := Reading{Finding: outcome.Finding, Hazard: outcome.Hazard, Allowed: outcome.Allowed}
	if outcome.Finding.Failed() {
		reading.FinalError = string(end.Stderr)
	}
	if outcome.FlagRejected {
		reading.Refused = "this acpx has no --prompt-retries; running it without"
	}
	return reading
}

// acpxTarget names an --agent command after its program, or after the script
// that an interpreter is given. Other arguments may be secrets, and are left out.
func acpxTarget(c Call) policy.TargetName {
	const (
		interpreters command.Words = "node bun deno tsx python python3 uv uvx pipx ruby sh bash run"
		theirFlags   command.Words = "-r --require --import --from --with --spec"
		theirCode    command.Words = "-c -e -p --eval --print"
		scripts      command.Words = ".js .mjs .cjs .ts .py .rb .sh"
	)
	name, line := parseAcpx(c).Agent()
	if line == "" {
		return policy.TargetName(name)
	}
	words, _ := shellwords.Parse(line)
	agent := Call{tools: c.tools}.entering(words)
	name = string(agent.Name)
	for args := agent.Args; interpreters.Has(name) && len(args) > 0 && !theirCode.Has(args[0]); args = args[1:] {
		if args = command.ScanLeading(args, theirFlags).Operands; len(args) == 0 {
			break
		}
		name = string(command.NameOf(args[0]))
	}
	if scripts.Has(path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if len(name) > 64 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" {
		return ""
	}
	return policy.TargetName(name)
}
