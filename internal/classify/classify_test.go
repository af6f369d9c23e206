package classify

import (
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

var testNow = time.Date(2030, time.March, 4, 12, 0, 0, 0, time.UTC)

func failure(exitCode int, stderr string) Failure {
	return Failure{ExitCode: exitCode, Stderr: []byte(stderr), Now: testNow}
}

func classifyScript(stderr string) Finding { return Classify(failure(1, stderr), nil) }

// wantCodes checks the code of each output, as printed by a script.
func wantCodes(t *testing.T, cases map[string]Code) {
	t.Helper()
	for stderr, want := range cases {
		if got := classifyScript(stderr); got.Code != want {
			t.Errorf("%q\n got %+v, want %s", stderr, got, want)
		}
	}
}

func TestWeighing(t *testing.T) {
	t.Parallel()
	chatter := strings.Repeat("copying a file\n", 50)
	wantCodes(t, map[string]Code{
		"error: RPC failed; HTTP 413 curl 56 connection reset\nfatal: the remote end hung up": "HTTP.413",
		"conq: repository does not exist.\nfatal: The remote end hung up unexpectedly":        "RESOURCE.NOT_FOUND",
		"remote: secondary rate limit\nThe requested URL returned error: 403":                 "RATE_LIMIT.EXCEEDED",
		"HTTP 429: rate limit exceeded":                                                       "HTTP.429",
		"HTTP 429: rate limit exceeded, insufficient_quota":                                   "QUOTA.CREDIT",
		"status: 503 backend gone, connection timeout":                                        "HTTP.503",
		"curl: (6) Could not resolve host\ncurl: (22) returned error: 404":                    "HTTP.404",
		"rate limit exceeded\nRetrying in 5s\nHTTP 401":                                       "HTTP.401",
		"warning: connection reset\nerror: the widget is the wrong shape":                     "UNKNOWN",
		"WARNING: Retrying after connection refused\nERROR: No matching distribution found":   "NET.REFUSED",
		"warning: config not found":                                                           "UNKNOWN",
		"HTTP 502\nTry authenticating with: gh auth login":                                    "HTTP.502",
		"cache not found\n" + chatter + "it broke":                                            "UNKNOWN",
		"cache not found\n" + chatter + "E: Unable to locate package a":                       "PACKAGE.NOT_FOUND",
		"connection refused\n" + chatter + "error: it broke":                                  "UNKNOWN",
		"login failed\n" + chatter + "it broke":                                               "UNKNOWN",
		"HTTP/2 503\n" + strings.Repeat(chatter, 30):                                          "HTTP.503",
		"unknown flag: -x\n" + chatter:                                                        "REQUEST.USAGE",
		"certificate has expired\n" + chatter + "connection refused":                          "NET.REFUSED",
	})
}

func TestEachWeightOutranksTheOneBelow(t *testing.T) {
	t.Parallel()
	wantCodes(t, map[string]Code{
		"WARNING: certificate has expired\ngiving up after 3 attempts":                  "TLS.CERTIFICATE",
		"fatal: early EOF\nwarning: certificate has expired":                            "GIT.DISCONNECTED",
		"insufficient_quota: rate limit exceeded":                                       "QUOTA.CREDIT",
		"Quota exceeded for metric a, limit: 0\nQuota exceeded for requests per minute": "QUOTA.LONG_TERM",
		"AssertionError\nCONFLICT (content): in a":                                      codeTestFailed,
		"[INFO] There are test failures.\nconnection refused":                           codeTestFailed,
		"AssertionError\nKeyError: 'a'":                                                 codeTestFailed,
		"409 Conflict: cannot publish over 1.0":                                         "PACKAGE.ALREADY_PUBLISHED",
	})
}

func TestGivingUpTakesFreshEvidence(t *testing.T) {
	t.Parallel()
	lines := func(count int) string { return strings.Repeat("\ncopying a file", count) }
	wantCodes(t, map[string]Code{
		"warning: certificate has expired" + lines(1):                                      codeUnknown,
		"installing missing plugins" + lines(closingReach+1):                               codeUnknown,
		"cache not found" + lines(causeReach+1):                                            codeUnknown,
		"cache not found" + strings.Repeat("\nerror: more on that", causeReach+1):          "RESOURCE.NOT_FOUND",
		"connection closed" + lines(causeReach+1):                                          "NET.CLOSED",
		"secondary rate limit" + lines(causeReach+1) + "\nHTTP 403":                        codeRateLimit,
		"certificate has expired" + lines(causeReach+1) + "\nconnection refused":           "NET.REFUSED",
		"rate limit exceeded" + strings.Repeat("\nerror: x", reasonReach+1) + "\nHTTP 403": "HTTP.403",
	})
}

func TestWhatFollowsFromAPassingFaultYieldsToIt(t *testing.T) {
	t.Parallel()
	const declined = "\n ! [remote rejected] a -> a (pre-receive hook declined)"
	between := strings.Repeat("\nremote: checking", closingReach+1)
	wantCodes(t, map[string]Code{
		"could not connect, and the file was not found locally": "NET.CONNECT",
		"could not connect: the profile was not found":          "RESOURCE.NOT_FOUND",
		"remote: another build is running" + between + declined: codeBusy,
		`remote: {"message": "502 Bad Gateway"}` + declined:     "HTTP.502",
		"another build is running" + between + "\nHTTP 400":     "HTTP.400",
		"HTTP 503\nHTTP 403":                             "HTTP.403",
		"it is queued\nthe name is invalid":              codeInvalidRequest,
		"Error: could not fetch a\nUsage:\n  tool NAME":  "NET.ERROR",
		"HTTP 503\nERESOLVE":                             "HTTP.503",
		"warning: it failed with\nbad gateway\nERESOLVE": "PACKAGE.CONFLICT",
		"HTTP 503" + strings.Repeat("\nunpacking", causeReach+1) + "\ncat: a: No such file or directory": "HTTP.503",
		"request timed out\na.c:1:1: fatal error: b.h is absent":                                         "TIMEOUT.DEADLINE",
		"a.c:1:1: error: x\nputs(\"request timed out\")\na.c:2:1: error: y":                              codeCompile,
		"the upload failed\n  its name is malformed":                                                     codeInvalidRequest,
		"authentication failed: the server is restarting":                                                "SERVER.UNAVAILABLE",
	})
}

func TestWhatIsNotEvidence(t *testing.T) {
	t.Parallel()
	for _, stderr := range []string{
		"Total 503 (delta 429), reused 404",
		"error: 503 files differ",
		"12:00:00,503 Internal error in the widget",
		"trouble in docs/connection-refused.md or test_timed_out.py",
		"fetching https://example.com/a?error=503&why=timed+out went wrong",
		"[main 1a2b3c4] Handle rate limit exceeded\nit broke",
		"+ echo connection refused\nit broke",
		"  File \"a.py\", line 1, in f\n    except ConnectionRefusedError:\nOops",
		"if (e.code === 'ECONNRESET') f()\n          ^\nOops",
		"Oops\n    at onTimedOut.ETIMEDOUT (ECONNRESET /a.js:1:1)",
		"1a2b: Layer already exists",
		"Oops\n\tfrom a.rb:3:in `Net::ReadTimeout'",
		"Oops\n  -w, --wait seconds   how long until the request timed out",
		"Oops\n> 12 | throw new Error('connection refused')",
		"Internal error",
	} {
		wantCodes(t, map[string]Code{stderr: codeUnknown})
	}
}

func TestDecorationDoesNotHideACause(t *testing.T) {
	t.Parallel()
	wantCodes(t, map[string]Code{
		"connection \x1b[1;31mrefused\x1b[m":                          "NET.REFUSED",
		"\x1b]8;;https://example.com\x1b\\connection\x1b]8;;\a reset": "NET.RESET",
		"10%\r20%\rcurl: (52) nothing":                                "NET.CLOSED",
		"│ context deadline\r\n│ exceeded":                            "TIMEOUT.DEADLINE",
		"#8 3.21 E: it broke\n#8 3.22 + echo connection refused":      "UNKNOWN",
		"connection refused\n3.21 KeyError: 'a'":                      "SCRIPT.BUG",
		"2030-03-04T12:00:00.1Z KeyError: 'a'":                        "SCRIPT.BUG",
		`{"message":"{\n \"code\": 503,\n}"}`:                         "HTTP.503",
		"\xff\xfe\x00 CONNECTION REFUSED":                             "NET.REFUSED",
	})
}

func TestAFailedCheckIsUnknownWhateverItPrints(t *testing.T) {
	t.Parallel()
	for _, report := range []string{
		"--- FAIL: TestA (0.0s)", "==== 1 failed, 3 passed in 1s ====", "Tests: 2 failed, 2 total", "  1 failing",
		"not ok 1 - a", "test result: FAILED. 0 passed", "There are test failures.", "3 examples, 1 failure",
		"✖ 2 problems (2 errors, 0 warnings)",
	} {
		const noise = "\nHTTP 503, try again in 9s\nNo space left on device\n"
		if got := classifyScript(noise + report + noise); got.Class != Unknown || got.RetryAfter != 0 {
			t.Errorf("%q: got %+v", report, got)
		}
	}
	wantCodes(t, map[string]Code{"5 passed; 0 failed\nconnection refused": "NET.REFUSED"})
}

func TestADownloadIsReadOnlyAsAnErrorBody(t *testing.T) {
	t.Parallel()
	for exitCode, want := range map[int]Code{18: "NET.TRUNCATED", 22: codeQuotaSpent} {
		f := failure(exitCode, "")
		f.Profile = Profile{Exits: CurlExits, ErrorBodyExit: 22}
		f.Stdout = []byte("quota exceeded")
		if got := Classify(f, nil); got.Code != want {
			t.Errorf("exit %d: got %+v, want %s", exitCode, got, want)
		}
	}
}

func TestUserRulesComeFirst(t *testing.T) {
	t.Parallel()
	rules := []UserRule{
		{regexp.MustCompile(`warming up`), ServerError, "DB.WARMING"},
		{regexp.MustCompile(`(?m)^HTTP`), Local, ""},
	}
	got := Classify(failure(1, "HTTP 404\nstill \x1b[1mwarming\x1b[m up, retry in 3s\nbye"), rules)
	if want := (Finding{Class: ServerError, Code: "DB.WARMING", Evidence: "still warming up, retry in 3s", RetryAfter: 3 * time.Second}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := Classify(failure(1, "a\nHTTP 503"), rules); got.Code != codeUserRule {
		t.Errorf("a rule without a code gave %+v", got)
	}
	if got := Classify(failure(127, "warming up"), rules); got.Code != CodeNotFound {
		t.Errorf("a rule overrode exit 127: %+v", got)
	}
}

func TestAWaitBelongsToTheLastError(t *testing.T) {
	t.Parallel()
	headers := strings.Repeat("a-header: value\n", 25)
	for stderr, want := range map[string]Finding{
		"HTTP/2 403\nretry-after: 60\n" + headers + "curl: (22) returned error: 403": {Code: codeRateLimit, RetryAfter: time.Minute},
		"HTTP/2 413\nRetry-After: 9":                       {Code: codeRateLimit, RetryAfter: 9 * time.Second},
		"HTTP/2 429\nRateLimit: \"a\";r=0;t=9":             {Code: "HTTP.429", RetryAfter: 9 * time.Second},
		"HTTP/2 403\nexpose-headers: ETag, Retry-After\n1": {Code: "HTTP.403"},
		"Retry-After: 600\nRetrying.\nHTTP 502":            {Code: "HTTP.502"},
		"please wait 10 minutes\na\nb\nc\nd\nbroken pipe":  {Code: "NET.CLOSED"},
	} {
		if got := classifyScript(stderr); got.Code != want.Code || got.RetryAfter != want.RetryAfter {
			t.Errorf("%q: got %+v, want %+v", stderr, got, want)
		}
	}
}

func TestSpentQuota(t *testing.T) {
	t.Parallel()
	for stderr, want := range map[string]bool{
		"Your credit balance is too low":                true,
		"402 Payment Required":                          true,
		"Quota exceeded. It will reset after 4h28m.":    true,
		"Quota exceeded. Please retry in 20s.":          false,
		"Quota exceeded for metric a/tokens_per_minute": false,
		"Quota exceeded for requests per minute":        false,
		"429 Too Many Requests, try again in 2 hours":   false,
	} {
		if got := classifyScript(stderr); got.SpentQuota() != want {
			t.Errorf("%q: got %+v", stderr, got)
		}
	}
}

func FuzzClassify(f *testing.F) {
	f.Add([]byte("HTTP/1.1 429\r\nRetry-After: 7\r\n"), []byte("curl: (22) returned error: 429"), 22)
	f.Add([]byte("\x1b[31ma.b.TimeoutError\n  ^\n"), []byte("远端意外挂断了\xff, 1,503 error"), 1)
	f.Add([]byte("x-ratelimit-reset: 1900000000\nrate limited"), []byte("[main 1234567] a\n! [rejected] (fetch first)"), 128)
	classes := map[Code]Class{}
	for _, m := range meanings() {
		classes[m.code] = m.class
	}
	f.Fuzz(func(t *testing.T, stdout, stderr []byte, exitCode int) {
		got := Classify(Failure{ExitCode: exitCode, Stdout: stdout, Stderr: stderr, Now: testNow}, nil)
		if !got.Failed() || classes[got.Code] != got.Class || got.RetryAfter < 0 {
			t.Fatalf("got %+v", got)
		}
		if got.Evidence == "" || len(got.Evidence) > maxEvidence+40 || !utf8.ValidString(got.Evidence) ||
			strings.ContainsFunc(got.Evidence, unicode.IsControl) {
			t.Fatalf("bad evidence %q", got.Evidence)
		}
	})
}
