package jsonscan

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func lastIn(t *testing.T, text string) string {
	t.Helper()
	found, err := Last(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	if found == nil {
		return ""
	}
	value, _ := io.ReadAll(found)
	return string(value)
}

var answers = map[string]string{
	`{"a":1}`: `{"a":1}`,
	"Here:\n```json\n{\"a\": [1, {}]}\n```\nDone.": `{"a": [1, {}]}`,
	`First {"a":1}, but really [1, 2].`:            `[1, 2]`,
	`{"a":"} \" [1]"} it is`:                       `{"a":"} \" [1]"}`,
	`Use {name} and [this](url): {"a":1} {ok}`:     `{"a":1}`,
	`An open { and a "[" too, then: {"a":1}`:       `{"a":1}`,
	`Looking at the files{"a":1}`:                  `{"a":1}`,
	`{"a":[{"b":"cut o{"a":[]}`:                    `{"a":[]}`,
	"{\"a\":1}\nSee [1], x[0] or {}.\n- [ ] more":  `{"a":1}`,
	"Not {\"a\":1} but:\n```\n[]\n```":             `[]`,
	`The list is [].`:                              `[]`,
	"{\"a\": oops\n```\nFixed: {\"a\":1}":          `{"a":1}`,
	`{"a": oops} Fixed: {"a":1}`:                   `{"a":1}`,
	"{\"ok\":true}\n\nSources:\n[1]":               `{"ok":true}`,
	`{"a":1} as in [[2]](url)`:                     `{"a":1}`,
	`{"a":1}, which has no "[" in it`:              `{"a":1}`,
	`{"a":1} fits {"a": <number>}.`:                `{"a":1}`,
	"[1]\n":                                        `[1]`,
	"Not {\"a\":1} but:\n```json\n[1]\n```\nDone.": `[1]`,

	`I cannot do this, see [1].`:                          "",
	"[1] is my source":                                    "",
	"Example: {\"a\":0}\nReal: {\"a\":1,\"b\":[{\"c\":2}": "",
	"{\"a\":0}\nReal: {\"a\":\"cut\n":                     "",
	"{\"a\":0}\n```json\n{\"a\":[1,\n```\nSee [1].":       "",
	"[0, 0] or rather [1, 2,\n":                           "",
	`no JSON, "just" 42 and x[0]`:                         "",
	`{"all":[{"a":1},{"b":`:                               "",
	`[{"a":1},{"b":2},]`:                                  "",
	`{"a":oops,"b":{"c":1},"d":[{"e":2}]}`:                "",
	`{a: [1, 2], b: {"c": 3}}`:                            "",
	`{"note":"use [1, 2] or`:                              "",
	"{\"a\":\"two\nlines\",\"b\":[1, 2]}":                 "",
	strings.Repeat("[", 3*maxDepth):                       "",
}

func TestLastFindsTheLastWholeValue(t *testing.T) {
	t.Parallel()
	for text, want := range answers {
		// The padding moves the text across the end of the window.
		for _, padding := range []int{0, windowSize - glance - 9, windowSize - 9, 3 * windowSize} {
			if got := lastIn(t, strings.Repeat("\n", padding)+text); got != want {
				t.Errorf("%.60q after %d bytes gives %q, want %q", text, padding, got, want)
			}
		}
	}
}

func FuzzLast(f *testing.F) {
	for text := range answers {
		f.Add(text[:min(len(text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := lastIn(t, text); got != "" && (!json.Valid([]byte(got)) || !strings.Contains(text, got) || !strings.ContainsAny(got[:1], "{[")) {
			t.Fatalf("%q gives %q", text, got)
		}
		value, _ := json.Marshal(map[string][]string{"text": {text}})
		if got := lastIn(t, text+"\n```json\n"+string(value)+"\n```\nThat is all."); got != string(value) {
			t.Fatalf("after %q, a fenced value gives %q", text, got)
		}
		if got := lastIn(t, string(value[:len(value)-1])); got != "" {
			t.Fatalf("the start of %s gives %q", value, got)
		}
	})
}
