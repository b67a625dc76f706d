package lock

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

// approved reads "name tool... @package =setting".
func approved(lines ...string) []Server {
	servers := make([]Server, len(lines))
	for i, line := range lines {
		words := strings.Fields(line)
		s := Server{Name: words[0]}
		for _, word := range words[1:] {
			switch word[0] {
			case '@':
				s.Launches = []Launch{{Package: word}}
			case '=':
				s.Launches[0].Env = []string{word}
			default:
				s.Tools = append(s.Tools, Entry{Name: word, Definition: []byte("{}")})
			}
		}
		servers[i] = s
	}
	return servers
}

// extend returns the text of a lock with the servers approved, and what became of each.
func extend(t rapid.TB, text []byte, servers []Server) ([]byte, []Change) {
	t.Helper()
	draft, err := Edit(&model.File{Data: string(text)})
	if err != nil {
		t.Fatal(err)
	}
	changes, err := draft.Approve(servers, func(*Terms) {})
	if err != nil {
		t.Fatal(err)
	}
	if text, err = draft.Marshal(); err != nil {
		t.Fatal(err)
	}
	return text, changes
}

const emptyLock = `{"lock_version": 1, "servers": []}`

func TestApprove(t *testing.T) {
	for _, c := range []struct{ old, given, want string }{
		{"beds dig", "shed dig", "shed new, beds kept"},
		{"beds dig", "beds dig sow cut", "beds renewed"},
		{"beds", "beds dig", "beds renewed"},
		{"tools dig", "tools sow", "tools#2 new, tools#1 kept"},
		{"tools find dig sow", "tools find lend sell", "tools#2 new, tools#1 kept"},
		{"tools dig, tools sow", "tools sow cut", "tools#2 renewed, tools#1 kept"},
		{"tools-1.0 dig", "tools-1.1 dig sow", "tools-1.1 renewed"},
		{"tools-1.0 dig", "tools-1.1 sow", "tools-1.1 new, tools-1.0 kept"},
		{"tools-1.0 dig, tools-2.0 dig", "tools-2.0 dig sow", "tools-2.0 renewed, tools-1.0 kept"},
		{"tools1 dig", "tools2 dig", "tools2 new, tools1 kept"},
		{"db @a", "db @b", "db renewed"},
		{"db-1.0 @a", "db-2.0 @a", "db-2.0 new, db-1.0 kept"},
		{"db @a", "db dig", "db#2 new, db#1 kept"},
		{"db @a", "db dig @a", "db renewed"},
		{"db dig @a", "db @a", "db#2 new, db#1 kept"},
		{"db @a, db @b", "db @b =1", "db#2 renewed, db#1 kept"},
		{"db @a =1, db @a =2", "db @a =2", "db#2 unchanged, db#1 kept"},
		{"db @a =1, db @a =2", "db @a =3", "db#3 new, db#1 kept, db#2 kept"},
		{"db @a =1, db @a =2", "db @a =3, db @a =4", "db#1 renewed, db#2 renewed"},
		{"db @a, db @b", "db @b, db @a", "db#1 unchanged, db#2 unchanged"},
	} {
		text, _ := extend(t, []byte(emptyLock), approved(strings.Split(c.old, ",")...))
		_, changes := extend(t, text, approved(strings.Split(c.given, ",")...))
		var got []string
		for _, change := range changes {
			got = append(got, fmt.Sprint(change.Name, " ", change.Status))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q, then %q: got %q, want %q", c.old, c.given, got, c.want)
		}
	}
}

// An approval goes only where another takes its place, and approving twice changes nothing.
func TestApproveLosesNothing(t *testing.T) {
	line := rapid.StringMatching(`(a|b|a-1\.0|a-1\.1)( dig)?( sow)?( cut)?( @[xy]( =[12])?)?`)
	seeded.Check(t, func(t *rapid.T) {
		old, given := approved(rapid.SliceOf(line).Draw(t, "old")...), approved(rapid.SliceOf(line).Draw(t, "given")...)
		text, _ := extend(t, []byte(emptyLock), old)
		text, changes := extend(t, text, given)
		if accounted := slices.DeleteFunc(changes, func(c Change) bool { return c.Status == New }); len(accounted) != len(old) {
			t.Fatalf("%d approvals became %v", len(old), accounted)
		}
		again, changes := extend(t, text, given)
		if len(again) != len(text) || slices.ContainsFunc(changes, func(c Change) bool { return c.Status != Unchanged && c.Status != Kept }) {
			t.Fatalf("a second time gives %v", changes)
		}
		if same, _ := extend(t, text, nil); !bytes.Equal(same, text) {
			t.Fatalf("%s was kept as %s", text, same)
		}
	})
}
