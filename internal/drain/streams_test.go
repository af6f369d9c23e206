package drain

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

// redirect points a standard stream at the file at path until the test ends.
func redirect(t *testing.T, stream **os.File, path string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	original := *stream
	*stream = file
	t.Cleanup(func() {
		*stream = original
		file.Close()
	})
}

func TestGroupedOutputGainsANewlineOnlyWhereMessagesFollow(t *testing.T) {
	for stderr, want := range map[string]string{"apart": "input", "stdout": "input\nerror\n"} {
		t.Run(stderr, func(t *testing.T) {
			dir := t.TempDir()
			redirect(t, &os.Stdout, filepath.Join(dir, "stdout"))
			redirect(t, &os.Stderr, filepath.Join(dir, stderr))
			streams, err := OpenStreams([]byte("input"), true)
			if err != nil {
				t.Fatal(err)
			}
			_, _ = streams.Stderr.WriteString("error")
			_, _ = io.Copy(streams.Stdout, streams.Stdin)
			err = streams.Close(nil)
			if got, _ := os.ReadFile(filepath.Join(dir, "stdout")); string(got) != want || err != nil {
				t.Errorf("stdout is %q, with error %v", got, err)
			}
		})
	}
}

// On Windows, os.SameFile finds all pipes alike.
func TestTwoPipesAreNotTheSamePlace(t *testing.T) {
	var pipes [2]*os.File
	for i := range pipes {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
		pipes[i] = writer
	}
	if samePlace(pipes[0], pipes[1]) || !samePlace(pipes[0], pipes[0]) {
		t.Error("the pipes are not told apart")
	}
}
