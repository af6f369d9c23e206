package tool

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"retryx/internal/command"
	"retryx/internal/policy"
)

// usualPorts lists scheme:port for the ports that go without saying.
const usualPorts command.Words = "http:80 https:443 ws:80 wss:443 ftp:21 ftps:990 ssh:22 scp:22 sftp:22 git:9418 rsync:873 " +
	"postgres:5432 postgresql:5432 mysql:3306 redis:6379 rediss:6379 mongodb:27017 amqp:5672 amqps:5671"

// ofURL returns the target of a word that is a URL and nothing more. It is more
// lenient than net/url, as the path or password may be an unexpanded variable.
func ofURL(word string) policy.TargetName {
	scheme, rest, found := strings.Cut(word, "://")
	scheme = strings.ToLower(scheme)
	if !found || !madeOf(scheme, "+.-:") || strings.ContainsAny(word, " \t\n") {
		return ""
	}
	// git+https and jdbc:postgresql speak the protocol that they end in.
	scheme = scheme[strings.LastIndexAny(scheme, "+:")+1:]
	if command.Words("file fileb unix sqlite").Has(scheme) {
		return ""
	}
	authority, path := rest, ""
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority, path = rest[:end], rest[end:]
	}
	host, port := cutHost(authority[strings.LastIndexByte(authority, '@')+1:])
	// In user:12/34@host, what looks like a host and port is half a login.
	if at := strings.IndexByte(path, '@'); at > 0 && path[at-1] != '/' && port != "" && !isQualified(host) {
		return ""
	}
	return targetAt(scheme, host, port)
}

// ofRemotePath returns the target of a URL or of [user@]host:path.
func ofRemotePath(word, port string) policy.TargetName {
	if strings.Contains(word, "://") {
		return ofURL(word)
	}
	login, _, _ := strings.Cut(word, "/")
	login = login[:strings.LastIndexByte(login, ':')+1]
	host, path := cutHost(login[strings.LastIndexByte(login, '@')+1:])
	switch {
	case len(host) < 2: // A local path, perhaps on a drive such as C:.
		return ""
	case strings.HasPrefix(path, ":"):
		return targetAt("rsync", host, port)
	}
	return targetAt("ssh", host, port)
}

// cutHost splits s around the colon that follows a host or a bracketed IPv6 address.
func cutHost(s string) (host, rest string) {
	if end := strings.IndexByte(s, ']'); end > 0 && s[0] == '[' {
		return s[:end+1], strings.TrimPrefix(s[end+1:], ":")
	}
	host, rest, _ = strings.Cut(s, ":")
	return host, rest
}

// targetAt builds a target, or returns "" if host or port is not one.
func targetAt(scheme, host, port string) policy.TargetName {
	const longestHost = 253
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil && ip.Is6() {
		host = "[" + ip.WithZone("").String() + "]"
	} else if !madeOf(host, ".-_") || len(host) > longestHost {
		return ""
	}
	if port == "" {
		return policy.TargetName(host)
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return ""
	}
	if port = strconv.FormatUint(number, 10); usualPorts.Has(scheme + ":" + port) {
		return policy.TargetName(host)
	}
	return policy.TargetName(host + ":" + port)
}

// isQualified reports whether host could hardly be just some word.
func isQualified(host string) bool {
	return host == "localhost" || strings.ContainsAny(host, ".[")
}

// madeOf reports whether s is lower-case letters and digits, with any of
// punctuation after the first.
func madeOf(s, punctuation string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyz0123456789"
	return s != "" && strings.Contains(alphanumeric, s[:1]) && strings.Trim(s, alphanumeric+punctuation) == ""
}

// ofDownload returns the target of a program that also takes an address without a scheme.
func ofDownload(addresses []string) policy.TargetName {
	if name := firstTarget(addresses, ofURL); name != "" {
		return name
	}
	return firstTarget(addresses, func(address string) policy.TargetName {
		name := ofURL("http://" + address)
		// A bare word or number is more likely the value of a flag that is not in our list.
		isNumber := strings.Count(address, ".") < 3 && strings.Trim(address, "0123456789.") == ""
		if isNumber || strings.Contains(address, "://") || !isQualified(string(name)) && !strings.ContainsAny(address, ":/") {
			return ""
		}
		return name
	})
}

// ofAnyURL takes the first URL among the arguments of a program whose flags are not known.
func ofAnyURL(args []string) policy.TargetName {
	// A URL after one of these is something sent, or a way to the server, and not the server.
	const content command.Words = "m b x proxy header referer referrer origin data json form field body message title notes " +
		"description comment text label annotation env"
	previous := ""
	for _, arg := range args {
		flag, value := previous, arg
		previous = ""
		if strings.HasPrefix(arg, "-") {
			var attached bool
			if flag, value, attached = strings.Cut(arg, "="); !attached {
				previous = arg
			}
		}
		if name := ofURL(value); name != "" && !slices.ContainsFunc(strings.Split(strings.ToLower(flag), "-"), content.Has) {
			return name
		}
	}
	return ""
}

// firstTarget returns the first target that read makes of words.
func firstTarget(words []string, read func(string) policy.TargetName) policy.TargetName {
	for _, word := range words {
		if name := read(word); name != "" {
			return name
		}
	}
	return ""
}

// ownName is the Target of a program that always talks to one service.
func ownName(c Call) policy.TargetName { return policy.TargetName(c.Name) }
