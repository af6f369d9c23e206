package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// inShell does not fall back on cmd.exe, which reports only the last status of a
// pipeline or a list, and would give a string another meaning than it has elsewhere.
func inShell(text string) []string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(folder) || isSystemFolder(folder) {
			continue
		}
		if bash, err := exec.LookPath(filepath.Join(folder, "bash.exe")); err == nil {
			return inBash(bash, putShimsFirst+text)
		}
	}
	return []string{OwnShell, "-c", text}
}

// isSystemFolder is true where a bash.exe is WSL's, which would run a string in
// another system, with none of the caller's programs or variables.
func isSystemFolder(folder string) bool {
	const folders Words = "system32 sysnative syswow64 windowsapps"
	return folders.Has(strings.ToLower(filepath.Base(folder)))
}
