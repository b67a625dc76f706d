package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Servers often pass every request through one queue, to limit its rate. The
// code that empties the queue gets no argument and looks the same each time, yet
// it does the work of whichever tool is running, and of no other.

// noteTaken notes that an item was taken from a list.
func (m *Machine) noteTaken(list *value.Object) {
	if !m.IsShared(&list.Rest) {
		return
	}
	if !slices.Contains(m.run.drained, &list.Rest) {
		m.run.drained = append(m.run.drained, &list.Rest)
	}
	if slices.ContainsFunc(list.Rest.V.Choices(), m.isWaitingJob) {
		m.run.jobs++
	}
}

// isJob reports whether the running handler made a value to carry code or an
// argument to whoever reads the server's state, as it does through a queue.
func (m *Machine) isJob(v *Value) bool {
	return v.Kind == value.Ref && !m.IsShared(&v.Obj.Rest) && (value.HoldsFunction(v, 2) || slices.ContainsFunc(value.DeepTaints(v), (*value.Taint).Direct))
}

// isWaitingJob reports whether an item is, or holds, a closure that this handler made and has not run.
func (m *Machine) isWaitingJob(item *Value) bool {
	return m.isJob(item) && value.HoldsFunction(item, 2) && !m.isFinishedJob(item)
}

// isFinishedJob reports whether an item is a closure that this handler made and
// ran, or an object with one. Left in a queue, it would be run for every later tool.
func (m *Machine) isFinishedJob(item *Value) bool {
	return item.Kind == value.Ref && item.Obj.Born() >= m.run.started && item.Obj.Reaches(2, func(o *value.Object, _ int) bool {
		return o.Kind == value.Function && o.Born() >= m.run.started && functionOf(o.Value()).ran
	})
}
