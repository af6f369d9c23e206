package classify

// cloudRules cover aws, gcloud and az, and the services behind them. Most of
// their error codes need no rule, since they are read as words.
var cloudRules = []rule{
	{Auth, "CLOUD.CREDENTIALS", root, phrases{
		"ExpiredToken", "invalid client token id", "invalid access key id", "SignatureDoesNotMatch",
		"unrecognized client", "InvalidSignature", "AuthFailure", "request time too skewed", "RequestExpired",
		"invalid identity token", "no credentials error", "no credential providers", "cannot locate|load credentials",
		"no valid credential sources", "error loading sso token", "sso session * expired",
		"security token included in request", "not currently active account", "cannot find default credentials",
		"default credentials error|not", "reauthentication failed|required", "please run az login",
		"expired|invalid authentication token", "invalid client secret", "no subscriptions found",
		"aadsts 700016|700082|7000222|50076|70021|700213|50126|90002|700024|53003",
	}, examples{
		"An error occurred (ExpiredToken)", "no valid credential sources: request timed out",
	}, nearMisses{"Found credentials in the environment"}},
	// Entra ID's few passing errors say so in words, which outweigh this.
	{Auth, "CLOUD.CREDENTIALS", hint, phrases{
		"aadsts #", "cannot read json file",
	}, examples{"AADSTS1: no"}, nearMisses{"AADSTS1: a transient error"}},
	{Auth, "CLOUD.DENIED", cause, phrases{
		"unauthorized operation", "AuthorizationFailed", "authorization permission mismatch", "not authorization to",
		"disallowed by policy", "SERVICE_DISABLED", "accessnotconfigured", "not used in project", "opt in required",
		"missing subscription registration", "all access disabled",
	}, examples{"ERROR: (AuthorizationFailed) no"}, nearMisses{"authorization failed"}},
	{NotFound, "CLOUD.NOT_FOUND", cause, phrases{
		"no such bucket|key|entity", "resource|parameter|group|subscription|blob|container NotFound",
		"repository not found exception", "matched no objects", "no urls matched", "config profile * cannot found",
	}, examples{"An error occurred (NoSuchBucket)"}, nearMisses{"made the bucket"}},
	{InvalidRequest, "CLOUD.INVALID", cause, phrases{
		"ValidationException", "(ValidationError)", "api error validation error", "InvalidParameter", "MissingParameter",
		"malformed policy|xml", "parameter validation failed", "InvalidTemplate", "sku not available",
		"must specify region", "misspelled or not recognized", "insufficient capabilities",
		"required property * not currently set", "invalid bucket name", "invalid resource reference",
		"location not available for resource type", "invalid api version",
	}, examples{
		"An error occurred (InvalidParameterValue)",
	}, nearMisses{"(ValidationException): the table is not ready yet"}},
	{Rejected, "RESOURCE.EXISTS", cause, phrases{
		"entity|bucket|name already exists|owned", "bucket not empty",
	}, examples{"HTTP 400: EntityAlreadyExists"}, nearMisses{"the bucket is empty"}},
	{Contention, "CLOUD.BUSY", reason, phrases{
		"OperationAborted", "ConcurrentModification", "prior request not complete", "AnotherOperationInProgress",
		"OperationInProgress", "transaction conflict", "update is in progress for resource", "RetryableError",
		"in progress state", "concurrent policy changes", "resourcenotready", "ResourceNotReady", "DeploymentActive",
		"operation already in progress", "running incompatible operation", "conflicting conditional operation",
		"another operation in progress", "cannot queue operation", "too many updates", "ABORTED: ",
		"operation not allowed * in progress", "resource conflict exception * cannot performed at time",
		"incorrect instance state", "invalid state * must ready", "resource * not ready", "occurred concurrent",
		"cannot assumed by", "not in valid state", "invalid db instance|cluster state",
		"related to replication delay", "occurred precondition failed",
	}, examples{
		"(ValidationError): the stack is in UPDATE_IN_PROGRESS state",
	}, nearMisses{"the stack is in ROLLBACK_COMPLETE state"}},
	{Timeout, "CLOUD.TIMEOUT", reason, phrases{
		"(RequestTimeout)", "RequestTimeoutException", "within timeout period",
	}, examples{"HTTP 400 (RequestTimeout)"}, nearMisses{"RequestTimeout=30"}},
	{Timeout, "CLOUD.TIMEOUT", cause, phrases{
		"waiter * max attempts exceeded", "timeout while waiting for state",
	}, examples{"Waiter Stable failed: Max attempts exceeded"}, nearMisses{"Waiter encountered a terminal failure state"}},
	{ServerError, "CLOUD.FAULT", cause, phrases{
		"(InternalError)", "internal failure", "internal service error", "internal_failure", "backendError",
		"encountered internal error", "internal error encountered|occurred", "insufficient instance capacity",
		"resource pool exhausted", "not enough resources available", "AllocationFailed",
		"occurred server|service exception|failure|error|internal", "(Unavailable)", "INTERNAL: ", "error response 13|14",
		"occurred internal", "provider produced inconsistent",
	}, examples{"An error occurred (InternalOops) when calling the List operation: no"}, nearMisses{"an internal address"}},
	// STS reports an identity provider that it could not reach as a bad token.
	{ServerError, "CLOUD.FAULT", reason, phrases{
		"idp communication error", "cannot retrieve verification key",
	}, examples{"(InvalidIdentityToken): Couldn't retrieve verification key"}, nearMisses{"(InvalidIdentityToken): no"}},
	// The AWS SDKs retry every code that can pass, and say so when they have.
	{ServerError, "CLOUD.FAULT", symptom, phrases{
		"operation reached max retries",
	}, examples{
		"An error occurred (Odd) when calling the A operation (reached max retries: 2): no",
	}, nearMisses{"max retries: 2"}},
	{Rejected, "CLOUD.REFUSED", symptom, phrases{
		"scope locked", "create|rollback failed|complete state", "waiter encountered terminal failure state",
		"container cannot start", "cannot create/update stack",
	}, examples{"the stack is in ROLLBACK_COMPLETE state"}, nearMisses{"UPDATE_COMPLETE"}},
	// The AWS CLI could not read the answer, which is often a proxy's.
	{Unknown, codeUnknown, hint, phrases{
		"occurred (Unknown) when calling the * operation:",
	}, examples{
		"An error occurred (Unknown) when calling the List operation: Unknown",
	}, nearMisses{"occurred (Unknown): connection reset"}},
	{Rejected, "CLOUD.REFUSED", hint, phrases{
		"when calling the * operation:",
	}, examples{
		"An error occurred (Odd) when calling the List operation: no",
	}, nearMisses{"(Odd) when calling the A operation: try later"}},
}

// gitHubRules cover gh.
var gitHubRules = []rule{
	{Auth, "GH.AUTH", cause, phrases{
		"resource not accessible by", "gh auth login", "set GH_TOKEN environment variable", "set the GH_TOKEN",
		"must admin rights", "not granted required scopes", "missing required scopes",
		"not permitted to create or approve",
	}, examples{"GraphQL: Resource not accessible by integration"}, nearMisses{"gh auth status"}},
	{NotFound, "GH.NOT_FOUND", cause, phrases{
		"cannot resolve to", "no pull requests found", "release not found", "no git remotes found", "none of git remotes",
		"cannot find any workflows", "no assets|artifact match|matches", "no valid artifacts found",
	}, examples{"GraphQL: Could not resolve to a PullRequest"}, nearMisses{"Could not resolve host"}},
	{Rejected, "GH.REFUSED", cause, phrases{
		"no commits between", "not mergeable", "base branch policy prohibits", "cannot approve own",
		"required when not running interactively", "must first push current branch",
	}, examples{"Pull request 1 is not mergeable"}, nearMisses{"Pull request 1 is mergeable"}},
	{Rejected, "GH.REFUSED", hint, phrases{
		"GraphQL: ", "GraphQL error: ",
	}, examples{"GraphQL: no"}, nearMisses{"GraphQL: was submitted too quickly"}},
	{Contention, "GH.BRANCH_MOVED", root, phrases{
		"base|head branch modified", "merge already in progress", "in unstable status",
	}, examples{"HTTP 405: Base branch was modified"}, nearMisses{"merged into the base branch"}},
	{ServerError, "GH.FAULT", cause, phrases{
		"something went wrong while executing query", "cannot respond to request in time",
	}, examples{"GraphQL: Something went wrong while executing your query"}, nearMisses{"executing your query"}},
}

// terraformRules cover Terraform and OpenTofu.
var terraformRules = []rule{
	{Contention, "TERRAFORM.STATE_LOCK", symptom, phrases{
		"error acquiring state lock", "error locking state",
	}, examples{"Error: Error acquiring the state lock"}, nearMisses{"Acquiring state lock."}},
	{Contention, "TERRAFORM.STATE_LOCK", root, phrases{
		"acquiring state lock * precondition|conditional failed|check", "acquiring state lock * conditionnotmet",
		"acquiring state lock * Lock Info:", "Lock Info:", "blob|workspace already locked",
	}, examples{
		"Error acquiring the state lock\nStatusCode: 404\nLock Info:",
	}, nearMisses{"Error acquiring the state lock\nStatusCode: 404"}},
	{InvalidRequest, "TERRAFORM.CONFIG", cause, phrases{
		"error unsupported argument|attribute|block", "error missing required", "error reference to undeclared",
		"no value for required variable", "error invalid|duplicate * on * line #", "error incorrect attribute value type",
		"error in function call", "Error: Cycle:", "argument or block definition required",
		"unclosed configuration block", "unsupported terraform core version", "no configuration files",
		"instance cannot destroyed", "saved plan stale", "inconsistent dependency lock file",
		"backend initialization required", "backend configuration changed", "error ~ module|plugins not installed",
		"not provider named", "no available releases match", "not match configured version constraint",
		"not package available", "unreadable module directory", "error invalid provider configuration",
		"error insufficient|many ~ blocks", "conflicting configuration arguments", "invalid combination of arguments",
		"already managed by terraform", "state snapshot created by", "provider configuration not present",
		"module source changed", "output refers to sensitive values", "cannot import non-existent remote object",
		"error inconsistent conditional result types", "resource precondition failed", "missing resource instance key",
	}, examples{"│ Error: Reference to undeclared resource"}, nearMisses{"Plan: 1 to add"}},
}
