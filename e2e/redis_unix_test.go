//go:build unix

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"retryx/internal/testkit"
)

func TestAFailingRedisCostsAtMostOneWarning(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]func(*testkit.Redis) error{
		"down":      func(r *testkit.Redis) error { return r.Signal(syscall.SIGKILL) },
		"frozen":    func(r *testkit.Redis) error { return r.Signal(syscall.SIGSTOP) },
		"restarted": func(r *testkit.Redis) error { r.Stop(); return r.Start() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, server := newSandbox(t), testkit.StartRedis(t, "--requirepass", "swordfish")
			s.env = append(s.env, "RETRYX_STATE=redis://:swordfish@"+server.Addr, "RETRYX_TARGET=api", "RETRYX_DELAY=0")
			const thirdTime = `[ $RETRYX_ATTEMPT = 3 ] && exit; ` + refusedScript
			midRun := s.startUntil("retry", "--on-retry", "until [ -e go ]; do sleep 0.01; done", "-c", thirdTime)
			if err := fault(server); err != nil {
				t.Fatal(err)
			}
			s.write("go", "")
			if err := midRun.Wait(); err != nil {
				t.Fatal(err, s.read("stderr"))
			}
			fresh := s.retryx("run", "-c", thirdTime)
			s.expect(fresh, 0, "succeeded on attempt 3")
			for _, stderr := range []string{s.read("stderr"), fresh.stderr} {
				warnings := strings.Count(stderr, "warning:")
				if warnings > 1 || warnings == 0 && name != "restarted" || strings.Contains(stderr, "swordfish") {
					t.Errorf("stderr is:\n%s", stderr)
				}
			}
		})
	}
}

func TestRedisOverTLSChecksTheCertificate(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// httptest has a certificate for 127.0.0.1.
	source := httptest.NewTLSServer(nil)
	source.Close()
	key, err := x509.MarshalPKCS8PrivateKey(source.TLS.Certificates[0].PrivateKey)
	addr, addrErr := testkit.FreeAddr()
	if err != nil || addrErr != nil {
		t.Fatal(err, addrErr)
	}
	s.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: source.Certificate().Raw})))
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	testkit.StartRedis(t, "--tls-port", strconv.Itoa(addr.Port), "--tls-auth-clients", "no",
		"--tls-cert-file", s.path("cert.pem"), "--tls-key-file", s.path("key.pem"))
	s.env = append(s.env, "RETRYX_STATE=rediss://"+addr.String())
	s.expect(s.retryx("status"), 125, "certificate")
	s.env = append(s.env, "SSL_CERT_FILE="+s.path("cert.pem"))
	if s.failTimes(2); s.status().Budgets[0].Attempts != 2 {
		t.Errorf("the status is %+v", s.status())
	}
}

func TestStepsShareRedisWithoutItsPasswordInTheEnvironment(t *testing.T) {
	t.Parallel()
	s, server := newSandbox(t), testkit.StartRedis(t, "--requirepass", "swordfish")
	withScriptedServer(s)
	s.env = append(s.env, "TMPDIR="+t.TempDir())
	state := "--state=redis://:swordfish@" + server.Addr
	s.write("job", "#!/bin/sh\nenv; curl -fsS $URL/503,200/$1")
	for _, args := range [][]string{{"wrap", state, "./job", "a"}, {"run", state, "-c", "./job b"}, {"wrap", state, "retryx", "wrap", "./job", "c"}} {
		got := s.retryx(args...)
		if s.expect(got, 0); strings.Contains(got.stdout+got.stderr, "swordfish") {
			t.Errorf("%q shows the password:\n%s%s", args, got.stdout, got.stderr)
		}
	}
	if history := s.retryx("history", state, "--json").stdout; strings.Count(history, `"curl"`) != 3 {
		t.Errorf("the steps are not in Redis:\n%s", history)
	}
	if left := s.bash(`grep -rl swordfish "$TMPDIR"`).stdout; left != "" {
		t.Errorf("the password is left in %s", left)
	}
}
