package process

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf16"

	"golang.org/x/sys/windows"

	"retryx/internal/command"
)

const (
	// cmdBuiltins have no program of their own.
	cmdBuiltins command.Words = "copy del dir echo erase md mkdir mklink move rd ren rename rmdir type ver"
	// onlyOnPath is the variable with which Windows leaves the working folder out of the search.
	onlyOnPath = "NoDefaultCurrentDirectoryInExePath"
	// longestCmdLine is cmd.exe's limit.
	longestCmdLine = 8191
	// literalPercent stands for a %, which has no escape on cmd.exe's command line.
	// An empty slice of the variable cd follows it, so that no name can.
	literalPercent = "%%cd:~,%"
)

// newCmd prepares a command, with env as its whole environment.
func newCmd(c Command, env []string) (*exec.Cmd, error) {
	cmd := &exec.Cmd{Args: c.Argv, Dir: c.Dir, Env: env, SysProcAttr: &syscall.SysProcAttr{}}
	name := cmp.Or(c.Path, c.Argv[0])
	cmd.Path = findProgram(name, env, c.Dir)
	switch extension := strings.ToLower(filepath.Ext(cmd.Path)); {
	case extension == ".cmd" || extension == ".bat":
		return cmd, throughCmd(cmd, `"`+cmd.Path+`"`)
	case extension == ".ps1":
		return nil, needsPowerShell(cmd.Path)
	case cmd.Path != "":
		return cmd, nil
	case cmdBuiltins.Has(strings.ToLower(name)) && !slices.ContainsFunc(c.Argv, isUnixFlag):
		return cmd, throughCmd(cmd, name)
	}
	if script := findProgram(name+".ps1", env, c.Dir); script != "" {
		return nil, needsPowerShell(script)
	}
	return nil, commandNotFound(name)
}

// isUnixFlag keeps mkdir -p from making a folder called -p.
func isUnixFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

func needsPowerShell(script string) error {
	return StartError{false, fmt.Errorf(`%s is a script for PowerShell; as the command, write: powershell -File "%s"`, filepath.Base(script), script)}
}

// findProgram returns an absolute path, or "". Like cmd.exe it tries the command's
// folder first. exec.LookPath alone would use retryx's folder and PATH.
func findProgram(name string, env []string, dir string) string {
	if name == command.OwnShell {
		self, _ := os.Executable()
		return self
	}
	folders := []string{"."}
	if !strings.ContainsAny(name, `:\/`) {
		if _, set := lookupVariable(env, onlyOnPath); set {
			folders = nil
		}
		search, _ := lookupVariable(env, "PATH")
		folders = append(folders, filepath.SplitList(search)...)
	}
	for _, folder := range folders {
		// Abs also drops the dots and spaces that would hide a batch file's extension.
		if path, err := filepath.Abs(within(within(dir, folder), name)); err == nil && name != "" {
			if path, err = exec.LookPath(path); err == nil {
				return path
			}
		}
	}
	return ""
}

// within knows that \name and C:name are not relative to dir, although they are not absolute.
func within(dir, path string) string {
	if filepath.VolumeName(path) != "" || strings.IndexAny(path, `\/`) == 0 {
		return path
	}
	return filepath.Join(dir, path)
}

// throughCmd has cmd.exe run first with cmd's arguments, each as text.
func throughCmd(cmd *exec.Cmd, first string) error {
	words := []string{first}
	for i, arg := range cmd.Args[1:] {
		word, err := command.BatchWord(arg)
		if err != nil {
			return StartError{false, fmt.Errorf("argument %d cannot be given to %s: %w", i+1, first, err)}
		}
		words = append(words, word)
	}
	line := strings.ReplaceAll(strings.Join(words, " "), "%", literalPercent)
	// The switches undo what the registry may ask for: AutoRun commands, and the expansion of !name!.
	line = `cmd.exe /d /e:on /v:off /s /c "` + line + `"`
	if len(utf16.Encode([]rune(line))) > longestCmdLine {
		return StartError{false, fmt.Errorf("the arguments of %s are longer than the %d characters that cmd.exe takes", first, longestCmdLine)}
	}
	system, err := windows.GetSystemDirectory()
	cmd.Path, cmd.SysProcAttr.CmdLine = filepath.Join(system, "cmd.exe"), line
	return err
}
