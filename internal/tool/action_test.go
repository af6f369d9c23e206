package tool_test

import (
	"testing"

	"retryx/internal/classify"
	"retryx/internal/tool"
)

func TestSteps(t *testing.T) {
	t.Parallel()
	for want, cases := range map[bool]string{
		true: `
			curl -fsSL example.com
			curl -K urls
			curl -H -N example.com
			wget -qO- example.com
			wget -i urls
			npm ci
			npm --prefix test install
			npm i -g typescript
			pnpm --filter run add a
			yarn
			yarn --frozen-lockfile
			yarn npm publish
			bun install
			pip3 --proxy p install a
			uv --directory run pip install a
			poetry lock
			micromamba -r run create -n a
			go -C test mod download
			cargo +nightly fetch
			gem install a --version 1
			bundle
			composer -d test require a
			dotnet add app.csproj package a
			mvn -B -pl test dependency:go-offline
			sudo -E apt-get -o A=b -qy install a
			apk add --no-cache a
			dnf -y install a
			brew install a
			docker --context run pull image
			docker compose -f run -p up pull
			skopeo copy oci:a docker://b
			helm -n test upgrade --install a b
			terraform -chdir=dir init -upgrade
			kubectl get pods
			gh release download v1
			gh api user
			aws s3 cp a s3://b
			gcloud run deploy a
			az group create -n ssh`,
		false: `
			curl -sN example.com
			curl --no-buf example.com
			curl -H Accept:text/event-stream example.com
			curl file:///etc/hosts
			curl --version
			curl telnet://example.com
			wget -b example.com
			wget --help
			npm
			npm test
			npm run install
			npm --workspace install test
			npm install --help
			npm exec tsc install
			pnpm --filter add test
			yarn --version
			yarn build
			bun run install
			bun -e add
			pip list
			uv run pip install a
			poetry run pip install a
			conda run -n a install
			go test ./get
			go mod edit
			cargo run install
			cargo +nightly test
			bundle exec rake install
			dotnet test restore
			mvn dependency:resolve test
			mvn install
			apt list
			docker run image pull
			docker build .
			docker compose up
			docker inspect a
			helm template a
			terraform console
			kubectl exec pod -- apply
			kubectl get pods -w
			kubectl logs -f pod
			gh auth git-credential get
			gh run watch
			gh pr checks --watch
			gh codespace ssh
			aws configure
			aws ssm start-session
			aws logs tail a --follow
			aws s3 cp - s3://a
			gcloud compute --project p ssh vm
			gcloud auth docker-helper get
			gcloud --version
			az login
			az webapp log tail
			ssh host
			psql -c select`,
	} {
		for _, line := range lines(cases) {
			call := tool.Identify(words(line), "")
			if call.IsStep() != want || want && !call.Tool.IsShimmed() {
				t.Errorf("%s: a step is %t", line, !want)
			}
		}
	}
}

// read returns what a tool makes of an attempt's end.
func read(line string, exitCode int, output string) tool.Reading {
	call := tool.Identify(words(line), "")
	end := tool.End{Failure: classify.Failure{Profile: call.Tool.Profile, ExitCode: exitCode, Stderr: []byte(output)}}
	attempt := call.Begin(tool.Setup{Plain: true})
	if attempt.Read == nil {
		return tool.Reading{Finding: end.Classified(), Answer: call.IsAnswer(exitCode)}
	}
	return attempt.Read(end)
}

func TestAnswers(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		line   string
		exit   int
		output string
		want   bool
	}{
		{"terraform -chdir=a plan -detailed-exitcode", 2, "", true},
		{"terraform plan -detailed-exitcode", 1, "", false},
		{"terraform plan", 2, "", false},
		{"kubectl diff -f a", 1, "", true},
		{"kubectl diff -f a", 2, "", false},
		{"dnf check-update", 100, "", true},
		{"helm diff upgrade a b --detailed-exitcode", 2, "", true},
		{"npm outdated", 1, "Package Current Wanted\nconnect-timeout 1.0.0 1.9.0\n", true},
		{"npm outdated", 1, "npm error code ECONNRESET\n", false},
		{"npm install", 1, "", false},
		{"grep a b", 1, "", false},
		{"diff a b", 1, "", false},
	} {
		if got := read(c.line, c.exit, c.output); got.Answer != c.want {
			t.Errorf("%s, exit %d: got %+v", c.line, c.exit, got)
		}
	}
}

func TestWarningsOfAFailedFetch(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		line, output string
		want         classify.Code
	}{
		{"apt-get update", "W: Failed to fetch http://h/InRelease  Temporary failure resolving 'h'\n", "NET.DNS"},
		{"apt update", "\x1b[1;33mW: \x1b[0mFailed to fetch http://h/InRelease  503  Service Unavailable [IP: ::1 80]\r\n", "HTTP.503"},
		{"apt-get update", "W: http://h/InRelease: Key is stored in legacy trusted.gpg keyring\n", ""},
		{"apt-get update", "Ign:1 http://h InRelease\n  Connection timed out\nHit:1 http://h InRelease\n", ""},
		{"apk update", "WARNING: Ignoring https://h/main: temporary error (try again later)\n", "PACKAGE.MIRROR"},
		{"helm repo update", "...Unable to get an update from the \"a\" chart repository (http://h):\n\tfailed to fetch http://h/index.yaml : 502 Bad Gateway\nUpdate Complete.\n", "HTTP.502"},
		{"helm repo update", "...Unable to get an update from the \"a\" chart repository (http://h):\n\tfailed to fetch http://h/index.yaml : 404 Not Found\n", ""},
	} {
		if got := read(c.line, 0, c.output).Finding; got.Code != c.want {
			t.Errorf("%q: got %+v, want %q", c.output, got, c.want)
		}
	}
}

func TestAFailureThatSpeaksOnlyOfTheLastPart(t *testing.T) {
	t.Parallel()
	const deadlock, refused = "ERROR:  deadlock detected\n", "psql: error: connection to server at \"h\", port 1 failed: Connection refused\n"
	for _, c := range []struct {
		line, output string
		hazard       bool
	}{
		{"psql -c insert␣a -c insert␣b", deadlock, true},
		{"psql -c insert␣a -c insert␣b", refused, false},
		{"psql -1 -c insert␣a -c insert␣b", deadlock, false},
		{"psql -c insert␣a;insert␣b", deadlock, false},
		{"psql -c insert␣a;commit;insert␣b", deadlock, true},
		{"psql -c begin -c insert␣a -c insert␣b -c commit", deadlock, false},
		{"psql -c select␣1 -c insert␣b", deadlock, false},
		{"psql", deadlock, true},
		{"psql -1", deadlock, false},
		{"mysql -e insert␣a;insert␣b", "ERROR 1213 (40001) at line 1: Deadlock found when trying to get lock\n", true},
		{"sqlite3 db insert␣a", "Error: database is locked\n", false},
		{"sqlite3 db insert␣a insert␣b", "Error: database is locked\n", true},
	} {
		if got := read(c.line, 1, c.output); !got.Finding.TurnedAway() || (got.Hazard != "") != c.hazard {
			t.Errorf("%s after %q: got %+v", c.line, c.output, got)
		}
	}
}
