// Command bench measures a fresh build of retryx beside its peers, and prints
// Markdown tables. Run it through scripts/bench, from the project's top folder.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type benchmark struct {
	name string
	run  func(*workspace) error
}

// benchmarks lists one entry for each file of benchmarks.
func benchmarks() []benchmark {
	return []benchmark{
		{"startup", benchStartup},
		{"streams", benchStreams},
		{"herd", benchHerd},
		{"steps", benchSteps},
		{"wait", benchWait},
		{"queue", benchQueue},
		{"commands", benchCommands},
		{"history", benchHistory},
		{"pushes", benchPushes},
		{"worktree", benchWorkTree},
	}
}

// workspace is a temporary folder with the binary under test in it.
type workspace struct {
	dir, retryx string
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "retryx-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	w := &workspace{dir: dir}
	if w.retryx, err = w.build(".", "retryx"); err != nil {
		return err
	}
	for _, b := range chosen {
		fmt.Fprintf(os.Stdout, "\n## %s\n\n", b.name)
		if err := b.run(w); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	return nil
}

// choose returns the named benchmarks, or all of them if none is named.
func choose(names []string) (chosen []benchmark, err error) {
	var known []string
	for _, b := range benchmarks() {
		known = append(known, b.name)
		if len(names) == 0 || slices.Contains(names, b.name) {
			chosen = append(chosen, b)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no benchmark is called %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// build compiles a Go package as a release is compiled, and returns the program's path.
func (w *workspace) build(pkg, name string) (string, error) {
	program := filepath.Join(w.dir, name)
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return program, nil
}

// command prepares a process that finds the built programs first, and whose
// retryx has neither the user's state nor the user's config.
func (w *workspace) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = w.dir
	home := filepath.Join(w.dir, "home")
	cmd.Env = append(os.Environ(), "XDG_STATE_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home,
		"PATH="+w.dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return cmd
}
