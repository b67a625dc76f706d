package analysis

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Connect sets the Peers of the passes: all the other servers if they are
// together, and otherwise those of the same client config.
func Connect(passes []Pass, together bool) {
	agents := map[*model.File][]*Pass{}
	for i := range passes {
		if together {
			agents[nil] = append(agents[nil], &passes[i])
		} else if config := passes[i].Server.Config; config != nil {
			agents[config] = append(agents[config], &passes[i])
		}
	}
	for _, members := range agents {
		// Each server's peers are a window on the list written out twice, which keeps memory linear.
		ring := make([]*model.Server, 2*len(members))
		for i := range ring {
			ring[i] = members[i%len(members)].Server
		}
		for i, pass := range members {
			pass.Peers = slices.Clip(ring[i+1 : i+len(members)])
		}
	}
}
