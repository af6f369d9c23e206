package classify

import (
	"strings"
	"testing"
)

func mustParse(t *testing.T, list string) Selectors {
	t.Helper()
	parsed, err := ParseSelectors(list, []Code{"DB.WARMING"})
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestSelectorsMatch(t *testing.T) {
	t.Parallel()
	f := failure(12, "  File \"a.py\", line 1\n    except KeyError:\nrequests.exceptions.ProxyError: connection refused")
	found := Classify(f, nil)
	for list, want := range map[string]bool{
		"": false, "any": true, "TRANSIENT": true, "permanent,unknown": false, "auth , Network,": true,
		"exit:12": true, "exit:1": false, "exit:10-19": true, "exit:13-19": false,
		"net.refused": true, "NET.*": true, "*": true, "HTTP.5*": false, "HTTP.299": false, "db.warming": false,
		"ProxyError": true, "proxyerror": true, "requests.exceptions.ProxyError": true,
		"KeyError": false, "XyError": false, "ConnectionError": true, "TimeoutError": false,
	} {
		if got := mustParse(t, list).Match(found, f); got != want {
			t.Errorf("%q: got %v, want %v", list, got, want)
		}
	}
	if mustParse(t, "any").Match(Finding{}, f) {
		t.Error("a success was selected")
	}
}

func TestExceptionNamesSelectTheirClass(t *testing.T) {
	t.Parallel()
	for name, class := range map[string]Class{
		"TimeoutError": Timeout, "ConnectionError": Network, "RateLimitError": RateLimit,
		"JSONDecodeError": MalformedOutput, "ValidationError": MalformedOutput,
	} {
		if !mustParse(t, name).Match(Finding{Class: class}, Failure{}) {
			t.Errorf("%s does not select %s", name, class)
		}
	}
}

func TestBadSelectorsSuggestGoodOnes(t *testing.T) {
	t.Parallel()
	for list, want := range map[string]string{
		"transeint": `"transient"`, "sever_error": `"server_error"`, "server-error": `"server_error"`,
		"rate-limit": `"rate_limit"`, "auth,NET.DSN": `"NET.DNS"`, "GIT.PSUH.*": `"GIT.PUSH.*"`, "DB.WARMNG": `"DB.WARMING"`,
		"503": `"HTTP.503"`, "7": `"exit:7"`, "HTTP.5033": `"HTTP.503"`,
		"exit:": "exit:10-19", "exit:9-1": "exit:10-19", "exit:-1": "exit:10-19",
	} {
		if _, err := ParseSelectors(list, []Code{"DB.WARMING"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a mention of %s", list, err, want)
		}
	}
}

func TestParseClass(t *testing.T) {
	t.Parallel()
	if class, err := ParseClass("Rate_Limit"); class != RateLimit || err != nil {
		t.Errorf("got %q, %v", class, err)
	}
	if _, err := ParseClass("netwrok"); err == nil || !strings.Contains(err.Error(), `"network"`) {
		t.Errorf("got %v", err)
	}
}

func FuzzParseSelectors(f *testing.F) {
	for _, seed := range []string{"transient,unknown", "exit:1-9, GIT.*", "a.b.TimeoutError", "HTTP.503,,", "nope*"} {
		f.Add(seed)
	}
	failed := failure(1, "TimeoutError: HTTP 503")
	found := Classify(failed, nil)
	f.Fuzz(func(t *testing.T, list string) {
		parsed, err := ParseSelectors(list, nil)
		if err != nil {
			return
		}
		again := mustParse(t, parsed.String())
		if again.String() != parsed.String() || again.Match(found, failed) != parsed.Match(found, failed) {
			t.Fatalf("%q does not survive being printed as %q", list, parsed)
		}
	})
}
