package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const sample = `{
  "defaults": {"max_retries": 7, "initial_delay_ms": 250, "exponential_base": 3.0, "jitter": false},
  "providers": {"example.com": {"jitter": 20, "abort_on": ["HTTP.500", "DB.*"], "fallback": ["git push mirrör"]}},
  "rules": [{"match": "^warming up$", "class": "server_error", "code": "DB.WARMING"}]
}`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(sample)
		return text
	}
	for name, content := range map[string]string{
		"clean": sample, "BOM": "\uFEFF" + sample, "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "comments": "/* a */" + sample + "// no newline",
		"trailing commas": strings.NewReplacer("}", ",}", "]", ",]").Replace(sample),
	} {
		resolver := mustLoad(t, content)
		s := resolver.Resolve(Situation{Target: "example.com"})
		if s.MaxRetries != 7 || s.Backoff.Delay != 250*time.Millisecond || s.Backoff.Multiplier != 3 || s.Backoff.Jitter != 0.2 ||
			s.AbortOn.String() != "HTTP.500,DB.*" || s.Fallbacks[0][2] != "mirrör" || !resolver.Rules()[0].Match.MatchString("a\nwarming up\nb") {
			t.Errorf("%s gives %+v", name, s)
		}
	}
}

func TestABareFixAndAListOfThem(t *testing.T) {
	const fix = `{"fix_id": "slow", "fix_type": "retry", "error_code": "TOOL.EXECUTION.*", "config": {"max_retries": 9, "jitter": true, "retry_on": []}}`
	for _, content := range []string{fix, "[" + fix + "]"} {
		resolver := mustLoad(t, content)
		hit, miss := resolver.Resolve(Situation{Code: "TOOL.EXECUTION.TIMEOUT"}), resolver.Resolve(Situation{Code: "HTTP.503"})
		if hit.MaxRetries != 9 || hit.RetryOn.String() != "any" || hit.Origin(MaxRetries) != "fix slow" || miss.MaxRetries != 3 {
			t.Errorf("%s gives %+v", content, hit)
		}
	}
}

func TestMistakesNameTheLineAndTheCure(t *testing.T) {
	for content, want := range map[string]string{
		`"default": {}`:                                        `did you mean "defaults"`,
		`"defaults": {"max_retrys": 1}`:                        `did you mean "max_retries"`,
		`"defaults": {"max-retries": 1}`:                       `did you mean "max_retries"`,
		`"defaults": {"max_retries": "3"}`:                     "must be a number, not a string",
		`"defaults": {"max_retries": 1e999}`:                   "from 0 up",
		`"defaults": {"max_retries": -1}`:                      "from 0 up",
		`"defaults": {"initial_delay_ms": -5}`:                 "negative",
		`"defaults": {"delay": 1, "initial_delay_ms": 5}`:      "second time",
		`"defaults": {"jitter": 1, "jitter": 2}`:               "twice",
		`"defaults": {"state": "none"}`:                        "RETRYX_STATE",
		`"defaults": []`:                                       "must be an object, not a list",
		`"providers": {"a": {"retry_on": ["netwerk"]}}`:        `did you mean "network"`,
		`"providers": {"a": {"deadline": 5}}`:                  `under "defaults"`,
		`"providers": {"https://a": {}}`:                       "by its host",
		`"rules": [{"match": "(", "class": "network"}]`:        "missing closing )",
		`"rules": [{"match": "a", "class": "netwerk"}]`:        `did you mean "network"`,
		`"rules": [{"match": "a"}]`:                            `needs "match" and "class"`,
		`"fixes": [{"fix_type": "cache"}]`:                     `only fixes of type "retry"`,
		`"fixes": [{"error_code": "*.TIMEOUT"}]`:               "prefix that ends in *",
		`"defaults": {"max_retries": 1 "initial_delay_ms": 5}`: "not valid JSON",
	} {
		_, err := load("{\n\n"+content+"\n}", nil, nil)
		if err == nil || !strings.HasPrefix(err.Error(), "config.json: ") || !strings.Contains(err.Error(), "line 3") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v", content, err)
		}
	}
}

func TestOnlyANamedFileMustExistAndNoneMayBeHuge(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", dir)
	if _, err := loadFile(""); err != nil {
		t.Error(err)
	}
	path := filepath.Join(dir, "named.json")
	if _, err := loadFile(path); err == nil {
		t.Error("a missing file is accepted")
	}
	for size, refused := range map[int]bool{0: false, largestFile: false, largestFile + 1: true} {
		if err := os.WriteFile(path, []byte(strings.Repeat(" ", size)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := loadFile(path); (err != nil) != refused {
			t.Errorf("%d bytes give the error %v", size, err)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(sample)
	f.Add(`[{"config": {"retry_on": null}}] // end`)
	f.Fuzz(func(t *testing.T, content string) {
		resolver, err := load(content, nil, nil)
		if err != nil {
			return
		}
		if s := resolver.Resolve(Situation{Target: "example.com", Code: "HTTP.503"}); s.MaxRetries < 0 || s.Backoff.Multiplier < 1 {
			t.Errorf("it gives %+v", s)
		}
	})
}
