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

// watchFiles notes how the places that wget will save to stand.
func (a *wgetAttempt) watchFiles() {
	c, args := a.call, a.args
	folder := command.Within(c.Dir, args.Value("-P --directory-prefix"))
	switch document := args.Value("-O --output-document"); {
	case document == "-", a.resumes(), args.Has("--spider"):
	case document != "":
		a.files.expect(command.Within(c.Dir, document), false)
	case !a.makesFolders():
		numbered := !a.keepsOld() && !a.checksDates() && !isOn(args, "-c --continue")
		for _, address := range args.Operands {
			a.files.expect(filepath.Join(folder, wgetName(address, args)), numbered)
		}
		if a.namesAreOpen() {
			a.files.list(folder)
		}
	}
}

// resumes reports whether a retry goes on from the partial file, and that cannot be an error page.
func (a *wgetAttempt) resumes() bool {
	return isOn(a.args, "-c --continue") && !a.args.Has("--content-on-error")
}

func (a *wgetAttempt) keepsOld() bool { return a.args.Has("-nc") || isOn(a.args, "--no-clobber") }

func (a *wgetAttempt) checksDates() bool {
	return isOn(a.args, "-N --timestamping") || isOn(a.args, "-m --mirror")
}

func (a *wgetAttempt) recurses() bool {
	return isOn(a.args, "-r --recursive") || isOn(a.args, "-m --mirror") || isOn(a.args, "-p --page-requisites")
}

func (a *wgetAttempt) makesFolders() bool {
	return isOn(a.args, "-x --force-directories") || a.recurses() && !a.args.Has("-nd --no-directories")
}

// namesAreOpen reports whether the command line does not tell what the files will be called.
func (a *wgetAttempt) namesAreOpen() bool {
	return a.recurses() || a.args.Has("-i --input-file -E --adjust-extension --content-disposition --trust-server-names")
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

// planCleanUp plans to undo what the failed attempt saved, and returns a Hazard if that must go but cannot.
// Left in place, a partial file would send the retry's to NAME.1, or pass for the whole one under -nc and -N.
func (a *wgetAttempt) planCleanUp(end End, found classify.Finding) string {
	toDocument := a.args.Has("-O --output-document")
	savedNothing := len(a.args.Operands) == 1 && !a.recurses() && !a.args.Has("-i --input-file") &&
		(found.Unreachable() || end.ExitCode == wgetHTTPError && !a.args.Has("--content-on-error"))
	begun, unfinished := a.logged(string(end.Stderr))
	if a.resumes() || savedNothing && len(begun) == 0 && !toDocument {
		return ""
	}
	created := a.files.planRemoval(append(begun, a.listedInputs()...))
	if toDocument {
		return ""
	}
	if a.checksDates() {
		for path, old := range a.files.taken {
			a.files.planBackdating(path, old.ModTime())
		}
		for _, path := range unfinished {
			a.files.planBackdating(path, time.Unix(1, 0))
		}
	}
	unnamed := len(begun) == 0 && len(created) == 0 && len(a.files.appeared()) > 0
	// Nothing is known of what was in a whole tree before.
	inTree := len(unfinished) > 0 && a.makesFolders() && a.keepsOld()
	if unnamed || inTree || !a.call.canRemove(created) {
		return partialFile
	}
	return ""
}

// listedInputs returns the places of the URLs in the file of -i.
func (a *wgetAttempt) listedInputs() []string {
	text, _ := a.call.file(a.args.Value("-i --input-file"))
	var paths []string
	for folder := range a.files.listed {
		for address := range strings.FieldsSeq(text) {
			paths = append(paths, filepath.Join(folder, wgetName(address, a.args)))
		}
	}
	return paths
}

// logged returns the files that wget says it began, and those of them that it does not say it finished.
func (a *wgetAttempt) logged(log string) (begun, unfinished []string) {
	for line := range strings.Lines(log) {
		if quoted, found := strings.CutPrefix(strings.TrimSpace(line), "Saving to: "); found {
			path := filepath.Clean(command.Within(a.call.Dir, strings.Trim(quoted, "'‘’")))
			if begun = append(begun, path); !strings.Contains(log, quoted+" saved [") {
				unfinished = append(unfinished, path)
			}
		}
	}
	return begun, slices.Compact(unfinished)
}
