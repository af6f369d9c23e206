package redact

import "strings"

const (
	spaces = " \t\r\n"
	quotes = "\"'`"

	// A pair's pattern ends where its value begins. Its groups are the quote
	// that opened before the name, if any, which also ends the value; and the name.
	pairName = `(["'\x60]?)([\w.-]+)`
	nameEnd  = `[ \t"'\x60\\\]]`
	// In `TOKEN= make` the value is empty.
	equals = `(?:=>?|` + nameEnd + `+=>?[ \t]*)`
	colon  = nameEnd + `*:[ \t]*`
)

var pairRules = []rule{{
	match: pattern{keywords: []string{"?", "&"}, source: `[?&]` + pairName + equals},
	secret: func(m match) span {
		if !isSecretParameter(m.group(2)) {
			return span{}
		}
		return upTo(m.text, m.span(0).end, spaces+quotes+"&")
	},
	masks:  []string{"/a?page=2&access_token=«abc»&x=1", "/v1?key=«abc» failed"},
	spares: []string{"/a?page=2", `Get "/a?token=": refused`},
}, {
	// A connection string's values may hold spaces.
	match:  pattern{keywords: []string{";"}, source: `;` + pairName + equals},
	secret: func(m match) span { return secretValue(m, ";\r\n"+quotes) },
	masks:  []string{"Server=db;Uid=me;Pwd=«two words»;Encrypt=yes"},
	spares: []string{"Server=db;Encrypt=yes"},
}, {
	match:  pattern{keywords: []string{"="}, source: `[?&;]?` + pairName + equals},
	unless: pattern{source: `^[?&;][\w.-]`},
	secret: func(m match) span { return secretValue(m, spaces) },
	masks:  []string{"PGPASSWORD=«hunter» DB_PASS='«a b»' make", `password = "«hunter»"`, "-e 'TOKEN=«abc»'"},
	spares: []string{"PWD=/srv/app TOKEN= make key=value USE_TOKEN=true"},
}, {
	// The values of these headers run over several words.
	match:  pattern{keywords: []string{"authorization", "cookie"}, source: `(?:^|(["'\x60])|[^\w.-])(?i:(?:proxy-)?authorization|(?:set-)?cookie)` + colon},
	secret: func(m match) span { return valueAt(m.text, m.span(0).end, "\r\n"+m.group(1)) },
	masks:  []string{"> Authorization: «Basic dTpw»\r\n> Accept: */*", "-H 'Cookie: «a=b; c=d»' example.com"},
	spares: []string{"authorization failed: try again"},
}, {
	match: pattern{keywords: []string{":"}, source: `/?` + pairName + colon},
	// A path that ends in such a word is followed by a cause, and PASS by a test's name.
	unless: pattern{source: `^/[\w.-]|^/?["'\x60]?PASS[^\w.-]`},
	secret: func(m match) span { return valueIf(m.text, m.span(0).end, spaces+",}"+m.group(1), m.isField) },
	masks:  []string{`{"token":"«a\"b»"}`, `"{\"password\":\"«x»\"}"`, "db:\n  password: «hunter»", "bad token: «abc123» for me"},
	spares: []string{"invalid token: expired", `{"auth": {"ok": true}}`, "auth:8080", "token_test.go:41: boom", "--- PASS: TestHTTP2"},
}, {
	match: pattern{keywords: []string{"bearer", "basic"}, source: `(?:\b(?:(?i:bearer)|Basic)(?:["'\x60][,\s][ \t]*|[ \t]+))+([\w+/.~=-]+)`},
	secret: func(m match) span {
		return m.last().onlyIf(looksGenerated(m.group(1)) || switches(m.group(1)) > 1)
	},
	masks:  []string{"sent Bearer «abc123.def» to it"},
	spares: []string{"Basic authentication is not supported; use a Bearer token"},
}, {
	// What is piped to a login is its secret, unless a shell has yet to expand it.
	match: pattern{keywords: []string{"-stdin", "--with-token"}, source: `\b(?:echo|printf)(?: +(?:-n|["']?%s(?:\\n)?["']?))* +["']?` +
		`([^\s"'$\x60|][^"'$\x60|\n]*?)["']? *\|[^|;&\n]*--(?:\w+-stdin|with-token)\b`},
	masks:  []string{"echo «hunter» | app login -u me --password-stdin", `printf '%s' "«a b»"|app auth login --with-token`},
	spares: []string{`echo "$PW" | app login --password-stdin`, "echo hello | cat; app login --password-stdin <file"},
}}

func secretValue(m match, stops string) span {
	return valueIf(m.text, m.span(0).end, stops+m.group(1), func(value span) bool { return holdsSecret(m.group(2), value.of(m.text)) })
}

// notAField is a name and value that are a clause of a message, host:port or file:line.
var notAField = pattern{source: `:$|^[\w-]*\.[\w.-]*: *\d.*$|^[\w-]+:\d{1,5}$`}

// isField tells `token: abc123` from "cannot fetch token: connection refused".
func (m match) isField(at span) bool {
	s, name, value, quoted := m.text, m.group(2), at.of(m.text), at.start > m.span(0).end
	switch {
	case !holdsSecret(name, value), strings.Contains(value, "://"), !quoted && strings.ContainsAny(value[:1], "{[:"):
		return false
	case quoted, m.group(1) != "":
		return true
	case notAField.in(s[m.span(2).start:at.end]):
		return false
	}
	lead := strings.TrimRight(s[:m.span(2).start], " \t<>-")
	opensLine := lead == "" || strings.HasSuffix(lead, "\n")
	endsLine := at.end == len(s) || s[at.end] == '\r' || s[at.end] == '\n'
	return looksGenerated(value) || endsLine && (opensLine || len(wordsOf(name)) > 1 || strings.EqualFold(name, "password"))
}

// valueIf is valueAt if the start of the value is judged secret. Reading no more
// than that keeps the time linear in a text that is made of harmless values.
func valueIf(s string, at int, stops string, isSecret func(span) bool) span {
	const longestStart = 256
	if !isSecret(valueAt(s[:min(len(s), at+longestStart)], at, stops)) {
		return span{}
	}
	return valueAt(s, at, stops)
}

// valueAt reads the value that begins at at: what stands between quotes, or else
// everything up to one of stops.
func valueAt(s string, at int, stops string) span {
	switch {
	case strings.HasPrefix(s[at:], `\"`):
		value, _, _ := strings.Cut(s[at+2:], `\"`)
		value, _, _ = strings.Cut(value, "\n")
		return span{at + 2, at + 2 + len(value)}
	case at < len(s) && strings.Contains(quotes, s[at:at+1]):
		return upTo(s, at+1, s[at:at+1]+"\n")
	}
	return upTo(s, at, stops)
}

// upTo reads from start to the first of stops that is not escaped by a backslash.
func upTo(s string, start int, stops string) span {
	end := start
	for ; end < len(s) && strings.IndexByte(stops, s[end]) < 0; end++ {
		if s[end] == '\\' && end+1 < len(s) && s[end+1] != '\n' {
			end++
		}
	}
	return span{start, end}
}
