package classify

// CurlExits follow libcurl-errors(3). 22 is left out: it stands for any status.
var CurlExits = exitTable{
	{InvalidRequest, "REQUEST.BAD_URL", cause, []int{1, 3}},
	{InvalidRequest, CodeUsage, cause, []int{2, 4, 43, 48, 49}},
	{Network, "NET.DNS", cause, []int{5, 6}},
	{Network, "NET.CONNECT", cause, []int{7}},
	{Network, "NET.ERROR", cause, []int{8, 12, 95, 96, 97}},
	{Auth, "AUTH.DENIED", cause, []int{9}},
	{Network, "NET.HTTP2", cause, []int{16, 92}},
	{Network, "NET.TRUNCATED", cause, []int{18}},
	{Local, "LOCAL.FILE", cause, []int{23, 26, 37}},
	{Timeout, "TIMEOUT.DEADLINE", cause, []int{28}},
	{InvalidRequest, codeInvalidRequest, cause, []int{33, 36, 61, 63, 100}},
	{Network, "TLS.INTERRUPTED", cause, []int{35}},
	{InvalidRequest, "HTTP.REDIRECT", cause, []int{47}},
	{Auth, "TLS.CERTIFICATE", cause, []int{51, 60, 83, 90, 91}},
	{Network, "NET.CLOSED", cause, []int{52, 55, 56}},
	{Auth, "TLS.CLIENT_CERTIFICATE", cause, []int{58, 98}},
	{InvalidRequest, "TLS.PROTOCOL", cause, []int{59, 64}},
	{Auth, "AUTH.CREDENTIALS", cause, []int{67, 94}},
	{Local, "TLS.TRUST_STORE", cause, []int{77, 82}},
	{NotFound, "RESOURCE.NOT_FOUND", cause, []int{68, 78}},
}

// WgetExits follow its manual. 8 is left out: it stands for any status.
var WgetExits = exitTable{
	{InvalidRequest, CodeUsage, cause, []int{2}},
	{Local, "LOCAL.FILE", cause, []int{3}},
	{Network, "NET.ERROR", symptom, []int{4}},
	{Auth, "TLS.CERTIFICATE", cause, []int{5}},
	{Auth, "AUTH.CREDENTIALS", cause, []int{6}},
}

// RsyncExits follow rsync(1). A failure of ssh beneath it also gives 12.
var RsyncExits = exitTable{
	{InvalidRequest, CodeUsage, symptom, []int{1, 4}},
	{InvalidRequest, "RSYNC.PROTOCOL", cause, []int{2}},
	{Local, "LOCAL.FILE", symptom, []int{3, 11, 23}},
	{Network, "NET.CLOSED", hint, []int{10, 12}},
	{Cancelled, "PROCESS.INTERRUPTED", symptom, []int{20}},
	{Contention, "RSYNC.VANISHED", cause, []int{24}},
	{Rejected, "RSYNC.MAX_DELETE", cause, []int{25}},
	{Timeout, "TIMEOUT.READ", cause, []int{30}},
	{Network, "NET.CONNECT_TIMEOUT", cause, []int{35}},
}
