package acpx

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"retryx/internal/command"
)

const builtInAgents command.Words = "antigravity claude codex copilot cursor devin droid fast-agent fx gemini grok-build " +
	"iflow junie kilocode kimi kiro mcode mux openclaw opencode pi pool qoder qwen trae zeroclaw"

// config is the part of acpx's own settings that changes what a command line means.
type config struct {
	DefaultAgent       string
	DefaultPermissions string
	Agents             map[string]struct{}
}

// loadConfig lays the project's file over the user's, as acpx does. A file
// that cannot be read is for acpx to complain of.
func loadConfig(dir, cwdFlag string) config {
	home, _ := os.UserHomeDir()
	var merged config
	for _, file := range []string{filepath.Join(home, ".acpx", "config.json"), filepath.Join(command.Within(dir, cwdFlag), ".acpxrc.json")} {
		if content, err := os.ReadFile(file); err == nil {
			_ = json.Unmarshal(content, &merged)
		}
	}
	return merged
}

func (c config) knows(agent string) bool {
	for name := range c.Agents {
		if strings.EqualFold(name, agent) {
			return true
		}
	}
	return builtInAgents.Has(agent)
}
