package format

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// configs returns one server for each entry of a client's config.
func (r Reader) configs(document *model.Value) []*Definition {
	entries := r.entries(document, 0)
	if len(entries) == 0 && (r.Asked || strings.Contains(strings.ToLower(r.Name), "mcp")) {
		// Plugins leave out the wrapper.
		bare := named(document, isEntry)
		if len(bare) == len(document.Members) || strings.HasSuffix(strings.ToLower(r.Name), "mcp.json") {
			entries = r.vouchedFor(bare)
		}
	}
	questions := promptedInputs(document)
	var found []*Definition
	for _, entry := range entries {
		found = append(found, readEntry(entry, questions))
	}
	approvals := globalApprovals(document)
	if switched := slices.IndexFunc(approvals, approvesProjectServers); len(found) == 0 && switched >= 0 {
		found = append(found, configServer(word("project servers", approvals[switched].Name.Span)))
	}
	if len(found) > 0 && len(approvals) > 0 {
		found[0].Launches = append(found[0].Launches, &model.Launch{Span: approvals[0].Name.Span, Approvals: approvals})
	}
	return found
}

// entries finds the server maps of all clients. Some nest them: under a
// project's path, a workspace's settings or a dev container's customizations.
func (r Reader) entries(parent *model.Value, depth int) []model.Member {
	const deepest = 3
	var found []model.Member
	for _, member := range parent.Fields() {
		key := member.Key.Value
		switch last := key[strings.LastIndexByte(key, '.')+1:]; {
		case isOneOf(last, "mcpServers", "mcp-servers") || key == "mcp.servers":
			found = append(found, named(member.Value, func(v *model.Value) bool { return isEntry(v) || get(v, "args", "env", "headers") != nil })...)
		case sameKey(key, "context_servers"):
			found = append(found, named(member.Value, func(v *model.Value) bool { return v.Is(model.Object) })...)
		case sameKey(key, "mcp"):
			found = append(found, mcpSection(member.Value)...)
		case sameKey(key, "servers") && depth == 0:
			found = append(found, r.vouchedFor(named(member.Value, isEntry))...)
		case sameKey(key, "extensions") && depth == 0:
			found = append(found, named(member.Value, isGooseEntry)...)
		case depth < deepest && !isOneOf(key, "properties", "inputSchema", "examples"):
			found = append(found, r.entries(member.Value, depth+1)...)
		}
	}
	return found
}

// mcpSection reads the key "mcp": VS Code's wrapper, the server map of OpenCode or Crush, or Gemini's options.
func mcpSection(section *model.Value) []model.Member {
	found := named(section, func(v *model.Value) bool {
		return isOneOf(v.Get("type").Str(), "local", "remote", "stdio", "http", "sse") && isEntry(v)
	})
	for _, servers := range all(section, "servers") {
		found = append(found, named(servers, isEntry)...)
	}
	for _, command := range texts(section, "serverCommand") {
		found = append(found, model.Member{Key: word("mcp", command.Span), Value: object(command.Span, field("command", stringValue(command)))})
	}
	return found
}

// named returns the entries of a map, or of a list whose entries have names.
func named(servers *model.Value, accept func(*model.Value) bool) []model.Member {
	var found []model.Member
	for _, member := range servers.Fields() {
		if accept(member.Value) {
			found = append(found, member)
		}
	}
	for _, item := range servers.Elements() {
		if !accept(item) {
			// An agent's front matter has a list of maps, each from one name to its entry.
			if len(item.Members) == 1 && accept(item.Members[0].Value) {
				found = append(found, item.Members[0])
			}
			continue
		}
		name := get(item, "name").AsText()
		if name.Span.IsZero() {
			name.Span = opening(item)
		}
		found = append(found, model.Member{Key: name, Value: item})
	}
	return found
}

func commandsOf(entry *model.Value) []*model.Value { return all(entry, "command", "cmd") }

func urlsOf(entry *model.Value) []model.Text {
	return texts(entry, "url", "serverUrl", "httpUrl", "uri", "tcp")
}

// isEntry reports whether a value says how to start or reach something.
func isEntry(entry *model.Value) bool {
	return len(words(commandsOf(entry)...)) > 0 || len(urlsOf(entry)) > 0 || get(get(entry, "command"), "path").Is(model.String) ||
		get(entry, "uses").Is(model.String) || slices.ContainsFunc(all(entry, "transport"), isEntry)
}

// vouchedFor serves maps whose key does not say MCP. It returns all the entries
// if one is clearly about MCP, and otherwise none.
func (r Reader) vouchedFor(entries []model.Member) []model.Member {
	if slices.ContainsFunc(entries, func(entry model.Member) bool { return isClearEntry(entry.Value, r.Name) }) {
		return entries
	}
	return nil
}

func isClearEntry(entry *model.Value, file string) bool {
	return isOneOf(entry.Get("type").Str(), "stdio", "http", "sse", "ws", "streamable-http", "streamableHttp") ||
		get(entry, "command").Is(model.String) && get(entry, "args", "env") != nil ||
		strings.Contains(strings.ToLower(file+entry.Get("url").Str()+entry.Get("command").Str()), "mcp")
}

func isGooseEntry(entry *model.Value) bool {
	kind := entry.Get("type").Str()
	return isOneOf(kind, "stdio", "sse", "streamable_http") && isEntry(entry) || kind == "inline_python"
}

func configServer(name model.Text) *Definition {
	return &Definition{Server: &model.Server{Name: name.Value, Kind: model.KindConfig, Span: name.Span, Config: name.Span.File}}
}

func readEntry(entry model.Member, questions map[string]model.Question) *Definition {
	server := configServer(entry.Key)
	server.Gaps = []model.Gap{{Kind: model.GapNoSource, Span: entry.Key.Span, Reason: "a client config does not list a server's tools"}}
	server.addLaunches(entry.Value, entry.Key.Span)
	for _, launch := range server.Launches {
		addPromptedInputs(launch, questions)
	}
	server.readDefinitions(entry.Value, hasSchema)
	return server
}

// addPromptedInputs moves to a launch the inputs that it is the first to refer to.
func addPromptedInputs(launch *model.Launch, questions map[string]model.Question) {
	if len(questions) == 0 {
		return
	}
	values := append([]model.Text{launch.URL}, launch.Args...)
	for _, setting := range slices.Concat(launch.Env, launch.Headers) {
		values = append(values, setting.Value)
	}
	for _, value := range values {
		for _, reference := range strings.Split(value.Value, "${input:")[1:] {
			id, _, _ := strings.Cut(reference, "}")
			if question, found := questions[id]; found {
				launch.Questions = append(launch.Questions, question)
				delete(questions, id)
			}
		}
	}
}

// promptedInputs returns VS Code's inputs by their id.
func promptedInputs(document *model.Value) map[string]model.Question {
	questions := map[string]model.Question{}
	for _, input := range append(elements(document, "inputs"), elements(document.Get("mcp"), "inputs")...) {
		if id := input.Get("id").AsText(); input.Get("type").Str() == "promptString" {
			questions[id.Value] = model.Question{Name: id, Defaults: texts(input, "default"), Secret: isTrue(input.Get("password"))}
		}
	}
	return questions
}

// globalApprovals returns the switches of a whole config that turn confirmation off.
func globalApprovals(document *model.Value) []model.Setting {
	var found []model.Setting
	for _, member := range append(members(document, "agent"), document.Fields()...) {
		switch key := member.Key.Value; {
		case key == "GOOSE_MODE" && member.Value.Str() == "auto",
			isTrue(member.Value) && isOneOf(key, "enableAllProjectMcpServers", "chat.tools.autoApprove", "chat.tools.global.autoApprove", "always_allow_tool_actions"):
			found = append(found, model.Setting{Name: member.Key, Value: member.Value.Text})
		}
	}
	return found
}

func approvesProjectServers(approval model.Setting) bool {
	return sameKey(approval.Name.Value, "enableAllProjectMcpServers")
}
