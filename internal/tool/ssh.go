package tool

import (
	"cmp"
	"slices"
	"strings"

	"retryx/internal/command"
	"retryx/internal/policy"
)

const (
	sshValueFlags = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"
	scpValueFlags = "-c -D -F -i -J -l -o -P -S -X"
)

var (
	ssh     = Tool{Names: "ssh", ValueFlags: sshValueFlags, Target: func(c Call) policy.TargetName { return ofLogin(c, "-p") }}
	sftp    = Tool{Names: "sftp", ValueFlags: scpValueFlags + " -B -b -R -s", Target: func(c Call) policy.TargetName { return ofLogin(c, "-P") }}
	scp     = Tool{Names: "scp", ValueFlags: scpValueFlags, Target: scpTarget, Effect: harmless}
	sshpass = Tool{Names: "sshpass", Secrets: SecretFlags{Flags: "-p", Once: true}}
)

// ofLogin returns the destination of ssh or sftp.
func ofLogin(c Call, portFlag command.Words) policy.TargetName {
	args := command.ScanLeading(c.Args, c.own.ValueFlags)
	destination := args.Operand(0)
	// Options may follow the destination too, up to the remote command.
	if destination != "" && !args.Ended {
		args.Options = slices.Concat(args.Options, command.ScanLeading(args.Operands[1:], c.own.ValueFlags).Options)
	}
	port := sshPort(args, portFlag)
	if name := targetAt("ssh", destination[strings.LastIndexByte(destination, '@')+1:], port); name != "" &&
		!strings.Contains(destination, "://") {
		return name
	}
	return ofRemotePath(destination, port)
}

func scpTarget(c Call) policy.TargetName {
	args := c.Scan()
	return ofCopy(args.Operands, sshPort(args, "-P"))
}

// ofCopy returns the remote side of a copy.
func ofCopy(operands []string, port string) policy.TargetName {
	return firstTarget(operands, func(operand string) policy.TargetName { return ofRemotePath(operand, port) })
}

// sshPort follows ssh_config(5), in which the first value given wins.
func sshPort(args command.Arguments, portFlag command.Words) (port string) {
	for _, option := range args.Options {
		setting := strings.Fields(strings.Replace(option.Value, "=", " ", 1))
		switch {
		case portFlag.Has(option.Flag):
			port = cmp.Or(port, option.Value)
		case option.Flag == "-o" && len(setting) == 2 && strings.EqualFold(setting[0], "port"):
			port = cmp.Or(port, setting[1])
		}
	}
	return port
}
