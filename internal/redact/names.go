package redact

import (
	"slices"
	"strings"
	"unicode"

	"retryx/internal/command"
)

// secretStems mark a name wherever they stand, as in PGPASSWORD.
var secretStems = []string{
	"password", "passwd", "passphrase", "secret", "token", "apikey", "accesskey", "privatekey", "accountkey",
	"credential", "authorization", "cookie", "webhook", "signature", "sshpass", "sessionid", "connectionstring",
}

const (
	// secretWords are too short to be told apart inside another word.
	secretWords command.Words = "pass pw pwd pat auth sig jwt dsn creds otp psk bearer storepass keypass passin passout"
	// A name that ends in one of these says something about a secret without holding it.
	aboutEndings command.Words = "file files path dir sock socket url uri endpoint host server port id name type user " +
		"username helper stdin ttl expiry expires timeout length limit count mode method provider env enabled " +
		"required command cmd store jar policy scope scopes version algorithm error exception failed tokens"
	// A name that begins with one of these is a switch or a size.
	switchOpenings command.Words = "no ask with use skip max tokenizer tokenizers"
	// These keys are no credentials.
	harmlessKeys command.Words = "cache public pub primary foreign sort partition idempotency host object retryx"
	// In a query or a form these names hold a secret too.
	parameterNames command.Words = "key code ticket session hmac"
	// These values turn something on or off.
	settings command.Words = "0 1 true false yes no on off none null nil undefined"

	longestName = 100
)

// nameWord is a word of a name in snake_case, kebab-case or camelCase.
var nameWord = pattern{source: `[A-Z]+[a-z]*|[a-z]+`}

// isSecretName reports whether a variable, flag, header or field of this name
// holds a secret.
func isSecretName(name string) bool {
	if len(name) < 2 || len(name) > longestName {
		return false
	}
	words := wordsOf(name)
	if len(words) == 0 || switchOpenings.Has(words[0]) {
		return false
	}
	last, whole := words[len(words)-1], strings.Join(words, "")
	switch {
	case containsOneOf(whole, "secretid", "sessionid", "webhookurl"):
		return true
	case aboutEndings.Has(last):
		return false
	case len(words) > 1 && (last == "key" || last == "keys"):
		return !harmlessKeys.Has(words[len(words)-2])
	}
	return containsOneOf(whole, secretStems...) || slices.ContainsFunc(words, secretWords.Has)
}

func isSecretParameter(name string) bool {
	return parameterNames.Has(strings.ToLower(name)) || isSecretName(name)
}

func wordsOf(name string) []string {
	words := nameWord.regexp().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func containsOneOf(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// holdsSecret reports whether NAME=value gives a secret away.
func holdsSecret(name, value string) bool {
	if strings.EqualFold(name, "key") {
		return looksGenerated(value) && len(value) >= 16
	}
	return isSecretName(name) && !isSetting(value) && !isPath(name, value)
}

func isSetting(value string) bool { return value == "" || settings.Has(strings.ToLower(value)) }

// isPath tells the place of a secret from the secret. Base64 may begin with a
// slash too, but holds no dot.
func isPath(name, value string) bool {
	rooted := strings.HasPrefix(strings.TrimLeft(value, "~."), "/")
	return rooted && (name == "PWD" || strings.Count(value, "/") > 1 && strings.Contains(value, "."))
}

// looksGenerated tells a credential from a word of a sentence or a status code.
func looksGenerated(value string) bool {
	const shortest = 6
	return len(value) >= shortest && strings.ContainsAny(value, digits) && strings.ContainsFunc(value, unicode.IsLetter)
}
