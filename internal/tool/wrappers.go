package tool

import (
	"slices"
	"strings"

	"retryx/internal/command"
)

// Wrapper describes how a program runs the rest of its command line.
type Wrapper struct {
	// Always means that no verb is needed. Otherwise one of Verbs must follow
	// the name, as "exec" follows "npm".
	Always bool
	Verbs  command.Words
	// BareAgents means that an agent's name needs no verb, as in `pnpm acpx`.
	BareAgents bool
	// ValueFlags take a value, which for DirFlags is the folder to run in.
	ValueFlags, DirFlags command.Words
	// QueryFlags make it run nothing, or something that is out of sight.
	QueryFlags command.Words
	// Operands stand between the flags and the command.
	Operands int
	// OwnPath means that it finds the command on a PATH of its own, so it needs a shim itself.
	OwnPath bool
}

var (
	env     = Tool{Names: "env", Wraps: Wrapper{Always: true, ValueFlags: "-u --unset", DirFlags: "-C --chdir", QueryFlags: "-S --split-string"}}
	nice    = Tool{Names: "nice", Wraps: Wrapper{Always: true, ValueFlags: "-n --adjustment"}}
	ionice  = Tool{Names: "ionice", Wraps: Wrapper{Always: true, ValueFlags: "-c --class -n --classdata"}}
	nohup   = Tool{Names: "nohup setsid exec", Wraps: Wrapper{Always: true}}
	builtin = Tool{Names: "command", Wraps: Wrapper{Always: true, QueryFlags: "-v -V"}}
	timed   = Tool{Names: "time", Wraps: Wrapper{Always: true, ValueFlags: "-f --format -o --output"}}
	stdbuf  = Tool{Names: "stdbuf", Wraps: Wrapper{Always: true, ValueFlags: "-i -o -e"}}
	timeout = Tool{Names: "timeout", Wraps: Wrapper{Always: true, ValueFlags: "-s --signal -k --kill-after", Operands: 1}}
	flock   = Tool{Names: "flock", Wraps: Wrapper{Always: true, ValueFlags: "-w --wait --timeout -E --conflict-exit-code", Operands: 1}}
	taskset = Tool{Names: "taskset", Wraps: Wrapper{Always: true, QueryFlags: "-p --pid", Operands: 1}}
	chrt    = Tool{Names: "chrt", Wraps: Wrapper{Always: true, ValueFlags: "-T -P -D", QueryFlags: "-p --pid", Operands: 1}}
	doas    = Tool{Names: "doas", Wraps: Wrapper{Always: true, ValueFlags: "-u -C", OwnPath: true}}
	sudo    = Tool{Names: "sudo", Wraps: Wrapper{
		Always: true, OwnPath: true, DirFlags: "-D --chdir", QueryFlags: "-l --list -e --edit -b --background",
		ValueFlags: "-u --user -g --group -h --host -p --prompt -C -R -T -U -r -t",
	}}
	npx = Tool{Names: "npx bunx pnpx", Wraps: Wrapper{Always: true, OwnPath: true, ValueFlags: packageRunnerFlags}}
)

const packageRunnerFlags = "-p --package --registry --cache --prefix"

// unwrapped returns the call that c's program runs, if it is a wrapper.
func (c Call) unwrapped() (inner Call, wraps bool) {
	w, args := c.own.Wraps, c.Args
	switch {
	case w.Always:
	case len(args) > 0 && w.Verbs.Has(args[0]):
		args = args[1:]
	case len(args) == 0 || !w.BareAgents || find(c.tools, command.Name(args[0])).Agent == nil:
		return c, false
	}
	own := command.ScanLeading(args, w.ValueFlags+" "+w.DirFlags)
	rest := own.Operands[min(w.Operands, len(own.Operands)):]
	first := slices.IndexFunc(rest, func(word string) bool { return !command.IsAssignment(word) })
	if first < 0 || strings.HasPrefix(rest[first], "-") || own.Has(w.QueryFlags) {
		return c, false
	}
	c.Env, c.Dir = slices.Concat(c.Env, rest[:first]), command.Within(c.Dir, own.Value(w.DirFlags))
	c.Wrappers = append(slices.Clip(c.Wrappers), c.Name)
	inner = c.entering(rest[first:])
	// npm exec and its kin take a separator after the program's name as their own.
	if w.OwnPath && len(inner.Args) > 0 && inner.Args[0] == "--" {
		inner.Args = inner.Args[1:]
	}
	return inner, true
}

// isElevated reports whether the program runs as another user.
func (c Call) isElevated() bool {
	return slices.Contains(c.Wrappers, "sudo") || slices.Contains(c.Wrappers, "doas")
}
