package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// benchWorkTree times whole runs of retryx in a repository of 50,000 files, some of them changed.
func benchWorkTree(w *workspace) error {
	dir := filepath.Join(w.dir, "worktree")
	if err := w.makeLargeRepository(dir); err != nil {
		return err
	}
	// The stand-in for an agent only fails.
	const agent = "#!/bin/sh\necho 'API Error: 529 Overloaded'; exit 1\n"
	if err := os.WriteFile(filepath.Join(w.dir, "claude"), []byte(agent), 0o700); err != nil {
		return err
	}
	rows := []struct{ name, script string }{
		{"`git status`", "exec git status"},
		{"The snapshot: `run --rollback -- true`", "exec retryx run --rollback -- true"},
		{"The check, before and after an agent's turn", "! retryx run -n 0 --state none -- ../claude -p hello"},
		{"The snapshot, an edit and a rollback", `exec retryx run --rollback -d 0 --state none -c '[ $RETRYX_ATTEMPT = 2 ] || { echo x >>new; exit 1; }'`},
	}
	var contenders []contender
	for _, row := range rows {
		contenders = append(contenders, func() (sample, error) { return timed(w.gitShell(dir, row.script)) })
	}
	results, err := race(15, contenders...)
	if err != nil {
		return err
	}
	printHeader("With 50,000 files", "Time", "Beside `git status`")
	for i, row := range rows {
		printRow(row.name, milliseconds(results[i].elapsed), times(results[i].elapsed, results[0].elapsed))
	}
	return nil
}

func (w *workspace) makeLargeRepository(dir string) error {
	for i := range 50_000 {
		name := filepath.Join(dir, fmt.Sprint(i/2000), fmt.Sprint(i/20), fmt.Sprint(i, ".txt"))
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(name), 0o600)); err != nil {
			return err
		}
	}
	// git reads each file that is as new as the index, so the index is written again a second later.
	return w.gitShell(dir, `git init -q; git add -A; git -c gc.auto=0 -c maintenance.auto=false commit -qm all; git repack -adq; sleep 1
		for f in 0/0/*; do echo staged >>$f; done; git add -u; for f in 0/1/*; do echo unstaged >>$f; done; echo new >new`).Run()
}
