package gitrepo

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// config has git's settings by their names in lower case, but for the subsection.
type config map[string][]string

func (g Git) readConfig(ctx context.Context, flags ...string) config {
	c := config{}
	listing, _ := g.records(ctx, append([]string{"config", "-z", "--list"}, flags...)...)
	for _, record := range listing {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		c[key] = append(c[key], value)
	}
	return c
}

func (c config) get(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (c config) isTrue(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(c.get(key)))
}

// defaultRemote is the one that branch fetches from.
func (c config) defaultRemote(branch string) string {
	var names []string
	for key := range c {
		if name, ok := strings.CutPrefix(key, "remote."); ok && strings.HasSuffix(name, ".url") {
			names = append(names, strings.TrimSuffix(name, ".url"))
		}
	}
	if len(names) != 1 {
		names = []string{"origin"}
	}
	return cmp.Or(c.get("branch."+branch+".remote"), names[0])
}

// pushRemote follows the order that git-config(1) gives.
func (c config) pushRemote(branch string) string {
	return cmp.Or(c.get("branch."+branch+".pushremote"), c.get("remote.pushdefault"), c.defaultRemote(branch))
}
