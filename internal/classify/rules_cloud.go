package classify

// cloudRules cover aws, gcloud, az, gh and terraform, and the errors of the
// services behind them.
var cloudRules = []rule{
	{Auth, "CLOUD.CREDENTIALS", root, phrases{
		"expiredtoken", "expiredtokenexception", "invalidclienttokenid", "invalidaccesskeyid", "signaturedoesnotmatch",
		"unrecognizedclientexception", "invalidsignatureexception", "authfailure", "requesttimetooskewed",
		"requestexpired", "invalididentitytoken", "nocredentialserror", "unable to locate credentials",
		"no valid credential sources", "nocredentialproviders", "could not load credentials", "error loading sso token",
		"sso session * has expired", "security token included in the request is",
		"do not currently have an active account", "could not find default credentials",
		"default credentials were not found", "defaultcredentialserror", "reauthentication failed",
		"reauthentication required", "please run az login", "expiredauthenticationtoken", "invalidauthenticationtoken",
		"invalid client secret", "no subscriptions found", "aadsts700016", "aadsts700082", "aadsts7000222",
		"aadsts50076", "aadsts70021", "aadsts700213", "aadsts50126", "aadsts90002", "aadsts700024", "aadsts53003",
	}},
	// Entra ID's few passing errors say so in words, which outweigh this.
	{Auth, "CLOUD.CREDENTIALS", hint, phrases{"AADSTS*", "could not read json file"}},
	{Auth, "CLOUD.DENIED", cause, phrases{
		"unauthorizedoperation", "authorizationfailed", "linkedauthorizationfailed", "authorizationpermissionmismatch",
		"does not have authorization", "requestdisallowedbypolicy", "service_disabled", "accessnotconfigured",
		"has not been used in project", "optinrequired", "missingsubscriptionregistration", "allaccessdisabled",
	}},
	{NotFound, "CLOUD.NOT_FOUND", cause, phrases{
		"nosuchbucket", "nosuchkey", "nosuchentity", "resourcenotfoundexception", "resourcenotfound",
		"parameternotfound", "resourcegroupnotfound", "subscriptionnotfound", "repositorynotfoundexception",
		"blobnotfound", "containernotfound", "matched no objects", "no urls matched",
		"config profile * could not be found",
	}},
	{InvalidRequest, "CLOUD.INVALID", cause, phrases{
		"validationexception", "(ValidationError)", "api error validationerror", "invalidparametervalue",
		"invalidparameter", "invalidparameterexception", "invalidparametervalueexception",
		"invalidparametercombination", "missingparameter", "malformedpolicydocument", "malformedpolicy", "malformedxml",
		"parameter validation failed", "invalidtemplate", "invalidtemplatedeployment", "skunotavailable",
		"must specify a region", "is misspelled or not recognized", "insufficientcapabilitiesexception",
		"required property * is not currently set", "invalidbucketname", "invalidresourcereference",
		"locationnotavailableforresourcetype", "invalidapiversionparameter",
	}},
	{Rejected, "RESOURCE.EXISTS", cause, phrases{
		"entityalreadyexists", "bucketalreadyexists", "bucketalreadyownedbyyou", "bucketnotempty",
		"name already exists",
	}},
	{Rejected, codeQuotaSpent, cause, phrases{
		"(LimitExceeded)", "vcpulimitexceeded", "vpclimitexceeded", "addresslimitexceeded", "instancelimitexceeded",
		"toomanybuckets", "exceeding approved * quota",
	}},
	{Contention, "CLOUD.BUSY", reason, phrases{
		"operationaborted", "concurrentmodificationexception", "priorrequestnotcomplete", "anotheroperationinprogress",
		"operationinprogressexception", "transactionconflictexception", "update is in progress", "retryableerror",
		"update_in_progress state", "create_in_progress state", "update_rollback_in_progress state",
		"update_complete_cleanup_in_progress state", "concurrent policy changes", "resourcenotready",
		"deploymentactive", "operation is already in progress", "running incompatible operation",
		"conflicting conditional operation", "another operation is in progress", "unable to queue the operation",
		"toomanyupdates", "ABORTED: ", "operationnotallowed * in progress",
		"resourceconflictexception * cannot be performed at this time", "delete_in_progress state",
		"rollback_in_progress state", "incorrectinstancestate", "invalid state * must be ready",
		"the resource * is not ready", "occurred (Concurrent*", "not in a valid state",
		"occurred (InvalidDBInstanceState*", "occurred (InvalidDBClusterState*",
	}},
	{Timeout, "CLOUD.TIMEOUT", reason, phrases{
		"(RequestTimeout)", "requesttimeoutexception", "within the timeout period",
	}},
	{Timeout, "CLOUD.TIMEOUT", cause, phrases{"waiter * max attempts exceeded", "timeout while waiting for state"}},
	{ServerError, "CLOUD.FAULT", cause, phrases{
		"(InternalError)", "internalfailure", "internalserverexception", "internalserviceerror", "backenderror",
		"we encountered an internal error", "internal error encountered", "internal_failure",
		"an internal error occurred", "insufficientinstancecapacity", "zone_resource_pool_exhausted",
		"does not have enough resources available", "allocationfailed", "(ServerException)", "(ServiceException)",
		"(ServiceFailure)", "(Unavailable)", "INTERNAL: ", "Error Response: [13]", "Error Response: [14]",
		"occurred (Internal*", "occurred (ServerError*", "occurred (ServiceUnavailable*", "occurred (ServerInternal*",
		"provider produced inconsistent result",
	}},
	// STS reports an identity provider that it could not reach as a bad token.
	{ServerError, "CLOUD.FAULT", reason, phrases{"idpcommunicationerror", "couldn't retrieve verification key"}},
	// The AWS SDKs retry every code that can pass, and say so when they have.
	{ServerError, "CLOUD.FAULT", symptom, phrases{"operation reached max retries"}},
	{Rejected, "CLOUD.REFUSED", symptom, phrases{
		"scopelocked", "create_failed state", "rollback_complete state", "rollback_failed state",
		"waiter encountered a terminal failure state", "container failed to start",
	}},
	// The AWS CLI could not read the answer, which is often a proxy's.
	{Unknown, codeUnknown, hint, phrases{"occurred (Unknown) when calling the * operation:"}},
	{Rejected, "CLOUD.REFUSED", hint, phrases{"when calling the * operation:"}},

	{Auth, "GH.AUTH", cause, phrases{
		"resource not accessible by", "gh auth login", "set the gh_token environment variable",
		"must have admin rights", "not been granted the required scopes", "missing required scopes",
		"not permitted to create or approve",
	}},
	{NotFound, "GH.NOT_FOUND", cause, phrases{
		"could not resolve to a", "could not resolve to an", "no pull requests found", "release not found",
		"no git remotes found", "none of the git remotes", "could not find any workflows", "no assets match",
		"no artifact matches", "no valid artifacts found",
	}},
	{Rejected, "GH.REFUSED", cause, phrases{
		"no commits between", "is not mergeable", "base branch policy prohibits", "can not approve your own",
		"required when not running interactively", "must first push the current branch",
	}},
	{Rejected, "GH.REFUSED", hint, phrases{"GraphQL: ", "GraphQL error: "}},
	{Contention, "GH.BRANCH_MOVED", root, phrases{
		"base branch was modified", "merge already in progress", "head branch was modified", "is in unstable status",
	}},
	{ServerError, "GH.FAULT", cause, phrases{
		"something went wrong while executing your query", "couldn't respond to your request in time",
	}},

	{Contention, "TERRAFORM.STATE_LOCK", symptom, phrases{"error acquiring the state lock", "error locking state"}},
	{Contention, "TERRAFORM.STATE_LOCK", root, phrases{
		"acquiring the state lock * preconditionfailed", "acquiring the state lock * conditionnotmet", "Lock Info:",
		"state blob is already locked", "workspace already locked",
	}},
	{InvalidRequest, "TERRAFORM.CONFIG", cause, phrases{
		"error unsupported argument", "error unsupported attribute", "error unsupported block type",
		"error missing required", "error reference to undeclared", "no value for required variable",
		"error invalid * on * line #", "error duplicate * on * line #", "error incorrect attribute value type",
		"error in function call", "Error: Cycle:", "argument or block definition required",
		"unclosed configuration block", "unsupported terraform core version", "no configuration files",
		"instance cannot be destroyed", "saved plan is stale", "inconsistent dependency lock file",
		"backend initialization required", "backend configuration changed", "module not installed",
		"required plugins are not installed", "does not have a provider named", "no available releases match",
		"does not match configured version constraint", "does not have a package available",
		"unreadable module directory", "error invalid provider configuration", "error insufficient * blocks",
		"error too many * blocks", "conflicting configuration arguments", "invalid combination of arguments",
		"resource already managed by terraform", "state snapshot was created by", "provider configuration not present",
		"module source has changed", "output refers to sensitive values", "cannot import non-existent remote object",
		"error inconsistent conditional result types", "resource precondition failed", "missing resource instance key",
	}},
}
