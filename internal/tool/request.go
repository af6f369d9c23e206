package tool

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"retryx/internal/command"
)

// request is what a command line says of the HTTP requests that it makes.
type request struct {
	method        string
	urls, headers []string
	// graphQL is the document in the body, if there is one.
	graphQL string
}

// effect follows RFC 9110, section 9.2.2, and WebDAV's methods that only read.
func (r request) effect() Effect {
	const idempotent command.Words = "GET HEAD PUT DELETE OPTIONS TRACE QUERY PROPFIND REPORT SEARCH"
	switch method := strings.ToUpper(r.method); {
	case idempotent.Has(method), slices.ContainsFunc(r.headers, isIdempotencyKey), isGraphQLQuery(r.graphQL), r.isForProvider():
		return Effect{Repeat: Harmless}
	case method == "POST", method == "PATCH":
		return Effect{Repeat: OnceOnly, What: "the " + method}
	}
	return Effect{}
}

func (r request) isForProvider() bool {
	return len(r.urls) > 0 && !slices.ContainsFunc(r.urls, func(url string) bool {
		_, found := ProviderOf(ofDownload([]string{url}))
		return !found
	})
}

// isIdempotencyKey refuses a key that a shell has yet to make, since it would make another for the retry.
func isIdempotencyKey(header string) bool {
	name, value, _ := strings.Cut(strings.ToLower(header), ":")
	return strings.TrimPrefix(name, "x-") == "idempotency-key" && strings.TrimSpace(value) != "" && !strings.ContainsAny(value, "$`")
}

// graphQLIn returns the document of a JSON body, or "".
func graphQLIn(body string) string {
	const members command.Words = "query variables operationName extensions"
	var fields map[string]json.RawMessage
	var document string
	if json.Unmarshal([]byte(body), &fields) != nil || json.Unmarshal(fields["query"], &document) != nil {
		return ""
	}
	for name := range fields {
		if !members.Has(name) {
			return ""
		}
	}
	return document
}

// isGraphQLQuery takes the word "mutation" for one wherever it stands, which errs on the safe side.
func isGraphQLQuery(document string) bool {
	words := strings.FieldsFunc(document, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
	for document = strings.TrimSpace(document); strings.HasPrefix(document, "#"); document = strings.TrimSpace(document) {
		_, document, _ = strings.Cut(document, "\n")
	}
	return isOneOf("{*|query*|fragment*", document) && strings.HasSuffix(document, "}") && !slices.Contains(words, "mutation")
}

// strongest returns the effect of doing both.
func strongest(a, b Effect) Effect {
	if a.Repeat == Harmless || b.Repeat == OnceOnly {
		return b
	}
	return a
}
