package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// HasOpenLease reports whether a fetch could change what --force-with-lease expects of the remote.
func (p Push) HasOpenLease() bool {
	return slices.ContainsFunc(p.Leases, func(lease string) bool {
		_, expected, named := strings.Cut(lease, ":")
		return !named || strings.Trim(expected, "0123456789abcdef") != ""
	})
}

// FixLeases returns the leases of a pinned push as REF:COMMIT, with what git would expect now.
func (g Git) FixLeases(ctx context.Context, push Push) ([]string, error) {
	var fixed []string
	// git takes the first lease that names a ref, and the bare flag for the rest.
	leases := slices.DeleteFunc(slices.Clone(push.Leases), func(lease string) bool { return lease == "" })
	if len(leases) < len(push.Leases) {
		rest, err := push.destinations()
		if err != nil {
			return nil, err
		}
		leases = append(leases, rest...)
	}
	settings := g.readConfig(ctx)
	for _, lease := range leases {
		var err error
		ref, expected, named := strings.Cut(lease, ":")
		if !named {
			expected, err = g.trackedCommit(ctx, settings, push, ref)
		} else if expected != "" {
			expected, err = g.output(ctx, "rev-parse", "--verify", expected)
		}
		if err != nil {
			return nil, err
		}
		fixed = append(fixed, ref+":"+expected)
	}
	return fixed, nil
}

// destinations returns the remote's refs that a pinned push updates.
func (p Push) destinations() ([]string, error) {
	var refs []string
	for _, text := range spellTags(p.Refspecs) {
		spec := parseRefspec(text)
		refs = append(refs, cmp.Or(spec.destination, spec.source))
	}
	if p.Mirror || slices.ContainsFunc(refs, func(ref string) bool { return ref == "" || strings.ContainsAny(ref, "*^") }) {
		return nil, errors.New("the push does not name each ref that it updates")
	}
	return refs, nil
}

// trackedCommit returns where the remote-tracking branch has ref, or "", which expects ref to be absent.
func (g Git) trackedCommit(ctx context.Context, settings config, push Push, ref string) (string, error) {
	if !strings.HasPrefix(ref, "refs/") {
		ref = branchPrefix + strings.TrimPrefix(ref, "heads/")
	}
	for _, text := range settings["remote."+push.Remote+".fetch"] {
		tracking, ok := parseRefspec(text).apply(ref)
		if !ok {
			continue
		}
		commit, err := g.lookup(ctx, "rev-parse", "-q", "--verify", tracking.destination)
		if commit == "" || !push.IfIncludes && (push.NoIfIncludes || !settings.isTrue("push.useforceifincludes")) {
			return commit, err
		}
		// git skips this check for a lease that names its commit.
		unseen, err := g.commitsBeyond(ctx, commit, g.formerTips(ctx, ref)...)
		if len(unseen) > 0 {
			err = fmt.Errorf("%s has commits that %s never had, which --force-if-includes refuses", tracking.destination, ref)
		}
		return commit, err
	}
	return "", nil
}
