package cmd

import (
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spf13/cobra"
)

func TestThePlainParserAgreesWithCobra(t *testing.T) {
	words := []string{
		"-n", "2", "-n3", "-qv", "-qn", "-c", "--", "--delay", "--delay=1", "--advisory", "--advisory=auth", "--block", "--state",
		"--retry-on", "--max-retr", "-x", "-h", "-", "", "git", "run", "status",
	}
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 1500 {
		args := []string{runName}
		for range random.IntN(6) {
			args = append(args, words[random.IntN(len(words))])
		}
		flags, argv, ok := parsePlainRun(args)
		if !ok {
			continue
		}
		accepted++
		var a cli
		var want []string
		root := a.newRoot()
		run, _, _ := root.Find([]string{runName})
		run.RunE = func(_ *cobra.Command, args []string) error {
			want = args
			return nil
		}
		root.SetArgs(args)
		root.SetOut(io.Discard)
		if err := root.Execute(); err != nil || !slices.Equal(argv, want) || !slices.Equal(flags.Words(), a.flags.Words()) {
			t.Fatalf("%q gives %q and %q; cobra gives %q and %q, with error %v", args, flags.Words(), argv, a.flags.Words(), want, err)
		}
	}
	if accepted == 0 {
		t.Error("no line was accepted")
	}
}
