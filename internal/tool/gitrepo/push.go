package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Push is what a git push command line asks for.
type Push struct {
	// Remote is a name or a URL, or "" for the default.
	Remote   string
	Refspecs []string
	// Force stands for --force-with-lease too.
	All, Tags, Mirror, Prune, Delete, Force bool
	// Leases are the values of --force-with-lease, with "" for the bare flag.
	Leases []string
	// IfIncludes and NoIfIncludes are --force-if-includes and its negation.
	IfIncludes, NoIfIncludes bool
	DryRun                   bool
	// SetUpstream is set by Pin in place of push.autoSetupRemote, which only a push without refspecs heeds.
	SetUpstream bool
}

// IsPinned reports whether the push already names its remote and each ref that it sends.
func (p Push) IsPinned() bool {
	return p.Remote != "" && len(p.Refspecs) > 0 && !p.All && !p.Tags && !p.HasOpenLease() && !slices.ContainsFunc(p.Refspecs, func(text string) bool {
		source := parseRefspec(text).source
		return strings.Contains(source, "HEAD") || strings.ContainsAny(source, "@~^*")
	})
}

// IsRepository reports whether git finds a repository.
func (g Git) IsRepository(ctx context.Context) bool {
	return g.run(ctx, "rev-parse", "--git-dir") == nil
}

// pushResolver applies the rules of git-push(1) without calling the server.
type pushResolver struct {
	git    Git
	config config
	branch string
	remote string
}

// Pin returns a push that sends what this one would now, whatever is checked out later: it names
// its remote, and each source is a full ref name or a commit. It fails where git would refuse the push.
func (g Git) Pin(ctx context.Context, push Push) (Push, error) {
	r := pushResolver{git: g, config: g.readConfig(ctx), branch: g.currentBranch(ctx)}
	r.remote = cmp.Or(push.Remote, r.config.pushRemote(r.branch))
	pinned := push
	pinned.Remote = r.remote
	pinned.Mirror = push.Mirror || r.config.isTrue("remote."+r.remote+".mirror")
	if pinned.Mirror || push.Delete {
		return pinned, nil
	}
	specs := spellTags(push.Refspecs)
	if push.All {
		specs = append(specs, branchPrefix+"*")
	}
	if push.Tags {
		specs = append(specs, tagPrefix+"*")
	}
	if len(specs) == 0 {
		specs = r.config["remote."+r.remote+".push"]
	}
	if len(specs) == 0 {
		spec, err := r.defaultRefspec()
		if err != nil {
			return pinned, err
		}
		specs, pinned.SetUpstream = []string{spec}, spec != ":" && r.setsUpstream()
	}
	// --prune and a negative refspec act on patterns, so those must stay patterns.
	expand := !push.Prune && !slices.ContainsFunc(specs, func(spec string) bool { return strings.HasPrefix(spec, "^") })
	pinned.Refspecs, pinned.All, pinned.Tags = nil, false, false
	for _, spec := range specs {
		resolved, err := r.resolve(ctx, parseRefspec(spec), expand)
		if err != nil {
			return pinned, err
		}
		pinned.Refspecs = append(pinned.Refspecs, resolved...)
	}
	return pinned, nil
}

// spellTags rewrites "tag NAME", which is short for one refspec.
func spellTags(words []string) []string {
	var specs []string
	for i := 0; i < len(words); i++ {
		if words[i] == "tag" && i+1 < len(words) {
			i++
			specs = append(specs, tagPrefix+words[i])
		} else {
			specs = append(specs, words[i])
		}
	}
	return specs
}

func (r pushResolver) upstream(branch string) string {
	return r.config.get("branch." + branch + ".merge")
}

func (r pushResolver) pushesToUpstream() bool {
	return r.config.get("push.default") == "upstream" || r.config.get("push.default") == "tracking"
}

func (r pushResolver) setsUpstream() bool {
	return r.upstream(r.branch) == "" && r.config.isTrue("push.autosetupremote")
}

// defaultRefspec follows push.default.
func (r pushResolver) defaultRefspec() (string, error) {
	mode, ref := cmp.Or(r.config.get("push.default"), "simple"), branchPrefix+r.branch
	upstream, sameRemote := r.upstream(r.branch), r.remote == r.config.defaultRemote(r.branch)
	if r.setsUpstream() {
		upstream = ref
	}
	switch {
	case mode == "matching":
		return ":", nil
	case r.branch == "":
		return "", errors.New("HEAD is detached, and the push names no ref")
	case mode == "current", mode == "simple" && (!sameRemote || upstream == ref):
		return ref + ":" + ref, nil
	case r.pushesToUpstream() && sameRemote && upstream != "":
		return ref + ":" + upstream, nil
	}
	return "", fmt.Errorf("push.default (%s) gives %s no branch to push to", mode, r.branch)
}

// resolve turns one refspec into those that name what it would send.
func (r pushResolver) resolve(ctx context.Context, spec refspec, expand bool) ([]string, error) {
	switch isPattern := strings.Contains(spec.source, "*"); {
	case isPattern && expand:
		return r.expand(ctx, spec)
	case isPattern, spec.source == "", strings.HasPrefix(spec.source, "^"):
		return []string{spec.String()}, nil
	}
	typed := spec.source
	names, err := r.git.output(ctx, "rev-parse", typed, "--symbolic-full-name", typed, "--")
	if err != nil {
		return nil, err
	}
	// git prints the object, its ref if it is one, and the dashes.
	object, ref, _ := strings.Cut(strings.TrimSuffix(names, "\n--"), "\n")
	if spec.source = ref; !strings.HasPrefix(ref, "refs/") {
		spec.source = object
	}
	if spec.destination == "" && strings.HasSuffix("/"+ref, "/"+typed) {
		spec = r.withConfiguredDestination(spec)
	}
	if spec.destination == "" && spec.source == object {
		return nil, fmt.Errorf("%s is not a branch, and the push names no destination for it", typed)
	}
	spec.destination = cmp.Or(spec.destination, ref)
	return []string{spec.String()}, nil
}

// withConfiguredDestination is for a ref that was pushed by its own name alone.
func (r pushResolver) withConfiguredDestination(spec refspec) refspec {
	for _, text := range r.config["remote."+r.remote+".push"] {
		if mapped, ok := parseRefspec(text).apply(spec.source); ok {
			mapped.force = mapped.force || spec.force
			return mapped
		}
	}
	if branch, ok := strings.CutPrefix(spec.source, branchPrefix); ok && r.pushesToUpstream() {
		spec.destination = r.upstream(branch)
	}
	return spec
}

// expand leaves out the refs that will be made later.
func (r pushResolver) expand(ctx context.Context, pattern refspec) ([]string, error) {
	listing, err := r.git.lines(ctx, "for-each-ref", "--format=%(refname)")
	var specs []string
	for _, ref := range listing {
		if spec, ok := pattern.apply(ref); ok {
			specs = append(specs, spec.String())
		}
	}
	if len(specs) == 0 {
		// With no refspec at all, git would push the current branch.
		specs = []string{pattern.String()}
	}
	return specs, err
}
