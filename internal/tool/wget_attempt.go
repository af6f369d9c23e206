package tool

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"retryx/internal/command"
)

// wgetAttempt keeps wget from resending a write, and has a quiet wget tell a private log why it failed.
type wgetAttempt struct {
	call     Call
	args     command.Arguments
	onceOnly bool
	// rewritten means that the command line has additions.
	rewritten bool
	side      sideFolder
	files     *downloads
}

func beginWget(c Call, setup Setup) Attempt {
	if c.Opaque() || setup.DryRun {
		return Attempt{}
	}
	a := &wgetAttempt{call: c, args: parseWget(c), files: newDownloads()}
	a.onceOnly = wgetEffect(c, a.args).Repeat == OnceOnly
	a.watchFiles()
	attempt := Attempt{Read: a.read, CleanUp: a.files.cleanUp}
	if c.InScript && a.onceOnly {
		return a.withOneTry(attempt)
	}
	if !c.mayAdd(setup) {
		return attempt
	}
	words := c.Args
	if a.isSilent() {
		a.side = newSideFolder(c)
	}
	if a.side != "" {
		words, attempt.Close = slices.Concat([]string{"-S", "-o", a.side.path("log")}, withoutQuiet(words)), a.side.remove
	}
	// Left alone, it sends a request up to 20 times. A --tries of the user's comes later, and wins.
	if a.onceOnly {
		words = slices.Concat([]string{"-t", "1"}, words)
	}
	if a.rewritten = a.side != "" || a.onceOnly; a.rewritten {
		attempt.Argv = c.WithArgs(words)
	}
	return attempt
}

// withOneTry does through a copy of the user's wgetrc what cannot be added to a script's command.
func (a *wgetAttempt) withOneTry(attempt Attempt) Attempt {
	side := newSideFolder(a.call)
	if side == "" {
		return attempt
	}
	commands, _ := a.call.file(userWgetrc(a.call))
	if attempt.Close = side.remove; os.WriteFile(side.path("wgetrc"), []byte(commands+"\ntries = 1\n"), 0o600) == nil {
		attempt.Env = []string{"WGETRC=" + side.path("wgetrc")}
	}
	return attempt
}

// isSilent reports whether wget prints nothing at all, so that nobody misses what goes to a log.
func (a *wgetAttempt) isSilent() bool {
	const prints = "-a --append-output -o --output-file -b --background -d --debug -S --server-response --show-progress -v --verbose"
	return isOn(scanWget(a.call.Args), "-q --quiet") && !a.args.Has(prints) && !isBusyBox(a.call)
}

// isBusyBox recognises the wget that prints its errors even when quiet.
func isBusyBox(c Call) bool {
	path, err := exec.LookPath("busybox")
	if err != nil {
		return false
	}
	busybox, _ := os.Stat(path)
	return slices.ContainsFunc(filepath.SplitList(c.getenv("PATH")), func(folder string) bool {
		info, err := os.Stat(command.Within(folder, c.Path))
		return err == nil && os.SameFile(info, busybox)
	})
}

func withoutQuiet(words []string) []string {
	words = slices.Clone(words)
	for _, option := range slices.Backward(scanWget(words).Options) {
		switch word := words[option.At]; {
		case option.Flag == "--quiet", option.Flag == "-q" && word == "-q":
			words = slices.Delete(words, option.At, option.At+1)
		case option.Flag == "-q":
			words[option.At] = strings.Replace(word, "q", "", 1)
		}
	}
	return words
}

func (a *wgetAttempt) read(end End) Reading {
	if end.ExitCode == 0 && !end.Stopped {
		return Reading{}
	}
	if a.refused(end) {
		return Reading{Finding: end.Classified(), Refused: "wget could not be given other options; running it without"}
	}
	end.Stderr = append(a.log(), end.Stderr...)
	reading := Reading{Finding: end.Classified()}
	reading.Hazard = a.planCleanUp(end, reading.Finding)
	if a.onceOnly && reading.Finding.TurnedAway() && a.mayHaveApplied(string(end.Stderr)) {
		reading.Hazard = earlierRequest
	}
	return reading
}

// refused is for a smaller wget that lacks an option, or one that cannot reach the folder.
func (a *wgetAttempt) refused(end End) bool {
	if !a.rewritten || end.Stopped {
		return false
	}
	return sudoRefused(a.call, end) || a.side != "" && a.side.isEmpty() &&
		containsAny(string(end.Stderr), string(a.side), "option: S", "option -- S", "option 'S'")
}

// log returns the end of the private log, or of the user's own.
func (a *wgetAttempt) log() []byte {
	const longest = 256 << 10
	path := command.Within(a.call.Dir, a.args.Value("-o --output-file"))
	if a.side != "" {
		path = a.side.path("log")
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-longest), longest))
	return text
}

// mayHaveApplied looks behind a last failure that was turned away: at other URLs,
// and at redirects, which -nv shows only by the address that failed.
func (a *wgetAttempt) mayHaveApplied(log string) bool {
	if len(a.args.Operands) > 1 || a.args.Has("-i --input-file") {
		return true
	}
	asked, _ := remoteName(a.args.Operand(0))
	for line := range strings.Lines(log) {
		line = strings.TrimSpace(line)
		if address, found := strings.CutSuffix(line, ":"); found && isOneOf("http://*|https://*", address) && !a.call.InScript {
			if failed, _ := remoteName(address); unescaped(failed) != unescaped(asked) {
				return true
			}
		}
	}
	return containsAny(log, "302 Found", "303 See Other")
}
