package process

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// environment returns retryx's own with changes applied, for a command run in dir.
func environment(changes []string, dir string) []string {
	env := os.Environ()
	if filepath.IsAbs(dir) {
		env = change(env, "PWD="+dir)
	}
	for _, pair := range changes {
		env = change(env, pair)
	}
	return env
}

// change applies NAME=value, or removes a bare NAME.
func change(env []string, pair string) []string {
	name, _, sets := strings.Cut(pair, "=")
	env = slices.DeleteFunc(env, func(old string) bool { return isVariable(old, name) })
	if sets {
		env = append(env, pair)
	}
	return env
}

func isVariable(pair, name string) bool {
	if len(pair) <= len(name) || pair[len(name)] != '=' {
		return false
	}
	own := pair[:len(name)]
	return own == name || runtime.GOOS == "windows" && strings.EqualFold(own, name)
}

func lookupVariable(env []string, name string) (value string, set bool) {
	if i := slices.IndexFunc(env, func(pair string) bool { return isVariable(pair, name) }); i >= 0 {
		return env[i][len(name)+1:], true
	}
	return "", false
}
