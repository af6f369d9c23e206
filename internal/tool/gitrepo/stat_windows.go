package gitrepo

import (
	"os"
	"path/filepath"
)

func lstat(name string) (fileState, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return fileState{}, err
	}
	if info.IsDir() {
		return fileState{mode: info.Mode()}, nil
	}
	return fileState{info.Mode(), info.Size(), info.ModTime().UnixNano(), info.ModTime().UnixNano()}, nil
}

func lstatIn(folder *os.File, name string) (fileState, error) {
	return lstat(filepath.Join(folder.Name(), name))
}
