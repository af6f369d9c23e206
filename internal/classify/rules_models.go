package classify

// modelRules cover model APIs and their command-line clients. Their rate limits
// and quotas are in limitRules.
var modelRules = []rule{
	{ServerError, "MODEL.OVERLOADED", cause, phrases{
		"overloaded error", "experiencing high demand|load|traffic", "at|over capacity", "no capacity available",
		"capacity exhausted|exceeded", "model currently loading", "model not ready",
	}, examples{`{"type":"overloaded_error"}`, "the model is at capacity"}, nearMisses{"capacity: 3"}},
	{ServerError, "MODEL.OVERLOADED", symptom, phrases{
		"overloaded",
	}, examples{"Overloaded"}, nearMisses{"a.c:1:1: error: overloaded call"}},
	{ServerError, "MODEL.FAULT", cause, phrases{
		"server had an error while", "error occurred while processing request", "An internal error has occurred",
	}, examples{"The server had an error while working"}, nearMisses{"processing your request"}},
	{ServerError, "MODEL.FAULT", symptom, phrases{
		"type api_error", "provider returned error",
	}, examples{`{"type":"api_error"}`}, nearMisses{"Provider returned error: context length exceeded"}},
	{MalformedOutput, "MODEL.EMPTY_RESPONSE", cause, phrases{
		"model stream ended", "empty response text", "returned empty response", "malformed function call",
	}, examples{"Model stream ended with no text"}, nearMisses{"the stream ended"}},
	{InvalidRequest, "MODEL.CONTEXT_LENGTH", quota, phrases{
		"maximum context length", "prompt|input|conversation too long", "exceed|exceeded ~ context limit|window|size",
		"context window|length|limit exceeded|reached", "exceeds maximum number of tokens", "out of room in model",
		"output token maximum", "request too large for", "tokens must reduced", "reason max_output_tokens",
		"length finish reason",
	}, examples{"rate_limit_exceeded: Request too large for this model"}, nearMisses{"context deadline exceeded"}},
	{NotFound, "MODEL.NOT_FOUND", cause, phrases{
		"model not found|supported", "model * not exist", "try pulling it first", "unknown|invalid|unsupported model",
		"not valid|support model", "DeploymentNotFound", "decommissioned", "issue with selected model",
		"no endpoints found",
	}, examples{"400 Bad Request: that model is not supported"}, nearMisses{"loaded the model"}},
	{Rejected, "MODEL.CONTENT_POLICY", root, phrases{
		"content_policy_violation|content_filter", "content management|filtering policy",
		"violate|violating our usage policy", "result of our safety system", "prohibited content",
		"content|prompt flagged",
	}, examples{"content_filter: HTTP 400"}, nearMisses{"filtered the content"}},
	{Auth, "MODEL.ACCESS", root, phrases{
		"please run login", "organization disabled", "organization must verified",
		"account_deactivated|unsupported_country_region_territory", "location not supported",
		"only authorized for use with", "please set auth method", "cannot resolve authentication method",
		"api_key client option must set", "refresh token already used", "access token cannot refreshed",
		"missing environment variable", "upgrade to plus", "blocked by cloudflare", "must specify * environment variable",
		"requires setting * env var", "account not eligible",
	}, examples{"HTTP 400: User location is not supported"}, nearMisses{"the organization is enabled"}},
	{Rejected, "MODEL.STOPPED", cause, phrases{
		"reached max ~ turns", "error_max_turns", "exceeded usd budget", "not inside trusted directory",
		"no conversation found|with", "cannot launched inside", "session id * already in use",
	}, examples{"Error: Reached max turns (3)"}, nearMisses{"took 3 turns"}},
	{Local, "MODEL.TOO_LARGE", root, phrases{
		"requires more system memory",
	}, examples{"HTTP 500: model requires more system memory"}, nearMisses{"system memory: 8 GB"}},
}
