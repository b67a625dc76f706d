//go:build unix

package load

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestLinksAndPipes(t *testing.T) {
	tree{"outside/tools.json": listing, "in/real/a.py": "dig()", "in/main.py": "import alias.a", "in/mcp.json": `{"mcpServers": {"a": {"command": "b"}}}`}.enter(t)
	err := errors.Join(
		os.Symlink("../outside/tools.json", "in/tools.json"), os.Symlink("../outside", "in/out"), os.Symlink("../outside/README.md", "in/README.md"),
		os.Symlink(".", "in/loop"), os.Symlink("self.py", "in/self.py"), os.Symlink("real", "in/alias"), os.Symlink("real", "in/unused"),
		os.Symlink("real/a.py", "in/b.py"), os.Symlink("mcp.json", "in/.mcp.json"), syscall.Mkfifo("in/pipe.py", 0o644),
	)
	if err != nil {
		t.Fatal(err)
	}
	target := mustOpen(t, "in", Options{})
	servers := Join(target, nil, nil, nil)
	var unread []string
	for _, gap := range servers[0].Gaps[1:] {
		unread = append(unread, gap.Span.File.Path)
	}
	if got := fmt.Sprint(len(servers), unread); got != "1 [in/alias in/out in/pipe.py in/self.py in/tools.json]" {
		t.Errorf("got %s", got)
	}
	if file, err := target.Tree.Read("b.py"); err != nil || file.Data != "dig()" {
		t.Errorf("a link within the target gives %+v, %v", file, err)
	}
	for _, name := range []string{"tools.json", "out/tools.json", "../outside/tools.json", "pipe.py"} {
		if file, err := target.Tree.Read(name); err == nil || file.Data != "" {
			t.Errorf("%s was read", name)
		}
	}
}

func TestNamedPipe(t *testing.T) {
	tree{}.enter(t)
	if err := syscall.Mkfifo("pipe", 0o644); err != nil {
		t.Fatal(err)
	}
	written := make(chan error)
	go func() { written <- os.WriteFile("pipe", []byte(listing), 0o644) }()
	if got := outline(Join(mustOpen(t, "pipe", Options{}), nil, nil, nil)); <-written != nil || got != "listing pipe[dig]" {
		t.Errorf("got %s", got)
	}
	if _, err := openAndRead(t.Context(), os.DevNull, Options{}); err == nil || !strings.Contains(err.Error(), "not a file") {
		t.Errorf("a device gives %v", err)
	}
}

func TestManifestCannotLeadOut(t *testing.T) {
	manifest := func(subfolder string) string {
		return registryEntry[:len(registryEntry)-1] + `, "repository": {"subfolder": "` + subfolder + `"}}`
	}
	tree{"outside/server.py": "", "a/server.json": manifest("../outside"), "b/server.json": manifest("link")}.enter(t)
	if err := os.Symlink("../outside", "b/link"); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a/server.json", "b/server.json"} {
		if target := mustOpen(t, name, Options{}); target.Tree != nil {
			t.Errorf("%s leads to %v", name, target.Tree.Files)
		}
	}
}
