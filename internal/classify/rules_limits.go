package classify

// limitRules part a limit that lifts within minutes from a quota that does not.
// Both outweigh a status: they come with 400 and 403 as well as with 429.
var limitRules = []rule{
	{RateLimit, codeRateLimit, reason, phrases{
		"rate limit exceeded|reached|hit|error", "rate limited|exceeded", "rate-limited|ratelimited",
		"secondary rate limit", "abuse detection", "exceeded|exceed * rate limit", "rate limit for * exceeded",
		"hit|reached rate limit", "x-ratelimit-remaining|ratelimit-remaining 0", "submitted too quickly",
		"ratelimit ~ ~ r|remaining 0", "RateLimit: ~ ~ r|remaining 0", "limiting requests",
		"throttling|throttled exception|error", "(Throttling)", "Throttling: ", "request|you|call|being throttled",
		"status throttled", "request limit exceeded", "too many requests exception", "SlowDown", "reduce request rate",
		"provisioned throughput exceeded", "request rate large", "too many concurrent requests|connections",
		"bandwidth limit exceeded", "resource has been exhausted e.g", "blocked due to exceeding usage",
		"too many tokens please wait",
	}, examples{
		"remote: secondary rate limit\nThe requested URL returned error: 403", "An error occurred (Throttling) when calling",
		"Rate limited (not your usage limit)", "RateLimit: \"a\";r=0;t=9\nHTTP 403",
	}, nearMisses{"x-ratelimit-remaining: 40\nHTTP 403"}},
	{RateLimit, codeRateLimit, symptom, phrases{
		"rate limit|limiting", "rate-limit|throttled|throttling", "slow down", "resource exhausted",
		"exceeded|exceeds|many * per minute|second", "too fast|quickly|frequently|often",
		"too many ~ attempts|calls|updates|operations|deployments",
		"exceed|exceeded ~ rate", "excessive ~ requests", "request|call rate|frequency ~ exceed|exceeded|high",
		"number of ~ requests ~ exceed|exceeded",
		"error code 1015",
		"limited to # * per minute|second", "blocked for # seconds|minutes",
	}, examples{"HTTP 400: you are doing that too often"}, nearMisses{"cannot build express-rate-limit"}},
	{RateLimit, codeRateLimit, quota, phrases{
		"quota exceeded * per minute|second", "quota exceeded * per # seconds", "quota exceeded * requests_per_minute",
		"short term * rate limit", "reset after 0s", "per minute per project|model", "per model per minute",
		"generaterequestsperminuteperprojectpermodel-freetier|generatecontentinputtokenspermodelperminute-freetier",
		"retryable quota error", "retryable quota error * capacity on model", "retry quota exceeded",
	}, examples{"Quota exceeded for requests per minute", "retry quota exceeded, 0 available"}, nearMisses{"Quota exceeded"}},
	{Rejected, codeQuotaSpent, quota, phrases{
		"quota exceeded|exhausted|reached", "exceeded|over quota", "exceeded current quota", "out of quota",
		"Quota ' * ' exceeded", "usage|session|5-hour limit reached|exceeded", "reached|hit * usage limit",
		"exhausted capacity", "weekly|monthly|daily ~ limit|quota", "requests|tokens per day", "free-models-per-day",
		"pull rate limit", "exceeded monthly|usage", "out of extra usage", "extra usage required", "limit reached resets",
		"quota limit reached", "terminal quota error", "hit your limit", "hit|reached session|opus|sonnet limit",
		"no quota",
	}, examples{
		"HTTP 429: You've hit your usage limit. Try again in 2 days 3 hours.",
	}, nearMisses{"Quota exceeded. Please retry in 20s.", "You have used 80 of your daily limit"}},
	{Rejected, codeQuotaSpent, cause, phrases{
		"(LimitExceeded)", "vcpu|vpc|address|instance limit exceeded", "too many buckets", "exceeding approved * quota",
		"upgrade ~ plan|subscription", "plan|account|tier limit", "reached ~ maximum number",
	}, examples{"An error occurred (VpcLimitExceeded)"}, nearMisses{"RequestLimitExceeded"}},
	{Rejected, "QUOTA.LONG_TERM", conclusive, phrases{
		"per day per project",
		"generaterequestsperdayperprojectpermodel-freetier|generatecontentinputtokenspermodelperday-freetier",
		"quota exceeded for metric * limit 0", "quota exceeded for quota metric * per day",
	}, examples{
		"GenerateRequestsPerDayPerProjectPerModel-FreeTier retryDelay: 9s",
	}, nearMisses{"Quota exceeded for metric a, limit: 10"}},
	{Rejected, "QUOTA.CREDIT", quota, phrases{
		"insufficient quota|credit|balance|funds", "credit balance too low", "out of credits", "requires more credits",
		"insufficient_quota|billing_not_active", "billing error", "exceeded current quota error", "billing hard limit",
		"spending|spend limit|cap", "budget exceeded", "credits depleted", "billing ~ enabled|disabled",
		"payments failed", "account not active", "余额不足", "used all available credits", "exhausted balance",
		"monthly included credits",
	}, examples{"HTTP 429: rate limit exceeded, insufficient_quota"}, nearMisses{"insufficient permissions"}},
	{Rejected, "QUOTA.STORAGE", quota, phrases{
		"exceeded lfs budget", "data|storage|bandwidth quota", "exceeded storage|size limit", "repository size limit",
		"above size limit", "exceeded allocated storage", "over ~ size limit",
	}, examples{"batch response: this repository is over its data quota"}, nearMisses{"the data was stored"}},
}
