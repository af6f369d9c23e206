package phrase

import (
	"strings"
	"testing"
)

func find(phrase, text string) (matches []Match) {
	NewText(strings.Split(text, "\n")).Find([]string{phrase}, func(m Match) { matches = append(matches, m) })
	return matches
}

func TestPhrases(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		phrase        string
		finds, misses []string
	}{
		{
			"connection reset",
			[]string{"The CONNECTION was reset.", "connection\n  reset", "a.b.ConnectionResetError", "ERR_CONNECTION_RESET", `x\nconnections reset`},
			[]string{
				"fix/connection-reset", "connection_reset.py", "https://a.example/?connection+reset", "onConnectionReset()",
				"ConnectionReset=1", `"ConnectionReset": false`, "reset connection",
			},
		},
		{
			"cannot find",
			[]string{"could not find", "Couldn’t find", "can't find", "unable to find", "FailedToFind"},
			[]string{"it failed. To find out why", "won't find"},
		},
		{"not exist", []string{"doesn't exist", "does not exist"}, []string{"exists"}},
		{"http error #", []string{"HTTPError: 503"}, []string{"HTTPError: 1.5", "HTTP error"}},
		{"code e #", []string{"code E404"}, []string{"code e404"}},
		{"^fatal", []string{"a\n  fatal: b", "* Fatal"}, []string{"not fatal"}},
		{"^remote * busy", []string{"remote: the remote is busy"}, []string{"a b remote busy"}},
		{"token|key ~ expired", []string{"Your key has expired", "tokens one two three expired"}, []string{"token 1 2 3 4 expired", "key"}},
		{"a1 * b1", []string{"a1" + strings.Repeat(" x", longGap) + " b1"}, []string{"a1" + strings.Repeat(" x", longGap+1) + " b1"}},
		{"--- FAIL:", []string{"  --- FAIL: TestA"}, []string{"FAIL: a", "--- fail:"}},
		{"a1 * b1", []string{"a1\nx\nb1"}, []string{"a1\nx\nx\nb1"}},
		{"try * --help", []string{"Try 'ls --help'"}, []string{"try to help"}},
		{"远端意外", []string{"错误：远端意外挂断"}, []string{"远端"}},
	} {
		for _, text := range c.finds {
			if find(c.phrase, text) == nil {
				t.Errorf("%q is not found in %q", c.phrase, text)
			}
		}
		for _, text := range c.misses {
			if find(c.phrase, text) != nil {
				t.Errorf("%q is found in %q", c.phrase, text)
			}
		}
	}
}

func TestAMatchSaysWhereItIs(t *testing.T) {
	t.Parallel()
	got := find("got # ~ status # here", "x\nI got 1 odd\nstatus 503 here!")
	if want := (Match{Position{1, 2}, Position{2, 15}, Position{2, 7}}); len(got) != 1 || got[0] != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheLastMatchesOfARepeatedPhraseAreKept(t *testing.T) {
	t.Parallel()
	got := find("broken pipe", strings.Repeat("broken pipe\n", 2*maxTries))
	if len(got) != maxTries || got[0].Start.Line != 2*maxTries-1 {
		t.Errorf("got %d matches, the first at %v", len(got), got[0])
	}
}

func FuzzFind(f *testing.F) {
	f.Add("a.b.ReadTimeoutError: can't\\n\nE404_ x://y 远端\xff")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		for _, phrase := range []string{"cannot", "^e #", "read * x|y", "Error: can"} {
			for _, m := range find(phrase, text) {
				if !m.Start.Before(m.End) || m.End.Column > len(lines[m.End.Line]) {
					t.Fatalf("%q gave %v", phrase, m)
				}
			}
		}
	})
}
