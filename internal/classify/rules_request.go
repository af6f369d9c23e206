package classify

// accessRules hold the ways in which any service refuses a login or a right.
var accessRules = []rule{
	{Auth, codeCredentials, cause, phrases{
		"authentication|authorization|login|auth|authenticate failed|failure|required|error|denied", "requires authentication|login",
		"authentication_error|auth_required|unauthenticated|reauthentication", "not authenticated", "not|must logged|signed in|into",
		"please|must log|sign in", "please|must login|authenticate", "need to login|authenticate", "need to log|sign in",
		"bad|invalid|incorrect|wrong|missing|expired|revoked credentials|password|passphrase|authentication|login|username|apikey",
		"invalid|incorrect|missing|expired|revoked|no api|access|auth|bearer|refresh key|token", "invalid|expired token",
		"credentials|token|password|passphrase|jwt|session|otp|login ~ expired|revoked", "api key ~ invalid|missing|required|expired|revoked",
		"credentials|token|password|passphrase|otp invalid|incorrect|rejected|required|missing", "credentials|token|key|password not valid|correct",
		"api key not found", "no ~ credentials", "no token found|provided", "error getting|storing credentials", "getting credentials exec",
		"invalid_token|token_expired|invalid_grant|invalid_client|unauthorized_client|invalid_api_key|eneedauth|eotp",
		"invalid username/password|signature|x-api-key", "credential-provider to configured", "key revoked", "reported as leaked",
		"two-factor authentication", "password change required", "endpoint requires|invalid auth",
	}, examples{
		"API key not valid (Status: INVALID_ARGUMENT)", "error connecting to the builder: you are not signed in",
		"That token has expired",
	}, nearMisses{"logged in as ada", "Unexpected token '<'"}},
	{Auth, codeCredentials, symptom, phrases{
		"cannot authenticate|login", "cannot log|sign in",
	}, examples{"unable to authenticate"}, nearMisses{"unable to authenticate: connection reset"}},
	{Auth, "AUTH.DENIED", cause, phrases{
		"access denied|forbidden", "access_denied|permission_denied|permission_error|insufficient_scope", "PermissionDenied", "PERMISSION_DENIED",
		"not authorized|authorised", "not ~ permission|privileges", "not have access to", "permission denied on",
		"insufficient|missing|lacks ~ permissions|privileges|scope|access|rights", "permission * denied on resource",
	}, examples{
		"Error acquiring the state lock\nAccessDeniedException", "You don't have the necessary permissions",
	}, nearMisses{"checking permissions"}},
}

// requestRules hold the ways in which any program finds fault with what it is asked.
var requestRules = []rule{
	{NotFound, "RESOURCE.NOT_FOUND", symptom, phrases{
		"not found|exist", "notfound|not_found|not_found_error", "cannot found", "no longer exists|available", "no such",
	}, examples{
		"conq: repository does not exist.\nfatal: The remote end hung up unexpectedly",
	}, nearMisses{"connection closed\nthe plugin was not found"}},
	// Scripts often print this and go on.
	{Rejected, "RESOURCE.EXISTS", symptom, phrases{
		"already exists|taken", "already_exists|alreadyexists|eexist", "file exists",
	}, examples{"that release already exists"}, nearMisses{"a.txt already exists, skipping"}},
	{InvalidRequest, CodeUsage, cause, phrases{
		"unknown|unrecognized|unrecognised|illegal|bad|unexpected ~ option|flag|switch|argument|subcommand", "unknown|unrecognized command",
		"no such option|command", "no command named", "must give at least one", "invalid option|choice|flag|subcommand",
		"flag provided but not defined", "needs|requires argument|value", "arguments required", "required arguments|flag|option",
		"missing required|argument|operand", "too many arguments", "option * unknown", "accepts # arg",
		"requires ~ # arg|argument", "E: Invalid operation", "eusage", "option * not exist",
	}, examples{"unknown flag: -x"}, nearMisses{"an unknown error"}},
	{InvalidRequest, CodeUsage, symptom, phrases{
		"^usage:", "^Usage:", "^USAGE:", "^Usage of",
	}, examples{"usage: tool FILE"}, nearMisses{"Error: connection reset\nUsage:\n  tool [flags]"}},
	{InvalidRequest, codeInvalidRequest, symptom, phrases{
		"invalid|malformed request|argument|parameter|value|configuration|config|input|format", "validation failed|error", "request invalid",
		"invalid_request|invalid_request_error|invalid_argument", "unsupported|unknown parameter|value|field|property", "failed precondition",
		"code unimplemented", "not implemented", "unknown or invalid",
		"^remote ~ required|must|unsupported|prohibited * remote end hung up", "^remote * not allowed|supported * remote end hung up",
	}, examples{
		"cannot connect: invalid configuration", "remote: a ticket is required\nfatal: the remote end hung up",
	}, nearMisses{"a ticket is required\nfatal: the remote end hung up"}},
	{Cancelled, "PROCESS.INTERRUPTED", cause, phrases{
		"^KeyboardInterrupt", "cancelled|canceled|aborted|interrupted by user", "user aborted|cancelled|canceled", "interrupt received",
	}, examples{"Aborted by the user"}, nearMisses{"the download was interrupted"}},
}

// everydayRules decide what no other rule knows, from the plain words of the
// closing lines. Any stronger sign of a passing fault overrules a refusal here.
var everydayRules = []rule{
	{InvalidRequest, codeInvalidRequest, vague, phrases{
		"invalid|illegal|malformed|incorrect|unsupported|incompatible|unrecognized|unrecognised|undefined|undeclared|ambiguous",
		"must|required|requires|missing|mandatory|prohibited|disallowed|deprecated|disabled|obsolete|duplicate|circular|misconfigured",
		"not ~ valid|supported|support|allowed|permitted|set|enabled|configured|installed|defined|specified|provided|compatible",
		"not recognized|recognised|validate|contain|match|satisfy|initialized|accepted|eligible|empty|signed|linked|clean",
		"unknown ~ key|type|target|name|property|variable|attribute|module|task|rule|plugin|provider|format|version|platform|keyword",
		"cannot used|empty|null|combined|changed|modified", "cannot parse|determine|use|specify|overwrite|convert|infer|detect|import|evaluate",
		"only ~ supported|allowed|valid", "can only", "mutually exclusive", "no longer", "should not", "did you mean", "is not a",
		"please specify|provide|set|install|upgrade|update|use|run|add|remove|choose|select|fix|configure|pass|enable|create|commit",
		"you need to", "needs to", "too old|large|long|big|short|new", "exceeds", "out of date|range|sync", "conflicts with",
		"expected ~ but|got|found", "parse|parsing|syntax|type|configuration|config|schema error", "error parsing", "violates|violation",
		"refusing to", "uncommitted changes", "dirty", "denied|rejected",
	}, examples{
		"Error: the size must be even", "tool: only version 2 is supported", "error: a.yml: duplicate name\nmake: *** [all] Error 1",
	}, nearMisses{"error: the widget broke", "Error: the size must be even, try again later", "failed to download a\nthe manifest is invalid"}},
	{NotFound, "RESOURCE.NOT_FOUND", vague, phrases{
		"cannot find|locate|resolve|resolved|located", "no * found|specified|provided|defined|configured|matching|matches|named|exists|installed",
	}, examples{"Error: could not find a project named a", "No project was found"}, nearMisses{"Could not find a slot. Please try again later."}},
	{InvalidRequest, CodeUsage, vague, phrases{
		"see|try|run|use * --help", "--help * usage|information", "run|see|try * help * for usage",
	}, examples{"tool: x is no port.\nSee 'tool run --help'."}, nearMisses{"failed to pull a\nSee 'tool run --help'."}},
	{Network, "NET.ERROR", vague, phrases{
		"cannot|error ~ download|downloaded|downloading|fetch|fetched|fetching|retrieve|retrieving|upload|uploading|pull|pulling",
		"download|upload|transfer|request|pull|sync failed|failure|error|exception", "cannot synchronize|refresh|transfer", "fetch error",
		"empty response|reply", "cannot load service index", "connection/protocol", "http error|exception", "http request exception",
	}, examples{"Error: could not download the plugin"}, nearMisses{"could not download a: the platform is unsupported"}},
	{ServerError, "SERVER.TRY_AGAIN", faint, phrases{
		"try again", "unavailable|intermittent|transient|unhealthy", "something went wrong", "retry|retried",
	}, examples{"It broke. Please try again."}, nearMisses{"That name is invalid. Please try again."}},
	{Timeout, "TIMEOUT.DEADLINE", faint, phrases{"timeout"}, examples{"deploy: timeout"}, nearMisses{"the timeout must be positive"}},
}
