package testkit

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
)

// Leak is a secret, and a line of output in which a command gives it away.
type Leak struct {
	Secret, Line string
	// printed is the secret as the line has it.
	printed string
}

// NewLeak draws a secret, up to two layers of escaping, a place in the line and perhaps a cut.
func NewLeak(random *rand.Rand) Leak {
	leak := Leak{Secret: newSecret(random)}
	leak.printed = leak.Secret
	encoded := random.IntN(10) == 0
	if encoded {
		leak.printed = base64.StdEncoding.EncodeToString([]byte("a::"[random.IntN(3):] + leak.Secret))
	}
	escapes := escapes()
	for range random.IntN(3) {
		leak.printed = escapes[random.IntN(len(escapes))](leak.printed)
	}
	if random.IntN(3) == 0 {
		leak.printed = tidy(random, leak.printed)
	}
	before, after := "error: HTTP 503 "+strings.Repeat("word ", random.IntN(70)), strings.Repeat(" word", random.IntN(5))
	cut := random.IntN(len(leak.printed))
	if encoded {
		// Nearer an end, a cut would leave only three or four of the secret's bytes.
		cut = len(leak.printed) / 2
	}
	switch random.IntN(8) {
	case 0:
		leak.Line = before + leak.printed[:cut]
	case 1:
		leak.Line = before + leak.printed[:cut] + "..." + after
	case 2:
		leak.Line = leak.printed[cut:] + " " + before
	default:
		leak.Line = before + leak.printed + after
	}
	return leak
}

// newSecret joins parts that no escape, filler or message could hold by chance.
func newSecret(random *rand.Rand) string {
	const letters = "GHJKLMNPQRSTVWXYZghjkmpqwyz"
	joints := []string{"", "-", " ", "  ", "\t", "\n", "/", "+", "=", ":", "@", "&", "<", "%", "%2F", "'", `"`, `\`, `\n`, "$", "!", "_", "é", "\xe9", "ж", "😀"}
	var secret strings.Builder
	for part := range 2 + random.IntN(4) {
		if part > 0 {
			secret.WriteString(joints[random.IntN(len(joints))])
		}
		for range 6 + random.IntN(6) {
			secret.WriteByte(letters[random.IntN(len(letters))])
		}
	}
	return secret.String()
}

func escapes() []func(string) string {
	asJSON := func(s string) string {
		quoted, _ := json.Marshal(s)
		return string(quoted)
	}
	return []func(string) string{
		asJSON, strconv.Quote, strconv.QuoteToASCII, url.QueryEscape, url.PathEscape, html.EscapeString,
		// PHP's JSON, a shell's two quotings, and Python's bytes.
		func(s string) string { return strings.ReplaceAll(asJSON(s), "/", `\/`) },
		func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" },
		strings.NewReplacer(`\`, `\\`, " ", `\ `, "$", `\$`, "'", `\'`, `"`, `\"`, "&", `\&`, "!", `\!`).Replace,
		func(s string) string {
			quoted := []byte("b'")
			for _, c := range []byte(s) {
				if c < ' ' || c > '~' || c == '\\' || c == '\'' {
					quoted = fmt.Appendf(quoted, `\x%02x`, c)
				} else {
					quoted = append(quoted, c)
				}
			}
			return string(quoted) + "'"
		},
	}
}

// tidy squeezes spaces, replaces invalid bytes, or colours the second half.
func tidy(random *rand.Rand, s string) string {
	switch half := len(s) / 2; random.IntN(3) {
	case 0:
		return strings.Join(strings.Fields(s), " ")
	case 1:
		return strings.ToValidUTF8(s, "?")
	default:
		half += max(0, strings.IndexAny(s[half:], "GHJKLMNPQRSTVWXYZ"))
		return s[:half] + "\x1b[1;31m" + s[half:] + "\x1b[0m"
	}
}

// PartIn returns six letters in a row of the secret, or of its base64, that text holds, or "".
func (l Leak) PartIn(text string) string {
	const length = 6
	for _, spelling := range []string{l.Secret, l.printed} {
		for word := range strings.FieldsFuncSeq(spelling, func(r rune) bool { return (r < 'G' || r > 'Z') && (r < 'g' || r > 'z') }) {
			for ; len(word) >= length; word = word[1:] {
				if strings.Contains(text, word[:length]) {
					return word[:length]
				}
			}
		}
	}
	return ""
}
