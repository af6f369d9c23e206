package tool

import (
	"cmp"
	"strings"

	"retryx/internal/classify"
)

const (
	forgeSubcommands = "api auth ci issue mr pr release repo run secret workflow"
	forgeValueFlags  = "-b -B -f -F -H -m -q -R -t -X --body --cache --field --header --hostname --input --jq --message --method " +
		"--preview --raw-field --repo --template --title"
	// forgeGroups leave out extensions and aliases, which may run anything.
	forgeGroups = "issue|pr|mr|release|repo|run|workflow|ci|job|gist|snippet|label|secret|variable|cache|project|ruleset|org|ssh-key|gpg-key"
)

var gh = Tool{
	Names:       "gh",
	ValueFlags:  forgeValueFlags,
	Subcommands: forgeSubcommands,
	Secrets:     SecretFlags{Fields: "-f --raw-field -F --field"},
	Profile: classify.Profile{Exits: []classify.ExitRule{
		{Class: classify.Auth, Code: "GH.AUTH", Weight: classify.Fair, Exits: []int{4}},
		{Class: classify.Cancelled, Code: "PROCESS.INTERRUPTED", Weight: classify.Fair, Exits: []int{2}},
	}},
	Effect: forgeEffect,
	Actions: []Action{
		{Kind: NoStep, Commands: "run watch, repo set-default"},
		{Kind: NoStep, Commands: "**", With: "--web --watch --editor"},
		{Kind: OnceOnlyStep, Commands: "issue|pr comment, pr review", What: "the comment"},
		{Kind: OnceOnlyStep, Commands: "issue|pr close|reopen", With: "-c --comment", What: "the comment"},
		{Kind: OnceOnlyStep, Commands: "issue|pr|gist create|new, project create|copy|item-create", What: "the creation"},
		{Kind: OnceOnlyStep, Commands: "workflow run, run rerun", What: "the workflow's start"},
		{Kind: HarmlessStep, Commands: "release upload", With: "--clobber"},
		{Kind: HarmlessStep, Commands: "api|search|status, attestation verify|download, issue|pr close|reopen|edit, secret|variable set, " +
			forgeGroups + " list|ls|view|status|diff|checks|checkout|get|download|clone"},
		{Kind: UnsureStep, Commands: forgeGroups + " *"},
	},
}

var glab = Tool{
	Names:       "glab",
	ValueFlags:  forgeValueFlags,
	Subcommands: forgeSubcommands,
	Effect:      forgeEffect,
	Actions: []Action{
		{Kind: NoStep, Commands: "ci view|trace|status"},
		{Kind: NoStep, Commands: "**", With: "--web"},
		{Kind: OnceOnlyStep, Commands: "issue|mr|incident note|comment", What: "the comment"},
		{Kind: OnceOnlyStep, Commands: "issue|mr|snippet|schedule create|new", What: "the creation"},
		{Kind: OnceOnlyStep, Commands: "ci run|run-trig|create|retry|trigger, schedule run", What: "the pipeline's start"},
		{Kind: HarmlessStep, Commands: "api, " + forgeGroups + " list|ls|view|diff|checkout|get|download|clone|artifact"},
		{Kind: UnsureStep, Commands: forgeGroups + " *"},
	},
}

// forgeEffect reads the request of `api`, which is a POST once it has fields or a body.
func forgeEffect(c Call) Effect {
	args := c.Scan()
	if args.Operand(0) != "api" {
		return c.action().effect()
	}
	r := request{method: "GET", headers: args.Values("-H --header")}
	if args.Has("-f --raw-field -F --field --input") {
		r.method = "POST"
	}
	r.method = cmp.Or(args.Value("-X --method"), r.method)
	if strings.HasSuffix(args.Operand(1), "graphql") {
		r.graphQL = graphQLIn(c.content("@" + args.Value("--input")))
		for _, field := range args.Values("-f --raw-field -F --field") {
			if query, found := strings.CutPrefix(field, "query="); found {
				r.graphQL = c.content(query)
			}
		}
	}
	return r.effect()
}
