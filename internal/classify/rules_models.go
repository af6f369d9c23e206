package classify

// modelRules cover model APIs and their command-line clients. Their rate limits
// and quotas are in limitRules.
var modelRules = []rule{
	{ServerError, "MODEL.OVERLOADED", cause, phrases{
		"overloaded_error", "overloadederror", "experiencing high demand", "experiencing high load", "at capacity",
		"over capacity", "no capacity available", "model_capacity_exhausted", "capacity exceeded",
		"model is currently loading", "modelnotreadyexception",
	}},
	{ServerError, "MODEL.OVERLOADED", symptom, phrases{"overloaded"}},
	{ServerError, "MODEL.FAULT", cause, phrases{
		"server had an error", "error occurred while processing your request", "an internal error has occurred",
	}},
	{ServerError, "MODEL.FAULT", symptom, phrases{"type api_error", "provider returned error"}},
	{MalformedOutput, "MODEL.EMPTY_RESPONSE", cause, phrases{
		"model stream ended", "empty response text", "returned an empty response", "malformed_function_call",
	}},
	{InvalidRequest, "MODEL.CONTEXT_LENGTH", ruling, phrases{
		"context_length_exceeded", "maximum context length", "prompt is too long", "input is too long",
		"prompt too long", "exceed context limit", "exceeds the context window", "context window exceeded",
		"exceeded context window", "context limit reached", "conversation too long", "context length exceeded",
		"exceeds the maximum number of tokens", "ran out of room in the model's context", "contextwindowexceedederror",
		"exceeds the available context size", "output token maximum", "request too large for", "tokens must be reduced",
		"reason max_output_tokens", "lengthfinishreasonerror",
	}},
	{NotFound, "MODEL.NOT_FOUND", cause, phrases{
		"model_not_found", "model not found", "model * does not exist", "try pulling it first", "unknown model",
		"invalid model", "is not a valid model", "model is not supported", "unsupported model",
		"does not support this model", "deploymentnotfound", "has been decommissioned", "issue with the selected model",
		"no endpoints found", "pull model manifest file does not exist",
	}},
	{Rejected, "MODEL.CONTENT_POLICY", root, phrases{
		"content_policy_violation", "content_filter", "content management policy", "content filtering policy",
		"violate our usage policy", "violating our usage policy", "rejected as a result of our safety system",
		"prohibited_content", "content was flagged", "prompt was flagged",
	}},
	{Auth, "MODEL.ACCESS", root, phrases{
		"please run login", "organization has been disabled", "organization must be verified", "account_deactivated",
		"unsupported_country_region_territory", "location is not supported", "only authorized for use with",
		"please set an auth method", "could not resolve authentication method", "api_key client option must be set",
		"refresh token was already used", "access token could not be refreshed", "missing environment variable",
		"upgrade to plus", "blocked by cloudflare", "organization has disabled",
		"must specify the * environment variable", "requires setting the * env var", "account is not eligible",
	}},
	{Rejected, "MODEL.STOPPED", cause, phrases{
		"reached max turns", "error_max_turns", "exceeded usd budget", "not inside a trusted directory",
		"no conversation found", "no conversation with id", "cannot be launched inside", "reached max session turns",
		"session id * is already in use",
	}},
	{Local, "MODEL.TOO_LARGE", root, phrases{"requires more system memory"}},
}
