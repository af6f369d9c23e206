package cmd

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"retryx/internal/classify"
	"retryx/internal/command"
	"retryx/internal/config"
	"retryx/internal/state"
)

// completing reports whether a shell is asking, which is the only time that
// registering completions is worth its cost at start-up.
func completing() bool {
	return len(os.Args) > 1 && strings.HasPrefix(os.Args[1], cobra.ShellCompRequestCmd)
}

func (a *cli) registerCompletions(c *cobra.Command) {
	c.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if complete := a.completerFor(flag); complete != nil {
			_ = c.RegisterFlagCompletionFunc(flag.Name, complete)
		}
	})
	if strings.Contains(c.Use, "CMD") {
		c.ValidArgsFunction = completeCommand
	}
	for _, sub := range c.Commands() {
		a.registerCompletions(sub)
	}
}

// completeCommand offers the programs on PATH for a command's first word, and files for the rest.
func completeCommand(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 || strings.ContainsAny(typed, `/\`) || strings.HasPrefix(typed, ".") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var programs []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, typed) && command.Quote(name) == name {
				if _, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
					programs = append(programs, name)
				}
			}
		}
	}
	slices.Sort(programs)
	return slices.Compact(programs), cobra.ShellCompDirectiveNoFileComp
}

func (a *cli) completerFor(flag *pflag.Flag) cobra.CompletionFunc {
	bound, isOption := flag.Value.(optionFlag)
	switch name := config.Name(flag.Name); {
	case name == config.Key:
		return a.completeStored(func(all state.Snapshot) []string { return asStrings(slices.Sorted(maps.Keys(all.Budgets))) })
	case name == config.Target:
		return a.completeStored(func(all state.Snapshot) []string { return asStrings(slices.Sorted(maps.Keys(all.Targets))) })
	case !isOption:
		return nil
	case bound.option.Kind == config.KindList:
		return a.completeSelectors
	case bound.option.Kind == config.KindFolder:
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case slices.Contains([]config.Kind{config.KindFile, config.KindLocation, config.KindCommand}, bound.option.Kind):
		return nil
	default:
		return cobra.FixedCompletions(bound.option.Choices, cobra.ShellCompDirectiveNoFileComp)
	}
}

// completeWith offers the candidates that begin with what was typed. Whatever goes wrong offers none.
func (a *cli) completeWith(typed string, candidates func(*config.Resolver) []string) ([]string, cobra.ShellCompDirective) {
	var offered []string
	if resolver, err := a.load(isGlobal); err == nil {
		offered = slices.DeleteFunc(candidates(resolver), func(candidate string) bool {
			return !strings.HasPrefix(strings.ToLower(candidate), strings.ToLower(typed)) || strings.ContainsAny(candidate, "$`\x1b\n\t")
		})
	}
	return offered, cobra.ShellCompDirectiveNoFileComp
}

func (a *cli) completeStored(names func(state.Snapshot) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return a.completeWith(typed, func(resolver *config.Resolver) []string {
			store := state.Open(resolver.Base().State, func(string) {})
			defer store.Close()
			all, _ := store.Snapshot(context.Background())
			return names(all)
		})
	}
}

func (a *cli) completeItems(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.completeWith(typed, func(resolver *config.Resolver) (ids []string) {
		if queue, err := state.OpenQueue(resolver.Base().State, func(string) {}); err == nil {
			listing, _ := queue.All(context.Background())
			for _, item := range listing.Items {
				ids = append(ids, string(item.ID))
			}
		}
		return ids
	})
}

// completeSelectors completes the last selector of a list.
func (a *cli) completeSelectors(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.completeWith(typed, func(resolver *config.Resolver) []string {
		selectors := slices.Concat([]string{"any", string(classify.Transient), string(classify.Permanent), "exit:"},
			asStrings(classify.Classes()), asStrings(classify.Codes()), asStrings(resolver.Codes()))
		for i := range selectors {
			selectors[i] = typed[:strings.LastIndex(typed, ",")+1] + selectors[i]
		}
		return selectors
	})
}

func asStrings[T ~string](values []T) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return words
}
