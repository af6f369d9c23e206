package redact

import (
	"strconv"
	"strings"
	"unicode"

	"retryx/internal/command"
)

// shape is a way that secrets look. The pattern's last group is the secret.
type shape struct {
	pattern
	// accept, if set, tells a secret from something harmless that looks the same.
	accept func(match) bool
}

const (
	// urlEnd and wordEnd are the characters that end a URL, and a login outside one.
	urlEnd  = `\s"\x60<>`
	wordEnd = `\x00- "'\x60/<>`
	// Whoever knows the path after one of these can post to the hook.
	webhooks = `hooks\.slack\.com/(?:services|workflows|triggers)/|/api/webhooks/|/webhookb2/|outlook\.office\.com/webhook/|` +
		`api\.telegram\.org/bot|hooks\.zapier\.com/hooks/|/bot/v2/hook/|hc-ping\.com/|/with/key/`
	// tokenPrefixes open the credentials of well-known services; eyJ opens a JWT.
	tokenPrefixes = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- glcbt- gloas- " +
		"sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ gsk_ xai- hf_ r8_ pplx- xoxb- xoxp- xoxa- xoxr- xoxs- xapp- " +
		"AKIA ASIA AIza ya29. GOCSPX- npm_ pypi- rubygems_ dckr_pat_ dop_v1_ doo_v1_ hvs. hvb. SG. shpat_ " +
		"ATATT ATBB lin_api_ sntrys_ glsa_ tskey- AGE-SECRET-KEY- eyJ"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits   = "0123456789"
)

var addressShapes = []shape{
	// scheme://user:password@host
	{pattern{needs: "@", source: `([a-zA-Z]*)://([^/?#` + urlEnd + `]*)@`}, isCredential},
	// People paste passwords that hold "/", "?" or "#", and tools echo them back.
	{pattern{needs: "@", source: `://([^/?#@:\[` + urlEnd + `]*:[^/?#@` + urlEnd + `]*[/?#][^` + urlEnd + `]*)@`}, hasNoPort},
	// user:password@host without a scheme, as curl, proxies and database drivers take it
	{pattern{needs: "@", source: `([^:` + wordEnd + `]+):([^` + wordEnd + `]*)@`}, isLogin},
	{pattern{needs: ":", source: `://[^` + urlEnd + `]*?(?:` + webhooks + `)([^'` + urlEnd + `]*)`}, nil},
}

var tokenShapes = []shape{
	{pattern{needs: "_-." + capitals, source: `(\w[\w.-]{13,}[\w-])`}, hasTokenPrefix},
	// A slash may be part of a key, or part a key from the path around it.
	{pattern{needs: capitals, source: `([\w+/-]{32,})`}, isRandomKey},
	{pattern{needs: capitals, source: `([\w+-]{32,})`}, isRandomKey},
	// A PEM private key that is cut short runs to the end of the text.
	{pattern{needs: "K", source: `-----BEGIN [^-]*PRIVATE KEY[^-]*-----(?s:(.*?))(?:-----END |$)`}, nil},
}

func findShapes(s string, shapes []shape) []span {
	var found []span
	for i := range shapes {
		for _, m := range shapes[i].findAll(s) {
			if accept := shapes[i].accept; accept == nil || accept(m) {
				found = append(found, m.span(len(m.bounds)/2-1))
			}
		}
	}
	return found
}

// isCredential spares a lone user name, except over HTTP and the like, where it is as often a token.
func isCredential(m match) bool {
	const accountSchemes command.Words = "ssh sftp scp rsync git postgres postgresql mysql"
	return strings.Contains(m.group(2), ":") || !accountSchemes.Has(strings.ToLower(m.group(1)))
}

// hasNoPort tells user:pass/word@host from host:8443/@scope.
func hasNoPort(m match) bool {
	_, afterColon, _ := strings.Cut(m.group(1), ":")
	_, err := strconv.ParseUint(afterColon[:strings.IndexAny(afterColon, "/?#")], 10, 16)
	return err != nil
}

var host = pattern{source: `^(?:[a-zA-Z]|(?:[^.` + wordEnd + `]*\.){3})`}

// isLogin tells a host from the digest or version that follows an image or a package.
func isLogin(m match) bool {
	rest := m.text[m.span(0).end:]
	return m.group(1) != "mailto" && m.group(1) != "npm" && !strings.HasPrefix(rest, "sha256:") && host.regexp().MatchString(rest)
}

// hasTokenPrefix asks for a long unbroken part too, which npm_config_registry
// and a branch called sk-fix-login lack.
func hasTokenPrefix(m match) bool {
	const shortestBody, shortestMixedPart, shortestPart = 12, 10, 16
	for prefix := range strings.SplitSeq(tokenPrefixes, " ") {
		body, ok := strings.CutPrefix(m.group(1), prefix)
		if !ok || len(body) < shortestBody {
			continue
		}
		for part := range strings.FieldsFuncSeq(body, unicode.IsPunct) {
			if len(part) >= shortestPart || len(part) >= shortestMixedPart && switches(part) > 0 {
				return true
			}
		}
	}
	return false
}

// digestLead ends where a host key's fingerprint or a checksum of Go or npm has begun.
var digestLead = pattern{source: `(?:SHA256:|h1:|sha512-)[\w+/-]*$`}

// isRandomKey tells generated text from names and paths, which keep to one case
// for a word at a time, and from hashes, which keep to one throughout.
func isRandomKey(m match) bool {
	const longestDigest = 100
	word, start := m.group(1), m.span(1).start
	upper, lower := 0, 0
	for _, r := range word {
		if unicode.IsUpper(r) {
			upper++
		} else if unicode.IsLower(r) {
			lower++
		}
	}
	// Random base64 is 41% each case, and switches at 42% of its places.
	return min(upper, lower)*5 >= len(word) && switches(word)*100 >= len(word)*27 &&
		!digestLead.regexp().MatchString(m.text[max(0, start-longestDigest):start+len("sha512-")])
}

// switches counts the changes between digits and letters, and from lower to upper case.
func switches(word string) (count int) {
	var a rune
	for _, b := range word {
		if unicode.IsLower(a) && unicode.IsUpper(b) || unicode.IsLetter(a) && unicode.IsDigit(b) || unicode.IsDigit(a) && unicode.IsLetter(b) {
			count++
		}
		a = b
	}
	return count
}
