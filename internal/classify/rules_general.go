package classify

// generalRules hold the wordings that many services and programs share.
var generalRules = []rule{
	{Auth, "AUTH.CREDENTIALS", cause, phrases{
		"authentication failed", "authentication failure", "authentication required", "authentication is required",
		"authentication error", "authentication_error", "authenticationerror", "authenticationfailed", "auth_required",
		"requires authentication", "failed to authenticate", "unable to authenticate", "could not authenticate",
		"not authenticated", "unauthenticated", "authorization failed", "authorization required", "login failed",
		"login required", "login denied", "not logged in", "not logged into", "must be logged in", "please log in",
		"please login", "please sign in", "reauthentication", "bad credentials", "invalid credentials",
		"invalid authentication", "incorrect username or password", "incorrect password", "invalid password",
		"wrong password", "no credentials provided", "missing credentials", "credentials are invalid",
		"credentials have expired", "invalid token", "invalid_token", "invalid access token", "invalid bearer token",
		"token is invalid", "token expired", "token has expired", "token is expired", "token_expired", "expired token",
		"expired or revoked", "token has been revoked", "token revoked", "token was revoked", "jwt expired",
		"session expired", "session has expired", "invalid_grant", "invalid_client", "unauthorized_client",
		"password is required", "username and password required", "error getting credentials",
		"getting credentials exec", "invalid username/password", "credentials were rejected",
		"credentials are required", "credential-provider to be configured", "token has been expired",
		"invalid signature", "key has been revoked", "key was reported as leaked", "invalid api key", "invalid_api_key",
		"incorrect api key", "invalid x-api-key", "api key not valid", "api_key_invalid", "api key expired",
		"api key is invalid", "api key is missing", "api key is required", "missing api key", "no api key",
		"api key not found", "no basic auth credentials", "two-factor authentication", "error storing credentials",
		"password has expired", "password change required", "endpoint requires auth", "endpoint invalid auth",
	}},
	{Auth, "AUTH.DENIED", cause, phrases{
		"access denied", "access is denied", "accessdenied", "accessdeniedexception", "access_denied",
		"access forbidden", "permission_denied", "permissiondenied", "permissiondeniederror", "permission_error",
		"not authorized", "not authorised", "do not have permission", "does not have permission",
		"don't have permission", "do not have access", "does not have access", "don't have access",
		"insufficient permission", "insufficient permissions", "insufficient privileges", "insufficient_scope",
		"insufficient scope", "insufficient scopes", "insufficient authentication scopes", "permission denied on",
		"permission * denied on resource",
	}},
	{NotFound, "RESOURCE.NOT_FOUND", symptom, phrases{
		"not found", "notfound", "not_found", "notfounderror", "not_found_error", "notfoundexception", "does not exist",
		"doesn't exist", "could not be found", "cannot be found", "no longer exists", "no longer available",
	}},
	// Scripts often print this and go on.
	{Rejected, "RESOURCE.EXISTS", symptom, phrases{
		"already exists", "already exist", "alreadyexists", "already_exists", "alreadyexistsexception",
		"already been taken",
	}},
	{Contention, "RESOURCE.BUSY", cause, phrases{
		"resource busy", "text file busy", "ebusy", "etxtbsy", "resource temporarily unavailable", "eagain",
		"being used by another process", "another instance is running", "could not acquire lock",
		"failed to acquire lock", "unable to acquire lock", "could not obtain lock", "could not get lock",
		"waiting for lock", "waiting to lock", "lock is held", "currently locked", "lock timeout", "already locked",
		"still in progress", "currently in use by another", "unable to lock directory",
	}},
	// These explain a 409, which is otherwise final.
	{Contention, "RESOURCE.BUSY", root, phrases{
		"locked by another", "held by another", "already in progress", "operation is in progress",
		"operation in progress", "concurrent modification", "concurrent update", "concurrent updates",
		"conflicting operation", "in progress update", "in progress operation", "retriable status code",
		"request to * is in progress", "operation is already running", "deployment is in progress",
		"update is already in progress",
	}},
	{Contention, "RESOURCE.PORT_IN_USE", cause, phrases{
		"address already in use", "eaddrinuse", "port is already allocated",
	}},
	{InvalidRequest, CodeUsage, cause, phrases{
		"unknown option", "unknown flag", "unknown shorthand flag", "unknown switch", "unknown argument",
		"unknown command", "unknown subcommand", "has no command named", "must give at least one", "unknown arguments",
		"unknown options", "unrecognized option", "unrecognised option", "unrecognized argument",
		"unrecognized arguments", "unrecognized command", "unrecognized subcommand", "invalid option", "illegal option",
		"bad option", "no such option", "no such command", "unexpected argument", "flag provided but not defined",
		"flag needs an argument", "requires an argument", "requires a value", "arguments are required",
		"required arguments were not provided", "required flag", "missing required", "missing argument",
		"missing operand", "too many arguments", "invalid choice", "option * is unknown", "accepts # arg",
		"requires exactly # argument", "requires at least # arg", "invalid operation", "eusage",
	}},
	{InvalidRequest, CodeUsage, symptom, phrases{
		"^usage:", "^Usage:", "^Usage of", "--help' for more information", "--manual' for more information",
	}},
	{InvalidRequest, codeInvalidRequest, symptom, phrases{
		"invalid request", "invalid_request", "invalid_request_error", "invalidrequest", "invalid_argument",
		"invalidargument", "invalid parameter", "invalid value", "validation failed", "request is invalid",
		"malformed request", "unsupported parameter", "unsupported value", "unknown parameter", "failed_precondition",
		"code unimplemented", "not implemented", "invalid argument", "unknown or invalid", "invalid configuration",
		"invalid input", "invalid format",
	}},
	{Cancelled, "PROCESS.INTERRUPTED", cause, phrases{
		"^KeyboardInterrupt", "cancelled by user", "canceled by user", "aborted by user", "interrupted by user",
		"cancelled by the user", "canceled by the user", "user aborted", "interrupt received",
	}},
}
