package lock

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// A Subject is a tool, prompt or resource, as far as a lock cares.
type Subject struct {
	Name       string
	Span       model.Span
	Definition *model.Value
	Handler    *model.Behavior
}

// Tools returns tools as subjects.
func Tools(tools []*model.Tool) []Subject {
	subjects := make([]Subject, len(tools))
	for i, tool := range tools {
		subjects[i] = Subject{tool.Name.Value, cmp.Or(tool.Name.Span, tool.Span), tool.Definition, tool.Handler}
	}
	return subjects
}

// Items returns prompts or resources as subjects.
func Items(items []*model.Item) []Subject {
	subjects := make([]Subject, len(items))
	for i, item := range items {
		subjects[i] = Subject{cmp.Or(item.Name.Value, item.URI.Value), cmp.Or(item.Name.Span, item.Span), item.Definition, item.Handler}
	}
	return subjects
}

// Instructions returns all of a server's instructions as one subject.
func Instructions(server *model.Server) Subject {
	var joined model.TextBuilder
	span := server.Span
	for i, text := range server.Instructions {
		if i == 0 {
			span = text.Span
		} else {
			joined.Add("\n", text.Span)
		}
		joined.AddText(text)
	}
	text := &model.Value{Kind: model.String, Span: span, Text: joined.Text(span)}
	member := model.Member{Key: model.Text{Value: "text"}, Value: text}
	return Subject{Span: span, Definition: &model.Value{Kind: model.Object, Span: span, Members: []model.Member{member}}}
}

// RecordServer returns the approval of one server.
func RecordServer(server *model.Server, secrets *secret.Set) Server {
	recorded := Server{
		Name:          secrets.Redact(server.Name),
		Revision:      Revision,
		ToolsComplete: server.ToolsComplete,
		Tools:         entries(Tools(server.Tools), secrets),
		Prompts:       entries(Items(server.Prompts), secrets),
		Resources:     entries(Items(server.Resources), secrets),
	}
	recorded.Package, recorded.Archive = Release(server, secrets.Redact)
	if len(server.Instructions) > 0 {
		recorded.Instructions = new(Instructions(server).Entry(secrets))
	}
	for _, launch := range server.Launches {
		recorded.Launches = append(recorded.Launches, Describe(server, launch).Redacted(secrets))
	}
	slices.SortFunc(recorded.Launches, func(a, b Launch) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	if program := server.Program; program != nil {
		recorded.StartupEffects, recorded.InstallEffects = factKeys(Facts(program.Startup), secrets), factKeys(Facts(program.Install), secrets)
		recorded.SweptEffects, recorded.Taught = factKeys(SweptFacts(program), secrets), TaughtDigest(program)
		recorded.Unlisted = entries(Tools(program.Unlisted), secrets)
		for _, script := range program.InstallScripts {
			recorded.InstallScripts = append(recorded.InstallScripts, secrets.Redact(script.Value))
		}
		slices.Sort(recorded.InstallScripts)
		recorded.Dependencies, recorded.Shipped, recorded.Scripts = Requirements(server, secrets), Shipped(server, secrets), map[string]string{}
		for _, script := range server.Scripts {
			recorded.Scripts[secrets.Redact(script.Name)] = ScriptDigest(script, secrets)
		}
	}
	return recorded
}

func entries(subjects []Subject, secrets *secret.Set) []Entry {
	list := make([]Entry, len(subjects))
	for i, subject := range subjects {
		list[i] = subject.Entry(secrets)
	}
	compare := func(a, b Entry) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), bytes.Compare(a.Definition, b.Definition), strings.Compare(a.Digest, b.Digest), slices.Compare(a.Effects, b.Effects))
	}
	slices.SortFunc(list, compare)
	return slices.CompactFunc(list, func(a, b Entry) bool { return compare(a, b) == 0 })
}

// Entry returns the subject as a lock keeps it.
func (s Subject) Entry(secrets *secret.Set) Entry {
	entry := Entry{Name: secrets.Redact(s.Name), Definition: Form{Sorted: true, Hide: secrets.Field}.JSON(s.Definition)}
	if bytes.Contains(entry.Definition, []byte(secret.Mask)) {
		if hashable := (Form{Sorted: true, Hide: secrets.Hashable}).JSON(s.Definition); !bytes.Equal(hashable, entry.Definition) {
			entry.Digest = digest(hashable)
		}
	}
	if s.Handler != nil {
		entry.Effects = factKeys(Facts(s.Handler), secrets)
	}
	return entry
}

// Identity is that of an entry which was written with no secret taken out of its digest.
func (s Subject) Identity() string { return digest(Form{Sorted: true}.JSON(s.Definition)) }

// Identity is equal for entries whose definitions differ at most in a weak password.
func (e Entry) Identity() string {
	if e.Digest != "" {
		return e.Digest
	}
	return digest(Form{Sorted: true}.JSON(e.Value()))
}

func digest(text json.RawMessage) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(text)) }

// TaughtDigest covers the rows that policies taught, in any order, and is "" without any.
func TaughtDigest(program *model.Program) string {
	if program == nil || len(program.Taught) == 0 {
		return ""
	}
	var rows []string
	for _, row := range program.Taught {
		rows = append(rows, row.Language+" "+row.Text)
	}
	slices.Sort(rows)
	return digest([]byte(strings.Join(slices.Compact(rows), "\n")))
}
