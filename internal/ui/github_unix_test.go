//go:build unix

package ui

import (
	"fmt"
	"io"
	"os"
	"testing"
)

func TestASummaryOnAPipeTakesNothingOutOfIt(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	fmt.Fprint(writer, "output")
	err = appendSummary(fmt.Sprint("/dev/fd/", writer.Fd()), "| row |\n")
	writer.Close()
	if got, _ := io.ReadAll(reader); err != nil || string(got) != "output\n\n"+summaryHeading+"| row |\n" {
		t.Errorf("the pipe holds %q, with error %v", got, err)
	}
}
