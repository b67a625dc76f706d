package analysis

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Fault is a panic in one analyzer. What it reported until then is kept.
type Fault struct {
	Analyzer string
	Cause    string
}

// A Result is what all the analyzers made of one server.
type Result struct {
	Pass
	Faults []Fault
}

// RunAll applies every analyzer to a copy of every input, on all cores. The
// results are in the order of the inputs. Its only error is the context's.
func RunAll(ctx context.Context, analyzers []*Analyzer, inputs []Pass) ([]Result, error) {
	jobs := make([]Result, len(inputs)*len(analyzers))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(jobs) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			jobs[i].Pass = inputs[i/len(analyzers)]
			jobs[i].run(analyzers[i%len(analyzers)])
		}
	}
	var workers sync.WaitGroup
	for range workerCount(inputs) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()

	results := make([]Result, len(inputs))
	for i := range results {
		results[i].Pass = inputs[i]
		for _, job := range jobs[i*len(analyzers) : (i+1)*len(analyzers)] {
			results[i].add(job)
		}
	}
	return results, ctx.Err()
}

// workerCount keeps a short tool list on one thread: waking a second costs
// more than the analysis.
func workerCount(inputs []Pass) int {
	const fewTools = 16
	if len(inputs) == 1 && inputs[0].Server.Program == nil && len(inputs[0].Server.Tools) < fewTools {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}

func (r *Result) run(analyzer *Analyzer) {
	defer func() {
		if cause := recover(); cause != nil {
			r.Faults = append(r.Faults, Fault{analyzer.Name, fmt.Sprint(cause)})
		}
	}()
	analyzer.Run(&r.Pass)
}

func (r *Result) add(other Result) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Undisclosed = append(r.Undisclosed, other.Undisclosed...)
	r.Routine = append(r.Routine, other.Routine...)
	r.Defences = append(r.Defences, other.Defences...)
	r.Faults = append(r.Faults, other.Faults...)
}
