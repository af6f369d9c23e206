package shim

import "os"

const programSuffix = ".exe"

// link makes a hard link, as a symbolic one takes a privilege. Across volumes it copies once.
func link(self, path string) error {
	if os.Link(self, path) == nil {
		return nil
	}
	content, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o700)
}

// makePrivate relies on the profile's access rights.
func makePrivate(folder string) error { return os.MkdirAll(folder, 0o700) }
