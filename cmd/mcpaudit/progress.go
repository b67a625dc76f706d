package main

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

const (
	// progressDelay spares the usual audit, which is over sooner, a flicker.
	progressDelay = 500 * time.Millisecond
	eraseLine     = "\r\x1b[K"
)

// A progress is one line on a terminal that says what a long audit is doing.
type progress struct {
	activity   atomic.Pointer[string]
	quit, done chan struct{}
}

// startProgress redraws the line after each interval, until stop.
func startProgress(terminal io.Writer, interval time.Duration) *progress {
	p := &progress{quit: make(chan struct{}), done: make(chan struct{})}
	p.set("starting")
	go func() {
		defer close(p.done)
		ticker, start, erase := time.NewTicker(interval), time.Now(), ""
		for {
			select {
			case <-ticker.C:
				// A line that wraps could not be erased.
				fmt.Fprintf(terminal, "%s%.64s (%.0f s)", eraseLine, escape.Text(*p.activity.Load()), time.Since(start).Seconds())
				erase = eraseLine
			case <-p.quit:
				fmt.Fprint(terminal, erase)
				return
			}
		}
	}()
	return p
}

func (p *progress) set(activity string) { p.activity.Store(&activity) }

// stop returns once the line is erased.
func (p *progress) stop() {
	close(p.quit)
	<-p.done
}
