package tool

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"retryx/internal/command"
)

// watchFiles notes how the places that curl will save to stand.
func (a *curlAttempt) watchFiles() {
	c := a.call
	for _, args := range a.operations {
		folder := command.Within(c.Dir, args.Value("--output-dir"))
		for _, name := range curlOutputs(args) {
			a.files.expect(command.Within(folder, name), args.Has("--no-clobber"))
		}
		if args.Has("-J --remote-header-name") {
			a.files.list(folder)
		}
		if path := args.Value("--etag-save"); path != "" && args.Has("--etag-compare") {
			old, ok := c.file(path)
			if _, err := os.Lstat(command.Within(c.Dir, path)); ok || os.IsNotExist(err) {
				a.tags[path] = old
			}
		}
	}
}

// curlOutputs pairs each URL with an -o or -O, in their order.
func curlOutputs(args command.Arguments) []string {
	const naming command.Words = "-o --output -O --remote-name --no-remote-name"
	options := slices.DeleteFunc(slices.Clone(args.Options), func(o command.Option) bool { return !naming.Has(o.Flag) })
	var names []string
	for i, address := range curlURLs(args) {
		name := ""
		switch {
		case i < len(options) && options[i].Value != "":
			name = options[i].Value
		case i < len(options) && options[i].Flag != "--no-remote-name", i >= len(options) && args.Has("--remote-name-all"):
			name, _ = remoteName(address)
		}
		if name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

// planCleanUp plans to undo what the failed attempt saved, and returns a Hazard if that must go but
// cannot. Left in place, an error page would be resumed by -C, and a partial file refused
// by -J, doubled by --no-clobber or taken as current by -z.
func (a *curlAttempt) planCleanUp(end End, responses []response) string {
	errorPage := slices.ContainsFunc(responses, response.isError)
	savedNothing := a.transfers() == 1 && (end.Classified().Unreachable() || end.ExitCode == curlHTTPError && !a.has("--fail-with-body"))
	a.planRestore(errorPage && a.has("-C --continue-at"))
	if savedNothing || a.has("-C --continue-at") && !errorPage {
		return ""
	}
	var named []string
	for folder := range a.files.listed {
		for _, r := range responses {
			named = append(named, filepath.Join(folder, r.filename[strings.LastIndexAny(r.filename, `/\`)+1:]))
		}
	}
	created := a.files.planRemoval(named)
	if a.has("-C --continue-at -z --time-cond --no-clobber --skip-existing") && !a.call.canRemove(created) {
		return partialFile
	}
	return ""
}

// planRestore undoes what would mislead the retry in files that were there before.
func (a *curlAttempt) planRestore(resumesErrorPage bool) {
	for path, old := range a.files.taken {
		switch {
		case resumesErrorPage && old.Size() == 0: // As a file from mktemp is.
			a.files.plan(path, func(path string) error { return os.Truncate(path, 0) })
		case a.has("-z --time-cond"):
			a.files.planBackdating(path, old.ModTime())
		}
	}
	// The tag is saved before the body, so a retry would be told that its partial file is current.
	for path, old := range a.tags {
		a.files.plan(command.Within(a.call.Dir, path), func(path string) error { return os.WriteFile(path, []byte(old), 0o600) })
	}
}
