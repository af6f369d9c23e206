//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"retryx/internal/testkit"
	"retryx/internal/testkit/gitserver"
)

// scriptedServer answers /503,503,200/name with those statuses in turn, and then
// with the last for ever. A status of 0 never answers. It counts the requests.
type scriptedServer struct {
	mu       sync.Mutex
	requests map[string]int
	total    int
}

// withScriptedServer sets $URL.
func withScriptedServer(s *sandbox) *scriptedServer {
	testkit.Need(s.t, "curl", "bash")
	scripted := &scriptedServer{requests: map[string]int{}}
	server := httptest.NewServer(scripted)
	s.t.Cleanup(server.Close)
	s.env = append(s.env, "URL="+server.URL, "RETRYX_DELAY=1ms", "RETRYX_BREAKER=off")
	return scripted
}

func (s *scriptedServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	nth := s.requests[r.URL.Path]
	s.requests[r.URL.Path]++
	s.total++
	s.mu.Unlock()
	statuses := strings.Split(strings.Split(r.URL.Path, "/")[1], ",")
	status, _ := strconv.Atoi(statuses[min(nth, len(statuses)-1)])
	if status == 0 {
		<-r.Context().Done()
		return
	}
	w.WriteHeader(status)
	fmt.Fprintf(w, "%d%s\n", status, body)
}

func (s *scriptedServer) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total
}

// stepCase is a bash script. Its command adds a line to the file "runs" each time that it starts.
type stepCase struct {
	script                 string
	exit, runs, requests   int
	stdout, says, neverSay string
}

func runStepCases(t *testing.T, cases map[string]stepCase) {
	t.Helper()
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			server := withScriptedServer(s)
			got := s.bash(c.script)
			s.expect(got, c.exit, c.says)
			if runs := len(s.read("runs")); runs != c.runs || server.count() != c.requests || got.stdout != c.stdout ||
				c.neverSay != "" && strings.Contains(got.stderr, c.neverSay) {
				t.Errorf("%d runs, %d requests and stdout %q; stderr:\n%s", runs, server.count(), got.stdout, got.stderr)
			}
		})
	}
}

func TestAStepIsRetriedInPlace(t *testing.T) {
	runStepCases(t, map[string]stepCase{
		"in a string":                  {script: `retryx run -c 'echo >>runs; echo "got $(curl -sS $URL/502,503,200)"'`, runs: 1, requests: 3, stdout: "got 200\n"},
		"in the short form":            {script: `retryx -n 1 -c 'echo >>runs; curl -fsS $URL/503'`, exit: 22, runs: 1, requests: 2},
		"under wrap":                   {script: `retryx wrap -- sh -c 'echo >>runs; curl -fsS $URL/503,200; exit 7'`, exit: 7, runs: 1, requests: 2, stdout: "200\n", says: "1 step retried (curl)"},
		"under shims":                  {script: `PATH=$(retryx shims):$PATH; curl -fsS $URL/503,200`, requests: 2, stdout: "200\n"},
		"by the shim's path":           {script: `"$(retryx shims)/curl" -fsS $URL/503,200`, requests: 2, stdout: "200\n"},
		"in a function":                {script: `job() { echo >>runs; curl -fsS "$URL/$1"; }; export -f job; retryx -- job 503,200`, runs: 1, requests: 2, stdout: "200\n"},
		"in a fallback":                {script: `retryx run -n 1 --fallback 'echo >>runs; curl -fsS $URL/502,200' -- curl -fsS $URL/503`, runs: 1, requests: 4, stdout: "200\n"},
		"with its input":               {script: `retryx wrap -c 'echo data | curl -fsS -T - $URL/503,200/'`, requests: 2, stdout: "200data\n\n"},
		"in a loop":                    {script: `seq 3 | retryx wrap -c 'while read n; do curl -fsS $URL/503,200/$n; done'`, requests: 6, stdout: "200\n200\n200\n"},
		"after its timeout":            {script: `retryx wrap -t 2s -- sh -c 'echo >>runs; curl -fsS $URL/0,200'`, runs: 1, requests: 2, stdout: "200\n"},
		"by its tool's setting":        {script: `echo '{"tools": {"curl": {"max_retries": 5}}}' >c.json; retryx wrap --config c.json -c 'cd /; curl -fs $URL/503'`, exit: 22, requests: 6},
		"once under a run":             {script: `retryx wrap -- retryx run -n 1 -- curl -fsS $URL/503`, exit: 22, requests: 2},
		"captured with 2>&1":           {script: `retryx wrap -c 'got=$(curl -fsS $URL/503,200 2>&1); echo "$got"'`, requests: 2, stdout: "200\n", says: "1 step retried"},
		"so too under shims":           {script: `PATH=$(retryx shims):$PATH; curl -sS $URL/503,200 >page 2>&1; cat page`, requests: 2, stdout: "200\n"},
		"in a trap after the deadline": {script: `retryx wrap --deadline 1s -- bash -c 'trap "curl -fsS $URL/200" EXIT; sleep 60'`, exit: 124, requests: 1, stdout: "200\n"},
		"with no PATH left":            {script: `retryx wrap -c 'env -i "$(command -v curl)" -fsS $URL/200'`, requests: 1, stdout: "200\n", neverSay: "retryx"},
		"not with --no-steps":          {script: `retryx run --no-steps -c 'echo >>runs; curl -fsS $URL/503,200'`, runs: 2, requests: 2, stdout: "200\n"},
		"not in a stream":              {script: `retryx wrap -- curl -NfsS $URL/503,200`, exit: 22, requests: 1, neverSay: "retryx"},
	})
}

func TestAStepIsMoreCarefulThanARun(t *testing.T) {
	runStepCases(t, map[string]stepCase{
		"an expected failure is silent": {script: `GITHUB_ACTIONS=true retryx wrap --retry-on any -c 'curl -fs $URL/404 || echo $?'`, requests: 1, stdout: "22\n", neverSay: "retryx"},
		"its exit code is the tool's":   {script: `retryx wrap -c 'curl -sS $URL/503; echo $?'`, requests: 4, stdout: "503\n0\n"},
		"a POST is sent once":           {script: `retryx wrap -- curl -fsS -d x $URL/502,200`, exit: 22, requests: 1, neverSay: "retryx"},
		"a run's variables stay out":    {script: `RETRYX_EXPECT=json RETRYX_STDOUT=live retryx wrap -- curl -sS $URL/503,200`, requests: 2, stdout: "200\n"},
		"a broken channel is no fault":  {script: `retryx wrap -c 'RETRYX_PARENT="$$ 0 /no/such/file" curl -fsS $URL/503,200'`, requests: 2, stdout: "200\n"},
		"nor is a broken setting":       {script: `retryx wrap -c 'RETRYX_DELAY=soon curl -fsS $URL/200'`, requests: 1, stdout: "200\n", says: "soon"},
		"a missing tool has no shim":    {script: `r=$(command -v retryx); d=$(PATH=/nowhere $r shims); ls "$d"`},
		"a wrapper around the shim ends": {
			script: `mkdir bin; retryx wrap -c 'printf "#!/bin/sh\nexec %s -s \"\$@\"\n" $(command -v curl) >bin/curl; chmod +x bin/curl
				PATH=$PWD/bin:$PATH; curl -N $URL/200; curl $URL/503,200'`, requests: 3, stdout: "200\n200\n",
		},
		"a wrapper that searches PATH ends": {
			script: `mkdir bin; printf '#!/bin/bash\nexec "$(type -ap curl | grep -vx "$0" | head -1)" "$@"\n' >bin/curl; chmod +x bin/curl
				PATH=$PWD/bin:$PATH retryx wrap -c 'curl -fsSN $URL/200'`, requests: 1, stdout: "200\n",
		},
	})
}

func TestRunsInsideRuns(t *testing.T) {
	const flaky = `[ $(wc -l <runs) = 2 ]`
	runStepCases(t, map[string]stepCase{
		"retries do not multiply":  {script: `retryx run -- retryx run -- retryx run -- curl -fsS $URL/503`, exit: 22, requests: 4, says: "retried in place"},
		"unless the outer has -n":  {script: `retryx run -n 1 -- retryx run -- curl -fsS $URL/503`, exit: 22, requests: 8},
		"nor through an exit":      {script: `retryx run -c 'echo >>runs; curl -fsS $URL/503 || exit 1'`, exit: 1, runs: 1, requests: 4},
		"nor through a quote":      {script: `echo 'curl -fsS $URL/503 || { echo "make: *** Error $?" >&2; exit 2; }' >job; retryx run -c 'sh job'`, exit: 2, requests: 4},
		"the outer falls back":     {script: `retryx run --fallback 'echo other' -c 'echo >>runs; curl -fs $URL/503'`, runs: 1, requests: 4, stdout: "other\n"},
		"the outer defers":         {script: `retryx run --defer -c 'echo >>runs; curl -fs $URL/503'`, exit: 75, runs: 1, requests: 4, says: "the whole command again"},
		"exit 0 hides no failure":  {script: `retryx run -c 'echo >>runs; curl -sS $URL/503 >page'`, exit: 65, runs: 1, requests: 4},
		"a handled failure is not": {script: `retryx run -c 'echo >>runs; curl -fsS $URL/404 || true; ` + flaky + `'`, runs: 2, requests: 2},
		"recovered is no evidence": {script: `retryx run --retry-on transient -c 'echo >>runs; curl -fsS -o page $URL/503,200; false'`, exit: 1, runs: 1, requests: 2},
		"others rerun the whole":   {script: `retryx run -c 'echo >>runs; curl -fsS $URL/200; ` + flaky + `'`, runs: 2, requests: 2, stdout: "200\n"},
		"a POST makes it once-only": {
			script: `retryx run -c 'echo >>runs; curl -fsS -o page -d x $URL/200; false'`, exit: 1, runs: 1, requests: 1, says: "POST went through",
		},
		"so does one that is no step":  {script: `retryx run -- sh -c 'echo >>runs; curl -fsS -d x $URL/502 && echo sent'`, exit: 22, runs: 1, requests: 1},
		"whatever fails after it":      {script: `retryx run -- sh -c 'curl -fsS -o page -d x $URL/200; curl -fsS $URL/503'`, exit: 22, requests: 2},
		"unless it was itself refused": {script: `retryx run -- bash -o pipefail -c 'curl -fsS -d x $URL/503,200 | cat'`, requests: 2, stdout: "200x\n"},
		"so does one behind xargs":     {script: `seq 2 | retryx run -- xargs -I{} curl -fs -o page -d {} $URL/200,503`, exit: 123, requests: 2},
		"the hook finds the report":    {script: `retryx run -n 0 --report r --on-failure 'grep -c retries_spent r' -- false 2>&1 | head -1`, stdout: "1\n"},
		"so does one that is cut":      {script: `retryx run -t 2s -c 'echo >>runs; curl -fsS -d x $URL/0'`, exit: 124, runs: 1, requests: 1, says: "may have been applied"},
		"--on-retry wants reruns":      {script: `retryx run --on-retry : -c 'echo >>runs; curl -fs $URL/503,503,200'`, runs: 3, requests: 3, stdout: "200\n"},
		"so does RETRYX_ATTEMPT":       {script: `retryx run -c 'echo >>runs; curl -fs $URL/503,200; echo $RETRYX_ATTEMPT'`, runs: 2, requests: 2, stdout: "200\n2\n"},
		"a hook's fault uses a turn": {
			script: `retryx run -n 2 --on-retry 'curl -fsS $URL/503,503,503,200' -- sh -c 'echo >>runs; ` + flaky + `'`, runs: 2, requests: 4, says: "uses up a turn",
		},
		"one run's variables stop": {script: `RETRYX_KEY=a RETRYX_JITTER=1 retryx run -c 'echo $RETRYX_KEY/$RETRYX_JITTER'`, stdout: "/1\n"},
		"the deadline goes on":     {script: `retryx run --deadline 10m -c 'echo >>runs; retryx run -d 1h -- curl -fsS $URL/503'`, exit: 22, runs: 4, requests: 4, says: "--deadline"},
	})
}

func TestABotsCommitIsPushedAndItsStepReported(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.write("work/base", "changed")
	g.server.Fail(gitserver.Status(502))
	ended, _ := g.run("-d", "1ms", "-c", "cd work; if ! git diff --quiet; then git commit -qam generated; git push; fi")
	g.expect(ended, 0)
	g.expectOnServer("generated", "ours", "base")
	var written struct{ Steps json.RawMessage }
	if err := json.Unmarshal([]byte(g.read("report.json")), &written); err != nil || string(written.Steps) != `[{"tool":"git push","attempts":2,"outcome":"success"}]` {
		t.Errorf("the report's steps are %s: %v", written.Steps, err)
	}
}

func TestAnAnswerIsPassedOnInSilence(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	g.write("work/base", "changed")
	g.env = append(g.env, "GITHUB_ACTIONS=true")
	ended, report := g.run("--", "git", "-C", "work", "diff", "--quiet")
	if ended.exit != 1 || ended.stderr != "" || len(report.Attempts) != 1 || report.Decision != "" {
		t.Errorf("%+v, %+v", ended, report)
	}
	if _, report = g.run("-d", "0", "--retry-on", "exit:1", "--", "git", "-C", "work", "diff", "--quiet"); len(report.Attempts) != 4 {
		t.Errorf("a selected answer was not retried: %+v", report)
	}
}

func TestDoneIfAndForbiddenOutput(t *testing.T) {
	const post = ` -- curl -fsS -d x $URL/504,200`
	runStepCases(t, map[string]stepCase{
		"done":               {script: `retryx run --done-if true` + post, requests: 1, says: "the work is done"},
		"not done":           {script: `retryx run --done-if false` + post, requests: 2, stdout: "200x\n"},
		"asked again":        {script: `retryx run --done-if 'curl -fs $URL/503,503,200'` + post, requests: 4},
		"never answered":     {script: `retryx run --verdict-exit --fallback true --done-if 'curl -fs $URL/503'` + post, exit: 69, requests: 5},
		"a typo is no no":    {script: `retryx run --done-if no-such-check` + post, exit: 22, requests: 1, says: "no answer"},
		"asked at the end":   {script: `retryx run -n 0 --done-if true` + post, requests: 1},
		"not if refused":     {script: `retryx run --done-if true -- curl -fsS -d x $URL/409`, exit: 22, requests: 1},
		"never deferred":     {script: `retryx run --defer` + post + `; retryx queue list --json`, requests: 1, stdout: "[]\n"},
		"not: is classified": {script: `retryx run --expect 'not:HTTP/' -- sh -c 'echo >>runs; echo "HTTP/1.1 401 Unauthorized" >&2'`, exit: 65, runs: 1, says: "auth"},
		"not: is retried":    {script: `retryx run --expect not:oops -- sh -c 'echo >>runs; [ $RETRYX_ATTEMPT = 2 ] || echo oops'`, runs: 2},
		"a dead drainer's POST is not sent again": {
			script: `retryx queue add -c 'echo >>runs; curl -fsS -o page -d x $URL/200; kill -9 $PPID' >id; retryx queue drain; retryx queue drain`,
			exit:   1, runs: 1, requests: 1, says: "drainer died",
		},
	})
}

// postedOnce is the case of a string that fails after a POST by the given call of curl. $REAL is curl's folder.
func postedOnce(call string) stepCase {
	return stepCase{
		script: `export REAL=$(dirname "$(command -v curl)"); echo 'PATH=$REAL:$PATH' >activate
			retryx run -c 'echo >>runs; ` + call + ` -fsS -d x $URL/200; false'`,
		exit: 1, runs: 1, requests: 1, stdout: "200x\n", says: "may have been applied",
	}
}

func TestAPOSTThatMissesItsShimIsStillSentOnce(t *testing.T) {
	const bare = `mkdir bin; ln -s $(command -v retryx bash ln) bin; export curl=$(command -v curl); PATH=$PWD/bin `
	runStepCases(t, map[string]stepCase{
		"by its path":     postedOnce("$REAL/curl"),
		"on another PATH": postedOnce("export PATH=$REAL:$PATH; curl"),
		"after source":    postedOnce("source ./activate; curl"),
		"without steps":   postedOnce("RETRYX_NO_STEPS=1 curl"),
		"behind env":      postedOnce("env PATH=$REAL curl"),
		"installed by the string": {
			script: bare + `retryx run -c 'echo >>runs; ln -sf $curl bin; curl -fsS -d x $URL/200; false'`, exit: 1, runs: 1, requests: 1, stdout: "200x\n",
		},
		"unlike one that meets it": {
			script: `retryx run -c 'echo >>runs; [ $RETRYX_ATTEMPT = 2 ]; env A=/b curl -fsS -d x $URL/200'`, runs: 2, requests: 1, stdout: "200x\n",
		},
	})
}

func TestAFailureBehindExitZeroIsNotTakenForAResult(t *testing.T) {
	runStepCases(t, map[string]stepCase{
		"by --done-if": {script: `retryx run -n 1 --done-if "curl -s $URL/503" -- curl -fsS -d x $URL/502`, exit: 22, requests: 3, says: "gave no answer"},
		"by a drain":   {script: `retryx queue add -- curl -sS $URL/503,200 >/dev/null; retryx queue drain --wait`, requests: 2, stdout: "200\n"},
	})
}

func TestShimsPrintsItsFolderInSpiteOfABadSetting(t *testing.T) {
	runStepCases(t, map[string]stepCase{
		"": {script: `folder=$(RETRYX_DELAY=soon retryx shims); echo $?; test -e "$folder/curl"`, stdout: "125\n", says: "soon"},
	})
}
