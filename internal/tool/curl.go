package tool

import (
	"retryx/internal/classify"
	"retryx/internal/policy"
)

var curl = Tool{
	Names: "curl",
	ValueFlags: "-A -b -c -C -d -D -e -E -F -H -K -m -o -P -Q -r -t -T -u -U -w -x -X -y -Y -z " +
		"--abstract-unix-socket --alt-svc --aws-sigv4 --cacert --capath --cert --config --connect-timeout " +
		"--connect-to --continue-at --cookie --cookie-jar --crlfile --data --data-ascii --data-binary --data-raw " +
		"--data-urlencode --dns-servers --doh-url --dump-header --etag-compare --etag-save --expect100-timeout " +
		"--form --form-string --header --hsts --interface --json --keepalive-time --key --limit-rate --mail-from " +
		"--mail-rcpt --max-filesize --max-time --netrc-file --noproxy --oauth2-bearer --output --output-dir " +
		"--pass --pinnedpubkey --preproxy --proxy --proxy1.0 --proxy-cacert --proxy-cert --proxy-header " +
		"--proxy-key --proxy-user --pubkey --quote --range --referer --request --request-target --resolve " +
		"--retry --retry-delay --retry-max-time --socks4 --socks4a --socks5 --socks5-hostname --stderr " +
		"--time-cond --tls-max --tlspassword --trace --trace-ascii --unix-socket --upload-file --url " +
		"--url-query --user --user-agent --variable --write-out",
	Secrets: SecretFlags{Flags: "-u --user -U --proxy-user -b", After: "sSfLkviI"},
	Profile: classify.Profile{Exits: classify.CurlExits, ErrorBodyExit: 22},
	Target:  curlTarget,
}

func curlTarget(c Call) policy.TargetName {
	args := c.Scan()
	// Over a socket, the URL's host is only a word in the request.
	if args.Has("--unix-socket --abstract-unix-socket") {
		return ""
	}
	return ofDownload(append(args.Values("--url"), args.Operands...))
}
