package gitserver

import (
	"io"
	"net"
	"net/http"
	"strconv"
)

// Fault is what happens to one request. It strikes at the ref advertisement,
// with which every push and fetch begins, unless it is moved with InUpload.
type Fault struct {
	inUpload, afterApplying bool
	// answer reports whether it has dealt with the request.
	answer func(http.ResponseWriter, *http.Request) bool
}

// InUpload lets the advertisement through and strikes at the transfer.
func (f Fault) InUpload() Fault {
	f.inUpload = true
	return f
}

// AfterApplying lets the transfer take effect, and strikes in place of its answer.
func (f Fault) AfterApplying() Fault {
	f.inUpload, f.afterApplying = true, true
	return f
}

// Status answers with an HTTP status.
func Status(code int) Fault {
	return Fault{answer: func(w http.ResponseWriter, r *http.Request) bool {
		drain(r)
		w.WriteHeader(code)
		return true
	}}
}

// RateLimit answers 429 with a Retry-After header.
func RateLimit(seconds int) Fault {
	return Fault{answer: func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		return Status(http.StatusTooManyRequests).answer(w, r)
	}}
}

// Reset resets the connection.
func Reset() Fault {
	return Fault{answer: func(w http.ResponseWriter, _ *http.Request) bool {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			panic(err)
		}
		if tcp, ok := conn.(*net.TCPConn); ok {
			// With no time to linger, closing sends RST in place of FIN.
			_ = tcp.SetLinger(0)
		}
		conn.Close()
		return true
	}}
}

// Hang never answers.
func Hang() Fault {
	return Fault{answer: func(_ http.ResponseWriter, r *http.Request) bool {
		drain(r)
		<-r.Context().Done()
		return true
	}}
}

// Meanwhile calls do and then serves the request, as when another client gets in first.
func Meanwhile(do func()) Fault {
	return Fault{answer: func(http.ResponseWriter, *http.Request) bool {
		do()
		return false
	}}
}

// drain reads the request to its end, or the client would see a broken pipe in place of the answer.
func drain(r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }
