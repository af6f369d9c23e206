package state

import (
	"path/filepath"

	"retryx/internal/location"
)

// Location is where the state is kept.
type Location = location.Location

// Paths returns the files and folders on this machine that hold the state.
func Paths(at Location) []string {
	file, err := at.File()
	if err != nil {
		return nil
	}
	queue := queueFolder(filepath.Dir(file))
	return []string{file, file + lockSuffix, file + ".tmp", file + ".history", queue, queue + ".locks"}
}
