package nested

import (
	"os"
	"strings"
	"testing"
	"time"

	"retryx/internal/tool"
)

func connected(t *testing.T, deadline time.Time) (Inbox, Parent) {
	t.Helper()
	inbox := NewInbox()
	name, value, _ := strings.Cut(inbox.Variable(deadline), "=")
	t.Setenv(name, value)
	return inbox, FindParent()
}

func TestTheLastReportOfEachRunArrivesDespiteATornOne(t *testing.T) {
	deadline := time.UnixMilli(2e12)
	inbox, parent := connected(t, deadline)
	if err := os.WriteFile(inbox.path, []byte(`{"ID": "killed", "Haz`), 0o600); err != nil {
		t.Fatal(err)
	}
	parent.Tell(Report{ID: "a", Hazard: "begun"})
	parent.Tell(Report{ID: "b"})
	parent.Tell(Report{ID: "a", ExitCode: 7})
	got := inbox.Collect()
	if len(got) != 2 || got[0].ID != "b" || got[1].ExitCode != 7 || got[1].Hazard != "" || !parent.Deadline.Equal(deadline) {
		t.Errorf("got %+v from %+v", got, parent)
	}
	if again := inbox.Collect(); again != nil {
		t.Errorf("the file still gives %+v", again)
	}
}

func TestAMissingOrEndedParentIsNone(t *testing.T) {
	for _, value := range []string{"", "junk", "0 0 file", "2147483646 1 file"} {
		if t.Setenv(variable, value); FindParent() != (Parent{}) {
			t.Errorf("%q gives %+v", value, FindParent())
		}
	}
}

func TestARecoveredErrorIsDroppedOnlyAsOftenAsItWasPrinted(t *testing.T) {
	reports := []Report{{Lines: LinesOf([]byte("error 503\n"))}}
	got := Read(reports, tool.Call{}, 1, nil, []byte("error 503\r\nretryx: retrying\nbuilding\nerror 503\n"))
	if string(got.Stderr) != "building\nerror 503\n" {
		t.Errorf("got %q", got.Stderr)
	}
}
