// Command demo runs the retryx on PATH against a flaky git server on loopback.
// scripts/demo builds both.
package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"retryx/internal/testkit/gitserver"
)

func main() {
	if err := demonstrate(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func demonstrate() error {
	dir, err := os.MkdirTemp("", "retryx-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server, err := gitserver.New(dir)
	if err != nil {
		return err
	}
	defer server.Stop()

	home := workplace(dir)
	if err := home.git("clone", server.URL(), "work"); err != nil {
		return err
	}
	work := workplace(filepath.Join(dir, "work"))
	if err := work.git("commit", "--allow-empty", "-m", "Add a feature"); err != nil {
		return err
	}
	server.Fail(gitserver.Status(http.StatusBadGateway), gitserver.Reset())
	if err := work.push("The server answers 502, then resets the connection, then works.", 0); err != nil {
		return err
	}
	if err := work.release(server); err != nil {
		return err
	}
	if err := work.git("commit", "--allow-empty", "--amend", "-m", "Rewrite history"); err != nil {
		return err
	}
	if err := work.push("The pushed commit has been amended, so no retry could land it.", 1); err != nil {
		return err
	}
	if err := work.fetchOften(server); err != nil {
		return err
	}
	return work.show("After 20 fetches, 5 of which met a 503, the history shows what the retries hid.", 0, "stats")
}

// release wraps a script whose first lines must not run twice.
func (w workplace) release(server *gitserver.Server) error {
	const script = "echo 'Tagging v1'\ngit tag v1\ngit push -q origin v1\necho 'Released'\n"
	if err := os.WriteFile(filepath.Join(string(w), "release.sh"), []byte(script), 0o600); err != nil {
		return err
	}
	server.Fail(gitserver.Status(http.StatusServiceUnavailable))
	err := w.show("An unedited script tags and pushes. Only the push is retried.", 0, "wrap", "--", "sh", "-e", "release.sh")
	fmt.Fprintln(os.Stdout)
	return err
}

func (w workplace) fetchOften(server *gitserver.Server) error {
	for i := range 20 {
		if i%4 == 1 {
			server.Fail(gitserver.Status(http.StatusServiceUnavailable))
		}
		if output, err := w.command("retryx", "run", "--delay", "100ms", "--", "git", "fetch").CombinedOutput(); err != nil {
			return fmt.Errorf("git fetch: %w: %s", err, output)
		}
	}
	return nil
}

// workplace is a folder in which none of the user's git, proxy or retryx settings apply.
type workplace string

func (w workplace) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = string(w)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT") || strings.HasPrefix(variable, "RETRYX_")
	})
	cmd.Env = append(cmd.Env, "XDG_STATE_HOME="+cmd.Dir, "XDG_CONFIG_HOME="+cmd.Dir, "XDG_CACHE_HOME="+cmd.Dir, "no_proxy=127.0.0.1",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	return cmd
}

func (w workplace) git(args ...string) error {
	settings := []string{"-c", "user.name=demo", "-c", "user.email=demo@example.com", "-c", "init.defaultBranch=main"}
	if output, err := w.command("git", append(settings, args...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("git %s: %w: %s", args[0], err, output)
	}
	return nil
}

func (w workplace) push(scene string, wantExit int) error {
	err := w.show(scene, wantExit, "run", "--", "git", "push")
	if err == nil {
		fmt.Fprintf(os.Stdout, "$ echo $?\n%d\n\n", wantExit)
	}
	return err
}

// show shows one call of retryx, and checks that it ends as the scene promises.
func (w workplace) show(scene string, wantExit int, args ...string) error {
	cmd := w.command("retryx", args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stdout
	fmt.Fprintf(os.Stdout, "# %s\n$ %s\n", scene, strings.Join(cmd.Args, " "))
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	if exit := cmd.ProcessState.ExitCode(); exit != wantExit {
		return fmt.Errorf("retryx exited %d, not %d", exit, wantExit)
	}
	return nil
}
