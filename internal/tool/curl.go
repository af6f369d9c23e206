package tool

import (
	"cmp"
	"slices"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/policy"
)

// curlHTTPError is the exit code that -f gives for a status from 400 up.
const curlHTTPError = 22

// curlDialogues are the URLs whose exchange is up to stdin.
const curlDialogues = "telnet:*|ws:*|wss:*"

var curl = Tool{
	Names:      "curl",
	ValueFlags: curlValueFlags,
	Secrets: SecretFlags{
		Flags: "-u --user -U --proxy-user -b -E --cert --proxy-cert", After: "sSfLkviIG",
		Fields: "--url-query --variable -F --form --form-string -d --data --data-ascii --data-binary --data-raw --data-urlencode",
	},
	Profile: classify.Profile{Exits: classify.CurlExits, ErrorBodyExit: curlHTTPError},
	Target:  curlTarget,
	Effect:  func(c Call) Effect { return parseCurl(c).effect(c) },
	IsStep:  curlIsStep,
	Begin:   beginCurl,
}

func curlTarget(c Call) policy.TargetName {
	args := c.Scan()
	// Over a socket, the URL's host is only a word in the request.
	if args.Has("--unix-socket --abstract-unix-socket") {
		return ""
	}
	return ofDownload(curlURLs(args))
}

// curlIsStep leaves out streams and dialogues, and calls that talk to no server.
func curlIsStep(c Call) bool {
	args := scanCurl(c.Args)
	isEvents := func(header string) bool { return strings.Contains(header, "text/event-stream") }
	if args.Has("-N --no-buffer -h --help -M --manual -V --version") || slices.Contains(args.Values("-T --upload-file"), ".") ||
		slices.ContainsFunc(args.Values("-H --header"), isEvents) {
		return false
	}
	return args.Has("-K --config") ||
		slices.ContainsFunc(curlURLs(args), func(url string) bool { return !isOneOf("file:*|"+curlDialogues, strings.ToLower(url)) })
}

func (p curlCall) effect(c Call) Effect {
	effect := Effect{Repeat: Harmless}
	if p.hidden {
		effect = Effect{}
	}
	for _, args := range p.operations {
		effect = strongest(effect, curlEffect(c, args))
	}
	return effect
}

func curlEffect(c Call, args command.Arguments) Effect {
	uses := func(schemes string) bool {
		return slices.ContainsFunc(curlURLs(args), func(url string) bool { return isOneOf(schemes, strings.ToLower(url)) })
	}
	switch uploads := args.Has("-T --upload-file"); {
	case uses("smtp:*|smtps:*|imap:*|imaps:*") && (uploads || args.Has("-F --form")):
		return Effect{Repeat: OnceOnly, What: "the mail"}
	case uploads && isOn(args, "-a --append"):
		return Effect{Repeat: OnceOnly, What: "the appending upload"}
	case args.Has("-Q --quote") || uses(curlDialogues):
		return Effect{}
	}
	return curlRequest(c, args).effect()
}

func curlRequest(c Call, args command.Arguments) request {
	const data = "-d --data --data-ascii --data-binary --data-raw --data-urlencode --json"
	r := request{method: "GET", urls: curlURLs(args)}
	if args.Has("-F --form --form-string") || args.Has(data) && !isOn(args, "-G --get") {
		r.method = "POST"
	}
	r.method = cmp.Or(args.Value("-X --request"), r.method)
	for _, header := range args.Values("-H --header") {
		r.headers = slices.AppendSeq(r.headers, strings.Lines(c.content(header)))
	}
	if bodies := args.Values(data); len(bodies) == 1 {
		r.graphQL = graphQLIn(c.content(bodies[0]))
	}
	return r
}
