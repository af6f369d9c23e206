package engine

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"retryx/internal/command"
	"retryx/internal/config"
)

// stepFlagsVariable holds the flags that a run hands on to its steps, as a JSON list of "name=value".
const stepFlagsVariable = "RETRYX_STEP_FLAGS"

// Shims turn steps on for a command. The zero value never does.
type Shims struct {
	// Inherited is the PATH that retryx was given, if that had shims on it.
	Inherited string
	// Own returns a PATH that begins with shims, or "" if there can be none.
	Own func() string
}

// has reports whether a tool has a shim, which it lacks if the script has installed it.
// Where nothing runs, as for classify, every tool is taken to have one.
func (s Shims) has(name command.Name) bool {
	if s.Own == nil {
		return true
	}
	folders := filepath.SplitList(s.Own())
	if len(folders) == 0 {
		return false
	}
	_, err := exec.LookPath(filepath.Join(folders[0], string(name)))
	return err == nil
}

// stateInFile marks a value of --state that stands in the file whose path follows.
const stateInFile = "@"

// stepMode says whether the steps inside a command are on.
type stepMode int

const (
	// stepsOff runs them as if retryx were not there.
	stepsOff stepMode = iota
	// stepsInherited leaves them as an enclosing run or `retryx shims` has set them.
	stepsInherited
	stepsOn
)

// steps says what becomes of the steps inside a command.
type steps struct {
	mode stepMode
	// once has them judged and reported, but not retried.
	once bool
}

// stepsFor returns what holds for the attempts at a subject.
func (inv *invocation) stepsFor(s subject, isFunction bool) steps {
	script := string(s.call.Script)
	wholeReruns := s.settings.WantsWholeReruns() || inv.mode == config.Wait ||
		strings.Contains(script, "RETRYX_ATTEMPT") || strings.Contains(script, "RETRYX_LAST_")
	switch {
	case !s.call.InScript && s.call.IsStep():
		return steps{mode: stepsOff}
	case s.isString || isFunction:
		return steps{stepsOn, wholeReruns}
	default:
		return steps{stepsInherited, wholeReruns}
	}
}

// environment returns the changes to the environment that every command gets.
// A bare name removes a variable.
func (inv *invocation) environment(s *config.Settings, inner steps) []string {
	env := inv.heldTrees()
	for _, given := range inv.job.Config.Environment().Where(func(o config.Option) bool { return o.OneRun }) {
		env = append(env, given.Name.Variable())
	}
	path, flags := inv.job.Shims.Inherited, inheritedFlags()
	if inner.mode == stepsOn && !s.NoSteps && inv.job.Shims.Own != nil {
		path, flags = inv.job.Shims.Own(), append(flags, inv.sharedFlags()...)
	}
	switch {
	case inner.mode == stepsOff && (path != "" || inv.mode == config.Step), s.NoSteps && path != "":
		// A shim that is called by its full path then stands aside too.
		return append(env, config.NoSteps.Variable()+"=1")
	case path == "":
		return env
	case inner.once:
		flags = append(flags, string(config.MaxRetries)+"=0")
	}
	list, _ := json.Marshal(flags)
	return append(env, "PATH="+path, stepFlagsVariable+"="+string(list))
}

// flagsForSteps are the run's own, less those that limit the command as a whole.
func (inv *invocation) flagsForSteps() []string {
	flags := inv.job.Config.Flags().Where(config.IsShared).Without(config.Deadline)
	if inv.mode != config.Wrap {
		flags = flags.Without(config.Timeout, config.IdleTimeout)
	}
	flags = flags.WithPaths(func(path string) string { return command.Within(inv.job.Dir, path) })
	url := flags.Value(config.State)
	if !strings.Contains(url, "@") || inv.job.Config.Base().State.Redis == nil {
		return flags.Words()
	}
	// The URL holds a password, and scripts print their environment.
	path := inv.files.write("state", url)
	if path == os.DevNull {
		inv.emit(Event{Kind: Warned, Message: "steps keep no state, as no temporary file can hand them --state; set RETRYX_STATE instead"})
	}
	return append(flags.Without(config.State).Words(), string(config.State)+"="+stateInFile+path)
}

// inheritedFlags returns the flags that enclosing runs have handed on, each as "name=value".
func inheritedFlags() (words []string) {
	if list := os.Getenv(stepFlagsVariable); list != "" {
		_ = json.Unmarshal([]byte(list), &words)
	}
	return slices.Clip(words)
}

// StepFlags returns the flags that hold for a step. One that cannot read where the state is keeps none.
func StepFlags() (config.Layer, error) {
	const state = string(config.State) + "="
	words := inheritedFlags()
	for i, word := range words {
		if path, inFile := strings.CutPrefix(word, state+stateInFile); inFile {
			url, _ := os.ReadFile(path)
			words[i] = state + cmp.Or(string(url), "none")
		}
	}
	return config.ParseWords(words)
}

// variables tell a command or hook which attempt it is at. Before any failure,
// those that an enclosing retryx has set are removed.
func (p progress) variables(s *config.Settings, number int) []string {
	last, log := p.failure, os.DevNull
	env := []string{"RETRYX_ATTEMPT=" + strconv.Itoa(number)}
	if temperature := temperature(s, number); temperature != "" {
		env = append(env, "RETRYX_TEMPERATURE="+temperature)
	}
	if last.Class == "" {
		return append(env, "RETRYX_LAST_CLASS", "RETRYX_LAST_CODE", "RETRYX_LAST_EXIT", "RETRYX_LAST_ERROR", "RETRYX_LAST_LOG")
	}
	if p.log != nil {
		log = p.log()
	}
	return append(env, "RETRYX_LAST_CLASS="+string(last.Class), "RETRYX_LAST_CODE="+string(last.Code),
		"RETRYX_LAST_EXIT="+strconv.Itoa(last.ExitCode), "RETRYX_LAST_ERROR="+last.Evidence, "RETRYX_LAST_LOG="+log)
}
