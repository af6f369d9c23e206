package tool

import "slices"

// xargs runs its command many times, so a rerun would repeat the calls that went through.
var xargs = Tool{Names: "xargs parallel", Effect: xargsEffect, Begin: beginXargs}

// xargsEffect looks at each word that could begin the command, as GNU parallel's flags are too many to know.
func xargsEffect(c Call) Effect {
	for at := range c.Args {
		inner := Call{Dir: c.Dir, InScript: true, tools: c.tools}.entering(slices.Clip(c.Args[at:]))
		if effect := inner.EffectWithin(false); effect.Repeat == OnceOnly {
			return effect
		}
	}
	return Effect{}
}

func beginXargs(c Call, _ Setup) Attempt {
	return Attempt{Read: func(end End) Reading {
		reading := Reading{Finding: end.Classified()}
		if what := xargsEffect(c).What; what != "" {
			reading.Hazard = what + " may have gone through for some of the items"
		}
		return reading
	}}
}
