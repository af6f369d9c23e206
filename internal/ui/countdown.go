package ui

import (
	"fmt"
	"time"
)

const clearLine = "\r\x1b[K"

// countDown shows the seconds left of a wait on a terminal, until the next event.
func (p *Printer) countDown(wait time.Duration) {
	if p.Quiet || p.SharesScreen || wait < time.Second || !p.takesEscapes() {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tick(time.Now().Add(wait))
}

// showStatus draws a line on a terminal, which the next one or any message replaces.
func (p *Printer) showStatus(text string) {
	if p.Quiet || !p.takesEscapes() || !inForeground(p.File) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// With wrapping off, a long line cannot leave rows behind that clearLine would miss.
	const wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
	fmt.Fprint(p.File, clearLine+wrapOff+p.painter()(faint, "retryx: "+printable(text))+wrapOn)
	p.drawn = true
}

// tick is called with the lock held.
func (p *Printer) tick(due time.Time) {
	left := max(time.Until(due), 0)
	// A background job must not draw over the shell's prompt.
	if inForeground(p.File) {
		text := "retryx: next attempt in " + duration((left + time.Second - 1).Truncate(time.Second))
		fmt.Fprint(p.File, clearLine+p.painter()(faint, text))
	}
	var next *time.Timer
	next = time.AfterFunc(left%time.Second+time.Millisecond, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.ticking == next && time.Until(due) > 0 {
			p.tick(due)
		}
	})
	p.ticking, p.drawn = next, true
}

func (p *Printer) stopCountdown() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ticking != nil {
		p.ticking.Stop()
	}
	if p.drawn && inForeground(p.File) {
		fmt.Fprint(p.File, clearLine)
	}
	p.ticking, p.drawn = nil, false
}
