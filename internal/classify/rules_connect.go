package classify

// connectRules hold the faults that come before a request can be sent, as C
// libraries, Go, Java, Node, Python, Ruby, Rust, .NET and Windows word them.
var connectRules = []rule{
	{Network, "NET.DNS", cause, phrases{
		"cannot resolve|lookup host|hostname|proxy|address|dns", "Could not resolve '", "failure in name resolution",
		"failure|happened resolving", "name or service not known", "nodename nor servname", "no address associated with",
		"name not resolve|resolved", "name cannot resolved", "no such host", "unknown host", "server misbehaving",
		"eai again|fail|noname", "enotfound|getaddrinfo|gaierror|servfail|nxdomain", "dns error|failure",
		"dns|name lookup|resolution|query failed|error|failure|timeout|timed", "cannot translate host name",
		"cannot look up", "resolving timed out", "wget: bad address", "cannot contact dns", "unknown MySQL server host",
		"dial tcp lookup * timeout|refused", "unresolved address", "resolving * failed try again",
		"cannot find server at", "server not found error", "os error 11001", "0x80072ee7", "host not found",
		"hostname cannot found",
		"dns name not exist", "no address for host",
	}, examples{
		"fatal: unable to access 'x': Could not resolve host: a", "java.net.UnknownHostException: a",
		"TypeError: fetch failed\n  [cause]: getaddrinfo EAI_AGAIN a",
	}, nearMisses{"Could not resolve dependency: a@1"}},
	{Network, "NET.REFUSED", cause, phrases{
		"connection|actively refused", "econnrefused", "connection to server * refused", "refused connection",
		"errno|error 111|10061",
	}, examples{"ConnectionRefusedError: [Errno 111]"}, nearMisses{"cannot parse docs/connection-refused.md"}},
	{Network, "NET.UNREACHABLE", cause, phrases{
		"no route to host", "network|host unreachable|down", "unreachable network|host", "internet disconnected",
		"network changed", "ehostunreach|enetunreach|enetdown|ehostdown|eaddrnotavail",
		"connect|failed cannot assign requested address",
	}, examples{"connect: network is unreachable"}, nearMisses{"warning: unreachable code"}},
	{Network, "NET.CONNECT_TIMEOUT", cause, phrases{
		"connect timeout|timed|etimedout", "open timeout", "cannot connect * timed out",
		"cannot connect * timeout reached", "connect to host ~ port # ~ timed out",
		"connecting to * failed connection timed out", "dial tcp * i/o timeout", "connect operation timed out",
		"connection timed out after # ms|milliseconds", "connection timeout after # ms",
		"Connection to * timed out. (connect", "timeout|out while connecting", "timeout connecting",
		"not properly respond after period", "connect exception connection timed out",
		"connection to server * timeout expired", "connection to server * failed connection timed out",
		"timed out connect 2",
	}, examples{
		"ssh: connect to host a port 22: Connection timed out", "dial tcp 10.0.0.1:443: i/o timeout",
	}, nearMisses{"ssh -o ConnectTimeout=5 went wrong", "Read from remote host a: Connection timed out"}},
	{Network, "NET.CONNECT", cause, phrases{
		"Is the server running", "cannot connect to local * server through socket", "server selection error|timeout",
		"dial unix * no such file or directory", "# no response",
	}, examples{"No such file or directory\n\tIs the server running locally?"}, nearMisses{"the server is running"}},
	{Network, "NET.CONNECT", symptom, phrases{
		"cannot connect|dial", "error connecting|dialing", "cannot establish|initiate|open|make ~ connection",
		"connect error|exception|failed", "new|endpoint connection error", "connection attempts failed",
		"error trying to connect", "dial tcp", "proxyconnect", "tunneling socket cannot", "proxy tunneling failed",
		"failed connect to", "connect to host * port #", "connection not established", "connection cannot established",
		"no connection could made", "connect call failed", "0x80072efd", "while waiting for connection",
	}, examples{"Error: unable to connect to the builder"}, nearMisses{"error connecting to db: unknown database 'a'"}},
}

// ambiguousRules have the code of a request that was turned away, but their
// words are also used for a fault in work that is under way.
var ambiguousRules = []rule{
	{Network, "NET.CONNECT_TIMEOUT", cause, phrases{
		"connection timeout|timed",
	}, examples{"[Errno 110] Connection timed out"}, nearMisses{"Recv failure: Connection timed out"}},
	{Network, "NET.CONNECT", symptom, phrases{
		"connection|proxy error|failure|failed|problem|issue|exception", "cannot reach|reached|contact", "not reachable",
		"server|service|endpoint|registry|cluster unreachable", "communications link failure",
	}, examples{"openai.APIConnectionError: Connection error."}, nearMisses{"opened a connection"}},
	{Contention, "RESOURCE.BUSY", cause, phrases{
		"ebusy|etxtbsy|eagain|ewouldblock", "resource temporarily unavailable",
	}, examples{"read: Resource temporarily unavailable"}, nearMisses{"the resource is available"}},
	{Contention, "RESOURCE.BUSY", symptom, phrases{
		"errno 39", "cannot remove * directory not empty", "stale file|nfs handle", "emfile|enfile|estale",
		"too many open files", "pool|queue ~ exhausted|full", "code aborted", "cannot remove|rename * os error 5|32",
		"changed size while", "currently reading|writing|using", "file in use", "error c 1041", "error msb 3021|3026|3027",
		"edit deleted", "must|need ~ wait", "active endpoints",
		"being cancelled|canceled|stopped|terminated|replaced|restarted",
		"while ~ ~ starting|stopping|updating|restarting|provisioning",
	}, examples{"rm: cannot remove 'a': Directory not empty"}, nearMisses{"the directory is not empty"}},
	{ServerError, "DB.UNAVAILABLE", root, phrases{
		"terminating connection due to administrator", "crash of another server process", "server shutdown in progress",
	}, examples{"FATAL:  terminating connection due to administrator command"}, nearMisses{"terminating"}},
}

// transferRules hold the faults that may come after a request was sent.
var transferRules = []rule{
	{Network, "NET.RESET", cause, phrases{
		"connection reset|aborted|abort", "reset by peer", "econnreset|econnaborted|enetreset", "forcibly closed",
		"os error 104|10054", "0x80072efe|0x80072eff",
		"errno 104|10053|10054", "2147012866/0x80072efe",
	}, examples{"The connection was reset"}, nearMisses{"git push origin fix/connection-reset went wrong"}},
	{Network, "NET.CLOSED", cause, phrases{
		"socket hang up", "other side closed", "UND_ERR_SOCKET", "empty reply from server", "remote|server disconnected",
		"remote end closed connection", "failed to respond", "no http response", "server closed idle connection",
		"connection closed before message", "closed network connection", "client connection lost|force",
		"transport connection broken", "proxy connect aborted", "no data received", "ERR_EMPTY_RESPONSE",
		"unexpected end of file from server", "socket connection closed", "ERR_SOCKET_CLOSED", "parser received no bytes",
		"server returned nothing", "transport closing", "stream ended without", "server conn crashed",
		"server closed connection unexpectedly", "server gone away", "lost connection|contact to|with",
		"closed transport stream", "eof from server", "underlying connection closed", "network connection lost",
		"lost communication",
	}, examples{"config not found\nError: socket hang up"}, nearMisses{"closed 3 issues"}},
	{Network, "NET.CLOSED", symptom, phrases{
		"connection|socket|stream|channel|transfer|tunnel closed|lost|terminated|dropped|broken|broke|interrupted|died|disconnected",
		"connection ~ prematurely|abruptly", "closed|closing|dropped|terminated connection",
		"closed by remote|peer|server", "socket not connected", "socket exception|error", "recv|send failure",
		"read|write tcp", ": EOF", "^EOF", "on closed pipe", "request aborted", "Error: terminated",
		"encountered end of file", "end of file reached", "error reading from server", "not see server greeting",
		"failure when receiving data", "failed sending data", "ReadError", "WriteError", "remote protocol error",
		"closed channel", "read error invalid argument", "ClientOSError", "request failed 0 undefined",
		"tried to reconnect", "cannot reconnect", "websocket close|closed",
		"end of stream", "stream|response|session|transfer|download ended unexpectedly|early", "peer gone",
		"no data ~ for # ms|seconds",
	}, examples{
		"Get https://example.com/v2/: EOF", "the tunnel was interrupted",
		"ERROR: no such package 'z': tried to reconnect, in vain",
	}, nearMisses{"cat <<EOF went wrong"}},
	{Network, "NET.CLOSED", effect, phrases{
		"connection unexpectedly closed", "broken pipe", "epipe", "lost connection", "scp: Connection closed",
	}, examples{"write: broken pipe"}, nearMisses{"Permission denied\nlost connection"}},
	{Network, "NET.TRUNCATED", cause, phrases{
		"transfer closed with", "# bytes missing", "incomplete read|chunked|download|body|response|message|transfer",
		"incomplete-download", "download|body|response|transfer incomplete|truncated|interrupted",
		"chunked encoding error", "content too short", "premature end|eof|close", "ended prematurely",
		"partial file|download", "connection closed at byte", "truncated download|body|response",
		"without sending complete message", "end of file before message length", "payload not completed",
		"not enough bytes", "short read", "downloaded|received bytes|size ~ not match",
		"content-length|content_length ~ mismatch|match|differ", "content length mismatch", "size mismatch|mismatched",
		"not match ~ content-length", "expected # bytes ~ got|received",
		"bytes read # but wanted", "corrupted on|in|during transfer|transit|download", "checksum validation failed",
		"bad digest", "data corruption checksum", "mismatch while downloading", "and downloaded content",
		"transferred partial file", "integrity checksum failed * 0 bytes", "unknown package expected sha256",
		"integrity check failed extracting", "file appears to corrupt * enoent|eexist|unexpected|invalid",
		"multiple attempts to download", "not match metalink",
		"not found in known hashes", "file to download already exists",
	}, examples{
		"The bytes downloaded\nfailed: incomplete download", "expected 900 bytes but received 4",
	}, nearMisses{"the setup is incomplete"}},
	{Network, "NET.TRUNCATED", symptom, phrases{
		"unexpected eof", "unexpected end of stream|data|archive|zlib", "error decoding|reading ~ body",
		"invalid tar file|header", "unexpected BufError", "Z_BUF_ERROR", "bad tarball size",
		"gzip: stdin: unexpected end of file", "ended before end-of-stream", "zlib unexpected end", "response body error",
		"extracting tar content of", "wheel * located at * invalid", "zip end header not found",
		"cannot decode|decompress|inflate ~ stream|body|response", "truncated tar|gzip|zip|input",
		"corrupt|corrupted|damaged ~ download|archive|tarball|zip",
		"download|archive|tarball|zip ~ corrupt|corrupted|truncated", "end of central directory",
		"end-of-central-directory", "bad zip file", "gzip invalid header|checksum", "cannot extract tarball",
		"invalid gzip header", "not zip file",
		"xz|bzip2|unzip|tgz|gz * unexpected end", "unexpected error * unexpected end of file", "downloaded * incomplete",
	}, examples{
		"ERROR: Wheel 'a' located at /a.whl is invalid.", "zip END header not found",
	}, nearMisses{"unexpected EOF while parsing"}},
	{Network, "NET.HTTP2", cause, phrases{
		"not closed cleanly", "stream error stream|received", "error received from peer", "framing layer", "goaway",
		"REFUSED_STREAM", "rst stream", "stream reset", "http/2 stream # reset",
		"HTTP2 stream|protocol|internal|session error", "NGHTTP2_INTERNAL_ERROR", "http2 error|protocol",
	}, examples{"verifying module: stream error: stream ID 7"}, nearMisses{"using HTTP/2"}},
	{Network, "NET.ERROR", cause, phrases{
		"type error fetch failed", "type error terminated|network", "type error cannot fetch", "type error request to",
		"local entry not found", "invalid archive error",
	}, examples{"TypeError: fetch failed"}, nearMisses{"TypeError: a.fetch is not a function"}},
	{Network, "NET.ERROR", symptom, phrases{
		"network|connectivity|transport|communication error|failure|failed|problem|issue|exception",
		"network request|call failed", "error sending|making|performing ~ request",
		"cannot send|execute|perform|make ~ request", "failed to do request", "trouble with network", "undetermined error",
		"network socket disconnected", "download failed after", "ERR_NETWORK", "send request failed",
		"keyserver receive failed", "got 'NOSPLIT'", "get request of * failed", "error while reading server response",
		"fetch failed", "^Error: aborted", "max retries exceeded with url", "meta fetch fail", "http 000",
		"cannot communicate", "not responding", "no response from", "error communicating",
		"cannot resolve package source", "cannot access index for repository", "cannot download any source lists",
		"io exception while downloading", "error 801901f4|801901f6|801901f7|801901f8",
		"0x801901f4|0x801901f6|0x801901f7|0x801901f8", "2147012867/0x80072efd|2147012889/0x80072ee7|2147012894/0x80072ee2",
		"winhttp|win * 12002|12007|12029|12030|12152", "url error domain code 1001|1003|1004|1005|1009",
		"sqlstate 08000|08001|08003|08006|08s01", "UNREACHABLE!", "cannot open data connection",
		"eproto", "retry failed after",
		"error during connect", "from google fonts", "disconnected unexpectedly", "trouble with ~ registry",
	}, examples{"a network problem occurred"}, nearMisses{"created the network"}},
	{Timeout, "TIMEOUT.READ", cause, phrases{
		"read|write|socket|headers|body|idle|network|i/o timeout|timed|etimedout", "read|write operation timed out",
		"read|recv|send|write error|failure|from|tcp * connection|operation timed out", "socket.timeout",
		"esockettimedout|eidletimeout", "operation too slow", "timeout awaiting response headers",
		"client.timeout exceeded",
	}, examples{
		"requests.exceptions.ReadTimeout: no", "Read error (Connection timed out) in headers.",
	}, nearMisses{"ReadTimeout: 30"}},
	{Timeout, "TIMEOUT.DEADLINE", cause, phrases{
		"deadline exceeded|elapsed|reached|expired|passed", "operation|request timed out", "timeout reached", "0x80072ee2",
		"aborted due to timeout", "api timeout error", "timeout of * exceeded|elapsing",
	}, examples{"│ context deadline\r\n│ exceeded"}, nearMisses{"the deadline is tomorrow"}},
	{Timeout, "TIMEOUT.DEADLINE", symptom, phrases{
		"timed|time|timing out", "timed-out|timedout|etimedout", "request|pool|failed|error|operation|execution timeout",
		"timeout error|exception|exceeded|expired|occurred|after|while|waiting|during|when|trying|awaiting",
		"due to timeout", "took|taking too long", "not ~ in time", "stalled", "GraphQL: Timeout", "execution expired",
		"exceeded ~ timeout|deadline", "within ~ timeout", "not respond|responded|ready|start|complete within",
		"would exceed ~ deadline", "not ~ in|within|after # seconds|minutes|ms", "cannot find log line",
		"too much time",
		"in allotted time", "never ~ healthy|ready", "cannot become healthy|ready|available|active",
	}, examples{
		"could not authenticate: the directory timed out", "login failed: the directory timed out",
	}, nearMisses{"the cache timed out\nlogin failed", "clarifyTimeoutError: false", "cannot parse test_timed_out.py"}},
}
