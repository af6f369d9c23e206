package gitrepo

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

func processes() []int {
	var pids []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func procPath(pid int, name string) string { return filepath.Join("/proc", strconv.Itoa(pid), name) }

// outputsOf returns the files that a process has open for writing.
func outputsOf(pid int) []string {
	var names []string
	links, _ := filepath.Glob(procPath(pid, "fd/*"))
	for _, link := range links {
		// The link's own permissions say how the file was opened.
		if info, err := os.Lstat(link); err == nil && info.Mode()&0o200 != 0 {
			if name, _ := os.Readlink(link); filepath.IsAbs(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// pipelineOutputs returns the files that this process group is writing, such as tee's.
func pipelineOutputs() []string {
	var names []string
	for _, pid := range processes() {
		if group, err := syscall.Getpgid(pid); err == nil && group == syscall.Getpgrp() {
			names = append(names, outputsOf(pid)...)
		}
	}
	return names
}

// mayBeHeld reports whether a living process may own one of the locks. git
// closes some locks while it holds them, so any git at work in folders counts.
func mayBeHeld(locks, folders []string) bool {
	pids := processes()
	return len(pids) == 0 || slices.ContainsFunc(pids, func(pid int) bool {
		return isGitIn(pid, folders) ||
			slices.ContainsFunc(outputsOf(pid), func(name string) bool { return slices.Contains(locks, name) })
	})
}

func isGitIn(pid int, folders []string) bool {
	if name, _ := os.ReadFile(procPath(pid, "comm")); !strings.HasPrefix(string(name), "git") {
		return false
	}
	cwd, err := os.Readlink(procPath(pid, "cwd"))
	arguments, _ := os.ReadFile(procPath(pid, "cmdline"))
	return os.IsPermission(err) || slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(cwd+"/", folder+"/") || strings.Contains(string(arguments), folder)
	})
}
