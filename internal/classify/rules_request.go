package classify

// accessRules hold the ways in which any service refuses a login or a right.
var accessRules = []rule{
	{Auth, codeCredentials, cause, phrases{
		"authentication|authorization|login|auth|authenticate failed|failure|required|error|denied",
		"requires authentication|login", "unauthenticated|reauthentication", "not authenticated|authed",
		"expired or revoked", "not|must logged|signed in|into", "please|must log|sign in",
		"please|must login|authenticate", "need to login|authenticate", "need to log|sign in", "Sign in", "Log in",
		"bad|invalid|incorrect|wrong|missing|expired|revoked credentials|password|passphrase|authentication|login|username|apikey",
		"invalid|incorrect|missing|expired|revoked|no api|access|auth|bearer|refresh key|token", "invalid|expired token",
		"credentials|token|password|passphrase|jwt|session|otp ~ expired|revoked", "login expired", "key|license|licence|membership|agreement expired",
		"api key ~ invalid|missing|required|expired|revoked",
		"credentials|token|password|passphrase|otp invalid|incorrect|rejected|required|missing",
		"credentials|token|key|password not valid|correct", "api key not found", "no ~ credentials",
		"no token found|provided", "error getting|storing credentials", "getting credentials exec",
		"invalid grant|client|auth", "unauthorized_client|eneedauth|eotp",
		"invalid username/password|signature|x-api-key", "credential-provider to configured", "key revoked",
		"decryption failed", "cannot decrypt", "reported as leaked", "two-factor authentication",
		"password change required", "endpoint requires|invalid auth",
	}, examples{
		"API key not valid (Status: INVALID_ARGUMENT)", "error connecting to the builder: you are not signed in",
		"That token has expired",
	}, nearMisses{"logged in as ada", "Unexpected token '<'"}},
	{Auth, codeCredentials, symptom, phrases{
		"cannot authenticate|login", "cannot log|sign in",
	}, examples{"unable to authenticate"}, nearMisses{"unable to authenticate: connection reset"}},
	{Auth, "AUTH.DENIED", cause, phrases{
		"access denied|forbidden", "PermissionDenied", "PERMISSION_DENIED", "type|code permission error|denied",
		"insufficient_scope", "not authorized|authorised", "access ~ restricted|blocked|revoked",
		"access to ~ restricted|blocked|disabled", "you blocked|banned|suspended", "not ~ permission|privileges",
		"not have access", "permission denied on",
		"insufficient|missing|lacks ~ permissions|privileges|scope|access|rights", "permission * denied on resource",
	}, examples{
		"Error acquiring the state lock\nAccessDeniedException", "You don't have the necessary permissions",
	}, nearMisses{"checking permissions"}},
}

// requestRules hold the ways in which any program finds fault with what it is asked.
var requestRules = []rule{
	{NotFound, "RESOURCE.NOT_FOUND", symptom, phrases{
		"not found|exist", "notfound", "cannot found", "no longer exists|available", "no such",
	}, examples{
		"conq: repository does not exist.\nfatal: The remote end hung up unexpectedly",
	}, nearMisses{"connection closed\nthe plugin was not found"}},
	// Scripts often print this and go on.
	{Rejected, "RESOURCE.EXISTS", symptom, phrases{
		"already exists|taken", "alreadyexists|eexist", "file exists",
	}, examples{"that release already exists"}, nearMisses{"a.txt already exists, skipping"}},
	{InvalidRequest, CodeUsage, cause, phrases{
		"unknown|unrecognized|unrecognised|illegal|bad|unexpected ~ option|flag|switch|argument|subcommand",
		"unknown|unrecognized command", "no such option|command", "no command named", "must give at least one",
		"invalid option|choice|flag|subcommand", "flag provided but not defined", "needs|requires argument|value",
		"arguments required", "required arguments|flag|option", "missing required|argument|operand", "too many arguments",
		"option * unknown", "accepts # arg", "requires ~ # arg|argument", "E: Invalid operation", "eusage",
		"option * not exist",
	}, examples{"unknown flag: -x"}, nearMisses{"an unknown error"}},
	{InvalidRequest, CodeUsage, symptom, phrases{
		"^usage:", "^Usage:", "^USAGE:", "^Usage of",
	}, examples{"usage: tool FILE"}, nearMisses{"Error: connection reset\nUsage:\n  tool [flags]"}},
	{InvalidRequest, codeInvalidRequest, symptom, phrases{
		"invalid|malformed request|argument|parameter|value|configuration|config|input|format", "validation failed|error",
		"request invalid", "unsupported|unknown parameter|value|field|property", "failed precondition",
		"timeout|limit must|should", "code unimplemented", "not implemented", "unknown or invalid",
		"^remote ~ required|must|unsupported|prohibited * remote end hung up",
		"^remote * not allowed|supported * remote end hung up",
	}, examples{
		"cannot connect: invalid configuration", "remote: a ticket is required\nfatal: the remote end hung up",
	}, nearMisses{"a ticket is required\nfatal: the remote end hung up"}},
	{Cancelled, "PROCESS.INTERRUPTED", cause, phrases{
		"^KeyboardInterrupt", "cancelled|canceled|aborted|interrupted by user", "user aborted|cancelled|canceled",
		"interrupt received",
	}, examples{"Aborted by the user"}, nearMisses{"the download was interrupted"}},
}
