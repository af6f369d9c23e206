package tool_test

import (
	"strings"
	"testing"

	"retryx/internal/policy"
	"retryx/internal/tool"
)

// words splits a line at spaces; a "␣" is a space inside a word.
func words(line string) []string {
	argv := strings.Fields(line)
	for i := range argv {
		argv[i] = strings.ReplaceAll(argv[i], "␣", " ")
	}
	return argv
}

func TestNamed(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]policy.TargetName{
		"curl -fsS HTTPS://me:p@ss@API.Example.com.:443/a?b=c":                   "api.example.com",
		"curl http://example.com:443":                                            "example.com:443",
		"curl http://[0::1]:8080/":                                               "[::1]:8080",
		"curl --url=https://example.com":                                         "example.com",
		"curl -sSx http://p.example.com -e http://r.example.com example.com/a":   "example.com",
		"curl -d https://d.example.com -o out.txt -m 2.5 localhost:8080":         "localhost:8080",
		"curl --new-flag word me:pw@example.com":                                 "example.com",
		"curl https://me:12/34@example.com":                                      "",
		"curl https://example.com:99999":                                         "",
		"curl file:///etc/hosts":                                                 "",
		"curl --version":                                                         "",
		"wget -nv -qO out.tgz --referer http://r.example.com example.com/a.tgz":  "example.com",
		"sudo env A=http://a.example.com tool --endpoint=https://example.com:81": "example.com:81",
		"pip install --proxy http://p.example.com git+https://example.com/r":     "example.com",
		"tool --database-url postgres://me:pw@example.com:5432/app":              "example.com",
		"npm view --registry http://cache:4873/@scope/pkg":                       "cache:4873",
		"gh pr comment --body https://example.com":                               "",
		"notify see␣https://example.com https://example.com/␣is␣down":            "",
		"sh -c curl␣https://$HOST/a":                                             "",
		"sh -c curl␣https://$LOGIN@example.com/$FILE":                            "example.com",
		"sh -c ssh␣$HOST␣uptime":                                                 "",
		"ssh -i key -J jump.example.com -p2222 me@Example.com uptime":            "example.com:2222",
		"ssh example.com mkdir -p 8080 https://other.example.com":                "example.com",
		"ssh ssh://me@example.com:22":                                            "example.com",
		"ssh me@::1":                                                             "[::1]",
		"sftp -b batch me@example.com:dir":                                       "example.com",
		"scp -P 2222 ./a:b me@example.com:/srv":                                  "example.com:2222",
		"scp icon@2x.png example.com:icon@2x.png":                                "example.com",
		"scp me@[::1]:a .":                                                       "[::1]",
		`scp C:\a b`:                                                             "",
		"rsync -ave ssh␣-p␣2222 --chown www:www src/ example.com:dst":            "example.com:2222",
		"rsync --port 873 example.com::module .":                                 "example.com",
		"rsync -a src/ dst/":                                                     "",
		"ollama run model":                                                       "ollama",
		"git clone https://example.com/r":                                        "",
		"acpx exec https://example.com":                                          "codex",
		"ssh -o Port=2222 example.com":                                           "example.com:2222",
		"scp -oport␣2222 a example.com:":                                         "example.com:2222",
		"rsync --stop-at 23:30 src example.com:dst":                              "example.com",
		"wget --read-timeout 2.5 example.com/a":                                  "example.com",
		"curl --new-flag 2.5 example.com/a":                                      "example.com",
		"curl --unix-socket /run/a.sock http://localhost/":                       "",
		"": "",
	} {
		if got := tool.Identify(words(line), "").Target(); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestTool(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"git -C dir -c a=b push origin":   "git push",
		"git --version":                   "git",
		"sh -c git␣$VERB":                 "git",
		"sudo /usr/bin/npm install x":     "npm install",
		"kubectl --token secret get pods": "kubectl get",
		"yarn some-script":                "yarn",
		"mysql␣-psecret":                  "mysql",
		"TOKEN=secret make":               "token",
		"curl install":                    "curl",
	} {
		if got := string(tool.Identify(words(line), "").Label()); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func FuzzNamed(f *testing.F) {
	for _, seed := range []string{"curl -x a https://b:c@d:1/", "scp -P 1 a@[::1]:b", "rsync -e ssh a::b", "git push --repo"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		program := tool.Identify(words(line), "")
		program.Lookup()
		program.Effect()
		program.IsStep()
		if name := program.Target(); strings.Trim(string(name), "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") != "" {
			t.Errorf("%q is not a host and port", name)
		}
	})
}
