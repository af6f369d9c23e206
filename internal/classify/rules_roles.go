package classify

// role is what a line does in the output.
type role uint16

const (
	// reportsError marks a line that calls itself an error.
	reportsError role = 1 << iota
	// relaysExit marks an error that only says that another program failed.
	relaysExit
	// warns marks a problem that the command went on from.
	warns
	// startsOver marks that everything above was recovered from or tried again.
	startsOver
	// givesUp marks a final error, even if it speaks of retrying.
	givesUp
	// advises marks help, which names causes that may not apply. It holds from
	// its phrase to the end of the line.
	advises
	// harmless marks progress that is worded like an error.
	harmless
	// namesRemote marks a line about data or state that came from elsewhere.
	// What is "invalid" or "missing" there may be right the next time.
	namesRemote
	// saysBusy marks words that prove little alone, but explain a bare refusal beside them.
	saysBusy
	// citesCommit marks a line that may repeat a commit's message.
	citesCommit
	// connects marks a fault in setting up a session, before any request.
	connects
	// saysExists marks a refusal of work that has been done before.
	saysExists
)

// roleRule gives a role to the lines on which its phrases begin.
type roleRule struct {
	role    role
	phrases phrases
	cases   cases
}

var roleRules = []roleRule{
	{reportsError, phrases{
		"^error|fatal|panic|failure|failed|cannot", "^E:", "^npm error|err", "error:", "Error:", "ERROR", "Exception:",
		"fatal:",
	}, cases{
		{"Looking for missing plugins\nerror: it broke", codeUnknown},
	}},
	{relaysExit, phrases{
		"exit|exited ~ code|status #", "non-zero code #", "command|build|task|job|update|installation failed",
		"^make * Error", "not complete successfully",
	}, cases{
		{"REGION must be set\nError: the step ended with exit code 1", codeInvalidRequest},
	}},
	{warns, phrases{
		"^warning|warn|debug|debug1|debug2|debug3|info|notice", "warning:", "Warning:", "WARNING", "WARN", "[DEBUG]",
		"[INFO]", "npm warn|notice|http|verbose|verb", "level warning|warn|info", "^W:", "^Ign:", "Error ignored",
		"non-fatal", "retrying|reconnecting", "will retry", "will try again", "trying again|next", "backing off",
		"falling back", "tries|try|retries|attempts remaining|left",
		"^waiting for",
	}, cases{
		{"warning: connection reset\nerror: it broke", codeUnknown},
		{"WARNING: Retrying after connection refused\nERROR: No matching distribution found", "NET.REFUSED"},
		{"warning: config not found", codeUnknown},
	}},
	{startsOver, phrases{
		"^retrying|reconnecting", "^trying again", "^falling back", "retry scheduled", "http/1.1|http/2 200",
		"awaiting response 200", "Connecting to * ... connected.",
	}, cases{
		{"rate limit exceeded\nRetrying in 5s\nHTTP 401", "HTTP.401"},
		{"cache not found\nHTTP 503\nRetrying in 5s", "HTTP.503"},
	}},
	{givesUp, phrases{
		"giving|gave up", "not|after|stopped|before retrying", "failed after", "before trying again",
		"^W: Failed to fetch",
	}, cases{
		{"cache not found\nHTTP 503, even after retrying", "HTTP.503"},
	}},
	{advises, phrases{
		"^hint|help|tip", "If", "if you|problem|issue|error", "make sure", "please ensure", "in most cases",
		"may|might|could be caused|due|because", "can happen|occur if|when", "possible causes|reasons", "maybe",
		"try authenticating with", "complete log of run", "please report error", "from versions none",
		"problem related to network", "may be standard network error", "check ~ network|internet|connection",
		"run|re-run|rerun ~ with|using ~ stacktrace|info|debug|verbose|scan|trace", "get more help", "^Try:",
		"network require authentication", "may not support client ~ requested tls",
		"please address error",
		"^having trouble",
	}, cases{
		{"HTTP 502\nTry authenticating with: gh auth login", "HTTP.502"},
		{"It broke. If your token has expired, get another.", codeUnknown},
		{"Your token has expired. If you see network errors, tell us.", codeCredentials},
	}},
	{harmless, phrases{
		"layer already exists", ": Already exists", "^HEAD is now at", "^Previous HEAD position", "^Applying:",
		"^Could not create directory '", "exists skipping", "git: 'credential", "Identity file * not accessible",
		"registry cache importer", "broken link", "used # of", "approaching * limit", "^skipping",
		"^access-control-expose-headers", "^checking for|whether|if", "^-- Looking for", "^-- Performing Test",
		"Still ~ ~ elapsed",
		"not recoverable", "not problem with", "not your fault", "terraform not automatically", "not pip",
		"starting gradle daemon", "deprecated gradle features", "^blocking waiting for", "^debconf",
		"to retry incomplete download",
	}, cases{
		{"1a2b: Layer already exists", codeUnknown},
		{"a.b: Still creating... [10s elapsed]\nError 400: no", "HTTP.400"},
	}},
	{namesRemote, phrases{
		"reply|network|socket|stream|packet|peer|received|cached|chunk|digest|checksum|remotely",
		"state|health|healthy|ready|pending|yet|internal|lease|lock|nonce|replica|leader|bug|still|heartbeat|handshake",
		"currently not|cannot", "unexpected error|exception|status", "more details|information|output",
		"downloaded|wait|restarting|rate|interrupted|incomplete",
		"response|upstream not|invalid|missing|body|code|status|error|server|contained|empty",
		"in|of|from|parse|parsing|decode|decoding|read|reading|unmarshal|unmarshalling|server|api|http|json response|upstream",
		"not ~ running|reachable|accessible|connected|responding|listening|reached|online|scheduled|accepting|serving|alive|stable|finished|completed|started|established",
		"cannot ~ reached|completed|processed|established|downloaded|fetched|retrieved|contacted|started|scheduled|served|sent|fulfilled",
		"mirror|metalink|attempts|retries|emulator|simulator",
		"server|service|pod|node|host|cluster|instance|container|deployment|device|machine|endpoint|job|upload|download not|already",
		"service|server|api|data|result|report|log|artifact|metadata|information|status ~ not available", "during apply",
		"cannot verified",
		"daemon not", "in use|progress", "unspecified error", "in-progress|momentarily|outage|capacity",
		"at ~ time", "now|moment|minute|second|traffic|worker|executor|crash|crashed|answering", "at once",
		"connection|request|task|session rejected|blocked|id",
		"no ~ ~ nodes|address|upstreams|hosts|capacity|agents|runners", "missing response|reply",
		"unknown error|reason|status",
	}, cases{
		{"error: the reply is invalid", codeUnknown},
		{"error: the lease is invalid", codeUnknown},
	}},
	{saysBusy, phrases{
		"pending|queued|in-flight|ongoing|underway|transitioning|concurrent|concurrently|stale",
		"etag ~ match|mismatch|changed", "not ~ state",
		"currently|still|state|status ~ starting|stopping|updating|creating|deleting|modifying|provisioning|running|being|active",
		"UPDATING", "CREATING", "DELETING", "operation|deployment|build|job|task active", "wait ~ ~ complete|finish|done",
		"wait until", "while ~ ~ starting|stopping|updating|running|restarting|being",
		"in|state|status updating|creating|deleting|starting|stopping|modifying|provisioning|checking|pending",
		"incorrect|invalid|wrong state", "not connected|ready", "active endpoints|connections|sessions",
		"modified|changed|updated since",
	}, cases{
		{"HTTP 409: an action on it is pending", codeBusy},
		{"remote: queued behind 3 builds\n ! [remote rejected] a -> a (pre-receive hook declined)", codeBusy},
		{"that is not allowed while the copy is running", codeUnknown},
		{"HTTP 400: error creating it", "HTTP.400"},
		{"HTTP 403: approval is pending", "HTTP.403"},
		{"etag: 1a\nHTTP 400", "HTTP.400"},
	}},
	{citesCommit, phrases{"commit message|subject|title", "Subject:"}, cases{
		{"remote: bad commit message: Survive a bad gateway\n ! [remote rejected] a -> a (hook declined)", codeHookDeclined},
	}},
	{connects, phrases{
		"handshake|gnutls_handshake|kex_exchange_identification|ssh_exchange_identification", "curl 35",
		"ssl|tls connect", "cannot establish ssl|tls", "ssl connection cannot established", "ssl connection timeout",
		"before secure tls connection", "during banner exchange", "protocol banner", "exceeded max startups",
		"booting up", "GnuTLS: * Unable to establish SSL", "connection to server at * failed",
	}, cases{
		{"curl: (35) Recv failure: Connection reset by peer", "NET.RESET"},
	}},
	{saysExists, phrases{
		"already exist|published|uploaded|taken|pushed|released|merged|registered", "alreadyexists",
		"name ~ already|still in use", "plan stale", "tag|repository|release immutable", "duplicate key|entry",
		"unique constraint",
	}, cases{
		{"Error: Saved plan is stale", "TERRAFORM.CONFIG"},
	}},
}
