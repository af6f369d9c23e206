package tool

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/policy"
)

// wgetHTTPError is its exit code for a status from 400 up.
const wgetHTTPError = 8

const wgetValueFlags = "-a -A -B -D -e -i -I -l -n -o -O -P -Q -R -t -T -U -w -X --accept --accept-regex --append-output --base " +
	"--bind-address --body-data --body-file --ca-certificate --ca-directory --certificate --certificate-type --ciphers " +
	"--compression --config --connect-timeout --crl-file --cut-dirs --default-page --directory-prefix --dns-timeout --domains " +
	"--exclude-directories --exclude-domains --execute --follow-tags --ftp-password --ftp-user --header --hsts-file " +
	"--http-password --http-user --ignore-tags --include-directories --input-file --level --limit-rate --load-cookies " +
	"--local-encoding --max-redirect --method --output-document --output-file --password --pinnedpubkey --post-data " +
	"--post-file --prefer-family --private-key --private-key-type --progress --proxy-password --proxy-user --quota " +
	"--read-timeout --referer --regex-type --reject --reject-regex --rejected-log --remote-encoding --retry-on-http-error " +
	"--report-speed --restrict-file-names --warc-dedup --warc-header --warc-max-size --warc-tempdir " +
	"--save-cookies --secure-protocol --start-pos --timeout --tries --use-askpass --user --user-agent --wait --waitretry --warc-file"

// wgetSwitches are those that matter here, and those that are the start of a flag with a value.
const wgetSwitches = "--adjust-extension --background --backups --content-disposition --content-on-error --continue --debug " +
	"--force-directories --help --hsts --mirror --no-clobber --no-config --no-directories --no-verbose --page-requisites --proxy " +
	"--quiet --recursive --server-response --show-progress --spider --timestamping --trust-server-names --version"

var wget = Tool{
	Names:      "wget wget2",
	ValueFlags: wgetValueFlags,
	Secrets:    SecretFlags{Fields: "--post-data --body-data"},
	Profile:    classify.Profile{Exits: classify.WgetExits, ErrorBodyExit: wgetHTTPError},
	Target:     func(c Call) policy.TargetName { return ofDownload(c.Scan().Operands) },
	Effect:     func(c Call) Effect { return wgetEffect(c, parseWget(c)) },
	IsStep: func(c Call) bool {
		args := scanWget(c.Args)
		return (len(args.Operands) > 0 || args.Has("-i --input-file")) && !args.Has("-b --background -h --help -V --version")
	},
	Begin: beginWget,
}

func scanWget(words []string) command.Arguments {
	args := command.Scan(spelledOut(words, wgetSwitches+" "+wgetValueFlags), wgetValueFlags)
	// -n takes the letters of what it turns off.
	for _, letters := range args.Values("-n") {
		for _, letter := range letters {
			args.Options = append(args.Options, command.Option{Flag: "-n" + string(letter)})
		}
	}
	return args
}

// parseWget returns the command line with the commands of the config files, and of -e, as flags.
func parseWget(c Call) command.Arguments {
	args := scanWget(c.Args)
	var commands []string
	for _, path := range wgetrcs(c, args) {
		text, _ := c.file(path)
		commands = slices.AppendSeq(commands, strings.Lines(text))
	}
	var options []command.Option
	for _, line := range append(commands, args.Values("-e --execute")...) {
		if name, value, found := strings.Cut(line, "="); found && !strings.HasPrefix(line, "#") {
			options = append(options, command.Option{Flag: wgetFlagFor(name), Value: strings.TrimSpace(value)})
		}
	}
	args.Options = append(options, args.Options...)
	return args
}

func wgetrcs(c Call, args command.Arguments) []string {
	if args.Has("--config --no-config") {
		return args.Values("--config")
	}
	return []string{cmp.Or(c.getenv("SYSTEM_WGETRC"), "/etc/wgetrc"), userWgetrc(c)}
}

func userWgetrc(c Call) string {
	return cmp.Or(c.getenv("WGETRC"), filepath.Join(c.getenv("HOME"), ".wgetrc"))
}

// wgetFlagFor finds a command's flag. In its name, case, dashes and underscores do not count.
func wgetFlagFor(name string) string {
	bare := strings.NewReplacer("-", "", "_", "").Replace
	name = bare(strings.ToLower(strings.TrimSpace(name)))
	switch name {
	case "dirprefix":
		return "--directory-prefix"
	case "dirstruct":
		return "--force-directories"
	case "input":
		return "--input-file"
	case "logfile":
		return "--output-file"
	}
	for flag := range strings.SplitSeq(wgetSwitches+" "+wgetValueFlags, " ") {
		if len(flag) > len("-x") && bare(flag) == name {
			return flag
		}
	}
	return ""
}

func wgetEffect(c Call, args command.Arguments) Effect {
	r := request{method: "GET", urls: args.Operands, headers: args.Values("--header")}
	if args.Has("--post-data --post-file") {
		r.method = "POST"
	}
	r.method = cmp.Or(args.Value("--method"), r.method)
	r.graphQL = graphQLIn(cmp.Or(args.Value("--post-data --body-data"), c.content("@"+args.Value("--post-file --body-file"))))
	return r.effect()
}
