package classify

import (
	"strconv"
	"strings"
)

const (
	statusPrefix     = "HTTP."
	firstErrorStatus = 400
	lastErrorStatus  = 599
)

// numberedRules are the places in which a number is a status, a count of failed
// tests or another program's exit code.
func numberedRules() []numberedRule {
	return []numberedRule{
		{httpStatus, cause, phrases{
			"http|http/1.0|http/1.1|http/2|http/2.0|http/3 #", "status|code of #", "code e #", "indicate success #",
			"status|statuscode|status_code|status-code|httpstatus|httpstatuscode|http_status|http_code|api_error_status #",
			"code|error|exception|error_code|errorcode|response|responsecode|response_code|bad_response #",
			"returned|responded|replied|got|received|unexpected|answered #", "responded|failed|replied with #",
			"request failed|rejected #", "failed put|get #", "too many # error", "npm err #", "server said #",
			"error occurred #", "pnpm fetch #", "# client|server|type|proxy|internal error", "# status code",
			"# response", "# internal server", "# bad request|gateway",
			"# authorization|payment|length|upgrade|https required", "# proxy authentication",
			"# unauthorized|forbidden|conflict|gone|unprocessable|locked|backend|overloaded|unavailable|origin",
			"# not found|allowed|acceptable|implemented", "# page|method not", "# request|gateway timeout|time-out",
			"# precondition failed", "# ~ too large|long", "# unsupported media", "# too early|many",
			"# resource exhausted", "# service unavailable|temporarily", "# first byte timeout", "# insufficient storage",
			"# unknown status", "# provider returned error", "unauthorized|forbidden #", "bad request|gateway #",
			"not found #", "too many requests #", "service unavailable #", "gateway timeout #",
		}, cases{
			{"The server answered 503", "HTTP.503"},
			{"npm error code E429", "HTTP.429"},
			{`{"message":"{\n \"code\": 503,\n}"}`, "HTTP.503"},
			{"ResponseError: status=[403], code=[Ok]", "HTTP.403"},
			{"status: 503 backend gone, connection timeout", "HTTP.503"},
			{"Total 503 (delta 429), reused 404", codeUnknown},
			{"error: 503 files differ", codeUnknown},
			{"The status does not indicate success: 500", "HTTP.500"},
			{"12:00:00,503 Conflict in the widget", codeUnknown},
		}},
		// These outweigh the broken connection that follows a refused upload.
		{httpStatus, root, phrases{"rpc failed http #", "rpc failed result * http code #"}, cases{
			{"error: RPC failed; HTTP 413 curl 56\nconnection reset\nfatal: the remote end hung up", "HTTP.413"},
		}},
		{httpStatus, symptom, phrases{"refresh|upload|download|fetch|call|execution|exchange|login failed #"}, cases{
			{"upload failed: 507", "HTTP.507"},
		}},
		{edgeStatus, symptom, phrases{"# unknown|none|undefined", "# web server"}, cases{
			{"reading a.info: 524 Unknown", "HTTP.524"},
			{"450 unknown words", codeUnknown},
		}},
		{httpStatus, hint, phrases{"error|failed|cannot * 401|429|502|503|504"}, cases{
			{"could not get the list of plugins (503)", "HTTP.503"},
			{"error in the widget at line 503", codeUnknown},
		}},
		{failedTests, checked, phrases{
			"^# failed|failing", "passed|completed # failed", "^test ~ # failed", "# test failed", "^fail #",
			"scenarios|specs # failed", "^failed failed #", "^# fail", "example|test|assertion # failure",
			"passed # error", "test run # failure #", "failure # error #", "failure # error", "assertion # error|failure #",
		}, cases{
			{"Tests: 2 failed, 2 total\nHTTP 503", codeTestFailed},
			{"5 passed; 0 failed\nconnection refused", "NET.REFUSED"},
		}},
		{CurlExits.lookUp, cause, phrases{"curl #", "curl error #", "rpc failed result #"}, cases{
			{"10%\r20%\rcurl: (52) nothing", "NET.CLOSED"},
		}},
		// docker, Python and others report a command line that failed like this.
		{CurlExits.lookUpTransient, hint, phrases{"curl * exit|non-zero code|status #"}, cases{
			{`process "curl -fs a" failed: exit code: 6`, "NET.DNS"},
			{`process "curl -fs a && make" failed: exit code: 2`, codeUnknown},
		}},
		{WgetExits.lookUpTransient, hint, phrases{"wget * exit|non-zero code|status #"}, cases{
			{"Command 'wget -q a' returned non-zero exit status 4.", "NET.ERROR"},
		}},
		{RsyncExits.lookUp, hint, phrases{"rsync error|warning * code #"}, cases{
			{"rsync warning: some files went (code 24)", "RSYNC.VANISHED"},
		}},
	}
}

// httpStatus gives no class for a number that is not an error status.
func httpStatus(status int) (Class, Code) {
	if status < firstErrorStatus || status > lastErrorStatus {
		return "", ""
	}
	return classOfStatus(status), Code(statusPrefix + strconv.Itoa(status))
}

func classOfStatus(status int) Class {
	switch status {
	case 401, 403, 407, 495, 496, 511, 526:
		return Auth
	case 404, 410:
		return NotFound
	case 402, 409, 412, 451:
		return Rejected
	case 408, 499:
		return Timeout
	case 420, 429:
		return RateLimit
	case 423, 425:
		return Contention
	case 501, 505, 506, 508, 510:
		return InvalidRequest
	}
	if status >= 500 {
		return ServerError
	}
	return InvalidRequest
}

// edgeStatus accepts only the statuses that a CDN gives for trouble with its
// origin, which clients have no name for.
func edgeStatus(status int) (Class, Code) {
	if status < 520 || status > 530 {
		return "", ""
	}
	return httpStatus(status)
}

func failedTests(count int) (Class, Code) {
	if count == 0 {
		return "", ""
	}
	return Unknown, codeTestFailed
}

func (c Code) isStatus() bool {
	digits, ok := strings.CutPrefix(string(c), statusPrefix)
	return ok && len(digits) == 3 && trimDigits(digits) == ""
}
