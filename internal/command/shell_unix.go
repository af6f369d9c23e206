//go:build unix

package command

import "os/exec"

func inShell(text string) []string {
	if _, err := exec.LookPath("bash"); err == nil {
		return inBash("bash", text)
	}
	return []string{"sh", "-ec", trySetPipefail + text}
}
