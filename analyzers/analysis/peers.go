package analysis

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// An agent is the servers that are connected together. Its tools are indexed
// once for all of them, which keeps the cost linear.
type agent struct {
	servers []*model.Server
	once    sync.Once
	// seats has, for a tool's name, the rising positions of the servers that have one. folded is by the name in lower case.
	seats  map[string][]int
	folded map[string]bool
}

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
		shared := &agent{servers: ring[:len(members)]}
		for i, pass := range members {
			pass.Peers, pass.agent, pass.seat = slices.Clip(ring[i+1:i+len(members)]), shared, i
		}
	}
}

func (a *agent) index() {
	a.seats, a.folded = map[string][]int{}, map[string]bool{}
	for seat, server := range a.servers {
		for _, tool := range server.Tools {
			name := tool.Name.Value
			a.folded[strings.ToLower(name)] = true
			if seats := a.seats[name]; name != "" && !tool.Name.HasHoles() && (len(seats) == 0 || seats[len(seats)-1] != seat) {
				a.seats[name] = append(seats, seat)
			}
		}
	}
}

// PeerWith returns the last of the Peers that has a tool of this name, or nil.
func (p *Pass) PeerWith(tool string) *model.Server {
	if len(p.Peers) == 0 {
		return nil
	}
	p.agent.once.Do(p.agent.index)
	seats := p.agent.seats[tool]
	if len(seats) == 0 {
		return nil
	}
	at, _ := slices.BinarySearch(seats, p.seat)
	if before := seats[(at+len(seats)-1)%len(seats)]; before != p.seat {
		return p.agent.servers[before]
	}
	return nil
}

// ConnectedTools returns, in lower case, the names of the tools of the server and
// of its Peers, or nil where it has no peer. The set must not be changed.
func (p *Pass) ConnectedTools() map[string]bool {
	if len(p.Peers) == 0 {
		return nil
	}
	p.agent.once.Do(p.agent.index)
	return p.agent.folded
}
