package lock

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func server(name string, tools ...string) *model.Server {
	s := &model.Server{Name: name}
	for _, tool := range tools {
		s.Tools = append(s.Tools, &model.Tool{Name: model.Text{Value: tool}})
	}
	return s
}

func record(servers ...*model.Server) *File {
	file := &File{Version: Version}
	for _, server := range servers {
		file.Servers = append(file.Servers, RecordServer(server, nil))
	}
	return file
}

func TestPair(t *testing.T) {
	file := record(server("tools", "dig"), server("tools", "sow"), server("v1", "cut"), server("shed", "lend"), server("gone"))
	approved, absent := file.Pair([]*model.Server{server("tools", "sow"), server("tools", "dig"), server("v2", "cut"), server("shed", "sell"), server("new")}, nil)
	var got []string
	for _, state := range approved[:4] {
		got = append(got, state.Tools[0].Name)
	}
	if !slices.Equal(got, []string{"sow", "dig", "cut", "lend"}) || approved[4] != nil || len(absent) != 1 || absent[0].Name != "gone" {
		t.Errorf("paired with %v and %v; %v are absent", got, approved[4], absent)
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`{"lock_version": 1, "servers": [], "added_later": true}`:                  "",
		`{"lock_version": 2, "servers": 0}`:                                        "needs a newer mcpaudit",
		`{"lock_version": 1, "servers": 0}`:                                        "damaged lock",
		`{"schema_version": 1}`:                                                    "no lock_version",
		"{\"lock_version\": 1,\n \"servers\": [\n=======":                          ":3:1: not a lock",
		"{\"lock_version\": 1,\n \"servers\": [{\"name\": 7}]}":                    ":2:23: damaged lock: servers.name cannot be this number",
		"{\"lock_version\": 1, \"servers\": [{},\n{\"expires\": \"31.1.2030\"}]}":  `:2:13: damaged lock: "31.1.2030" is not a day`,
		"{\"lock_version\": 1, \"servers\": [\n{\"archive\": {\"sha\": \"ab\"}}]}": ":2:13: damaged lock: an archive needs a sha256",
		`<<<<<<< HEAD`: "not a lock",
	} {
		if _, err := Parse(&model.File{Data: text}); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// Whatever a definition holds, it is the same after a trip through the file, and all of it shows there.
func TestRoundTrip(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		words := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"a", "\u202e\x1b", "<\u2028>", "token=q3Zt8LmW1xRb6YpK" + "4NcV9sHf2JdA7uGe"}))
		definition := &model.Value{Kind: model.Object}
		for _, key := range rapid.SliceOf(words).Draw(t, "keys") {
			value := &model.Value{Kind: model.String, Text: model.Text{Value: words.Draw(t, "value")}}
			definition.Members = append(definition.Members, model.Member{Key: model.Text{Value: key}, Value: value})
		}
		var draft Draft
		if _, err := draft.Approve(record(&model.Server{Tools: []*model.Tool{{Definition: definition}}}).Servers, func(*Terms) {}); err != nil {
			t.Fatal(err)
		}
		text, err := draft.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		read, err := Parse(&model.File{Data: string(text)})
		if err != nil {
			t.Fatal(err)
		}
		if read.Servers[0].Tools[0].Identity() != (Subject{Definition: definition}).Entry(nil).Identity() {
			t.Fatalf("the definition changed in %s", text)
		}
		if strings.ContainsAny(string(text), "\u202e\x1b") || strings.Contains(string(text), "q3Zt8") {
			t.Fatalf("something is hidden or leaked in %q", text)
		}
	})
}
