package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"retryx/internal/testkit/gitserver"
)

const racingClones = 20

// benchPushes lets many clones push to one branch at once.
func benchPushes(w *workspace) error {
	printHeader("Each of 20 clones runs", "Until all have landed", "Pushes and fetches", "Sooner")
	var usual time.Duration
	for _, script := range []string{
		"until git push; do git pull --rebase; sleep 5; done",
		"until git push; do sleep 5; git pull --rebase; done",
		"retryx run --rebase -- git push",
	} {
		elapsed, visits, err := w.racePushes(script)
		if err != nil {
			return err
		}
		if usual == 0 {
			usual = elapsed
		}
		printRow("`"+script+"`", fmt.Sprintf("%.1f s", elapsed.Seconds()), fmt.Sprint(visits), times(usual, elapsed))
	}
	return nil
}

func (w *workspace) racePushes(script string) (elapsed time.Duration, visits int, err error) {
	dir, err := os.MkdirTemp(w.dir, "pushes")
	if err != nil {
		return 0, 0, err
	}
	server, err := gitserver.New(dir)
	if err != nil {
		return 0, 0, err
	}
	defer server.Stop()
	if err := w.gitShell(dir, fmt.Sprintf(`git init -qb main seed; git -C seed commit -qm base --allow-empty; git -C seed push -q %s main
		for i in $(seq %d); do git clone -q %[1]s $i; (cd $i; echo $i >$i; git add $i; git commit -qm $i); done`, server.URL(), racingClones)).Run(); err != nil {
		return 0, 0, fmt.Errorf("making the clones: %w", err)
	}
	visits, began := server.Visits(), time.Now()
	ended := make(chan error)
	for i := range racingClones {
		go func() { ended <- w.gitShell(filepath.Join(dir, fmt.Sprint(i+1)), "set +e; "+script).Run() }()
	}
	for range racingClones {
		err = errors.Join(err, <-ended)
	}
	elapsed, visits = time.Since(began), server.Visits()-visits
	if count, _ := w.gitShell(server.Dir, "git rev-list --count main").Output(); strings.TrimSpace(string(count)) != fmt.Sprint(racingClones+1) {
		err = errors.Join(err, fmt.Errorf("the branch has %s commits", count))
	}
	return elapsed, visits, err
}

// gitShell prepares a script whose git has none of the user's settings.
func (w *workspace) gitShell(dir, script string) *exec.Cmd {
	cmd := w.command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(cmd.Env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_NAME=bench",
		"GIT_AUTHOR_EMAIL=bench@example.com", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com")
	return cmd
}
