package classify

// httpRules cover a status that is given by name alone.
var httpRules = []rule{
	{InvalidRequest, "HTTP.400", symptom, phrases{
		"bad request",
	}, examples{"BadRequestError"}, nearMisses{"Bad Request: it is not ready yet"}},
	{Auth, "HTTP.401", symptom, phrases{
		"unauthorized|unauthorised",
	}, examples{"Unauthorized"}, nearMisses{"see a/unauthorized.html"}},
	{Rejected, "HTTP.402", cause, phrases{"payment required"}, examples{"Payment Required"}, nearMisses{"payment received"}},
	{Auth, "HTTP.403", symptom, phrases{"forbidden"}, examples{"Forbidden"}, nearMisses{"Forbidden: slow down"}},
	{InvalidRequest, "HTTP.405", cause, phrases{
		"method not allowed",
	}, examples{"MethodNotAllowed"}, nearMisses{"that is not allowed"}},
	{Auth, "HTTP.407", cause, phrases{
		"proxy authentication required",
	}, examples{"Proxy Authentication Required"}, nearMisses{"Authentication required"}},
	{InvalidRequest, "HTTP.413", root, phrases{
		"entity|payload|content too large", "request_too_large",
	}, examples{"Entity Too Large\nconnection reset"}, nearMisses{"the file is too large"}},
	{InvalidRequest, "HTTP.422", cause, phrases{
		"unprocessable entity|content",
	}, examples{"Unprocessable Entity"}, nearMisses{"processed an entity"}},
	{RateLimit, "HTTP.429", cause, phrases{
		"too many requests", "toomanyrequests|too_many_requests",
	}, examples{"toomanyrequests: Rate exceeded"}, nearMisses{"toomanyrequests: you have reached your pull rate limit"}},
	{ServerError, "HTTP.500", symptom, phrases{
		"internal server error|exception",
	}, examples{"Internal Server Error"}, nearMisses{"Internal Server Error: no such image"}},
	{ServerError, "HTTP.502", cause, phrases{"bad gateway"}, examples{"<h1>Bad Gateway</h1>"}, nearMisses{"added a gateway"}},
	{ServerError, "HTTP.503", cause, phrases{
		"Service Unavailable", "ServiceUnavailable", "SERVICE_UNAVAILABLE", "service_unavailable",
	}, examples{"Service Unavailable"}, nearMisses{"the service is available"}},
	{ServerError, "HTTP.504", cause, phrases{
		"gateway timeout|time-out",
	}, examples{"Gateway Time-out"}, nearMisses{"GatewayTimeout=30"}},
	{InvalidRequest, "HTTP.REDIRECT", cause, phrases{
		"too many redirects", "maximum|after|exceeded # redirects", "# redirections exceeded", "redirect count exceeded",
		"redirect loop", "cannot update url base from redirection", "rpc failed http 301|302",
		"returned error 301|302|307|308",
	}, examples{"stopped after 10 redirects"}, nearMisses{"following 2 redirects"}},
	{InvalidRequest, "REQUEST.BAD_URL", cause, phrases{
		"unsupported protocol|scheme|url|proxy", "protocol * not supported or disabled", "url using bad/illegal format",
		"url rejected", "invalid|malformed url|uri", "unknown url type", "missing schema", "no scheme supplied",
		"no connection adapters", "cannot parse url", "no host in request url", "invalid port number", "scheme missing",
		"port number ended with", "illegal characters found in url",
	}, examples{"failed to connect: unsupported protocol scheme"}, nearMisses{"the URL has moved"}},
}

// serverRules hold the ways in which any service says that it is down or busy.
var serverRules = []rule{
	{ServerError, "SERVER.UNAVAILABLE", cause, phrases{
		"service|server|backend|code|status|14 ~ unavailable", "temporarily overloaded|cannot", "web server down",
		"origin unreachable", "no healthy upstream|backend|server|node", "upstream connect error",
		"upstream request timeout", "no server ~ available", "for|undergoing|under|scheduled maintenance",
		"in maintenance", "server ~ busy", "server shutting down", "statuscode.unavailable", "UNAVAILABLE: ",
		"timestamp expected but not found",
	}, examples{"The site is down for maintenance"}, nearMisses{"ran the maintenance task"}},
	{ServerError, "SERVER.UNAVAILABLE", symptom, phrases{
		"temporarily", "currently unavailable|down|cannot",
		"temporary|transient|intermittent failure|error|issue|problem|capacity|api|outage",
		"server|service|infrastructure|upstream|backend error|failure", "warming|starting up", "server ~ internal error",
		"no|find ~ healthy", "outage|degraded",
		"not ~ ready|available|finished|completed|active|propagated|indexed|processed|provisioned|synced yet",
		"not ready", "not yet ready|available|finished|completed|active|propagated|indexed|processed|provisioned|synced",
		"still starting|initializing|provisioning|processing|creating|pending|booting|loading|propagating",
		"cannot|unavailable|available ~ ~ at moment", "cannot|unavailable|available ~ ~ right now",
		"service|server|api|backend|endpoint ~ not available|running|responding",
		"not running|started|up|seeded|visible yet", "too early", "no ~ leader|quorum|capacity",
		"not leader|primary|master", "read only replica", "insufficient|enough ~ capacity|replicas|nodes",
		"no ~ runners|workers|nodes|instances|slots|agents|replicas ~ available",
		"available runner|worker|slot|agent", "replication|propagation delay|lag",
		"eventual consistency", "experiencing ~ issues|problems|difficulties", "stale GroupVersion",
		"experienced|encountered|occurred ~ ~ on server", "server internal", "error on server side", "leader not available",
		"not yet prepared|initialized|established|registered|accepting|reachable|running|started|up|healthy|resolvable|replicated",
		"not currently available|reachable|accepting|running|know",
		"initialization|shutdown|startup|recovery|failover|restart in progress",
		"node|instance|server|database|cluster|service|container|device|machine ~ recovering|resuming|restarting|rebooting|initializing|authorizing",
		"still being|authorizing|indexing|syncing|running|deploying|updating", "available brokers|nodes|replicas 0",
		"0 of # ~ available|ready", "insufficient ~ ~ to fulfill", "target not connected",
		"cannot find service package|activity", "port file not exist", "greylisted|greylisting", "smtp ~ ~ 421|450|451|452",
		"in read-only mode", "circuit breaker ~ open|tripped", "unicorn * github", "server.internalerror",
		"not healthy|accepting|serving",
		"temporary at read|write", "server returned unexpected error", "pod not running", "operation error code 13|14",
		"internal error on",
		"cannot ~ ~ at time", "cannot performed|processed|handled now", "no live|available upstreams|hosts|servers|backends",
		"no hosts|servers|backends ~ available", "too much traffic|load", "saturated",
	}, examples{
		"HTTP 400: the database is not yet available", "AADSTS1: a transient error",
	}, nearMisses{"created a temporary file", "HTTP 401: not ready"}},
	{ServerError, "SERVER.TRY_AGAIN", symptom, phrases{
		"try|retry ~ later|shortly|soon", "wait # seconds|minutes before", "try|retry ~ again in|after",
		"retry in|after ~ moment|while|few|minute|second",
		"wait ~ and|then try|retry", "wait few|moment|while", "request must retried", "retryable|retriable error|status",
		"safe to retry", "safely retry|retried",
		"retrying|rerunning|re-running ~ may|might|should|will solve|help|fix|succeed|resolve|work", "tryagain",
		"retryable|retriable true",
	}, examples{"HTTP 422: try again in a few minutes"}, nearMisses{"bad credentials, try again later"}},
	{ServerError, "SERVER.TRY_AGAIN", hint, phrases{
		"please|can retry", "try|retry request again", "retry request", "usually temporary", "try running command again",
		"giving|gave up after", "failed after # attempts|retries|tries", "retries|attempts exhausted|exceeded",
		"retry limit", "exhausted|exceeded|maximum|max ~ retries|attempts", "too many retries",
		"cannot get response from",
		"exit handler never called", "cb never called", "exited prematurely", "health check|checks ~ not pass|passing",
	}, examples{"giving up after 4 attempts"}, nearMisses{"no such image\ngiving up after 4 attempts"}},
	{Contention, "RESOURCE.BUSY", cause, phrases{
		"resource|file|device|cache|database|directory busy|locked", "use|owned by another|other",
		"cannot acquire|obtain|get|take ~ lock|lease|mutex|semaphore", "waiting for|to ~ lock",
		"lock held|timeout|busy|contention|conflict", "currently|already locked", "still in progress",
		"cannot lock directory|database", "already in progress", "already|another ~ holds|holding|locked ~ lock",
		"waiting for another", "locked by", "eperm * rename|unlink|rmdir", "enotempty",
	}, examples{"could not acquire the cache lock"}, nearMisses{"acquired the lock", "wrote the lock file"}},
	{Contention, "RESOURCE.BUSY", root, phrases{
		"used|locked|held by another",
	}, examples{"error CS2012: a.dll is being used by another process"}, nearMisses{"made by another team"}},
	{Contention, "RESOURCE.BUSY", symptom, phrases{
		"another|previous|prior|parallel|concurrent|earlier ~ ~ running|progress|pending|underway|ongoing",
		"other|existing ~ running|progress", "another|previous|prior|earlier ~ ~ not finished|completed|complete",
		"already|currently running|deploying|updating|building|processing",
		"concurrent|conflicting|simultaneous|parallel ~ modification|update|operation|request|change|write|transaction|access|deployment",
		"limit|maximum|max|many ~ concurrent|parallel|simultaneous", "concurrency limit|conflict|error|exception",
		"modified|updated|changed concurrently", "modified|updated|changed by another",
		"ongoing|pending|active operation|deployment|update", "in progress update|operation|deployment",
		"operation|deployment|update|request|build|upgrade|backup|job ~ already|currently|still in progress",
		"operation|deployment|request|change in progress", "state|status ~ in progress",
		"being created|updated|deleted|modified|provisioned|processed|deployed|upgraded|built", "still in use",
		"one ~ ~ at time", "lock file ~ exists", "pending event|change", "optimistic lock|locking|concurrency",
		"race condition", "write|update conflict", "busy", "server|resource|workspace|stack|environment|app locked",
		"concurrent|parallel|simultaneous ~ limit", "not in succeeded|ready|available|running|stable state",
		"transaction destructive", "but current version",
		"outside of edit", "change set ~ status ~ progress",

		"no free slots|workers|connections|executors",
		"too much contention",
		"licenses ~ in use",
		"too many ~ in progress",

		"already being|underway|active|executing|queued", "only one * at once",
	}, examples{
		"HTTP 409: a prior rollout of this app has not completed", "Error: another copy of the linter is running",
		"remote: too many simultaneous builds\n ! [remote rejected] a -> a (pre-receive hook declined)",
	}, nearMisses{"HTTP 409: the name is taken", "Bucket CREATE_IN_PROGRESS\nit broke"}},
	{Contention, "RESOURCE.PORT_IN_USE", cause, phrases{
		"address|port ~ in use", "eaddrinuse", "port already allocated",
	}, examples{"bind: address already in use"}, nearMisses{"the name is already in use"}},
}
