package stream

import (
	"os"
	"slices"

	"retryx/internal/runner/ps"
)

// awaitsInput reports whether a process younger than retryx is waiting to read pipe.
func awaitsInput(pipe *os.File) ps.Answer {
	all, answer := ps.List(), ps.Unknown
	self := slices.IndexFunc(all, func(p ps.Process) bool { return p.Pid == os.Getpid() })
	inputs := map[ps.FileID]bool{ps.OwnFile(pipe): true}
	for _, p := range all[self+1:] {
		open := ps.Descriptors(p.Pid)
		for _, d := range open {
			switch {
			case !d.Reads || !inputs[d.File]:
			case ps.IsRetryx(p.Pid):
				// An inner retryx always waits. What counts is the command that it feeds.
				for _, own := range open {
					inputs[own.File] = inputs[own.File] || own.Writes && own.Number > 2
				}
			default:
				if answer = max(answer, d.IsAwaited()); answer == ps.Yes {
					return answer
				}
			}
		}
	}
	return answer
}

// mayAnswer reports whether the writer of stdin may be a reader of stdout,
// directly or through filters. A slow producer at the head of a pipeline is not.
func mayAnswer(stdin, stdout *os.File) bool {
	graph := pipeGraph{readers: map[int]bool{}, visited: map[int]bool{}}
	for _, p := range ps.List() {
		if p.Pid != os.Getpid() {
			graph.open = append(graph.open, ps.Descriptors(p.Pid)...)
		}
	}
	graph.addReaders(ps.OwnFile(stdout))
	return graph.isWrittenByReader(ps.OwnFile(stdin))
}

// pipeGraph follows pipes from process to process.
type pipeGraph struct {
	open             []ps.Descriptor
	readers, visited map[int]bool
}

func (g *pipeGraph) addReaders(pipe ps.FileID) {
	for _, d := range g.open {
		if d.File == pipe && d.Reads && !d.Socket && !g.readers[d.Pid] {
			g.readers[d.Pid] = true
			g.addReaders(ps.File(d.Pid, 1))
		}
	}
}

// isWrittenByReader is also true where the writer is out of sight, as a socket's is.
func (g *pipeGraph) isWrittenByReader(pipe ps.FileID) bool {
	seen := false
	for _, d := range g.open {
		if d.File != pipe || !d.Writes || d.Socket {
			continue
		}
		if seen = true; g.readers[d.Pid] || g.filtersReader(d.Pid) {
			return true
		}
	}
	return !seen
}

func (g *pipeGraph) filtersReader(pid int) bool {
	stdin := slices.IndexFunc(g.open, func(d ps.Descriptor) bool { return d.Pid == pid && d.Number == 0 })
	if stdin < 0 || g.visited[pid] {
		return false
	}
	g.visited[pid] = true
	return g.open[stdin].IsAwaited() == ps.Yes && g.isWrittenByReader(g.open[stdin].File)
}
