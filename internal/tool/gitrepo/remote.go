package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
)

// FetchURL returns where a fetch from remote would go, or "" if git cannot
// tell. Like the other look-ups here, it neither prompts nor connects.
func (g Git) FetchURL(ctx context.Context, remote string) string {
	args := []string{"ls-remote", "--get-url"}
	if remote != "" {
		args = append(args, "--", remote)
	}
	url, _ := g.output(ctx, args...)
	return url
}

// PushURLs returns where a push to remote would go.
func (g Git) PushURLs(ctx context.Context, remote string) []string {
	if remote == "" {
		remote = g.readConfig(ctx).pushRemote(g.currentBranch(ctx))
	}
	// `remote -v` applies pushurl and both rewrites, so a URL is given a name for this one call.
	const name = "retryx-lookup"
	listing, _ := g.with("-c", "remote."+name+".url="+remote).lines(ctx, "remote", "-v")
	urls := map[string][]string{}
	for _, line := range listing {
		owner, rest, _ := strings.Cut(line, "\t")
		if url, pushes := strings.CutSuffix(rest, " (push)"); pushes {
			urls[owner] = append(urls[owner], url)
		}
	}
	if len(urls[remote]) > 0 {
		return urls[remote]
	}
	return urls[name]
}

// pushedTo names, for a fetch, the repository that a push to remote goes to.
// The remote's own name is best, since its proxy and other settings come with it.
func (g Git) pushedTo(ctx context.Context, remote string) (string, error) {
	urls := g.PushURLs(ctx, remote)
	switch {
	case len(urls) != 1:
		return "", errors.New("the push does not go to exactly one URL")
	case urls[0] == g.FetchURL(ctx, remote):
		return remote, nil
	}
	return urls[0], nil
}

// FirstSubmoduleURL returns that of the first submodule at or under paths, or of the first of all.
func (g Git) FirstSubmoduleURL(ctx context.Context, paths []string) string {
	place, _ := g.output(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	top, prefix, _ := strings.Cut(place, "\n")
	declared, settings := g.readConfig(ctx, "--file", top+"/.gitmodules"), g.readConfig(ctx)
	wanted := pathSet{}
	for _, name := range paths {
		wanted[path.Join(prefix, name)] = true
	}
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		section, ok := strings.CutSuffix(key, ".path")
		if !ok || len(paths) > 0 && !wanted["."] && !wanted.covers(declared.get(key)) {
			continue
		}
		return g.SubmoduleURL(ctx, cmp.Or(settings.get(section+".url"), declared.get(section+".url")))
	}
	return ""
}

// SubmoduleURL is FetchURL for a submodule. For a relative URL it gives the
// repository's own remote, which is on the same host.
func (g Git) SubmoduleURL(ctx context.Context, url string) string {
	if strings.HasPrefix(url, "./") || strings.HasPrefix(url, "../") {
		url = ""
	}
	return g.FetchURL(ctx, url)
}

// LFSURL returns the Git LFS server that is configured apart from remote's own URL, or "".
func (g Git) LFSURL(ctx context.Context, remote string, pushing bool) string {
	top, _ := g.output(ctx, "rev-parse", "--show-toplevel")
	settings := g.readConfig(ctx, "--file", top+"/.lfsconfig")
	maps.Copy(settings, g.readConfig(ctx))
	section := "remote." + cmp.Or(remote, settings.defaultRemote(g.currentBranch(ctx)))
	if pushing {
		return cmp.Or(settings.get("lfs.pushurl"), settings.get("lfs.url"), settings.get(section+".lfspushurl"), settings.get(section+".lfsurl"))
	}
	return cmp.Or(settings.get("lfs.url"), settings.get(section+".lfsurl"))
}
