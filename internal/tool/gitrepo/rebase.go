package gitrepo

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrConflict means that the commits or the uncommitted changes conflict with the remote's.
var ErrConflict = errors.New("conflict")

// Network runs git with arguments that make it talk to a server, in the folder
// and environment of the Git that they came from. The caller may time and retry it.
type Network func(ctx context.Context, args []string) error

// Rebase prepares a push that lost a race to be made again. It rebases what is
// pushed onto the branch that it goes to, in a temporary work tree, and moves
// the local branch only once that has worked: after an error, nothing has changed.
//
// It returns a push to make instead if this one names a commit by its id, and else nil.
func (g Git) Rebase(ctx context.Context, push Push, network Network) (*Push, error) {
	pinned, err := g.Pin(ctx, push)
	if err != nil {
		return nil, err
	}
	spec, err := branchToRebase(pinned)
	if err != nil {
		return nil, err
	}
	r := rebase{git: g.withoutHooks(), remote: pinned.Remote, spec: spec}
	if r.old, err = g.output(ctx, "rev-parse", "--verify", spec.source+"^{commit}"); err != nil {
		return nil, err
	}
	if err := r.findLocalRef(ctx, push); err != nil {
		return nil, err
	}
	fetched := refPrefix + "fetch-" + rand.Text()
	defer r.git.run(context.WithoutCancel(ctx), "update-ref", "-d", fetched) //nolint:errcheck // Pruning gets it otherwise.
	if err := r.fetch(ctx, g, fetched, network); err != nil || r.base == r.onto {
		return nil, err
	}
	tip, err := r.run(ctx)
	if err != nil || r.local != "" {
		return nil, err
	}
	pinned.Refspecs[slices.Index(pinned.Refspecs, spec.String())] = refspec{source: tip, destination: spec.destination}.String()
	return &pinned, nil
}

// branchToRebase returns the push's only update of a branch.
func branchToRebase(push Push) (refspec, error) {
	var branches []refspec
	for _, text := range push.Refspecs {
		spec := parseRefspec(text)
		push.Force = push.Force || spec.force
		if !strings.HasPrefix(spec.source, tagPrefix) && !strings.HasPrefix(spec.destination, tagPrefix) {
			branches = append(branches, spec)
		}
	}
	switch {
	case push.DryRun:
		return refspec{}, errors.New("the push is a dry run")
	case push.Force || push.Mirror:
		return refspec{}, errors.New("the push is forced")
	case push.Delete || len(branches) != 1 || branches[0].source == "" || strings.Contains(branches[0].source, "*"):
		return refspec{}, errors.New("the push does not update exactly one branch")
	}
	for _, ref := range []string{branches[0].source, branches[0].destination} {
		if strings.HasPrefix(ref, "refs/") && !strings.HasPrefix(ref, branchPrefix) {
			return refspec{}, fmt.Errorf("%s is not a branch", ref)
		}
	}
	return branches[0], nil
}

// rebase is one call of Rebase.
type rebase struct {
	git    Git
	remote string
	spec   refspec
	// local is the branch that moves, HEAD if that is detached, or "" for a commit named by its id.
	local string
	// tree is nil unless local is checked out.
	tree *WorkTree
	// The commits after base and up to old go on top of onto.
	base, old, onto string
}

func (r *rebase) findLocalRef(ctx context.Context, typed Push) error {
	sources := []string{"HEAD"}
	if len(typed.Refspecs) > 0 {
		sources = nil
	}
	for _, text := range typed.Refspecs {
		sources = append(sources, parseRefspec(text).source)
	}
	switch {
	case strings.HasPrefix(r.spec.source, branchPrefix):
		r.local = r.spec.source
	case slices.Contains(sources, "HEAD") || slices.Contains(sources, "@"):
		r.local = "HEAD"
	case slices.ContainsFunc(sources, func(source string) bool { return source != "" && strings.HasPrefix(r.old, source) }):
		return nil
	default:
		return errors.New("what is pushed is neither a branch, HEAD nor a commit id")
	}
	isCheckedOut := r.local == "HEAD" || r.local == branchPrefix+r.git.currentBranch(ctx)
	if !isCheckedOut {
		path, err := r.git.output(ctx, "for-each-ref", "--format=%(worktreepath)", r.local)
		if err == nil && strings.TrimSpace(path) != "" {
			err = fmt.Errorf("%s is checked out in %s", r.local, path)
		}
		if err != nil {
			return err
		}
	}
	tree, err := Open(ctx, r.git)
	if err != nil {
		return nil //nolint:nilerr // A bare repository has only its branch to move.
	}
	if control, err := tree.readControlFiles(ctx); err != nil || control.isUnderWay() {
		return cmp.Or(err, errors.New("a merge or rebase is under way"))
	}
	if isCheckedOut {
		r.tree = tree
	}
	return nil
}

// fetch sets onto and base. It changes no remote-tracking branch, on which a later --force-with-lease relies.
func (r *rebase) fetch(ctx context.Context, user Git, into string, network Network) error {
	remote, err := r.git.pushedTo(ctx, r.remote)
	if err != nil {
		return err
	}
	branch := branchPrefix + strings.TrimPrefix(r.spec.destination, branchPrefix)
	for _, depth := range [][]string{nil, {"--unshallow"}} {
		err := network(ctx, slices.Concat(user.Globals, []string{"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules",
			"--no-auto-gc", "--no-write-fetch-head", "--refmap="}, depth, []string{"--", remote, "+" + branch + ":" + into}))
		if err != nil {
			return err
		}
		if r.onto, err = r.git.output(ctx, "rev-parse", "--verify", into); err != nil {
			return err
		}
		if r.base, err = r.git.lookup(ctx, "merge-base", r.onto, r.old); err != nil || r.base != "" {
			return err
		}
		if shallow, _ := r.git.output(ctx, "rev-parse", "--is-shallow-repository"); shallow != "true" {
			break
		}
	}
	return fmt.Errorf("what is pushed has no history in common with %s", branch)
}

// run returns the rebased commit.
func (r *rebase) run(ctx context.Context) (string, error) {
	if err := r.checkRewritten(ctx); err != nil {
		return "", err
	}
	upstream := r.upstream(ctx)
	if err := r.checkTags(ctx, upstream); err != nil {
		return "", err
	}
	scratch, err := r.git.addScratch(ctx, r.old)
	if err != nil {
		return "", err
	}
	defer scratch.remove(context.WithoutCancel(ctx))
	tip, err := scratch.rebase(ctx, upstream, r.old, r.onto)
	if err != nil || r.local == "" {
		return tip, err
	}
	// From here on a signal would leave the files ahead of the branch.
	ctx = context.WithoutCancel(ctx)
	if r.tree != nil {
		if err := r.tree.switchFiles(ctx, r.old, tip, scratch); err != nil {
			return "", err
		}
	}
	err = r.git.run(ctx, "update-ref", "-m", "retryx: rebase onto "+r.onto, r.local, tip, r.old)
	if err != nil && r.tree != nil {
		err = errors.Join(err, r.tree.switchFiles(ctx, tip, r.old, scratch))
	}
	return tip, err
}

// upstream returns the commit after which ours begin. As git pull --rebase
// does, it leaves out those that the remote once had and has since dropped.
func (r *rebase) upstream(ctx context.Context) string {
	tracking := "refs/remotes/" + r.remote + "/" + strings.TrimPrefix(r.spec.destination, branchPrefix)
	fork, _ := r.git.output(ctx, "merge-base", "--fork-point", tracking, r.old)
	if fork == "" || fork == r.base || r.git.run(ctx, "merge-base", "--is-ancestor", fork, r.onto) == nil {
		return r.onto
	}
	return fork
}

// checkTags refuses to leave a tag on a commit that the branch will not have: this push or the next would publish it.
func (r *rebase) checkTags(ctx context.Context, upstream string) error {
	tag, err := r.git.output(ctx, "for-each-ref", "--count=1", "--format=%(refname)", "--merged", r.old, "--no-merged", upstream, tagPrefix)
	if tag != "" {
		return fmt.Errorf("%s is on a commit that would be rewritten", tag)
	}
	return err
}

// checkRewritten refuses to bring back commits that an amend, a reset or a rebase took off the branch.
func (r *rebase) checkRewritten(ctx context.Context) error {
	ref := cmp.Or(r.local, "HEAD")
	tips := r.git.formerTips(ctx, ref)
	if !slices.Contains(tips, r.old) {
		return nil
	}
	lacking, lackingErr := r.git.commitsBeyond(ctx, r.onto, r.old)
	neverHeld, err := r.git.commitsBeyond(ctx, r.onto, tips...)
	if err = errors.Join(lackingErr, err); err == nil && len(neverHeld) < len(lacking) {
		return fmt.Errorf("%s once had commits that the remote still has, so a rebase would undo an amend or a reset; force the push or pull", ref)
	}
	return err
}
