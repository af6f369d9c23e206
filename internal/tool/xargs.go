package tool

import "slices"

// xargs runs its command many times, so a rerun would repeat the calls that went through.
var xargs = Tool{Names: "xargs parallel", Effect: xargsEffect}

// xargsEffect looks at each word that could begin the command, as GNU parallel's flags are too many to know.
func xargsEffect(c Call) Effect {
	for at := range c.Args {
		inner := Call{Dir: c.Dir, InScript: true, tools: c.tools}.entering(slices.Clip(c.Args[at:]))
		if effect := inner.EffectWithin(nil); effect.Repeat == OnceOnly {
			effect.Partial = true
			return effect
		}
	}
	return Effect{}
}
