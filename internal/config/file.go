package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/expect"
	"retryx/internal/policy"
	"retryx/internal/tool"
)

const largestFile = 1 << 20

// File is a parsed config file. The zero value is an empty one.
type File struct {
	defaults  Layer
	providers map[string]Layer
	tools     map[policy.Tool]Layer
	rules     []classify.UserRule
	fixes     []Fix
	// assignments are those of every section, for checking.
	assignments Layer
}

// loadFile reads the named file, or else the user's own if there is one. The
// working directory is never searched, as a config file can name commands.
func loadFile(named string) (*File, error) {
	path := named
	if path == "" {
		path = defaultPath()
	}
	content, err := readAtMost(path, largestFile+1)
	switch {
	// Under sudo -u or in a container, HOME may be another user's, or no folder at all.
	case named == "" && (errors.Is(err, fs.ErrNotExist) || err != nil && !exists(path)):
		return &File{}, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read the config file: %w", err)
	case len(content) > largestFile:
		return nil, fmt.Errorf("%s: a config file may be at most 1 MB", path)
	}
	return parseFile(path, content)
}

func readAtMost(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func defaultPath() string {
	base := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil || !filepath.IsAbs(home) {
			return ""
		}
		base = filepath.Join(home, ".config")
	}
	return filepath.Join(base, "retryx", "config.json")
}

func parseFile(path string, content []byte) (*File, error) {
	root, err := parseJSON(path, content)
	if err != nil {
		return nil, err
	}
	f := &File{providers: map[string]Layer{}, tools: map[policy.Tool]Layer{}}
	switch {
	case root.value.Kind() == '[':
		err = root.eachElement(f.readFix)
	case root.hasAny("fix_id", "fix_type", "error_code", "config"):
		err = f.readFix(root)
	default:
		err = root.readFields(fields{
			"defaults": func(n node) (err error) {
				f.defaults, err = f.readLayer(n, inDefaults, "config defaults")
				return err
			},
			"providers": func(n node) error { return n.eachMember(f.readProvider) },
			"tools":     func(n node) error { return n.eachMember(f.readTool) },
			"rules":     func(n node) error { return n.eachElement(f.readRule) },
			"fixes":     func(n node) error { return n.eachElement(f.readFix) },
		})
	}
	return f, err
}

func (f *File) readProvider(n node) (err error) {
	if strings.Contains(n.key, "://") {
		return n.errorf("name a provider by its host, as retryx status does, not by a URL")
	}
	f.providers[strings.ToLower(n.key)], err = f.readLayer(n, inProviders, "provider "+n.key)
	return err
}

func (f *File) readTool(n node) (err error) {
	words := strings.Fields(n.key)
	if len(words) == 0 || len(words) > 2 {
		return n.errorf("name a tool by its program, and at most one subcommand, as retryx status does")
	}
	words[0] = string(command.NameOf(words[0]))
	f.tools[policy.Tool(strings.Join(words, " "))], err = f.readLayer(n, inProviders, "tool "+n.key)
	return err
}

// providerLayer returns the user's settings for a target, the most specific
// last: under its built-in provider's name, if any, for the host, and for host:port.
func (f *File) providerLayer(builtIn tool.Provider, target policy.TargetName) (layer Layer) {
	if builtIn.Name != "" {
		layer = f.providers[builtIn.Name]
	}
	host, _ := tool.HostOf(target)
	return slices.Concat(layer, f.providers[host], f.providers[string(target)])
}

// toolLayer returns the settings for a call's program, and then for its subcommand.
func (f *File) toolLayer(call tool.Call) Layer {
	if len(f.tools) == 0 || call.Tool == nil {
		return nil
	}
	return slices.Concat(f.tools[policy.Tool(call.Name)], f.tools[call.Label()])
}

func (f *File) readRule(n node) error {
	var rule classify.UserRule
	err := n.readFields(fields{
		"match": textInto(&rule.Match, expect.CompileForLines),
		"class": textInto(&rule.Class, classify.ParseClass),
		"code":  textInto(&rule.Code, parseCode),
	})
	if err == nil && (rule.Match == nil || rule.Class == "") {
		return n.errorf(`a rule needs "match" and "class"`)
	}
	f.rules = append(f.rules, rule)
	return err
}

func parseCode(text string) (classify.Code, error) {
	code := strings.ToUpper(text)
	if code == "" || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-") != "" {
		return "", fmt.Errorf("%q is not a code such as DB.WARMING", text)
	}
	return classify.Code(code), nil
}
