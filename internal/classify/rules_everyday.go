package classify

// everydayRules decide what no other rule knows, from the plain words of the
// closing lines. Any stronger sign of a passing fault overrules a refusal here.
var everydayRules = []rule{
	// What was given is wrong.
	{InvalidRequest, codeInvalidRequest, vague, phrases{
		"invalid|illegal|malformed|incorrect|improper|unsupported|incompatible|unrecognized|unrecognised|undefined|undeclared",
		"ambiguous|duplicate|duplicated|circular|cyclic|misconfigured|misspelled|unterminated|unclosed|unresolved|unmet|incapable",
		"not ~ valid|supported|support|allowed|permitted|set|enabled|configured|installed|defined|specified|provided|compatible",
		"not recognized|recognised|validate|contain|match|satisfy|meet|accept|accepted|eligible|signed|linked|clean|visible|applicable",
		"not registered|initialized|initialised|declared|included|collaborator|member|owner|part|inside|within|unique|executable|assignable|belong",
		"not appear|seem|look to|like", "not in ~ directory|folder|project|workspace|list|path",
		"unknown ~ key|type|target|name|property|variable|attribute|module|task|rule|plugin|provider|format|version|platform|keyword",
		"bad|wrong ~ name|type|value|number|format|syntax|substitution|version|path|pattern|key|argument|usage|arguments",
		"cannot used|empty|null|blank|combined|changed|modified|deleted|specified|smaller|larger|greater|less|longer|contain|include",
		"cannot parse|parsed|unmarshal|deserialize|determine|use|specify|overwrite|convert|infer|detect|import|evaluate|index|assign",
		"cannot load ~ config|configuration|plugin|module|project|settings",
		"only ~ supported|support|allowed|valid|accept", "can only", "too old|large|long|big|small|short|new|few|deep",
		"exceeds", "lower|higher|older|newer than", "minimum ~ version", "out of date|range|sync", "conflicts with",
		"mutually exclusive", "exactly|most|only one", "least one", "more than one",
		"parse|parsing|syntax|type|configuration|config|schema|template|usage error|failed|exception",
		"error parsing|validating|evaluating|rendering", "unexpected token|character|keyword|symbol|key",
		"expected one of", "expected string|number|integer|boolean|object|list|array|map",
		"conflicting|neither|extra|yanked|reserved|absent", "cannot both",
		"only work|available in|inside|on|with|for", "not available|performed in|on|for ~ region|plan|platform",
		"cycle in|detected", "dependency|import cycle", "did you mean", "violates|violation",
	}, examples{
		"tool: only version 2 is supported", "error: a.yml: duplicate name\nmake: *** [all] Error 1",
	}, nearMisses{"error: the widget broke", "failed to download a\nthe manifest is invalid"}},
	// A name is not known, or is given twice.
	{InvalidRequest, codeInvalidRequest, vague, phrases{
		"unknown ~ encoder|codec|collation|function|directive|setting|tag|class|method|user|group|region|profile|language|preset",
		"unknown ~ driver|engine|feature|extension|resource|compiler|interpreter|runtime|toolchain|environment|architecture",
		"unknown service|stack|operation|import|action|step|package|library|component|channel|branch|context|workspace|project|app|file",
		"unexpected|unknown identifier|value|type|input|property|element|attribute|field",
		"unresolvable|nonexistent|non-existent|typo", "perhaps you meant",
		"possible|valid|allowed|available|accepted values|options|commands|choices", "no default",
		"no ~ ~ to show|run|build|publish|deploy|install",
		"defined|declared|specified|listed|given|indexed|used twice|multiple",
		"multiple ~ ~ found|present|discovered|defined|specified|match|matching", "same file|name", "too similar",
		"redundant|extraneous|superfluous|overlap|overlapping", "assigned|belongs|points|linked to another|different",
		"destination|target|output ~ ~ exists",
	}, examples{"Unknown encoder 'a'"}, nearMisses{"an unknown error"}},
	// Two things do not fit together.
	{InvalidRequest, codeInvalidRequest, vague, phrases{
		"not up to date", "not in sync", "version|architecture|platform|abi|schema|name|type mismatch",
		"mismatched types|version", "inconsistent ~ version|compatibility", "against|for|with different ~ version",
		"from newer|older version", "version insufficient", "outdated|downgrade|unmaintained", "end of life",
		"removed in version", "flag|option|command|feature|api ~ removed|renamed",
		"wrong region|format|password|directory|branch|architecture|platform|order", "cannot ~ both|itself",
		"detached ~ head",
		"cannot iterate|insert|cast|redefine|redeclare|inherit|extend|instantiate|mix|combine|represent|coerce|interpolate|substitute",
	}, examples{"Error: version mismatch: 1 and 2"}, nearMisses{"the versions are in sync"}},
	// A file or a value cannot be read as it is.
	{InvalidRequest, codeInvalidRequest, vague, phrases{
		"bad ~ config|configuration|file|flag|option|parameter|input|reference",
		"empty name|tag|value|path|string|key|input|list", "file|config|configuration empty", "because it null|empty",
		"expected ~ but found", "expected # arguments", "at line # column #", "scanner|parser error",
		"unusable|unmatched|unsigned|masked", "out of bounds", "cannot load|decode|read ~ key|certificate|base64",
		"cannot open ~ for reading", "cannot access jarfile", "unsatisfied link", "cannot open display", "not booted with",
		"manifest merger failed", "cannot apply|create plugin", "problem occurred evaluating",
		"error msb 1001|1003|1008|1009|1011|3644|4025|4057|4126|4236",
		"error nu 1004|1008|1100|1201|1202|1903|5000|5017|5026",
	}, examples{"error: trailing text at line 1 column 3"}, nearMisses{"stopped at line 1"}},
	// A rule forbids it.
	{InvalidRequest, codeInvalidRequest, vague, phrases{
		"you cannot", "may not", "only ~ ~ can|may", "may|can ~ only", "supports only", "only runs|run on|in", "limited to",
		"at most", "only accepted|permitted|applies|applicable|compatible", "maximum number of",
		"exceeded maximum|max ~ size|length|budget|depth", "depth|nesting|length limit",
		"read-only|readonly|paused|unapproved|unlicensed", "not ~ accepted", "in strict mode", "warning as error",
		"warnings treated as errors", "unavailable for|in download|region|subscription|plan|channel|platform",
	}, examples{"Error: only the owner may delete it"}, nearMisses{"Error: only one deploy may run at once"}},
	// Something must be done first.
	{InvalidRequest, codeInvalidRequest, vague, phrases{
		"must|required|requires|missing|mandatory|needs|needed", "variable|value|name|option|field ~ ~ empty",
		"you need", "need to", "you have to", "should not",
		"please specify|provide|set|install|upgrade|update|use|run|add|remove|choose|select|fix|configure|pass|enable|create|commit",
		"please rename|define|supply|accept|enter|correct|change|delete|migrate|initialize",
		"run|install|create|set|enable ~ ~ first", "Specify", "Run '", "Run `", ". Install", ". Add", ". Set", ". Use",
		". Remove", ". Enable", ". Configure", ". Upgrade", "use|pass * --force", "use ~ instead",
		"uncommitted|untracked changes|files", "dirty", "nothing to", "no changes to",
		"please re-compile|recompile|rebuild|switch|checkout|edit|move|replace|declare|link|downgrade|disable|consider|make|sign|purchase",
		"specify which|one|either", "did you forget", "you forgot",
		"either|consider add|adding|set|setting|use|using|remove|removing|pass|passing|upgrading",
		"to fix|resolve ~ run|add|set|use|remove|install|upgrade|update",
	}, examples{
		"Error: the size must be even", "There is no stack. Run `tool init` to make one.",
	}, nearMisses{"Error: the size must be even, try again later", "It broke.\nRun with --debug to see why."}},
	// It is not offered.
	{InvalidRequest, codeInvalidRequest, vague, phrases{
		"prohibited|disallowed|denied|rejected|blocked|restricted|protected|archived|suspended|disabled|sealed|immutable",
		"deprecated|obsolete|discontinued|retired", "no longer",
		"license|licence|trial|subscription|plan ~ expired|ended", "refusing to",
		"already set|defined|declared|used|installed|applied|initialized", "there already", "name ~ in use",
		"payment|billing ~ information|method|account",
	}, examples{"Error: that project is archived"}, nearMisses{"warning: that option is deprecated\nit broke"}},
	{NotFound, "RESOURCE.NOT_FOUND", vague, phrases{
		"cannot find|locate|resolve|resolved|located", "nothing matches|matched",
		"cannot open|read|write|create|decode ~ file|directory|folder|config|configuration",
		"no ~ ~ found|specified|provided|defined|configured|matching|matches|named|exists|installed|selected|detected|given",
	}, examples{
		"Error: could not find a project named a", "No project was found",
	}, nearMisses{"Could not find a slot. Please try again later."}},
	// Grammar tells where words do not: the present tense states a fact that will hold
	// next time too, and "did not" or "could not" reports an event.
	{InvalidRequest, codeInvalidRequest, faint, phrases{
		" does not ", " doesn't ", " do not ", " don't ", " is not ", " isn't ", " are not ", " aren't ", " has no ", " have no ",
		"there is no ", "There is no ", "there are no ", "There are no ", " contains no ", " cannot be ", " can't be ",
		" can not be ", " will not ", " won't ", " already has ", " has already ", " is only ", " are only ", " has not been ",
	}, examples{
		"error: the profile doesn't include that certificate", "Error: the image has no entry point",
	}, nearMisses{"error: the job did not go well", "error: the daemon is not up", "The widget is not green. Please try again."}},
	{InvalidRequest, CodeUsage, vague, phrases{
		"see|try|run|use * --help", "--help * usage|information", "run|see|try * help * for usage", "help ~ for list of",
	}, examples{"tool: x is no port.\nSee 'tool run --help'."}, nearMisses{"failed to pull a\nSee 'tool run --help'."}},

	{Network, "NET.ERROR", hint, phrases{
		"connection|socket|stream|network|session|tunnel ~ aborted|closing|ended|offline|cancelled|canceled|unstable|failed",
		"server|daemon|peer|host|remote ~ disappeared|crashed|died|offline|cancelled|canceled|restarting|restarted|unresponsive",
		"cancelled|canceled|ended|aborted|terminated by server|remote|peer|other",
		"networking|internet issue|problem|error|connection", "ssl|tls protocol error", "remote server returned error",
		"io|i/o error", "Could not GET", "Could not HEAD", "no answer", "bad archive", "error with archive",
		"invalid|bad|unexpected|no|incomplete response", "cannot read|write ~ socket|stream", "expected # bytes",
		"api|service|server|site|registry down", "having trouble|problems|issues",
		"download|downloaded|re-download ~ again", "re-download", "should of size",
		"nu 1301", "timestamp|timestamping ~ failed|error|response|server|service", "cannot add ppa",
		"not return|send|receive ~ data|response|reply|answer", "received no data", "empty body",
		"unexpected server response", "not answering|resolvable", "bad handshake|nonce", "invalid ~ nonce", "lease expired",
		"connection rejected", "channel shut down", "net err aborted|failed",
	}, examples{"the stream has ended, and the rest is missing"}, nearMisses{"the stream is open"}},
	{Network, "NET.ERROR", vague, phrases{
		"cannot download|downloaded|fetch|fetched|retrieve|retrieved|upload|uploaded|pull|synchronize|refresh|transfer",
		"error|failed|failure|exception|fail ~ downloading|fetching|retrieving|uploading|pulling|extracting|contacting",
		"download|upload|transfer|request|pull|sync failed|failure|error|exception", "fetch error",
		"error ~ performing request", "empty response|reply", "cannot load service index", "http error|exception",
		"http request exception", "cannot update ~ cache|index",
		"cannot|fail ~ ~ from server|remote|registry|mirror|upstream",
		"cannot get|load|read|obtain|query ~ ~ from https|url|repository|feed|index", "cannot open url", "cannot stream",
		"cannot get resource", "cannot get latest version|release",
		"download|downloading|upload|uploading ~ ~ failed|aborted|interrupted", "error writing|reading|copying ~ blob|layer",
		"cannot reserve|save|restore cache",
	}, examples{"Error: could not download the plugin"}, nearMisses{"could not download a: the platform is unsupported"}},
	{Network, "NET.ERROR", faint, phrases{
		"check ~ network|internet|connection", "connectivity|offline", "request|call to * failed",
		"remote connection/protocol",
	}, examples{"It broke. Check your network."}, nearMisses{"The name is invalid. Check your connection."}},
	{ServerError, "SERVER.TRY_AGAIN", faint, phrases{
		"try again", "unavailable|intermittent|transient|unhealthy", "something went wrong", "retry|retried",
	}, examples{"It broke. Please try again."}, nearMisses{"That name is invalid. Please try again."}},
	{Timeout, "TIMEOUT.DEADLINE", faint, phrases{
		"timeout", "error waiting", "context|task|operation|request canceled|cancelled",
	}, examples{"deploy: timeout"}, nearMisses{"the timeout must be positive"}},
}
