package auth

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// An exposure says how clients reach a server.
type exposure struct {
	// transport is the call that serves MCP over the network. It is nil for a server on stdio alone.
	transport *model.Call
	// binds are the sockets that it opens. A hosted function has none.
	binds []bind
	// onStdio is true where it is seen to serve on its standard streams, perhaps as well.
	onStdio bool
}

// A bind is a call that opens a socket.
type bind struct {
	call *model.Call
	// host is the address with default settings, and "" where source does not determine it.
	host string
	// implied is true where the address is the library's default.
	implied bool
}

func (e exposure) onNetwork() bool { return e.transport != nil }

func (s *server) findExposure() exposure {
	e := exposure{onStdio: len(s.startup.tagged("stdio")) > 0}
	for _, call := range s.startup.tagged("serve") {
		method := model.LastSegment(call.Name)
		chooses := vocabulary()["chooses-transport"][method]
		if chooses && !s.choosesNetwork(call) {
			e.onStdio = true
			continue
		}
		if e.transport == nil {
			e.transport = call
		}
		if chooses || strings.HasPrefix(method, "run_") {
			e.binds = append(e.binds, s.bindOf(call, s.configuredHost(call)))
		}
	}
	listeners := s.ownCalls(s.startup, "listen")
	// Beside stdio, a listener with no MCP transport is for something else, such as an OAuth redirect.
	if e.transport == nil && !e.onStdio && len(listeners) > 0 {
		e.transport = listeners[0]
	}
	// Of several listeners, those in other files serve such things as metrics.
	if e.transport != nil {
		apart := func(call *model.Call) bool { return call.Span.File != e.transport.Span.File }
		if near := slices.DeleteFunc(slices.Clone(listeners), apart); len(near) > 0 {
			listeners = near
		}
	}
	for _, call := range listeners {
		if e.transport != nil && len(call.Args)+len(call.Keywords) > 0 {
			e.binds = append(e.binds, s.bindOf(call, positionalHost(call)))
		}
	}
	return e
}

// choosesNetwork reports whether a call of run or start can be told to listen.
func (s *server) choosesNetwork(call *model.Call) bool {
	transport, given := option(call.Arguments(), "transport", "transportType")
	if !given && len(call.Args) > 0 && len(call.Args[0].Fields) == 0 {
		transport = call.Args[0]
	}
	if slices.ContainsFunc(spellings(transport), func(name string) bool { return vocabulary()["network-transports"][name] }) {
		return true
	}
	// The low-level run takes streams, which are no setting.
	return onlySettings(transport.Flows) && (given || len(call.Args) == 1)
}

// configuredHost returns the host that an SDK server was given before it is run, or nil.
func (s *server) configuredHost(run *model.Call) *model.Data {
	for _, call := range slices.Backward(s.startup.tagged("setting")) {
		if strings.HasSuffix(call.Name, ".host") && len(call.Args) == 1 {
			return &call.Args[0]
		}
	}
	if host, given := run.Receiver.Field("host"); given {
		return &host
	}
	if servers := s.startup.tagged("server"); len(servers) == 1 {
		if host, given := servers[0].Arguments().Field("host"); given {
			return &host
		}
	}
	return nil
}

// positionalHost returns the host of listen(port, host), or nil.
func positionalHost(call *model.Call) *model.Data {
	if len(call.Args) > 1 && !isNull(call.Args[1]) && len(call.Args[1].Fields) == 0 {
		return &call.Args[1]
	}
	// A lone string is the path of a local socket.
	if path, constant := first(call.Args).Constant(); constant && strings.HasPrefix(path, "/") {
		return &model.Data{Text: model.Text{Value: "localhost"}}
	}
	return nil
}

func first(values []model.Data) model.Data {
	if len(values) == 0 {
		return model.Data{}
	}
	return values[0]
}

func (s *server) bindOf(call *model.Call, fallback *model.Data) bind {
	given := call.Arguments()
	if call.Tag == "listen" && s.startup.convention("listener-takes-application") != nil {
		given.Items = nil // the application has options of its own
	}
	host, found := option(given, "host", "hostname")
	if !found && fallback == nil {
		library, _, _ := strings.Cut(strings.ReplaceAll(call.Name, "(", "."), ".")
		switch {
		case vocabulary()["loopback-by-default"][library]:
			return bind{call, "127.0.0.1", true}
		case strings.HasSuffix(call.Name, ".listen") || vocabulary()["everywhere-by-default"][library]:
			return bind{call, "0.0.0.0", true}
		}
		return bind{call: call}
	}
	if !found {
		host = *fallback
	}
	return bind{call: call, host: s.defaultOf(host, "host")}
}

// defaultOf returns what a value is when the operator sets nothing, or "". For
// one from the command line, that is the default of the option with the name.
func (s *server) defaultOf(data model.Data, name string) string {
	if text, constant := data.Constant(); constant {
		return text
	}
	if !onlySettings(data.Flows) {
		return ""
	}
	for _, call := range s.startup.tagged("option") {
		flag := func(d model.Data) bool {
			return d.Text.Value == name || strings.Contains(d.Text.Value+" ", "--"+name+" ")
		}
		if !slices.ContainsFunc(call.Args, flag) {
			continue
		}
		fallback, given := option(call.Arguments(), "default")
		if !given && len(call.Args) > 2 {
			fallback = call.Args[len(call.Args)-1]
		}
		if text, constant := fallback.Constant(); constant {
			return text
		}
	}
	// Whatever an option is called, the address of all interfaces is only good for listening.
	for _, call := range s.startup.tagged("option") {
		for _, fallback := range slices.Concat(call.Args, fieldValues(call.Arguments())) {
			if text, _ := fallback.Constant(); vocabulary()["everywhere"][text] {
				return text
			}
		}
	}
	return ""
}
