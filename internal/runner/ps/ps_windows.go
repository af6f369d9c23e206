package ps

import "errors"

// Nothing is read of other processes on Windows.

func list() []Process          { return nil }
func find(int) (Process, bool) { return Process{}, false }
func arguments(int) []byte     { return nil }
func programName(int) string   { return "" }

// Environ always fails.
func Environ(int) ([]byte, error) { return nil, errors.ErrUnsupported }

// File is always unknown.
func File(_, _ int) FileID { return FileID{} }
