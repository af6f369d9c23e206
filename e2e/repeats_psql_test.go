//go:build unix

package e2e

import (
	"bytes"
	byteorder "encoding/binary"
	"io"
	"net"
	"strings"
	"testing"

	"retryx/internal/testkit"
)

// faultyPostgres stands before a server and spoils the first connection. It keeps back the
// answer to an INSERT for a "reset" or a "timeout", or says that the server is "starting".
func faultyPostgres(t *testing.T, db *testkit.Postgres, fault string) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relayPostgres(client, db.Addr.String(), fault)
			fault = ""
		}
	}()
	return listener.Addr().String()
}

func relayPostgres(client net.Conn, address, fault string) {
	defer client.Close()
	buffer := make([]byte, 64<<10)
	if fault == "starting" {
		const fields = "SFATAL\x00C57P03\x00Mthe database system is starting up\x00\x00"
		_, _ = client.Read(buffer)
		_, _ = client.Write(append(byteorder.BigEndian.AppendUint32([]byte("E"), uint32(len(fields)+4)), fields...))
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	for n, err := server.Read(buffer); err == nil; n, err = server.Read(buffer) {
		switch {
		case fault == "" || !bytes.Contains(buffer[:n], []byte("INSERT")):
			_, _ = client.Write(buffer[:n])
		case fault == "reset":
			resetConnection(client)
		}
	}
}

func TestPsqlAppliesAWriteOnce(t *testing.T) {
	t.Parallel()
	db := testkit.StartPostgres(t)
	const (
		insert = "insert into rows values (1)"
		// The sequence outlasts the rollback, so only the first run fails.
		conflict = `do $$ begin if nextval('runs') = 1 then raise 'deadlock detected'; end if; end $$`
	)
	for _, c := range []struct {
		fault    string
		flags    string
		args     []string
		reason   string
		attempts int
		rows     string
	}{
		{"reset", "", []string{"-c", insert}, "rerun_unsafe", 1, "1"},
		{"reset", "", []string{"-f", "insert.sql"}, "rerun_unsafe", 1, "1"},
		{"timeout", "--timeout 3s", []string{"-c", insert}, "rerun_unsafe", 1, "1"},
		{"reset", "", []string{"-c", "select 'INSERT'"}, "succeeded", 2, "0"},
		{"starting", "", []string{"-c", insert}, "succeeded", 2, "1"},
		{"starting", "", []string{"-c", insert, "-c", insert}, "succeeded", 2, "2"},
		{"refused", "-n 1", []string{"-c", insert, "-c", insert}, "retries_spent", 2, "0"},
		{"", "", []string{"-c", insert + ";" + conflict}, "succeeded", 2, "1"},
		{"", "", []string{"-1", "-c", insert, "-c", conflict}, "succeeded", 2, "1"},
		{"", "", []string{"-c", insert, "-c", conflict}, "rerun_unsafe", 1, "1"},
		{"", "", []string{"-c", strings.Replace(conflict, "begin", "begin "+insert+"; /* commit */", 1)}, "succeeded", 2, "1"},
		{"", "", []string{"-c", strings.Replace(conflict, "begin", "begin "+insert+"; COMMIT;", 1)}, "rerun_unsafe", 1, "1"},
		{"", "", []string{"-c", "do 'begin " + insert + "; commit; raise ''deadlock detected''; end'"}, "rerun_unsafe", 1, "1"},
	} {
		db.Query("drop table if exists rows; drop sequence if exists runs; create table rows (n int); create sequence runs")
		s, address := newSandbox(t), faultyPostgres(t, db, c.fault)
		if c.fault == "refused" {
			address = closedAddress(t)
		}
		s.write("insert.sql", insert+";\n")
		line := "-d 1ms " + c.flags + " -- psql -d postgres://postgres@" + address + "/postgres?sslmode=disable&gssencmode=disable"
		got, report := s.run(append(strings.Fields(line), c.args...)...)
		if rows := db.Query("select count(*) from rows"); rows != c.rows || report.Reason != c.reason || len(report.Attempts) != c.attempts {
			t.Errorf("%q after %q: %s rows, %+v\n%s", c.args, c.fault, rows, report, got.stderr)
		}
	}
}

func TestSQLOnStdinIsReadForItsEffect(t *testing.T) {
	t.Parallel()
	db := testkit.StartPostgres(t)
	db.Query("create table rows (n int)")
	for script, reason := range map[string]string{
		"echo \"select 'INSERT'\" | RUN":           "succeeded",
		"echo \"select 'INSERT'\" >sql; RUN <sql":  "succeeded",
		"echo 'insert into rows values (1)' | RUN": "rerun_unsafe",
	} {
		s := newSandbox(t)
		run := "retryx run -d 1ms --report report.json -- psql postgres://postgres@" + faultyPostgres(t, db, "reset") + "/postgres?sslmode=disable"
		if got := s.bash(strings.Replace(script, "RUN", run, 1)); !strings.Contains(s.read("report.json"), `"`+reason+`"`) {
			t.Errorf("%s: %+v", script, got)
		}
	}
	if rows := db.Query("select count(*) from rows"); rows != "1" {
		t.Errorf("%s rows", rows)
	}
}
