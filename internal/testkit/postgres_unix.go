//go:build unix

package testkit

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// nobody is the user that the server runs as when the tests are root, which it refuses to be.
const nobody = 65534

// Postgres is a real server on a free loopback port, which trusts the user "postgres".
type Postgres struct {
	Addr *net.TCPAddr

	t         testing.TB
	bin, data string
}

// NewPostgres makes a database that lasts as long as the test, and does not start it.
func NewPostgres(t testing.TB) *Postgres {
	t.Helper()
	Need(t, "psql")
	p := &Postgres{t: t, bin: postgresFolder(t)}
	var err error
	if p.Addr, err = FreeAddr(); err != nil {
		t.Fatal(err)
	}
	if p.data, err = os.MkdirTemp("", "retryx-postgres"); err != nil { //nolint:usetesting // Another user cannot enter t.TempDir.
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(p.data) })
	if os.Geteuid() == 0 {
		if err := os.Chown(p.data, nobody, nobody); err != nil {
			t.Fatal(err)
		}
	}
	if output, err := p.command("initdb", "--no-sync", "--no-locale", "--auth=trust", "--username=postgres").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	return p
}

// StartPostgres returns a server that accepts queries.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	p := NewPostgres(t)
	p.Start()
	Eventually(t, "PostgreSQL", func() bool { return p.psql("select").Run() == nil })
	return p
}

// Start starts the server and returns at once, before it listens.
func (p *Postgres) Start() {
	p.t.Helper()
	server := p.command("postgres", "-F", "-h", p.Addr.IP.String(), "-p", strconv.Itoa(p.Addr.Port), "-k", "")
	if err := server.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		// SIGQUIT stops it at once, with its children and shared memory.
		_ = server.Process.Signal(syscall.SIGQUIT)
		_ = server.Wait()
	})
}

// URL is what psql takes for a database.
func (p *Postgres) URL() string { return "postgres://postgres@" + p.Addr.String() + "/postgres" }

// Query runs sql and returns its rows.
func (p *Postgres) Query(sql string) string {
	p.t.Helper()
	output, err := p.psql(sql).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", sql, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (p *Postgres) psql(sql string) *exec.Cmd {
	return exec.Command("psql", "-XqAt", "-c", sql, p.URL())
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, program), append(args, "-D", p.data)...)
	cmd.Dir = p.data
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// postgresFolder finds the server's programs, which Debian keeps off PATH.
func postgresFolder(t testing.TB) string {
	t.Helper()
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		Skip(t, "needs PostgreSQL's initdb on PATH")
	}
	return filepath.Dir(initdb)
}
