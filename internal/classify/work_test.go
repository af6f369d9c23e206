package classify

import "testing"

func TestOnlyARequestThatWasNeverAppliedWasTurnedAway(t *testing.T) {
	t.Parallel()
	for client, sides := range map[string]struct{ turnedAway, inDoubt []string }{
		"curl": {[]string{
			"curl: (6) Could not resolve host: a",
			"curl: (7) Failed to connect to a port 80 after 0 ms: Couldn't connect to server",
			"curl: (28) Failed to connect to a port 80 after 1001 ms: Timeout was reached",
			"curl: (28) Connection timed out after 1001 milliseconds",
			"curl: (28) Connection timeout after 1001 ms",
			"curl: (28) Resolving timed out after 1001 milliseconds",
			"curl: (28) SSL connection timeout",
			"curl: (35) OpenSSL SSL_connect: SSL_ERROR_SYSCALL in connection to a:443",
			"curl: (35) Recv failure: Connection reset by peer",
			"curl: (22) The requested URL returned error: 503",
			"curl: (22) The requested URL returned error: 429",
			"curl: (22) The requested URL returned error: 408",
		}, []string{
			"curl: (28) Operation timed out after 1001 milliseconds with 0 bytes received",
			"curl: (52) Empty reply from server",
			"curl: (56) Recv failure: Connection reset by peer",
			"curl: (56) Recv failure: Connection timed out",
			"curl: (56) OpenSSL SSL_read: SSL_ERROR_SYSCALL, errno 0",
			"curl: (22) The requested URL returned error: 500",
			"curl: (22) The requested URL returned error: 502",
			"curl: (22) The requested URL returned error: 504",
			"curl: (52) Empty reply from server\nWarning: Will retry in 1 seconds.\ncurl: (7) Failed to connect to a port 80",
			"dial tcp: connection refused\ncurl: (22) The requested URL returned error: 502",
			"curl: (6) Could not resolve host: a\nposted to b\ncat: c: No such file or directory",
			"posted\nrm: cannot remove 'a': Directory not empty",
			"rate limit exceeded upstream\ncurl: (22) The requested URL returned error: 500",
		}},
		"wget": {[]string{
			"Connecting to a:80... failed: Connection refused.",
			"Connecting to a:80... failed: Connection timed out.\nGiving up.",
			"wget: unable to resolve host address 'a'",
			"GnuTLS: Error in the pull function.\nUnable to establish SSL connection.",
		}, []string{
			"Connecting to a:80... connected.\nHTTP request sent, awaiting response... Read error (Connection timed out) in headers.",
			"awaiting response... No data received.\nRetrying.\n\nConnecting to a:80... failed: Connection refused.",
		}},
		"gh and Go": {[]string{
			"error connecting to a\ncheck your internet connection or https://example.com",
			`Post "https://a": dial tcp 10.0.0.1:443: connect: connection refused`,
			`Post "https://a": dial tcp 10.0.0.1:443: i/o timeout`,
			`Post "https://a": dial tcp: lookup a on 10.0.0.1:53: read udp 10.0.0.2:1->10.0.0.1:53: i/o timeout`,
			`Post "https://a": net/http: TLS handshake timeout`,
			"HTTP 403: You have exceeded a secondary rate limit",
			"HTTP 503: Service Unavailable",
		}, []string{
			`Post "https://a": EOF`,
			`Post "https://a": read tcp 10.0.0.2:1->10.0.0.1:443: i/o timeout`,
			`Post "https://a": read tcp 10.0.0.2:1->10.0.0.1:443: read: no route to host`,
			`Post "https://a": context deadline exceeded (Client.Timeout exceeded while awaiting headers)`,
			"HTTP 502: Server Error",
			"GraphQL: Something went wrong while executing your query",
		}},
		"psql": {[]string{
			`psql: error: connection to server at "a", port 5432 failed: Connection refused` + "\n\tIs the server running on that host?",
			`psql: error: connection to server at "a", port 5432 failed: timeout expired`,
			`psql: error: connection to server at "a", port 5432 failed: FATAL:  the database system is starting up`,
			`psql: error: connection to server at "a", port 5432 failed: server closed the connection unexpectedly`,
			"ERROR:  deadlock detected",
			"ERROR:  could not serialize access due to concurrent update",
			"ERROR:  canceling statement due to lock timeout",
		}, []string{
			"server closed the connection unexpectedly\nconnection to server was lost",
			"FATAL:  terminating connection due to administrator command",
			"could not receive data from server: Connection timed out",
			"SSL SYSCALL error: EOF detected",
		}},
		"mysql": {[]string{
			"ERROR 2003 (HY000): Can't connect to MySQL server on 'a:3306' (111)",
			"ERROR 1040 (HY000): Too many connections",
			"ERROR 1213 (40001) at line 1: Deadlock found when trying to get lock; try restarting transaction",
			"ERROR 1205 (HY000) at line 1: Lock wait timeout exceeded; try restarting transaction",
		}, []string{
			"ERROR 2013 (HY000) at line 1: Lost connection to MySQL server during query",
			"ERROR 2006 (HY000): MySQL server has gone away\nERROR 2003 (HY000): Can't connect to MySQL server on 'a'",
		}},
		"Node": {[]string{
			"TypeError: fetch failed\n  [cause]: Error: connect ECONNREFUSED 127.0.0.1:1 {\n    code: 'ECONNREFUSED',",
			"TypeError: fetch failed\n  [cause]: ConnectTimeoutError: Connect Timeout Error\n    code: 'UND_ERR_CONNECT_TIMEOUT'",
			"Error: connect ETIMEDOUT 10.0.0.1:443\n  code: 'ETIMEDOUT',",
		}, []string{
			"TypeError: fetch failed",
			"TypeError: fetch failed\n  [cause]: HeadersTimeoutError: Headers Timeout Error",
			"Error: socket hang up\n  code: 'ECONNRESET'",
			"Error: read ETIMEDOUT",
		}},
		"Python": {[]string{
			"ConnectionError: Max retries exceeded with url: / (Caused by NewConnectionError('Failed to establish a new connection: [Errno 111] Connection refused'))",
			"TimeoutError: timed out\nrequests.exceptions.ConnectTimeout: 'Connection to a timed out. (connect timeout=1)'",
			"urllib.error.URLError: <urlopen error [Errno -2] Name or service not known>",
		}, []string{
			"requests.exceptions.ReadTimeout: Read timed out. (read timeout=1)",
			"ConnectionError: ('Connection aborted.', RemoteDisconnected('Remote end closed connection without response'))",
			"TimeoutError: [Errno 110] Connection timed out",
			"openai.APIConnectionError: Connection error.",
			"WARNING: connection refused\nThat is all",
		}},
	} {
		for want, outputs := range map[bool][]string{true: sides.turnedAway, false: sides.inDoubt} {
			for _, output := range outputs {
				if got := classifyScript(output); got.TurnedAway() != want || got.Class.Verdict() != Transient {
					t.Errorf("%s: %q\n got %+v, want turned away: %v", client, output, got, want)
				}
			}
		}
	}
}

func TestACodeAloneCanShowThatARequestWasTurnedAway(t *testing.T) {
	t.Parallel()
	for code, want := range map[Code]bool{"HTTP.503": true, "NET.DNS": true, "HTTP.502": false, "TLS.INTERRUPTED": false, CodeTimeout: false} {
		if got := (Finding{Code: code}).TurnedAway(); got != want {
			t.Errorf("%s: got %v", code, got)
		}
	}
	for exitCode, want := range map[int]bool{7: true, 35: true, 28: false, 56: false} {
		if got := Classify(Failure{Profile: Profile{Exits: CurlExits}, ExitCode: exitCode}, nil); got.TurnedAway() != want {
			t.Errorf("a silent curl's exit %d: got %+v", exitCode, got)
		}
	}
}

func TestWorkThatIsAlreadyThere(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]bool{
		"npm error 403 You cannot publish over the previously published versions": true,
		" ! [rejected] v1 -> v1 (already exists)":                                 true,
		"fatal: tag 'v1' already exists":                                          true,
		"Error: Saved plan is stale":                                              true,
		"HTTP 422: Validation Failed\nRelease.tag_name already exists":            true,
		"Error: cannot re-use a name that is still in use":                        true,
		"ERROR:  duplicate key value violates unique constraint":                  true,
		"HTTP 409: Conflict":                                                      false,
		"1a2b: Layer already exists\nmanifest invalid":                            false,
		"the folder already exists\nauthentication failed":                        false,
		"the folder already exists\nconnection refused":                           false,
	} {
		if got := classifyScript(output); got.AlreadyThere() != want {
			t.Errorf("%q: got %+v, want %v", output, got, want)
		}
	}
}
