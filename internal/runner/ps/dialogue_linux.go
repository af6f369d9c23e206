package ps

import (
	"os"
	"slices"
)

// AwaitsInput reports whether a process younger than retryx is waiting to read pipe.
func AwaitsInput(pipe *os.File) Answer {
	all, answer := List(), Unknown
	self := slices.IndexFunc(all, func(p Process) bool { return p.Pid == os.Getpid() })
	inputs := map[FileID]bool{OwnFile(pipe): true}
	for _, p := range all[self+1:] {
		open := Descriptors(p.Pid)
		for _, d := range open {
			switch {
			case !d.Reads || !inputs[d.File]:
			case isSameProgram(p.Pid):
				// An inner retryx always waits. What counts is the command that it feeds.
				for _, own := range open {
					inputs[own.File] = inputs[own.File] || own.Writes && own.Number > 2
				}
			default:
				if answer = max(answer, d.isAwaited()); answer == Yes {
					return answer
				}
			}
		}
	}
	return answer
}

// isSameProgram reports whether a process runs the same executable as this one.
func isSameProgram(pid int) bool { return identify(procPath(pid, "exe")) == identify("/proc/self/exe") }

// MayAnswer reports whether the writer of stdin may be a reader of stdout,
// directly or through filters. A slow producer at the head of a pipeline is not.
func MayAnswer(stdin, stdout *os.File) bool {
	graph := pipeGraph{readers: map[int]bool{}, visited: map[int]bool{}}
	for _, p := range List() {
		if p.Pid != os.Getpid() {
			graph.open = append(graph.open, Descriptors(p.Pid)...)
		}
	}
	graph.addReaders(OwnFile(stdout))
	return graph.isWrittenByReader(OwnFile(stdin))
}

// pipeGraph follows pipes from process to process.
type pipeGraph struct {
	open             []Descriptor
	readers, visited map[int]bool
}

func (g *pipeGraph) addReaders(pipe FileID) {
	for _, d := range g.open {
		if d.File == pipe && d.Reads && !d.Socket && !g.readers[d.Pid] {
			g.readers[d.Pid] = true
			g.addReaders(File(d.Pid, 1))
		}
	}
}

// isWrittenByReader is also true where the writer is out of sight, as a socket's is.
func (g *pipeGraph) isWrittenByReader(pipe FileID) bool {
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
	stdin := slices.IndexFunc(g.open, func(d Descriptor) bool { return d.Pid == pid && d.Number == 0 })
	if stdin < 0 || g.visited[pid] {
		return false
	}
	g.visited[pid] = true
	return g.open[stdin].isAwaited() == Yes && g.isWrittenByReader(g.open[stdin].File)
}
