package tool

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"retryx/internal/command"
)

const curlValueFlags = "-A -b -c -C -d -D -e -E -F -H -K -m -o -P -Q -r -t -T -u -U -w -x -X -y -Y -z --abstract-unix-socket --alt-svc " +
	"--aws-sigv4 --cacert --capath --cert --cert-type --ciphers --config --connect-timeout --connect-to --continue-at " +
	"--cookie --cookie-jar --create-file-mode --crlfile --curves --data --data-ascii --data-binary --data-raw " +
	"--data-urlencode --delegation --dns-interface --dns-ipv4-addr --dns-ipv6-addr --dns-servers --doh-url --dump-header " +
	"--ech --egd-file --engine --etag-compare --etag-save --expect100-timeout --form --form-string --ftp-account " +
	"--ftp-alternative-to-user --ftp-method --ftp-port --ftp-ssl-ccc-mode --happy-eyeballs-timeout-ms --haproxy-clientip " +
	"--header --hostpubmd5 --hostpubsha256 --hsts --interface --ip-tos --ipfs-gateway --json --keepalive-cnt " +
	"--keepalive-time --key --key-type --knownhosts --krb --libcurl --limit-rate --local-port --login-options --mail-auth " +
	"--mail-from --mail-rcpt --max-filesize --max-redirs --max-time --netrc-file --noproxy --oauth2-bearer --output " +
	"--output-dir --parallel-max --parallel-max-host --pass --pinnedpubkey --preproxy --proto --proto-default --proto-redir " +
	"--proxy --proxy-cacert --proxy-capath --proxy-cert --proxy-cert-type --proxy-ciphers --proxy-crlfile --proxy-header " +
	"--proxy-key --proxy-key-type --proxy-pass --proxy-pinnedpubkey --proxy-service-name --proxy-tls13-ciphers " +
	"--proxy-tlsauthtype --proxy-tlspassword --proxy-tlsuser --proxy-user --proxy1.0 --pubkey --quote --random-file --range " +
	"--rate --referer --request --request-target --resolve --retry --retry-delay --retry-max-time --sasl-authzid " +
	"--service-name --sigalgs --socks4 --socks4a --socks5 --socks5-gssapi-service --socks5-hostname --speed-limit " +
	"--speed-time --ssl-sessions --stderr --telnet-option --tftp-blksize --time-cond --tls-max --tls13-ciphers " +
	"--tlsauthtype --tlspassword --tlsuser --trace --trace-ascii --trace-config --unix-socket --upload-file --upload-flags " +
	"--url --url-query --user --user-agent --variable --vlan-priority --write-out"

// curlSwitches are those that matter here, and those that are the start of a flag with a value.
const curlSwitches = "--append --crlf --disable --fail --fail-with-body --ftp-ssl-ccc --get --globoff --head --help --include " +
	"--keepalive --manual --netrc --next --no-buffer --no-clobber --parallel --remote-header-name --remote-name --remote-name-all " +
	"--show-headers --socks5-gssapi --ssl --version"

// curlCall is a curl command line together with its config files.
type curlCall struct {
	// operations are the parts between uses of --next.
	operations []command.Arguments
	// hidden means that a config file is out of sight.
	hidden bool
}

func parseCurl(c Call) curlCall {
	var parsed curlCall
	words := c.Args
	if !skipsCurlrc(words) {
		words = slices.Concat(curlConfig(curlrc(c)), words)
	}
	for _, words := range curlOperations(parsed.withConfigs(c, words, 0)) {
		parsed.operations = append(parsed.operations, scanCurl(words))
	}
	return parsed
}

func scanCurl(words []string) command.Arguments {
	words = spelledOut(words, curlSwitches+" "+curlValueFlags)
	for i, word := range words {
		if flag, found := strings.CutPrefix(word, "--expand-"); found {
			words[i] = "--" + flag
		}
	}
	return command.Scan(words, curlValueFlags)
}

// curlOperations cuts words after each --next.
func curlOperations(words []string) [][]string {
	var operations [][]string
	start := 0
	for _, option := range scanCurl(words).Options {
		if option.Flag == "--next" || words[option.At] == "-:" {
			operations, start = append(operations, words[start:option.At+1]), option.At+1
		}
	}
	return append(operations, words[start:])
}

// withConfigs puts the words of each file that -K names in front of that flag.
func (p *curlCall) withConfigs(c Call, words []string, depth int) []string {
	const deepest = 3
	for _, option := range slices.Backward(scanCurl(words).Options) {
		if option.Flag != "-K" && option.Flag != "--config" {
			continue
		}
		if text, ok := c.input(option.Value); ok && depth < deepest {
			words = slices.Concat(words[:option.At], p.withConfigs(c, curlConfig(text), depth+1), words[option.At:])
		} else {
			p.hidden = true
		}
	}
	return words
}

// skipsCurlrc looks for -q, which counts only as the first word.
func skipsCurlrc(args []string) bool { return len(args) > 0 && isOneOf("-q*|--disable", args[0]) }

// curlrc returns the first of the default config files that curl(1) lists.
func curlrc(c Call) string {
	for _, place := range [][2]string{
		{"CURL_HOME", ".curlrc"}, {"XDG_CONFIG_HOME", "curlrc"}, {"XDG_CONFIG_HOME", ".curlrc"}, {"HOME", ".curlrc"},
		{"USERPROFILE", ".curlrc"}, {"USERPROFILE", "_curlrc"}, {"APPDATA", ".curlrc"}, {"APPDATA", "_curlrc"}, {"HOME", ".config/curlrc"},
	} {
		if folder := c.getenv(place[0]); folder != "" {
			if text, ok := c.file(filepath.Join(folder, place[1])); ok {
				return text
			}
		}
	}
	return ""
}

// curlConfig turns a config file, which has one option on each line, into a command line's words.
func curlConfig(text string) []string {
	var words []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		end := strings.IndexAny(line+" ", " \t=:")
		flag, value := line[:end], strings.TrimLeft(line[end:], " \t=:")
		if !strings.HasPrefix(flag, "-") {
			flag = "--" + flag
		}
		if words = append(words, flag); value != "" {
			words = append(words, curlConfigValue(value))
		}
	}
	return words
}

func curlConfigValue(value string) string {
	if value[0] != '"' {
		return value[:strings.IndexAny(value+" ", " \t")]
	}
	quoted, _ := strconv.QuotedPrefix(value)
	if plain, err := strconv.Unquote(quoted); err == nil {
		return plain
	}
	return strings.Trim(value, `"`)
}

// has reports whether any operation uses one of flags.
func (p curlCall) has(flags command.Words) bool {
	return slices.ContainsFunc(p.operations, func(args command.Arguments) bool { return args.Has(flags) })
}

func curlURLs(args command.Arguments) []string { return append(args.Values("--url"), args.Operands...) }

// transfers returns how many URLs curl will ask for. With a {set} or [range], it is only known to be many.
func (p curlCall) transfers() (count int) {
	const many = 1 << 20
	for _, args := range p.operations {
		for _, url := range curlURLs(args) {
			if count++; !args.Has("-g --globoff") && isCurlGlob(url) {
				return many
			}
		}
	}
	return count
}

func isCurlGlob(url string) bool {
	_, set, _ := strings.Cut(url, "{")
	_, span, _ := strings.Cut(url, "[")
	span, _, _ = strings.Cut(span, "]")
	return strings.Contains(set, ",") || strings.Contains(span, "-")
}
