package redact

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// urlEnd and wordEnd are the characters that end a URL, and a login outside one.
	urlEnd  = `\s"\x60<>`
	wordEnd = `\x00- "'\x60/<>`
)

var addressRules = []rule{{
	match: pattern{keywords: []string{"@"}, source: `[a-zA-Z]*://([^/?#` + urlEnd + `]*)@`},
	// Over HTTP and the like, a lone user name is as often a token.
	unless: pattern{source: `^(?i:ssh|sftp|scp|rsync|git|postgres|postgresql|mysql)://[^:]*$`},
	masks:  []string{"https://«me:p@ss»@example.com", "https://«sometoken»@example.com", "ssh://«git:pw»@example.com"},
	spares: []string{"ssh://git@example.com:2222/r"},
}, {
	// People paste passwords that hold "/", "?" or "#", and tools echo them back.
	match:  pattern{keywords: []string{"@"}, source: `://([^/?#@:\[` + urlEnd + `]*:[^/?#@` + urlEnd + `]*[/?#][^` + urlEnd + `]*)@`},
	unless: pattern{source: `^://[^:]*:(?:[0-5]?\d{1,4}|6[0-4]\d{3})[/?#]`},
	masks:  []string{"https://«me:pa/ss#1»@example.com/r", "http://«bob:83726/xQ»@127.0.0.1/"},
	spares: []string{"https://example.com:8443/@scope/pkg"},
}, {
	// A login without a scheme is followed by a host, and a package or an image by a version or a digest.
	match:  pattern{keywords: []string{"@"}, source: `[^:` + wordEnd + `]+:([^` + wordEnd + `]*)@(?:sha256:|[a-zA-Z]|(?:[^.` + wordEnd + `]*\.){3})`},
	unless: pattern{source: `^(?:mailto|npm):|@sha256:$`},
	masks:  []string{"dial app:«hunter2»@tcp(db:3306)/app", "me:«pw»@127.0.0.1"},
	spares: []string{"mailto:me@example.com", "jsr:left-pad@1.3.0", "app:1.2@sha256:9f86d081"},
}, {
	// Whoever knows the rest of a webhook's path can post to it.
	match: pattern{keywords: []string{"://"}, source: `://[^` + urlEnd + `]*?(?:hooks\.slack\.com/(?:services|workflows|triggers)/|` +
		`/api/webhooks/|/webhookb2/|outlook\.office\.com/webhook/|api\.telegram\.org/bot|hooks\.zapier\.com/hooks/|` +
		`/bot/v2/hook/|hc-ping\.com/|/with/key/)([^'` + urlEnd + `]*)`},
	masks:  []string{"'https://chat.example.com/api/webhooks/«1/abc»' 500"},
	spares: []string{"https://example.com/docs/webhooks/setup"},
}}

var tokenRules = []rule{{
	// The credentials of well-known services; eyJ opens a JWT.
	match: pattern{keywords: []string{"_", "-", ".", "akia", "asia", "aiza", "atatt", "atbb", "eyj"},
		source: `\b((?:gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|cbt|oas)-|` +
			`sk-|[sr]k_(?:live|test)_|whsec_|gsk_|xai-|hf_|r8_|pplx-|xox[bpars]-|xapp-|A[KS]IA|AIza|ya29\.|GOCSPX-|npm_|pypi-|rubygems_|` +
			`dckr_pat_|do[po]_v1_|hv[sb]\.|SG\.|shpat_|ATATT|ATBB|lin_api_|sntrys_|glsa_|tskey-|AGE-SECRET-KEY-|eyJ)([\w.-]{11,}[\w-]))`},
	secret: func(m match) span {
		return m.span(1).onlyIf(slices.ContainsFunc(strings.FieldsFunc(m.group(2), unicode.IsPunct), isTooLongForAWord))
	},
	masks:  []string{"remote: «hf_0000example0000».", "got «eyJhbGciOiJIUzI1NiJ9.e30.c2ln»"},
	spares: []string{"npm_config_registry", "main -> sk-fix-the-login-page"},
}, {
	match:  pattern{source: `[\w+/-]{32,}`},
	secret: randomKey,
	masks:  []string{"with «a1B2c3D4e5F6g7H8/i9J0k1L2m3N4o5P6»"},
	spares: []string{"9fceb02d0ae598e95dc970b74767f19372d61af8", "SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s"},
}, {
	// A slash may also part a key from the path around it.
	match:  pattern{source: `[\w+-]{32,}`},
	secret: randomKey,
	masks:  []string{"/a/long/path/of/plain/words/in/lower/case/and/then/«a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6»/status"},
	spares: []string{"feature/JIRA-1234-AddOAuth2TokenRefreshToTheClient"},
}, {
	// A key that is cut short runs to the end of the text.
	match:  pattern{keywords: []string{"private"}, source: `-----BEGIN [^-]*PRIVATE KEY[^-]*-----(?s:(.*?))(?:-----END |$)`},
	masks:  []string{"-----BEGIN A PRIVATE KEY-----«\nabc\n»-----END A PRIVATE KEY-----", "-----BEGIN A PRIVATE KEY-----«\nab»"},
	spares: []string{"-----BEGIN PUBLIC KEY-----\nabc\n"},
}}

func isTooLongForAWord(part string) bool {
	return len(part) >= 16 || len(part) >= 10 && switches(part) > 0
}

// digestLead ends where a host key's fingerprint or a checksum of Go or npm has begun.
var digestLead = pattern{source: `(?:SHA256:|h1:|sha512-)[\w+/-]*$`}

// randomKey tells generated text from names and paths, which keep to one case
// for a word at a time, and from hashes, which keep to one throughout.
func randomKey(m match) span {
	const longestDigest = 100
	word, at := m.group(0), m.span(0)
	upper, lower := len(only(word, unicode.IsUpper)), len(only(word, unicode.IsLower))
	// Random base64 is 41% each case, and switches at 42% of its places.
	return at.onlyIf(min(upper, lower)*5 >= len(word) && switches(word)*100 >= len(word)*27 &&
		!digestLead.in(m.text[max(0, at.start-longestDigest):at.start+len("sha512-")]))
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
