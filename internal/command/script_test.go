package command_test

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"retryx/internal/command"
)

func TestOnlyCommand(t *testing.T) {
	t.Parallel()
	for script, want := range map[command.Script]command.Simple{
		`set -x; cd a && cd 'b c' && A=1 prog "$TO" 2>&1`: {Words: []string{"prog", "$TO"}, Env: []string{"A=1"}, Dir: filepath.Join("a", "b c")},
		"export A=1\nprog x >log y":                       {Words: []string{"prog", "x", "y"}, Env: []string{"A=1"}, Redirected: true, Outputs: []string{"log"}},
		"prog && make":                                    {},
		"prog | tee log":                                  {},
		"! prog":                                          {},
		"prog &":                                          {},
		"prog 'open":                                      {},
	} {
		if got, found := script.OnlyCommand(); found != (want.Words != nil) || found && !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", script, got, want)
		}
	}
}

func TestRequiredCommandsLeaveOutWhatTheScriptHandles(t *testing.T) {
	t.Parallel()
	for script, want := range map[command.Script]string{
		"a; b | c && d":                         "a b c d",
		"if a; then b; fi; while c; do d; done": "b d",
		"if ! a; then exit 1; fi":               "a exit",
		"a || true":                             "true",
		"a || { echo no; exit 1; }":             "a echo exit",
		"a || exit 0":                           "exit",
		"x=$(a)":                                "a",
	} {
		var names []string
		required, _ := script.Commands()
		for _, words := range required {
			names = append(names, words[:min(1, len(words))]...)
		}
		if !slices.Equal(names, strings.Fields(want)) {
			t.Errorf("%s: got %v, want %s", script, names, want)
		}
	}
}

func TestScan(t *testing.T) {
	t.Parallel()
	got := command.Scan(strings.Fields("-sSo out url -d=1 --data=x -var a=b --flag -- -x"), "-o -d --data -var")
	want := command.Arguments{Operands: []string{"url", "-x"}, Ended: true, Options: []command.Option{
		{Flag: "-s"}, {Flag: "-S"}, {Flag: "-o", Value: "out"}, {Flag: "-d", Value: "=1", At: 3},
		{Flag: "--data", Value: "x", At: 4}, {Flag: "-var", Value: "a=b", At: 5}, {Flag: "--flag", At: 7},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if rest := command.ScanLeading(strings.Fields("-u me prog -u"), "-u").Operands; !slices.Equal(rest, []string{"prog", "-u"}) {
		t.Errorf("got %q", rest)
	}
}
