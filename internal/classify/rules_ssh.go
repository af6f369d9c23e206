package classify

// sshRules cover ssh, scp, sftp and rsync. Their refusals are roots, because the
// program on top goes on to report a closed connection.
var sshRules = []rule{
	{Auth, "SSH.HOST_KEY", root, phrases{
		"host key verification failed", "remote host identification changed", "host key not cached",
		"knownhosts key mismatch|unknown", "not found in known_hosts", "unknown ~ host key",
	}, examples{"Host key verification failed.\nconnection reset"}, nearMisses{"added the host key"}},
	{Auth, "SSH.AUTH", root, phrases{
		"permission denied publickey|password|keyboard-interactive|gssapi-keyex|gssapi-with-mic",
		"permission denied please try again", "too many authentication failures",
		"no supported|more authentication methods", "no supported methods remain",
		"all configured authentication methods failed", "public key authentication failed", "account expired",
		"account currently not available", "allows sftp connections only",
	}, examples{"a@b: Permission denied (publickey).\nConnection closed"}, nearMisses{"a.txt: Permission denied"}},
	{InvalidRequest, "SSH.NEGOTIATION", root, phrases{
		"cannot negotiate with", "no matching cipher|mac", "no matching ~ key type|exchange", "no common algorithm",
		"subsystem request failed", "received message too long", "protocol major versions differ",
		"banner line contains invalid characters", "administratively prohibited",
	}, examples{"Unable to negotiate with a: no matching cipher\nConnection closed"}, nearMisses{"no matching version"}},
	{Local, "SSH.CONFIG", root, phrases{
		"bad configuration option", "bad owner or permissions on", "cannot open user config file",
		"hostname contains invalid characters", "Bad port '", "cannot run ssh", "no user exists for uid",
	}, examples{"Bad owner or permissions on .ssh/config\nlost connection"}, nearMisses{"Reading configuration data"}},
	{Network, "SSH.DISCONNECTED", cause, phrases{
		"kex_exchange_identification|ssh_exchange_identification|packet_write_wait|ssh_dispatch_run_fatal|mux_client_request_session",
		"during banner exchange", "send disconnect", "timeout server * not responding", "corrupted mac on input",
		"bad packet length", "message authentication code incorrect", "error reading ssh protocol banner",
		"exceeded max startups", "not allowed at time", "system booting up",
	}, examples{
		"kex_exchange_identification: closed", "System is booting up. Users are not permitted to log in",
	}, nearMisses{"kex: algorithm: curve25519"}},
	{Network, "SSH.DISCONNECTED", symptom, phrases{
		"received disconnect from", "disconnected from * port #", "shell|exec request failed on channel",
	}, examples{
		"Disconnected from 10.0.0.1 port 22",
	}, nearMisses{"Too many authentication failures\nDisconnected from a port 22"}},
	{Auth, "RSYNC.AUTH", root, phrases{
		"auth failed on module", "@ERROR: access denied to", "module read only",
	}, examples{"@ERROR: auth failed on module a"}, nearMisses{"auth failed"}},
	{NotFound, "RSYNC.NOT_FOUND", root, phrases{
		"@ERROR: Unknown module", "rsync ~ not found",
	}, examples{"bash: rsync: command not found\nconnection closed"}, nearMisses{"bash: jq: command not found"}},
	{RateLimit, "RSYNC.BUSY", root, phrases{
		"max connections # reached",
	}, examples{"@ERROR: max connections (5) reached"}, nearMisses{"max connections = 5"}},
	{InvalidRequest, "RSYNC.PROTOCOL", root, phrases{
		"is your shell clean?",
	}, examples{"protocol version mismatch -- is your shell clean?"}, nearMisses{"make clean"}},
	// rsync exits 20 for a signal at either end. It reports the far end's from io.c, and its own from rsync.c.
	{Network, "NET.CLOSED", root, phrases{
		"rsync error received * code 20 * connection unexpectedly closed", "rsync error received * code 20 at io.c",
	}, examples{
		"rsync error: received SIGINT, SIGTERM, or SIGHUP (code 20) at io.c(586) [sender=3.5.0]",
		"rsync error: received SIGTERM (code 20) at rsync.c(1) [sender=3]\nrsync: connection unexpectedly closed",
	}, nearMisses{"rsync error: received SIGINT (code 20) at rsync.c(1) [sender=3]"}},
	{Local, "LOCAL.FILE", cause, phrases{
		"rsync * failed no such file or directory", "rsync * failed permission denied",
	}, examples{`rsync: link_stat "a" failed: No such file or directory (2)`}, nearMisses{"rsync: sent 3 files"}},
}
