package tool

import (
	"context"
	"errors"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/tool/gitrepo"
)

const (
	codeLostRace classify.Code = "GIT.PUSH.NON_FAST_FORWARD"
	codeConflict classify.Code = "GIT.MERGE.CONFLICT"
)

// Fetch runs a command line that talks to a server, with env added, where the job runs.
type Fetch func(ctx context.Context, argv, env []string) error

// Rebase prepares a push whose Reading was LostRace to be made again. argv, if set, replaces the push's.
func (c Call) Rebase(ctx context.Context, fetch Fetch) (argv []string, err error) {
	call := parseGit(c)
	if !call.isPlain() {
		return nil, errors.New("the push runs as another user, or has words that a shell expands")
	}
	other, err := call.repo().Rebase(ctx, call.push(), func(ctx context.Context, args []string) error {
		if c.Rewritable() {
			// What stands in front of git, such as sshpass or env, is needed for the fetch too.
			return fetch(ctx, c.WithArgs(args), nil)
		}
		return fetch(ctx, append([]string{c.Path, "-C", c.Dir}, args...), c.Env)
	})
	switch {
	case err != nil || other == nil:
		return nil, err
	case !c.Rewritable():
		return nil, errors.New("the script pushes a commit by its id")
	}
	return c.WithArgs(call.argsFor(*other)), nil
}

// IsLostRace reports whether a failure is that of a push which someone else's came before.
func IsLostRace(found classify.Finding) bool { return found.Code == codeLostRace }

// RebaseFailure describes an error of Rebase. lost is the push's own failure.
func RebaseFailure(err error, lost classify.Finding) classify.Finding {
	found := classify.Finding{Class: lost.Class, Code: lost.Code, Evidence: "cannot rebase: " + strings.Join(strings.Fields(err.Error()), " ")}
	if errors.Is(err, gitrepo.ErrConflict) {
		found.Code = codeConflict
	}
	return found
}
