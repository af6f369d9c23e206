package classify

import (
	"testing"

	"retryx/internal/command"
)

func TestEverydayRefusalsAreBelievedOnlyFromAClient(t *testing.T) {
	t.Parallel()
	const refusal = "Error: the size must be even"
	for _, c := range []struct {
		program command.Name
		stderr  string
		want    Code
	}{
		{"gcloud", refusal, codeInvalidRequest},
		{"gh", "the size must be even", codeInvalidRequest},
		{"sh", refusal, codeUnknown},
		{"terraform", refusal, codeUnknown},
		{"claude", "I read the file.\nThe size must be even", codeUnknown},
		{"gcloud", "warning: connection reset\n" + refusal, codeUnknown},
		{"gcloud", "", codeUnknown},
	} {
		f := failure(1, c.stderr)
		f.Profile.IsClient = c.program != "sh" && c.program != "terraform"
		if got := Classify(f, nil); got.Code != c.want {
			t.Errorf("%s, %q: got %+v, want %s", c.program, c.stderr, got, c.want)
		}
	}
}

func TestASignedRefusalIsBelievedInsideAScript(t *testing.T) {
	t.Parallel()
	const hungUp = "\nfatal: the remote end hung up unexpectedly"
	wantCodes(t, map[string]Code{
		"Error response from daemon: the size must be even":        codeInvalidRequest,
		"npm warn the size must be even":                           codeUnknown,
		"npm error the size must be even, try again later":         "SERVER.TRY_AGAIN",
		"remote: a ticket is required" + hungUp:                    codeInvalidRequest,
		"a ticket is required" + hungUp:                            "GIT.DISCONNECTED",
		"remote: a ticket is required\na\nb\nc" + hungUp:           "GIT.DISCONNECTED",
		"remote: a ticket is required\nconnection closed" + hungUp: "NET.CLOSED",
	})
}
