package tool

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"retryx/internal/command"
)

// curlFiles undoes what a failed attempt saved. Left in place, an error page would be
// resumed by -C, and a partial file refused by -J, doubled by --no-clobber or taken as current by -z.
type curlFiles struct {
	curlCall
	call   Call
	before *downloads
	// tags holds what the files of --etag-save held.
	tags map[string]string
	undo undo
}

func watchCurlFiles(c Call, parsed curlCall) *curlFiles {
	f := &curlFiles{curlCall: parsed, call: c, before: newDownloads(), tags: map[string]string{}}
	for _, args := range parsed.operations {
		folder := command.Within(c.Dir, args.Value("--output-dir"))
		for _, name := range curlOutputs(args) {
			f.before.expect(command.Within(folder, name), args.Has("--no-clobber"))
		}
		if args.Has("-J --remote-header-name") {
			f.before.list(folder)
		}
		if path := args.Value("--etag-save"); path != "" && args.Has("--etag-compare") {
			old, ok := c.file(path)
			if _, err := os.Lstat(command.Within(c.Dir, path)); ok || os.IsNotExist(err) {
				f.tags[path] = old
			}
		}
	}
	return f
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

// remoteName returns the last part of an address's path, as it is written, and its query.
func remoteName(address string) (name, query string) {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	address, _, _ = strings.Cut(address, "#")
	address, query, _ = strings.Cut(address, "?")
	if last := strings.LastIndexByte(address, '/'); last >= 0 {
		name = address[last+1:]
	}
	return name, query
}

// note finds what the failed attempt created, and returns a Hazard if that must go but cannot.
func (f *curlFiles) note(end End, responses []response) string {
	const firstError = 400
	errorPage := slices.ContainsFunc(responses, func(r response) bool { return r.status >= firstError })
	savedNothing := f.transfers() == 1 && (end.Classified().Unreachable() || end.ExitCode == curlHTTPError && !f.has("--fail-with-body"))
	f.planRestore(errorPage && f.has("-C --continue-at"))
	if savedNothing || f.has("-C --continue-at") && !errorPage {
		return ""
	}
	var named []string
	for folder := range f.before.listed {
		for _, r := range responses {
			named = append(named, filepath.Join(folder, r.filename[strings.LastIndexAny(r.filename, `/\`)+1:]))
		}
	}
	created := f.before.created(named)
	f.undo.remove(created)
	if f.call.isElevated() && f.has("-C --continue-at -z --time-cond --no-clobber --skip-existing") && !canRemove(created) {
		return partialFile
	}
	return ""
}

// planRestore undoes what would mislead the retry in files that were there before.
func (f *curlFiles) planRestore(resumesErrorPage bool) {
	for path, old := range f.before.taken {
		switch {
		case resumesErrorPage && old.Size() == 0: // As a file from mktemp is.
			f.undo.add(path, func(path string) error { return os.Truncate(path, 0) })
		case f.has("-z --time-cond"):
			f.undo.backdate(path, old.ModTime())
		}
	}
	// The tag is saved before the body, so a retry would be told that its partial file is current.
	for path, old := range f.tags {
		f.undo.add(command.Within(f.call.Dir, path), func(path string) error { return os.WriteFile(path, []byte(old), 0o600) })
	}
}
