package classify

// weight says how much a message proves when others stand near it.
type weight uint8

const (
	// hint is a trailer that follows many causes.
	hint weight = iota + 1
	// warned is the most that a warning, or a failure that was retried, can weigh.
	warned
	// effect is a dropped connection, which also follows any refusal.
	effect
	// symptom is vague wording.
	symptom
	// cause is an ordinary error. Of two, the later one wins.
	cause
	// root is a cause that goes on to produce other, misleading ones.
	root
	// reason says why a request was refused, whatever status came with it.
	reason
	// ruling tells a spent quota from a rate limit, whose words it shares.
	ruling
	// conclusive wins wherever it stands.
	conclusive
	// checked is a failed test, whose output may hold anything else.
	checked
	// absolute is beyond the reach of any output.
	absolute
)

// phrases are the wordings of one thing. A phrase is compared word by word,
// ignoring letter case, punctuation and line breaks, with these additions:
//
//	^  at the start: the first word of a line
//	#  any whole number
//	*  between spaces: a gap of up to maxGap words
//	*  at the end of an exact phrase: the rest of its last, or only, word
//
// A phrase with a capital letter, a colon or a square bracket must appear exactly
// as it is written, and cannot hold a #. Paths, URLs and hyphenated names are
// single words, which is why the name of a file or branch never matches.
type phrases []string

// meaning is what a message or an exit code stands for.
type meaning struct {
	class  Class
	code   Code
	weight weight
}

// rule gives a meaning to some phrases.
type rule struct {
	class   Class
	code    Code
	weight  weight
	phrases phrases
}

// numberedRule is a rule whose meaning depends on the last number in its phrase.
type numberedRule struct {
	lookUp  func(number int) (Class, Code)
	weight  weight
	phrases phrases
}

// ruleTables apply to every command, since any tool may run inside a script.
func ruleTables() [][]rule {
	return [][]rule{
		networkRules, tlsRules, httpRules, limitRules, generalRules, localRules, checkRules, runtimeRules,
		gitRules, translatedGitRules, translatedSystemRules,
		sshRules, packageRules, containerRules, cloudRules, databaseRules, modelRules,
	}
}

func numberedRules() []numberedRule {
	return []numberedRule{
		{httpStatus, cause, statusPhrases},
		{httpStatus, root, gitStatusPhrases},
		{httpStatus, symptom, vagueStatusPhrases},
		{edgeStatus, symptom, edgeStatusPhrases},
		{failedTests, checked, failedTestsPhrases},
		{CurlExits.lookUp, cause, curlExitPhrases},
		{CurlExits.lookUpTransient, hint, curlCommandPhrases},
		{WgetExits.lookUpTransient, hint, wgetCommandPhrases},
		{RsyncExits.lookUp, hint, rsyncExitPhrases},
	}
}
