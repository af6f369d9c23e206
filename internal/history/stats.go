package history

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"retryx/internal/classify"
	"retryx/internal/policy"
)

// Grouping is the value of --by.
type Grouping string

// The groupings.
const (
	ByTool   Grouping = "tool"
	ByTarget Grouping = "target"
	ByKey    Grouping = "key"
)

// mostBars keeps the chart small. A longer period has several days in each bar.
const mostBars = 15

// Stats sums up runs by one of their names. It keeps no run.
type Stats struct {
	By     Grouping
	Period time.Duration
	// DaysPerBar is the length of each of a Group's Bars.
	DaysPerBar int

	now  time.Time
	bars int
	// runs counts the runs under every name, and flaky has the names that had a failure.
	runs  map[string]int
	flaky map[string]*Group
	// A clean run does not stop to look its target up, so under ByTarget it is
	// counted for the target that other runs of the same job had.
	untargeted map[job]int
	targets    map[job]string
}

type job struct {
	key  policy.Key
	tool policy.Tool
}

// Group is the sum of the runs that share a name.
type Group struct {
	Name string
	// Tool and Dir are set when Name is a hashed key.
	Tool policy.Tool
	Dir  string

	Runs, Recovered, GaveUp int
	// Retried counts runs, and Retries the attempts after the first.
	Retried, Retries int
	Lost             time.Duration
	// Bars count the runs that had a failure, oldest first.
	Bars   []int32
	causes []cause
}

type cause struct {
	code  classify.Code
	count int
}

// NewStats returns empty stats for the period that ends now.
func NewStats(by Grouping, period time.Duration, now time.Time) *Stats {
	period = min(period, Retention)
	days := max(1, int((period+Day-1)/Day))
	perBar := (days + mostBars - 1) / mostBars
	return &Stats{
		By: by, Period: period, DaysPerBar: perBar, now: now, bars: (days + perBar - 1) / perBar,
		runs: map[string]int{}, flaky: map[string]*Group{}, untargeted: map[job]int{}, targets: map[job]string{},
	}
}

// Add counts a run. It copies the names that it keeps, as they may be slices of a large buffer.
func (s *Stats) Add(run Run) {
	name, runs := s.nameOf(run), 1
	if run.Result == Requeued {
		runs = 0
	}
	if s.By == ByTarget {
		s.noteTarget(run)
	}
	if name == "" {
		return
	}
	s.runs[strings.Clone(name)] += runs
	if run.Result == Clean || run.Result == Cancelled && len(run.Codes) == 0 {
		return
	}
	group := s.flaky[name]
	if group == nil {
		group = &Group{Name: strings.Clone(name), Bars: make([]int32, s.bars)}
		if s.By == ByKey && run.Hashed {
			group.Tool, group.Dir = clone(run.Tool), clone(run.Dir)
		}
		s.flaky[group.Name] = group
	}
	group.add(run)
	barsAgo := int(s.now.Sub(run.At)/Day) / s.DaysPerBar
	group.Bars[s.bars-1-min(max(barsAgo, 0), s.bars-1)]++
}

func (s *Stats) nameOf(run Run) string {
	switch s.By {
	case ByTarget:
		return string(run.Target)
	case ByKey:
		return string(run.Key)
	default:
		return string(run.Tool)
	}
}

func (s *Stats) noteTarget(run Run) {
	if run.Target == "" && run.Result == Clean {
		s.untargeted[job{clone(run.Key), clone(run.Tool)}]++
	} else if run.Target != "" && run.Result != Clean && s.targets[job{run.Key, run.Tool}] == "" {
		s.targets[job{clone(run.Key), clone(run.Tool)}] = string(clone(run.Target))
	}
}

func clone[Name ~string](name Name) Name { return Name(strings.Clone(string(name))) }

func (g *Group) add(run Run) {
	g.Lost += run.Lost
	for _, code := range run.Codes {
		at := slices.IndexFunc(g.causes, func(c cause) bool { return c.code == code })
		if at < 0 {
			at, g.causes = len(g.causes), append(g.causes, cause{code: clone(code)})
		}
		g.causes[at].count++
	}
	switch run.Result {
	case Recovered:
		g.Recovered++
	case GaveUp:
		g.GaveUp++
	default:
	}
	if run.Attempts > 1 && run.Result != Requeued {
		g.Retried++
		g.Retries += run.Attempts - 1
	}
}

// Cause returns the commonest code, or "" if no attempt failed.
func (g *Group) Cause() classify.Code {
	if len(g.causes) == 0 {
		return ""
	}
	return slices.MaxFunc(g.causes, func(a, b cause) int { return cmp.Or(cmp.Compare(a.count, b.count), cmp.Compare(b.code, a.code)) }).code
}

// Groups returns the groups that had a failure, worst first, and the names and
// run counts of the others. Call it once every run has been added.
func (s *Stats) Groups() (flaky []*Group, clean iter.Seq2[string, int]) {
	for job, target := range s.targets {
		s.runs[target] += s.untargeted[job]
	}
	clear(s.untargeted)
	for name, group := range s.flaky {
		group.Runs = s.runs[name]
	}
	flaky = slices.SortedFunc(maps.Values(s.flaky), func(a, b *Group) int {
		return cmp.Or(cmp.Compare(b.Recovered+b.GaveUp, a.Recovered+a.GaveUp), cmp.Compare(b.GaveUp, a.GaveUp),
			cmp.Compare(b.Lost, a.Lost), cmp.Compare(a.Name, b.Name))
	})
	return flaky, func(yield func(string, int) bool) {
		names := slices.AppendSeq(make([]string, 0, len(s.runs)), maps.Keys(s.runs))
		slices.Sort(names)
		for _, name := range names {
			if s.flaky[name] == nil && !yield(name, s.runs[name]) {
				return
			}
		}
	}
}
