package tool

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/command"
)

// wgetFiles undoes what a failed attempt saved. Left in place, a partial file would
// send the retry's to NAME.1, or pass for the whole one under -nc and -N.
type wgetFiles struct {
	call   Call
	args   command.Arguments
	before *downloads
	undo   undo
}

func watchWgetFiles(c Call, args command.Arguments) *wgetFiles {
	f := &wgetFiles{call: c, args: args, before: newDownloads()}
	folder := command.Within(c.Dir, args.Value("-P --directory-prefix"))
	switch document := args.Value("-O --output-document"); {
	case document == "-", f.resumes(), args.Has("--spider"):
	case document != "":
		f.before.expect(command.Within(c.Dir, document), false)
	case !f.makesFolders():
		numbered := !f.keepsOld() && !f.checksDates() && !isOn(args, "-c --continue")
		for _, address := range args.Operands {
			f.before.expect(filepath.Join(folder, wgetName(address, args)), numbered)
		}
		if f.namesAreOpen() {
			f.before.list(folder)
		}
	}
	return f
}

// resumes reports whether a retry goes on from the partial file, and that cannot be an error page.
func (f *wgetFiles) resumes() bool {
	return isOn(f.args, "-c --continue") && !f.args.Has("--content-on-error")
}

func (f *wgetFiles) keepsOld() bool { return f.args.Has("-nc") || isOn(f.args, "--no-clobber") }

func (f *wgetFiles) checksDates() bool {
	return isOn(f.args, "-N --timestamping") || isOn(f.args, "-m --mirror")
}

func (f *wgetFiles) recurses() bool {
	return isOn(f.args, "-r --recursive") || isOn(f.args, "-m --mirror") || isOn(f.args, "-p --page-requisites")
}

func (f *wgetFiles) makesFolders() bool {
	return isOn(f.args, "-x --force-directories") || f.recurses() && !f.args.Has("-nd --no-directories")
}

// namesAreOpen reports whether the command line does not tell what the files will be called.
func (f *wgetFiles) namesAreOpen() bool {
	return f.recurses() || f.args.Has("-i --input-file -E --adjust-extension --content-disposition --trust-server-names")
}

// wgetName is the URL's last part with its query, in which only a slash stays escaped.
func wgetName(address string, args command.Arguments) string {
	name, query := remoteName(address)
	if name = cmp.Or(name, args.Value("--default-page"), "index.html"); query != "" {
		name += "?" + query
	}
	return strings.ReplaceAll(unescaped(name), "/", "%2F")
}

func unescaped(text string) string {
	plain, _ := url.PathUnescape(text)
	return cmp.Or(plain, text)
}

// note finds what the failed attempt created, and returns a Hazard if that must go but cannot.
func (f *wgetFiles) note(end End, found classify.Finding) string {
	toDocument := f.args.Has("-O --output-document")
	savedNothing := len(f.args.Operands) == 1 && !f.recurses() && !f.args.Has("-i --input-file") &&
		(found.Unreachable() || end.ExitCode == wgetHTTPError && !f.args.Has("--content-on-error"))
	begun, unfinished := f.logged(string(end.Stderr))
	if f.resumes() || savedNothing && len(begun) == 0 && !toDocument {
		return ""
	}
	created := f.before.created(append(begun, f.listedInputs()...))
	f.undo.remove(created)
	if toDocument {
		return ""
	}
	if f.checksDates() {
		for path, old := range f.before.taken {
			f.undo.backdate(path, old.ModTime())
		}
		for _, path := range unfinished {
			f.undo.backdate(path, time.Unix(1, 0))
		}
	}
	unnamed := len(begun) == 0 && len(created) == 0 && len(f.before.appeared()) > 0
	// Nothing is known of what was in a whole tree before.
	inTree := len(unfinished) > 0 && f.makesFolders() && f.keepsOld()
	if unnamed || inTree || f.call.isElevated() && !canRemove(created) {
		return partialFile
	}
	return ""
}

// listedInputs returns the places of the URLs in the file of -i.
func (f *wgetFiles) listedInputs() []string {
	text, _ := f.call.file(f.args.Value("-i --input-file"))
	var paths []string
	for folder := range f.before.listed {
		for address := range strings.FieldsSeq(text) {
			paths = append(paths, filepath.Join(folder, wgetName(address, f.args)))
		}
	}
	return paths
}

// logged returns the files that wget says it began, and those of them that it does not say it finished.
func (f *wgetFiles) logged(log string) (begun, unfinished []string) {
	for line := range strings.Lines(log) {
		if quoted, found := strings.CutPrefix(strings.TrimSpace(line), "Saving to: "); found {
			path := filepath.Clean(command.Within(f.call.Dir, strings.Trim(quoted, "'‘’")))
			if begun = append(begun, path); !strings.Contains(log, quoted+" saved [") {
				unfinished = append(unfinished, path)
			}
		}
	}
	return begun, slices.Compact(unfinished)
}
