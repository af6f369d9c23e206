package classify

import "slices"

// weight says how much a message proves when others stand near it.
type weight uint8

const (
	// faint is advice, which names what may be wrong.
	faint weight = iota + 1
	// vague is an everyday word, such as "invalid", in the closing lines.
	vague
	// hint is a program's closing message, which follows many causes.
	hint
	// warned is the most that a warning, or a failure that was retried, can weigh.
	warned
	// effect is a dropped connection, which also follows any refusal.
	effect
	// symptom names the kind of a fault, and is often wrapped around its cause.
	symptom
	// cause is an ordinary error. Of two, the later one wins.
	cause
	// root is a cause that goes on to produce other, misleading ones.
	root
	// reason says why a request was refused, whatever status came with it.
	reason
	// quota tells a spent quota from a rate limit, whose words it shares.
	quota
	// conclusive wins wherever it stands.
	conclusive
	// checked is a failed test or check, whose output may hold anything else.
	checked
	// named is a failed test on a line that names it, and so the best evidence.
	named
	// absolute is beyond the reach of any output.
	absolute
)

type (
	// phrases are the wordings of one thing, in the notation of package phrase.
	phrases []string
	// examples are outputs that get a rule's code, and would not be judged so without it.
	examples []string
	// nearMisses are outputs that resemble a rule's examples and must not get its code.
	nearMisses []string
	// cases are outputs, each with the code that it must get.
	cases []struct {
		output string
		code   Code
	}
)

// meaning is what a message or an exit code stands for.
type meaning struct {
	class  Class
	code   Code
	weight weight
}

// rule gives a meaning to some phrases.
type rule struct {
	class      Class
	code       Code
	weight     weight
	phrases    phrases
	examples   examples
	nearMisses nearMisses
}

func (r rule) meaning() meaning { return meaning{r.class, r.code, r.weight} }

// numberedRule is a rule whose meaning depends on the last number in its phrase.
type numberedRule struct {
	lookUp  func(number int) (Class, Code)
	weight  weight
	phrases phrases
	cases   cases
}

// tables are all the rules. They apply to every command, since any tool may run
// inside a script.
type tables struct {
	worded [][]rule
	// ambiguous rules never prove that a request was turned away.
	ambiguous []rule
	// shapes have regular expressions in place of phrases.
	shapes   []rule
	numbered []numberedRule
	roles    []roleRule
}

func builtIn() tables {
	return tables{
		worded: [][]rule{
			connectRules, transferRules, tlsRules, httpRules, serverRules, limitRules, accessRules, requestRules,
			localRules, checkRules, runtimeRules, gitRemoteRules, gitLocalRules, translatedGitRules, translatedSystemRules,
			sshRules, registryRules, projectRules, containerRules, kubernetesRules, cloudRules, gitHubRules, terraformRules,
			databaseRules, modelRules, everydayRules,
		},
		ambiguous: slices.Concat(ambiguousRules, translatedTimeoutRules),
		shapes:    shapeRules,
		numbered:  numberedRules(),
		roles:     roleRules,
	}
}

// plainRules returns the rules that have one meaning.
func (t tables) plainRules() []rule {
	return slices.Concat(slices.Concat(t.worded...), t.ambiguous, t.shapes)
}
