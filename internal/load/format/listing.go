package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A list is one of the four that a server answers with.
type list struct {
	part Parts
	key  string
	// mark is the key that its items cannot be without.
	mark string
}

func lists() [4]list {
	return [...]list{{Tools, "tools", "name"}, {prompts, "prompts", "name"}, {resources, "resources", "uri"}, {templates, "resourceTemplates", "uriTemplate"}}
}

// An exchange gathers one server's saved replies, which may be a single one.
type exchange struct {
	*Definition
	// fileName is in lower case.
	fileName string
	asked    bool
	// seen holds the items of earlier replies: a client may list more than once.
	seen map[listed]bool
	// cursors has, for each list, the nextCursor of its latest page.
	cursors map[Parts]*model.Value
	// promised are the cursors of the pages before, and requested those that the client sent.
	promised  []*model.Value
	requested map[string]bool
	// gotten maps the id of a prompts/get request to the prompt's name.
	gotten map[string]string
}

type listed struct {
	part   Parts
	source string
}

func newExchange(r Reader) *exchange {
	return &exchange{
		fileName:   strings.ToLower(r.Name),
		asked:      r.Asked,
		Definition: &Definition{Server: &model.Server{Kind: model.KindListing}},
		seen:       map[listed]bool{},
		cursors:    map[Parts]*model.Value{},
		gotten:     map[string]string{},
	}
}

// read takes a message, a batch of them, a bare result, a bare array or one tool.
func (e *exchange) read(document *model.Value) {
	if e.isToolArray(document.Elements()) || document.Is(model.Array) && len(document.Items) == 0 && e.asked {
		e.addPage(lists()[0], document.Items, document)
		return
	}
	if hasSchema(document) || e.asked && resemblesTool(document) && get(document, "parameters") != nil {
		e.addPage(lists()[0], []*model.Value{document}, document)
	}
	if e.asked && e.readBareItems(document) {
		return
	}
	for _, message := range append([]*model.Value{document}, document.Elements()...) {
		e.readMessage(message)
		// Proxies and inspectors record each message inside a record of their own.
		for _, inner := range all(message, "message", "response", "request", "data", "payload") {
			e.readMessage(inner)
		}
	}
}

func (e *exchange) isToolArray(items []*model.Value) bool {
	return slices.ContainsFunc(items, hasSchema) ||
		(e.asked || strings.HasSuffix(e.fileName, "tools.json")) && slices.ContainsFunc(items, resemblesTool) &&
			!strings.Contains(e.fileName, "prompt")
}

// readBareItems takes an array of resources or templates, or of prompts where the file's name says so.
func (e *exchange) readBareItems(document *model.Value) bool {
	for _, kind := range lists() {
		plausible := kind.mark != "name" || kind.part == prompts && strings.Contains(e.fileName, "prompt")
		if plausible && len(document.Items) > 0 && kind.fits(document.Items[0]) {
			e.addPage(kind, document.Items, document)
			return true
		}
	}
	return false
}

func (l list) fits(item *model.Value) bool {
	return get(item, l.mark).Is(model.String) && get(item, "name") != nil
}

func (e *exchange) readMessage(message *model.Value) {
	if method := message.Get("method").Str(); strings.HasSuffix(method, "/list") {
		if e.requested == nil {
			e.requested = map[string]bool{}
		}
		e.requested[message.Get("params", "cursor").Str()] = true
	}
	isReply, id := get(message, "jsonrpc", "id") != nil, ""
	if given := words(message.Get("id")); len(given) > 0 {
		id = given[0].Value
	}
	if message.Get("method").Str() == getPrompt {
		e.gotten[id] = message.Get("params", "name").Str()
	}
	for _, result := range all(message, "result") {
		if e.readResult(result, isReply); message.Get("jsonrpc") != nil {
			e.readPromptBody(cmp.Or(e.gotten[id], getPrompt), result)
		}
	}
	e.readResult(message, false)
}

const getPrompt = "prompts/get"

// readPromptBody takes the texts of a prompt's messages, and of the resources that they embed.
func (e *exchange) readPromptBody(prompt string, result *model.Value) {
	for _, message := range elements(result, "messages") {
		for _, content := range append(all(message, "content"), elements(message, "content")...) {
			for _, text := range append(texts(content, "text"), texts(get(content, "resource"), "text")...) {
				e.mark(promptBodies, result)
				e.PromptBodies = append(e.PromptBodies, model.PromptBody{Prompt: prompt, Text: text})
			}
		}
	}
}

// readResult takes the lists and the identity in a result. Outside a JSON-RPC
// reply a list must look the part, since "tools" and "resources" are common keys.
func (e *exchange) readResult(result *model.Value, certain bool) {
	if !result.Is(model.Object) {
		return
	}
	if isGreeting(result) {
		e.mark(greeting, result)
		certain = true
	}
	certain = certain || e.holdsTools(result)
	for _, kind := range lists() {
		items := elements(result, kind.key)
		present := slices.ContainsFunc(all(result, kind.key), func(value *model.Value) bool { return value.Is(model.Array) })
		plain := kind.part != Tools && slices.ContainsFunc(items, kind.fits) || len(items) == 0 && e.asked
		if present && (certain || plain && isBareResult(result)) {
			e.addPage(kind, items, result)
			certain = true
		}
	}
	if certain && e.Parts != 0 {
		e.readIdentity(result)
	}
}

func isGreeting(result *model.Value) bool {
	return get(result, "serverInfo").Is(model.Object) && get(result, "protocolVersion", "capabilities", "instructions") != nil ||
		get(result, "capabilities") != nil && get(result, "supportedVersions") != nil ||
		get(result, "protocolVersion") != nil && get(result, "instructions") != nil
}

func (e *exchange) holdsTools(result *model.Value) bool {
	return slices.ContainsFunc(elements(result, "tools"), func(item *model.Value) bool {
		return hasSchema(item) || resemblesTool(item) && isBareResult(result) || e.asked && isDescribed(item)
	})
}

// isBareResult reports whether an object has only the keys of a list result.
func isBareResult(result *model.Value) bool {
	return !slices.ContainsFunc(result.Fields(), func(member model.Member) bool {
		return !isOneOf(member.Key.Value, "tools", "prompts", "resources", "resourceTemplates", "nextCursor", "_meta", "resultType", "ttlMs", "cacheScope", "instructions")
	})
}

func (e *exchange) readIdentity(result *model.Value) {
	e.Instructions = append(e.Instructions, texts(result, "instructions")...)
	infos := append(all(result, "serverInfo"), result.Get("_meta", "io.modelcontextprotocol/serverInfo"))
	if !hasSchema(result) {
		infos = append(infos, result)
	}
	for _, info := range infos {
		e.Identity = append(e.Identity, texts(info, "name", "title", "description")...)
		e.Icons = append(e.Icons, elements(info, "icons")...)
		if e.Name == "" {
			e.Name = get(info, "name").Str()
		}
	}
}

func (e *exchange) mark(part Parts, result *model.Value) {
	if e.Parts == 0 {
		e.Span = opening(result)
	}
	e.Parts |= part
}

// opening is the first character of a document: a finding about a whole server should not underline it all.
func opening(value *model.Value) model.Span {
	if len(value.Members) > 0 {
		return value.Members[0].Key.Span
	}
	return model.Span{File: value.Span.File, Start: value.Span.Start, End: min(value.Span.Start+1, value.Span.End)}
}

func (e *exchange) addPage(kind list, items []*model.Value, result *model.Value) {
	e.mark(kind.part, result)
	if previous := e.cursors[kind.part]; previous.Str() != "" {
		e.promised = append(e.promised, previous)
	}
	e.cursors[kind.part] = get(result, "nextCursor")
	fresh := slices.DeleteFunc(slices.Clone(items), func(item *model.Value) bool { return e.seen[listed{kind.part, identify(item)}] })
	for _, item := range fresh {
		if source := identify(item); source != "" {
			e.seen[listed{kind.part, source}] = true
		}
	}
	switch kind.part {
	case Tools:
		e.Tools = append(e.Tools, readTools(fresh)...)
	case prompts:
		e.Prompts = append(e.Prompts, readItems(fresh)...)
	default:
		e.Resources = append(e.Resources, readItems(fresh)...)
	}
}

// identify returns the source of a JSON object, and "" in YAML or TOML, where a span need not cover all of a value.
func identify(item *model.Value) string {
	if source := item.Span.Source(); strings.HasPrefix(source, "{") && strings.HasSuffix(source, "}") {
		return source
	}
	return ""
}

// definition returns nil where nothing was recognised.
func (e *exchange) definition() *Definition {
	if e.Parts == 0 {
		return nil
	}
	e.ToolsComplete = e.Parts&Tools != 0
	for _, kind := range lists() {
		if cursor := e.cursors[kind.part]; cursor.Str() != "" {
			e.partial(cursor, "the list of %s goes on after this page", kind.key)
			e.ToolsComplete = e.ToolsComplete && kind.part != Tools
		}
	}
	for _, cursor := range e.promised {
		if e.requested != nil && !e.requested[cursor.Str()] {
			e.partial(cursor, "the capture never asks for the page after this one")
			e.ToolsComplete = false
		}
	}
	if e.Parts&Tools == 0 {
		e.Gaps = append(e.Gaps, model.Gap{Kind: model.GapNoSource, Span: e.Span, Reason: "the saved replies include no tools/list result"})
	}
	return e.Definition
}

func (e *exchange) partial(cursor *model.Value, reason string, names ...string) {
	e.Gaps = append(e.Gaps, model.NewGap(model.GapPartialList, cursor.Span, reason, names...))
}

// nestedListings finds tool lists that some other program saved in a structure
// of its own, such as a map from server name to result.
func (r Reader) nestedListings(values []*model.Value) []*Definition {
	const deepest = 4
	var found []*Definition
	var visit func(name string, value *model.Value, depth int)
	visit = func(name string, value *model.Value, depth int) {
		if slices.ContainsFunc(elements(value, "tools"), hasSchema) || slices.ContainsFunc(value.Items, hasSchema) {
			saved := newExchange(r)
			saved.read(value)
			if listing := saved.definition(); listing != nil {
				if listing.Name == "" {
					listing.Name = name
				}
				found = append(found, listing)
			}
			return
		}
		if depth == deepest {
			return
		}
		for _, member := range value.Members {
			visit(member.Key.Value, member.Value, depth+1)
		}
		for _, item := range value.Items {
			visit(name, item, depth+1)
		}
	}
	for _, value := range values {
		visit("", value, 0)
	}
	return found
}
