package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Clone is what a git clone command line asks for.
type Clone struct {
	Source string
	// Folder is "" where git derives it from Source.
	Folder         string
	SeparateGitDir string
	Bare           bool
}

// CloneSite is the place where a clone is about to be made. It was absent or empty.
type CloneSite struct {
	git            Git
	folder, gitDir string
	existed, bare  bool
	began          time.Time
}

// BeforeClone looks at the clone's folder. It returns nil if something is there already.
func (g Git) BeforeClone(clone Clone) *CloneSite {
	here, err := filepath.Abs(g.Dir)
	for i, word := range g.Globals {
		if word == "-C" && i+1 < len(g.Globals) {
			here = followed(here, g.Globals[i+1])
		}
	}
	name := clone.Folder
	if name == "" {
		name = cloneName(clone.Source, clone.Bare)
	}
	if err != nil || name == "" {
		return nil
	}
	site := &CloneSite{git: g, folder: followed(here, name), bare: clone.Bare}
	if clone.SeparateGitDir != "" {
		if site.gitDir = followed(here, clone.SeparateGitDir); !isAbsent(site.gitDir) {
			return nil
		}
	}
	if site.existed = !isAbsent(site.folder); site.existed {
		if entries, err := os.ReadDir(site.folder); err != nil || len(entries) > 0 {
			return nil
		}
	}
	// File times come from a clock that lags by up to a tick.
	site.began = time.Now().Add(-clockTick)
	return site
}

// cloneName is the last part of the source's path, without ".git".
func cloneName(source string, bare bool) string {
	name := regexp.MustCompile(`([/\\]+\.git)?[/\\\s]*$`).ReplaceAllString(source, "")
	name = name[strings.LastIndexAny(name, `/\:`)+1:]
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".git"), ".bundle")
	if bare && name != "" {
		name += ".git"
	}
	return name
}

// Clear removes what a failed clone left. It leaves all of it where anything there is not plainly the clone's.
func (s *CloneSite) Clear(ctx context.Context) error {
	folder, err := filepath.EvalSymlinks(s.folder)
	if info, _ := os.Lstat(s.folder); err != nil || info == nil || !s.existed && !info.IsDir() {
		return nil //nolint:nilerr // git has cleaned up, or the name is someone else's link.
	}
	entries, _ := os.ReadDir(folder)
	if len(entries) == 0 || !s.holdsOnlyTheClone(ctx, folder, entries) {
		return nil
	}
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(folder, entry.Name())))
	}
	if !s.existed {
		err = errors.Join(err, os.Remove(folder))
	}
	if s.gitDir != "" && s.isNewRepository(s.gitDir) {
		err = errors.Join(err, os.RemoveAll(s.gitDir))
	}
	return err
}

// bareNames are what git puts in a new bare repository.
const bareNames = "HEAD branches config description hooks info objects packed-refs refs reftable shallow"

func (s *CloneSite) holdsOnlyTheClone(ctx context.Context, folder string, entries []fs.DirEntry) bool {
	if s.bare {
		return s.isNewRepository(folder) && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
			name, _, _ := strings.Cut(entry.Name(), ".")
			return !slices.Contains(strings.Fields(bareNames), name)
		})
	}
	gitDir := cmp.Or(s.gitDir, filepath.Join(folder, ".git"))
	if !s.isNewRepository(gitDir) {
		return false
	}
	// Before the fetch has ended there is no HEAD, and no file is expected.
	checkout, _ := s.git.in(folder).with("--git-dir", gitDir).listTree(ctx, "HEAD", "-t")
	expected, submodules := pathSet{".": true, ".git": true}, pathSet{}
	for path, entry := range checkout {
		expected[path], submodules[path] = true, entry.mode == modeSubmodule
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !expected[path] && !submodules.covers(path), !entry.IsDir() && !s.isNew(filepath.Join(folder, path)):
			return fs.ErrExist
		case entry.IsDir() && path == ".git":
			return fs.SkipDir
		}
		return nil
	}) == nil
}

// isNewRepository tells a clone from a repository that was moved here.
func (s *CloneSite) isNewRepository(gitDir string) bool {
	return s.isNew(filepath.Join(gitDir, "config")) && s.isNew(filepath.Join(gitDir, "HEAD"))
}

func (s *CloneSite) isNew(name string) bool {
	state, err := lstat(name)
	return err == nil && state.madeBetween(s.began, time.Now())
}
