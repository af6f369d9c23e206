package redact_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"testing"

	"retryx/internal/redact"
)

// Built in pieces, so that secret scanners pass over this file.
const (
	body      = "a1B2c3D4" + "e5F6g7H8" + "i9J0"
	githubPAT = "gh" + "p_" + body
	awsKeyID  = "AK" + "IA" + "IOSFODNN7EXAMPLE"
	awsSecret = "wJalrXUt7nFEmI/K7MdE" + "NG/bPxRf2iCYeXaM9pLe"
	jwt       = "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxIn0.c2ln"
	pemBegin  = "-----BEGIN RSA PRIV" + "ATE KEY-----"
	pemEnd    = "-----END RSA PRIV" + "ATE KEY-----"
)

// In each case the secrets stand between « and ».
var shapes = []string{
	"fatal: unable to access 'https://«me:hunter2»@example.com/r.git/': 502",
	"https://«sometoken»@example.com/r.git",
	"https://«me:p@ss»@example.com and redis://«:pw»@example.com:6379/0",
	"https://«me:pa/ss#1»@example.com/r",
	"http://«bob:83726/xQ»@127.0.0.1/",
	`{"url":"https:\/\/«me:hunter2»@example.com"}`,
	"next=https%3A%2F%2F«me%3Ahunter2»%40example.com",
	"https://proxy.example.com/https://«me:pw»@example.com",
	"ssh://«git:pw»@example.com/r",
	"dial app:«hunter2»@tcp(db.example.com:3306)/app",
	"GET https://example.com/a?page=2&access_token=«abc»&x=1",
	"https://example.com/o?X-Amz-Credential=«a%2Fb»&X-Amz-Signature=«0f0f»&X-Amz-Expires=60",
	"https://example.com/b?sv=2020&sig=«a%2Bb» failed",
	"https://example.com/v1?key=«abc»",
	"https://hooks.slack.com/" + "services/«T0/B0/xyz» 500",
	"'https://chat.example.com/api/webhooks/«1/abc»'",
	"> Authorization: «Basic dTpw»\r\n> Accept: */*",
	"curl -H 'Authorization: «token abc»' -H \"Cookie: «a=b; c=d»\" example.com",
	"curl -H 'X-Api-Key: «plain»' -H 'PRIVATE-TOKEN: «plain»'",
	"git -c http.extraheader=AUTHORIZATION: «basic dTpw»",
	"sent Bearer «abc123.def» to it",
	"+ curl -sS -u «me:pw» example.com",
	"curl -fsSu «me:pw» --user=«a:b» -u«c:d» --proxy-user '«e f»'",
	"curl example.com \\\n  -u «me:pw»",
	"curl --url-query key=«abc» --url-query +sig=«d» -F 'code=«e f»' -Gdkey=«g» --variable=%session='«h i»' -d page=2 example.com",
	"wget --post-data=key=«abc» example.com; gh api x -f key=«abc»",
	"mysql -uroot -p«hunter» -P3306 app",
	"mysql -p'«two words»' app",
	"sshpass -p «hunter» ssh -p 2222 example.com",
	"docker login -u me -p «hunter» example.com && docker run -p 80:80 app",
	"redis-cli -a «hunter» ping",
	"tool --token «abc» --client-secret=«def» --verbose",
	"Command '['curl', '-u', '«me:pw»', '--api-key', '«k»']' returned 22",
	"aws configure set aws_secret_access_key «abc»",
	"PGPASSWORD=«hunter» psql; DB_PASS='«a b»' make",
	"host=db password=«hunter» sslmode=require",
	"Server=db;Uid=me;Pwd=«two words»;Encrypt=yes",
	"//registry.example.com/:_authToken=«abc»",
	`password = "«hunter»"`,
	`{"user":"me","token":"«a\"b»","apiKey": "«c»", "n": 1}`,
	`"{\"password\":\"«hunter»\"}"`,
	`{'client_secret': '«abc»'}`,
	"db:\n  password: «hunter»\n  port: 5432",
	"bad token: «abc123xyz» for me",
	"remote: «" + githubPAT + "».",
	"\x1b[31m«" + githubPAT + "»\x1b[0m",
	"id «" + awsKeyID + "» with «" + awsSecret + "»",
	"got «" + jwt + "»",
	pemBegin + "«\nabc\ndef\n»" + pemEnd + "\nnext",
	pemBegin + "«\ncut short»",
}

func TestMasksByShape(t *testing.T) {
	t.Parallel()
	for _, marked := range shapes {
		plain, want := unmark(marked)
		if got := redact.New(nil).Text(plain); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

// unmark returns a case as it is printed, and as it should be shown.
func unmark(marked string) (plain, masked string) {
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		plain += part
		if i%2 == 1 {
			part = "***"
		}
		masked += part
	}
	return plain, masked
}

func TestLeavesEvidenceReadable(t *testing.T) {
	t.Parallel()
	redactor := redact.New([]string{
		"PWD=/srv/app", "OLDPWD=/srv", "SSH_AUTH_SOCK=/tmp/agent.1", "USE_TOKEN=true", "AUTH=1", "MAX_TOKENS=4096",
		"GIT_AUTHOR_NAME=main", "TOKEN_FILE=token.txt", "GIT_ASKPASS=helper", "RETRYX_KEY=nightly", "EMPTY_TOKEN=",
		"GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json", "TOKENIZERS_PARALLELISM=main",
	}, []string{"git", "push", "-u", "origin", "main"}, []string{"git", "clone", "https://team@example.com/team/r"})
	for _, text := range []string{
		"/srv/app /srv /tmp/agent.1 true 1 4096 main token.txt helper nightly /etc/app/key.json team",
		"cannot lock ref 'refs/heads/main': is at 9fceb02d0ae598e95dc970b74767f19372d61af8 but expected e83c5163",
		" ! [rejected]        feature/JIRA-1234-AddOAuth2TokenRefresh -> sk-fix-the-login-page (fetch first)",
		"git@example.com:team/repo.git ssh://git@example.com:2222/r",
		"git@example.com: Permission denied (publickey,password).",
		"error: invalid token", "invalid token: expired", "Basic authentication is not supported; use a Bearer token",
		"oauth2: cannot fetch token: 503 Service Unavailable",
		"failed to fetch anonymous token: unexpected status: 401",
		"fatal: could not read Password for 'https://example.com': terminal prompts disabled",
		`Get "https://example.com/token": dial tcp 127.0.0.1:443: i/o timeout`,
		"lookup auth.example.com: no such host; dial auth.example.com:443: refused",
		"token_test.go:41: boom", "--- PASS: TestHTTP2ProxyWithTLS13AndClientCertificates (0.01s)",
		"ExpiredTokenException: The security token has expired",
		"https://example.com:8443/@scope/pkg?page=2 npm_config_registry npm:left-pad@1.3.0",
		"app:1.2@sha256:" + strings.Repeat("9f86d081", 8),
		"SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s",
		"550e8400-e29b-41d4-a716-446655440000 /Users/Me/Library/Caches/Go-Build/9fceb02d0ae598e95dc970b7",
		`{"max_tokens": 4096, "token_type": "bearer", "auth": {"ok": true}, "secret": null}`,
		"PWD=/srv/app TOKEN= make key=value", "mkdir -p out; mysql -p app; docker login --password-stdin example.com",
		"retryx reset --key nightly", "auth:8080",
	} {
		if got := redactor.Text(text); got != text {
			t.Errorf("got  %q\nwant %q", got, text)
		}
	}
}

func TestMasksByValue(t *testing.T) {
	t.Parallel()
	redactor := redact.New(
		[]string{"API_TOKEN=open sesame/+", "DATABASE_URL=postgres://app:p%40ssword@db/app", "PIN_PW=cat", "SSH_KEY=line one\nline two"},
		[]string{"curl", "-u", "me:swordfish", "-H", "Authorization: Bearer abc123def"},
		[]string{"sh", "-c", "DB_PASSWORD='in script' tool --secret marlin && git push https://x:tarpon@example.com"},
		[]string{"curl", "--url-query", "key=grouper"},
		[]string{"sh", "-c", "TOKEN=halibut; cd app;PASS=haddock make; (tool --token sardine)"},
	)
	basic := base64.StdEncoding.EncodeToString([]byte("someone:open sesame/+"))
	for _, marked := range []string{
		"x«open sesame/+»x «open+sesame%2F%2B» «open%20sesame%2F%2B»",
		"sent «" + strings.TrimRight(basic, "=") + "»",
		"«p@ssword» «p%40ssword»", "«cat» concatenate", "at «line two»",
		"«swordfish» «abc123def» «in script» «marlin» «tarpon»", "«halibut» «haddock» «sardine» «grouper»",
	} {
		plain, want := unmark(marked)
		if got := redactor.Text(plain); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestMasksWhatACutLeaves(t *testing.T) {
	t.Parallel()
	redactor := redact.New([]string{"A_TOKEN=correct horse battery staple", "B_TOKEN=" + body, "C_TOKEN=deploy-production-password"})
	for _, marked := range []string{
		"bad login «correct ho»", "bad login «corre»... (shortened)", "«aple» was refused", "…«ry staple» was refused",
		"token '«a1B2c3D4»' is unknown", "ends in «F6g7H8i9J0», sorry", "saw «horse battery st» there",
		"no password in production for the horse", "cannot deploy: the battery is not correct today",
	} {
		plain, want := unmark(marked)
		if got := redactor.Output(plain); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	if got := redactor.Text("deploy"); got != "deploy" {
		t.Errorf("a name that a secret begins with became %q", got)
	}
}

func TestArgs(t *testing.T) {
	t.Parallel()
	for _, marked := range [][]string{
		{"env", "TOKEN=«a b»", "tool", "--password", "«c d»", "--api-key=«e f»", "--token", "--verbose", ""},
		{"/usr/bin/mysql", "-p«a b»", "-p", "app"},
		{"sshpass", "-p", "«x»", "ssh", "-p", "22", "example.com"},
		{"sh", "-c", "PGPASSWORD=«x» psql -h db"},
		{"gh", "secret", "set", "NAME", "--body", "«x»"},
		{"sh", "-c", "curl -u «me:pw» https://example.com | jq ."},
		{"curl", "--url-query", "key=«a b»", "--data-urlencode", "ticket=«c»", "-Fcode=«d»", "-d", "key=", "example.com", "-o", "key=e"},
		{"git", "push", "-u", "https://«me:pw»@example.com/r.git", "main"},
	} {
		var argv, want []string
		for _, arg := range marked {
			plain, masked := unmark(arg)
			argv, want = append(argv, plain), append(want, masked)
		}
		before := slices.Clone(argv)
		if got := redact.New(nil).Args(argv); !slices.Equal(got, want) || !slices.Equal(argv, before) {
			t.Errorf("got  %q\nwant %q\nfrom %q", got, want, argv)
		}
	}
}

func TestFirstUseMayBeConcurrent(t *testing.T) {
	t.Parallel()
	redactor := redact.New([]string{"TOKEN=swordfish"})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := redactor.Text("a swordfish"); got != "a ***" {
				t.Errorf("got %q", got)
			}
		})
	}
	group.Wait()
}
