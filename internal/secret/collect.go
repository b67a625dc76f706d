package secret

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Collect returns the secrets in the files that were read, and in the launches of the servers.
func Collect(files []*model.File, servers []*model.Server) *Set {
	s := &Set{places: map[*model.File][]Match{}, strong: map[string]bool{}, lengths: map[string]uint32{}}
	configs := map[*model.File]bool{}
	var texts []model.Text
	for _, server := range servers {
		for _, launch := range server.Launches {
			configs[launch.Span.File] = true
			texts = append(texts, inLaunch(launch)...)
		}
		for _, described := range append([]*model.Server{server}, server.Declared...) {
			for _, tool := range described.Tools {
				texts = appendDefaults(texts, "", tool.InputSchema)
			}
		}
	}
	for _, file := range slices.AppendSeq(slices.Clip(files), maps.Keys(configs)) {
		s.Search(file)
		// These may be prose, such as "Token: get one from your admin", so they are hidden only in place.
		if configs[file] && file != nil {
			s.places[file] = inConfig(file.Data)
		}
	}
	s.add(texts...)
	return s
}

// Search adds the secrets of one more file, which may then be quoted.
func (s *Set) Search(file *model.File) {
	if file == nil || s.knows(file) {
		return
	}
	matches := possible(file.Data)
	for _, match := range matches {
		s.learn(file.Data[match.Start:match.End])
	}
	s.places[file] = union(matches)
}

// AddCredentials takes the places that findings call credentials. Where no secret
// is known at one, it is the last string there, or else the whole span.
func (s *Set) AddCredentials(spans []model.Span) {
	var texts []model.Text
	for _, span := range spans {
		if len(s.within(span, nil)) > 0 || span.Source() == "" {
			continue
		}
		text := model.Verbatim(span)
		if start, end, found := LastString(text.Value); found {
			text = text.Slice(start, end)
		}
		texts = append(texts, text)
	}
	s.add(texts...)
}

// LastString finds the inside of the last quoted string in a piece of code.
func LastString(code string) (start, end int, found bool) {
	closing := strings.LastIndexAny(code, "\"'`")
	if closing <= 0 {
		return 0, 0, false
	}
	quote := code[closing : closing+1]
	inside := strings.TrimRight(code[:closing], quote)
	opening := strings.LastIndex(inside, quote)
	return opening + 1, len(inside), opening >= 0
}

func (s *Set) add(texts ...model.Text) {
	for _, text := range texts {
		s.learn(text.Value)
		if span := text.SpanOf(0, len(text.Value)); s.knows(span.File) {
			s.places[span.File] = append(s.places[span.File], Match{Start: span.Start, End: span.End})
		}
	}
	for file, matches := range s.places {
		s.places[file] = union(matches)
	}
}

// With returns a new Set that also has the secrets of other.
func (s *Set) With(other *Set) *Set {
	both := &Set{maps.Clone(s.places), maps.Clone(s.strong), maps.Clone(s.lengths)}
	maps.Copy(both.places, other.places)
	maps.Copy(both.strong, other.strong)
	for head, lengths := range other.lengths {
		both.lengths[head] |= lengths
	}
	return both
}

func inLaunch(launch *model.Launch) []model.Text {
	var texts []model.Text
	add := func(name string, value model.Text) {
		for _, match := range inSetting(name, value.Value) {
			texts = append(texts, value.Slice(match.Start, match.End))
		}
	}
	for _, setting := range slices.Concat(launch.Env, launch.Headers, launch.Options) {
		add(setting.Name.Value, setting.Value)
	}
	previous := ""
	for _, argument := range launch.Args {
		name, start := NameOfArgument(previous, argument.Value)
		add(name, argument.Slice(start, len(argument.Value)))
		previous = argument.Value
	}
	for _, text := range []model.Text{launch.Command, launch.URL, launch.Helper, launch.Code} {
		add("", text)
	}
	for _, question := range launch.Questions {
		name := question.Name.Value
		if question.Secret {
			name = "secret"
		}
		for _, answer := range question.Defaults {
			add(name, answer)
		}
	}
	return texts
}

// NameOfArgument returns the name that a word of a command line is the value of, or "",
// and where in the word the value starts: "--token=x", "TOKEN=x", or "x" after "--token".
func NameOfArgument(previous, word string) (name string, start int) {
	if strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") && !strings.HasPrefix(word, "--") && MayHoldSecret(previous) {
		return previous, 0
	}
	if name, _, joined := strings.Cut(word, "="); joined && MayHoldSecret(name) && !strings.ContainsAny(name, " /:") {
		return name, len(name) + 1
	}
	return "", 0
}

// appendDefaults adds the secrets that a schema gives its parameters as defaults.
func appendDefaults(texts []model.Text, name string, schema *model.Value) []model.Text {
	if fallback := schema.Get("default").AsText(); fallback.Value != "" && !fallback.HasHoles() {
		for _, match := range (*Set)(nil).inField(name, fallback.Value) {
			texts = append(texts, fallback.Slice(match.Start, match.End))
		}
	}
	for _, property := range schema.Get("properties").Fields() {
		texts = appendDefaults(texts, property.Key.Value, property.Value)
	}
	return texts
}
