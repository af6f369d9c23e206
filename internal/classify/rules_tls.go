package classify

// tlsRules part a peer that cannot be trusted or understood, which stays so,
// from a session that the network cut short.
var tlsRules = []rule{
	{Auth, "TLS.CERTIFICATE", root, phrases{
		"certificate problem|expired|revoked|invalid|exception",
		"certificate|cert verify|verification|validation|check failed|failure|error",
		"cannot verify|validate * certificate", "server verification failed", "cannot get ~ issuer",
		"self signed certificate|cert", "self-signed certificate|cert", "certificate|cert not ~ valid",
		"certificate|authority * not trusted",
		"signed by unknown authority", "x509 certificate|cannot", "certificate subject name", "invalid ~ certificate",
		"certificate ~ owner not match", "issuer ~ not recognized|trusted", "cannot authenticated with",
		"remote key not ok", "not match certificate|pinned", "not match host name", "hostname mismatch", "pkix path",
		"valid certification path", "subject alternative", "peer unverified", "cert expired|untrusted|altname",
		"leaf signature", "untrusted root", "wrong principal", "cannot check revocation", "no revocation check",
		"revocation offline", "revocation status unknown", "0x80092012|0x80092013|0x80090325|0x80090322|0x80090328",
		"certificate common name * match", "unknown issuer",
	}, examples{
		"schannel: failed: Unknown error (0x80092013)", "code: 'DEPTH_ZERO_SELF_SIGNED_CERT'\nconnection reset",
	}, nearMisses{"renewed the certificate", "got a signed certificate", "Removing any invalid certificate...\nit broke"}},
	{Auth, "TLS.CLIENT_CERTIFICATE", root, phrases{
		"certificate required", "bad certificate", "bad_certificate", "alert unknown ca", "alert certificate|access",
		"unknown certificate authority", "no required ssl certificate", "cannot use|load ~ client certificate",
		"cannot set private key file",
	}, examples{"remote error: tls: bad certificate"}, nearMisses{"sent the client certificate"}},
	{Local, "TLS.TRUST_STORE", root, phrases{
		"error setting certificate", "problem with ssl ca cert", "error adding trust anchors",
		"cannot find suitable tls ca", "trustanchors parameter must", "unsupported ssl backend",
		"ssl module not available",
	}, examples{"error setting certificate file: /a.pem"}, nearMisses{"setting certificate file"}},
	{InvalidRequest, "TLS.PROTOCOL", root, phrases{
		"wrong version number", "alert protocol version", "alert protocol_version|handshake_failure",
		"protocol version not supported", "no protocols available", "no shared cipher", "no cipher suite",
		"dh key too small", "unsafe legacy renegotiation", "alert|tls handshake failure", "http response to https client",
		"not look like tls handshake", "packet length too long", "unrecognized ssl message", "unexpected tls packet",
		"unrecognized name", "tls fatal alert received", "SEC_E_ALGORITHM_MISMATCH", "SEC_E_UNSUPPORTED_FUNCTION",
	}, examples{"curl: (35) error:0A00010B:SSL routines::wrong version number"}, nearMisses{"the wrong version"}},
	{Network, "TLS.INTERRUPTED", cause, phrases{
		"ssl error syscall|zero", "non-properly terminated", "tls recv error", "error in pull|push function",
		"unexpected eof while reading", "eof occurred in violation", "SSLEOFError", "ssl zero return", "bad record mac",
		"bad_record_mac", "error decoding received tls packet", "tls packet with unexpected length",
		"cannot receive handshake", "server closed abruptly", "terminated handshake", "connection during handshake",
		"ssl peer shut down", "disconnected before secure tls", "without sending tls close_notify",
		"handshake eof|timeout|timed", "handshake operation timed out", "ssl connection timeout", "ssl syscall error",
		"ssl connection closed unexpectedly", "alert internal error", "SEC_E_DECRYPT_FAILURE",
	}, examples{
		"LibreSSL SSL_read: SSL_ERROR_SYSCALL, errno 54", "net/http: TLS handshake timeout\nSee 'docker run --help'.",
	}, nearMisses{"TLS handshake, Finished (20)"}},
	{Network, "TLS.INTERRUPTED", symptom, phrases{
		"cannot establish ssl|tls connection", "handshake|gnutls_handshake failed", "ssl read|write|connect",
		"ssl|tls connect error", "ssl connection cannot established", "unknown ssl protocol error",
		"cannot read data from server",
	}, examples{"Unable to establish SSL connection."}, nearMisses{"SSL connection using TLSv1.3"}},
}
