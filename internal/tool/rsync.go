package tool

import (
	"strings"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/policy"
)

var rsync = Tool{
	Names: "rsync",
	ValueFlags: "-B -e -f -M -T -@ --address --backup-dir --chmod --chown --compare-dest --copy-as --copy-dest " +
		"--exclude --exclude-from --files-from --filter --groupmap --include --include-from --link-dest --log-file " +
		"--log-file-format --out-format --partial-dir --password-file --port --remote-option --rsh --rsync-path " +
		"--sockopts --stop-at --suffix --temp-dir --usermap",
	Profile: classify.Profile{Exits: classify.RsyncExits},
	Effect:  harmless,
	Target:  rsyncTarget,
}

func rsyncTarget(c Call) policy.TargetName {
	args := c.Scan()
	port := args.Value("--port")
	// The port for ssh is inside the remote shell's command.
	if shell := strings.Fields(args.Value("-e --rsh")); len(shell) > 0 {
		port = sshPort(command.Scan(shell[1:], sshValueFlags), "-p")
	}
	return ofCopy(args.Operands, port)
}
