package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"retryx/internal/testkit"
	"retryx/internal/testkit/gitserver"
)

// compositeAction is what a runner reads of action.yml.
type compositeAction struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct {
		Steps []struct {
			ID, If, Run string
			Env         map[string]string
		}
	}
}

func readProjectFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(testkit.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func readAction(t *testing.T) compositeAction {
	t.Helper()
	var action compositeAction
	if err := yaml.Unmarshal([]byte(readProjectFile(t, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	return action
}

// useAction runs the Action's steps as a runner does, and returns how the first
// one ended, with the Action's outputs.
func useAction(s *sandbox, with map[string]string) (result, map[string]string) {
	s.t.Helper()
	testkit.Need(s.t, "bash")
	action, values := readAction(s.t), map[string]string{}
	for name, value := range with {
		values["${{ inputs."+name+" }}"] = value
	}
	var ended []result
	for _, step := range action.Runs.Steps {
		if len(ended) > 0 && ended[0].exit != 0 && step.If != "always()" {
			continue
		}
		s.write("step-output", "")
		cmd := s.command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		cmd.Env = append(slices.Clone(s.env), "GITHUB_ACTIONS=true", "GITHUB_ACTION_PATH="+testkit.Root(),
			"RUNNER_TEMP="+s.dir, "GITHUB_OUTPUT="+s.path("step-output"), "GITHUB_STEP_SUMMARY="+s.path("summary"),
			"GITHUB_PATH="+s.path("job-path"), "GITHUB_ENV="+s.path("job-env"))
		for name, expression := range step.Env {
			cmd.Env = append(cmd.Env, name+"="+values[expression])
		}
		ended = append(ended, s.finish(cmd))
		for line := range strings.Lines(s.read("step-output")) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["${{ steps."+step.ID+".outputs."+name+" }}"] = value
		}
	}
	outputs := map[string]string{}
	for name, output := range action.Outputs {
		outputs[name] = values[output.Value]
	}
	return ended[0], outputs
}

func expectActionOutputs(t *testing.T, got map[string]string, attempts, exitCode string) {
	t.Helper()
	if got["attempts"] != attempts || got["exit-code"] != exitCode {
		t.Errorf("the outputs are %v, want %s attempts and exit code %s", got, attempts, exitCode)
	}
}

func TestActionRecoversWithLiveOutput(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	got, outputs := useAction(s, map[string]string{
		"command": "echo \"it's attempt $RETRYX_ATTEMPT\"\ntest \"$RETRYX_ATTEMPT\" = 3\n", "delay": "1ms",
	})
	s.expect(got, 0, "::warning")
	if want := "it's attempt 1\nit's attempt 2\nit's attempt 3\n"; got.stdout != want {
		t.Errorf("stdout is %q, want %q", got.stdout, want)
	}
	expectActionOutputs(t, outputs, "3", "0")
}

func TestActionGivesUpWithTheJobsSettings(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.env = append(s.env, "RETRYX_MAX_RETRIES=1")
	got, outputs := useAction(s, map[string]string{"command": "exit 7", "delay": "1ms", "key": `"; touch pasted; "$(touch pasted)`})
	s.expect(got, 7, "::error")
	expectActionOutputs(t, outputs, "2", "7")
	if outputs["decision"] != "retry" {
		t.Errorf("the decision is %q", outputs["decision"])
	}
	if _, err := os.Stat(s.path("pasted")); err == nil {
		t.Error("an input was run as a script")
	}
}

func TestActionPassesEveryInput(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("retryx", "#!/bin/sh\nprintf '%s\\n' \"$@\"")
	s.env = append(s.env, "PATH="+s.dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	inputs := readAction(t).Inputs
	delete(inputs, "working-directory")
	delete(inputs, "command")
	delete(inputs, "shell")
	with := map[string]string{"command": "true"}
	for name := range inputs {
		with[name] = "a " + name
	}
	got, _ := useAction(s, with)
	help := s.retryx("run", "--help").stdout
	for name := range inputs {
		if !strings.Contains(got.stdout, "--"+name+"=a "+name+"\n") || !strings.Contains(help, "--"+name+" ") {
			t.Errorf("the input %s does not reach a flag:\n%s", name, got.stdout)
		}
	}
}

func TestActionHandsOnWhatTheCommandWrote(t *testing.T) {
	t.Parallel()
	const command = `exec >>"$GITHUB_OUTPUT"
		echo "try=$RETRYX_ATTEMPT"; echo 'attempts=a<<b "c" \\d'
		if [ "$RETRYX_ATTEMPT" = 1 ]; then echo 'cut<<NEVER'; exit 1; fi
		printf 'notes<<END\nx=1\n\t\303\251\nEND\n'`
	for _, shell := range []string{"", "sh", "bash -u {0}"} {
		s := newSandbox(t)
		got, outputs := useAction(s, map[string]string{"command": command, "delay": "1ms", "shell": shell})
		s.expect(got, 0)
		expectActionOutputs(t, outputs, "2", "0")
		var written map[string]string
		err := json.Unmarshal([]byte(outputs["outputs"]), &written)
		if written["try"] != "2" || written["notes"] != "x=1\n\té" || !strings.HasPrefix(written["attempts"], `a<<b "c" \`) || len(written) != 3 {
			t.Errorf("with shell %q the command's outputs are %s: %v", shell, outputs["outputs"], err)
		}
	}
}

func TestActionWithoutACommandTurnsStepsOnForTheJob(t *testing.T) {
	t.Parallel()
	g := newGitScene(t)
	got, _ := useAction(g.sandbox, map[string]string{"delay": "1ms"})
	g.expect(got, 0)
	g.server.Fail(gitserver.Status(502))
	const laterStep = `while read -r dir; do PATH=$dir:$PATH; done <job-path; export $(cat job-env); git -C work push`
	g.expect(g.bash(laterStep), 0, "succeeded on attempt 2")
	g.expectOnServer("ours", "base")
	got, _ = useAction(g.sandbox, map[string]string{"key": "deploy"})
	g.expect(got, 125, "key needs a command")
}

func TestActionReportsABadInput(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	got, outputs := useAction(s, map[string]string{"command": "true", "delay": "soon"})
	s.expect(got, 125, "soon")
	expectActionOutputs(t, outputs, "0", "125")
}

func TestActionBuildsRetryxWhenThereIsNone(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, filepath.Base(binary)))
		return err == nil
	})
	s.env = append(withGoCaches(s), "GOOS=plan9", "PATH="+strings.Join(path, string(filepath.ListSeparator)))
	got, outputs := useAction(s, map[string]string{"command": "git --version"})
	s.expect(got, 0)
	expectActionOutputs(t, outputs, "1", "0")
}

// actionlint reads an Action only through a workflow that uses it, as the recipes do.
func TestActionAndItsRecipesPassActionlint(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "actionlint")
	s := newSandbox(t)
	s.expect(s.bash("git init -q && mkdir -p .github/workflows .github/actions/retryx"), 0)
	s.write(".github/actions/retryx/action.yml", readProjectFile(t, "action.yml"))
	recipes := regexp.MustCompile("(?s)```yaml\n(on:.*?)```").FindAllStringSubmatch(readProjectFile(t, "docs/ci.md"), -1)
	for i, recipe := range recipes {
		s.write(fmt.Sprintf(".github/workflows/%d.yml", i), recipe[1])
	}
	if got := s.finish(s.command("actionlint")); got.exit != 0 {
		t.Errorf("%s%s", got.stdout, got.stderr)
	}
}
