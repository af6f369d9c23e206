package redact_test

import (
	"math/rand/v2"
	"net/url"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"retryx/internal/redact"
	"retryx/internal/testkit"
)

func randomText(random *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func TestNoPartOfAKnownSecretShows(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		leak := testkit.NewLeak(random)
		for _, redactor := range []*redact.Redactor{
			redact.New([]string{"MY_SECRET=" + leak.Secret}),
			redact.New(nil, []string{"tool", "--password", leak.Secret}),
			redact.New(nil, []string{"env", "API_KEY=" + leak.Secret, "tool"}),
			redact.New(nil, []string{"curl", "https://" + url.UserPassword("me", leak.Secret).String() + "@example.com"}),
		} {
			if got := redactor.Output(leak.Line); leak.PartIn(got) != "" {
				t.Fatalf("%q of %q shows in %q, from %q", leak.PartIn(got), leak.Secret, got, leak.Line)
			}
		}
	}
}

func TestRandomKeysAreToldFromHashes(t *testing.T) {
	t.Parallel()
	const samples, base62 = 2000, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	random, redactor, missed := rand.New(rand.NewPCG(3, 4)), redact.New(nil), 0
	for range samples {
		if redactor.Text(randomText(random, base62, 40)) != "***" {
			missed++
		}
		if hash := randomText(random, "0123456789abcdef", 40); redactor.Text(hash) != hash {
			t.Fatalf("the hash %s was masked", hash)
		}
	}
	if t.Logf("missed %d of %d keys", missed, samples); missed > samples/20 {
		t.Fail()
	}
}

func FuzzText(f *testing.F) {
	for _, marked := range shapes {
		plain, _ := unmark(marked)
		f.Add(plain, " tail")
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "swordfish"
		text := before + secret + after
		argv := strings.Split(text, " ")
		redactor := redact.New([]string{"TOKEN=" + secret, before}, argv)
		for _, got := range append(redactor.Args(argv), redactor.Text(text), redactor.Output(text)) {
			if strings.Contains(got, secret) {
				t.Errorf("the secret shows in %q", got)
			}
			if utf8.ValidString(text) && !utf8.ValidString(got) {
				t.Errorf("a character was cut in %q", got)
			}
		}
	})
}

func BenchmarkFirstUse(b *testing.B) {
	argv := []string{"git", "push", "https://me:swordfish@example.com/r.git"}
	for b.Loop() {
		redact.New(os.Environ(), argv).Output("fatal: unable to access 'https://example.com/r.git/': error: 502")
	}
}

// BenchmarkRepetition shows linear time on the texts that invite a scanner to go back.
func BenchmarkRepetition(b *testing.B) {
	for _, unit := range []string{"a", "=", " ", "token:", "key=", `token:\"`, "a://", "a:b@", "--token ", "curl -u'", "sk-", "Bearer ", "aB1/", "?a=", "--token[", "curl -d key"} {
		text := strings.Repeat(unit, 64<<10/len(unit))
		b.Run(unit, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redact.New([]string{"TOKEN=" + strings.Repeat("aB1a", 1000)}).Output(text)
			}
		})
	}
}
